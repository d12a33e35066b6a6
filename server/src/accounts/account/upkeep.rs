//! What every server does for accounts in the background.

use std::time::Duration;

use planroom_base::{error::Result, periodic};
use planroom_protocol::Handle;

use super::session::{self, Which};
use crate::accounts::{Accounts, account::single_sign_on::grant};

const PAUSE: Duration = Duration::from_secs(1);
const ACCOUNTS_PER_SWEEP: i64 = 100;

/// Runs until the server drains. Each chore has a task of its own: a slow GitHub delays no other.
pub fn start(accounts: &Accounts) {
    spawn(accounts, "end expired sessions", end_expired_sessions);
    if accounts.settings.github.github_client_id.is_some() {
        spawn(accounts, "refresh a GitHub token", grant::refresh_due);
    }
}

fn spawn<F>(accounts: &Accounts, what: &'static str, run: fn(Accounts) -> F)
where
    F: Future<Output = Result<()>> + Send + 'static,
{
    let shared = accounts.clone();
    accounts.lifetime.spawn(async move {
        periodic::repeat(what, PAUSE, &shared.lifetime.draining, || run(shared.clone())).await;
    });
}

async fn end_expired_sessions(accounts: Accounts) -> Result<()> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT handle FROM tokens
         WHERE kind = 'session' AND expires_at <= (SELECT unix_now()) LIMIT $1",
    )
    .bind(ACCOUNTS_PER_SWEEP);
    let handles: Vec<Handle> =
        accounts.database.run(async |connection| Ok(query.fetch_all(connection).await?)).await?;
    for handle in handles {
        accounts
            .rooms
            .transaction(async |transaction, writer| {
                session::end(transaction, writer, &handle, Which::Expired).await
            })
            .await?;
    }
    Ok(())
}
