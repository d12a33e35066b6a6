//! One piece of work's time on a connection: its deadline, and its transaction if it has one.
//!
//! Nothing here is generic, and the futures are boxed. So this is compiled once, where hundreds of
//! callers would each have a copy.

use futures_util::future::BoxFuture;
use planroom_base::error::{Error, Result};
use sqlx::{Executor, PgConnection, SqlStr};
use tokio::time::{Instant, timeout_at};

use super::{Database, pool::Checkout, too_late};

/// Dropping it closes the connection, which rolls back what is open.
pub(super) struct Session<'database> {
    pub due: Instant,
    database: &'database Database,
    checkout: Checkout<'database>,
    is_transaction: bool,
}

impl<'database> Session<'database> {
    /// `begin` is the statement that starts its transaction.
    pub fn open(
        database: &'database Database,
        begin: Option<&'database SqlStr>,
    ) -> BoxFuture<'database, Result<Self>> {
        let due = Instant::now() + database.pool.deadline.time;
        let opening = async move {
            let mut checkout = database.pool.borrow().await?;
            if let Some(begin) = begin {
                checkout.connection.execute(begin.clone()).await?;
            }
            Ok(Self { due, database, checkout, is_transaction: begin.is_some() })
        };
        Box::pin(async move {
            let opened = timeout_at(due, opening).await.map_err(|_| too_late()).flatten();
            opened.map_err(|error| database.noted(error))
        })
    }

    pub fn connection(&mut self) -> &mut PgConnection {
        &mut self.checkout.connection
    }

    pub fn commit(mut self) -> BoxFuture<'database, Result<()>> {
        Box::pin(async move {
            if let Err(error) = self.end("COMMIT").await {
                return Err(self.database.noted(error));
            }
            let _ = timeout_at(self.due, self.checkout.give_back()).await;
            Ok(())
        })
    }

    /// Hands `error` back once the work's locks are free.
    pub fn roll_back(mut self, error: Error) -> BoxFuture<'database, Error> {
        Box::pin(async move {
            if !matches!(error, Error::Unavailable(_)) && self.end("ROLLBACK").await.is_ok() {
                let _ = timeout_at(self.due, self.checkout.give_back()).await;
            }
            self.database.noted(error)
        })
    }

    async fn end(&mut self, statement: &'static str) -> Result<()> {
        if self.is_transaction {
            timeout_at(self.due, self.connection().execute(statement))
                .await
                .map_err(|_| too_late())??;
        }
        Ok(())
    }
}
