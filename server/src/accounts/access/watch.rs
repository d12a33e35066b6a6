//! Tells open sockets when their session or token has ended, on whichever server that happened.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use planroom_base::{error::Result, task};
use planroom_protocol::TokenId;
use planroom_store::database::Database;
use tokio::{sync::watch, time::MissedTickBehavior};
use tokio_util::sync::CancellationToken;

use super::Caller;

const POLL: Duration = Duration::from_secs(1);

/// Nothing is ever sent on these channels: dropping a token's sender wakes its sockets.
#[derive(Clone, Default)]
pub struct Watch(Arc<Mutex<HashMap<TokenId, watch::Sender<()>>>>);

impl Watch {
    pub fn start(database: Database, closing: CancellationToken) -> Self {
        let watch = Self::default();
        task::spawn(closing.run_until_cancelled_owned(watch.clone().run(database)));
        watch
    }

    /// Resolves once the caller's session or token is revoked or expired, or its account disabled.
    pub fn ended(&self, caller: &Caller) -> impl Future<Output = ()> + Send + use<> {
        let receiver =
            caller.token().map(|token| self.0.lock().entry(token.clone()).or_default().subscribe());
        async move {
            match receiver {
                Some(mut receiver) => while receiver.changed().await.is_ok() {},
                None => std::future::pending().await,
            }
        }
    }

    async fn run(self, database: Database) {
        let mut ticks = tokio::time::interval(POLL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            ticks.tick().await;
            // An outage is no evidence that anyone's access has ended.
            if let Err(error) = self.poll(&database).await {
                tracing::debug!("could not check open sockets' tokens: {error}");
            }
        }
    }

    async fn poll(&self, database: &Database) -> Result<()> {
        let watched: Vec<TokenId> = {
            let mut tokens = self.0.lock();
            tokens.retain(|_, sender| !sender.is_closed());
            tokens.keys().cloned().collect()
        };
        if watched.is_empty() {
            return Ok(());
        }
        let query = sqlx::query_scalar(
            "SELECT watched FROM unnest($1::text[]) AS watched WHERE NOT EXISTS (
                 SELECT FROM tokens JOIN users USING (handle)
                 WHERE id = watched AND NOT disabled AND coalesce(expires_at > unix_now(), true))",
        )
        .bind(watched);
        let ended: Vec<TokenId> =
            database.run(async |connection| Ok(query.fetch_all(connection).await?)).await?;
        let mut tokens = self.0.lock();
        for token in ended {
            tokens.remove(&token);
        }
        Ok(())
    }
}
