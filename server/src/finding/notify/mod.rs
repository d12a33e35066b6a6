//! Follows the record of events into inboxes, mail and channels, on every server.
//!
//! While nothing happens, that takes one query a second.

mod digest;
pub mod follow;
mod mailing;

use std::time::Duration;

use planroom_base::{
    error::{Error, Result},
    periodic,
};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{accounts::Accounts, outside::channel};

const POLL: Duration = Duration::from_secs(1);

/// Each is worked off apart, so that a slow mail server or channel holds up nothing else.
#[derive(Default)]
struct Bells {
    mail: Notify,
    channels: Notify,
}

/// Runs until the server drains.
pub fn start(accounts: &Accounts) {
    accounts.lifetime.spawn(run(accounts.clone()));
}

async fn run(accounts: Accounts) {
    let (accounts, bells) = (&accounts, &Bells::default());
    let stop = &accounts.lifetime.draining;
    let all = Box::pin(async {
        tokio::join!(
            periodic::repeat("pass on events", POLL, stop, || poll(accounts, bells)),
            when_rung("send mail", &bells.mail, stop, || mailing::send_due(accounts)),
            when_rung("post to channels", &bells.channels, stop, || channel::post_due(accounts)),
        );
    });
    accounts.lifetime.closing.run_until_cancelled(all).await;
}

async fn poll(accounts: &Accounts, bells: &Bells) -> Result<()> {
    // `min` keeps to the indexes. For `EXISTS`, Postgres would hope for an early row and read them all.
    let query = sqlx::query_as(
        "SELECT ((SELECT min(due_at) FROM events) <= now) IS TRUE,
            EXISTS (SELECT FROM mail_queue JOIN mailboxes USING (handle)
                WHERE queued_at <= now - $1 AND not_before <= now),
            ((SELECT min(not_before) FROM channels WHERE posted < wanted) <= now) IS TRUE
         FROM unix_now() AS now",
    );
    let query = query.bind(mailing::delay(&accounts.settings));
    let (events, mail, channels): (bool, bool, bool) =
        accounts.database.run(async |from| Ok(query.fetch_one(from).await?)).await?;
    if mail {
        bells.mail.notify_one();
    }
    if events {
        follow::all(&accounts.database).await?;
    }
    if events || channels {
        bells.channels.notify_one();
    }
    Ok(())
}

async fn when_rung<F>(what: &str, bell: &Notify, stop: &CancellationToken, work: impl Fn() -> F)
where
    F: Future<Output = Result<()>>,
{
    while stop.run_until_cancelled(bell.notified()).await.is_some() {
        match work().await {
            // The poll reports an outage.
            Ok(()) | Err(Error::Unavailable(_)) => {}
            Err(error) => tracing::error!("could not {what}: {error}"),
        }
    }
}
