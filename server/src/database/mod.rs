//! The way to Postgres. Every wait on it has a deadline.

use std::time::Duration;

use sqlx::{Connection, PgConnection, PgPool};

use crate::error::{Error, Result};

/// The longest that one piece of work may take, waiting for a connection included.
const DEADLINE: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub struct Database {
    pool: PgPool,
}

impl Database {
    /// Runs `work` on one connection. Each of its statements commits by itself.
    pub async fn run<T>(
        &self,
        work: impl AsyncFnOnce(&mut PgConnection) -> Result<T>,
    ) -> Result<T> {
        let attempt = async { work(&mut *self.pool.acquire().await?).await };
        tokio::time::timeout(DEADLINE, attempt)
            .await
            .unwrap_or_else(|_| Err(Error::Unavailable("no answer in time".into())))
    }

    /// Runs `work` in one transaction, which commits if it returns `Ok`.
    pub async fn transaction<T>(
        &self,
        work: impl AsyncFnOnce(&mut PgConnection) -> Result<T>,
    ) -> Result<T> {
        self.run(async |connection| {
            let mut transaction = connection.begin().await?;
            let value = work(&mut transaction).await?;
            transaction.commit().await?;
            Ok(value)
        })
        .await
    }
}
