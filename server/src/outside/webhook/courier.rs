//! Sends what is due. Every server does, and each webhook has lanes of its own, so a slow receiver
//! delays only itself.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use planroom_base::{
    error::{Error, Result},
    periodic,
};
use planroom_protocol::WebhookId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    attempt::{self, Outcome},
    outbox::{self, Claim},
    payload,
};
use crate::accounts::Accounts;

const POLL: Duration = Duration::from_secs(1);
const PRUNE_PAUSE: Duration = Duration::from_secs(60);
/// Requests that one server has open to one webhook.
const LANES: usize = 4;

type Lanes = Mutex<HashMap<WebhookId, Arc<Semaphore>>>;

/// Runs until the server drains.
pub fn start(accounts: &Accounts) {
    let shared = accounts.clone();
    accounts.lifetime.spawn(async move {
        let (lanes, stop) = (&Lanes::default(), &shared.lifetime.draining);
        tokio::join!(
            periodic::repeat("send webhooks", POLL, stop, || dispatch(&shared, lanes)),
            periodic::repeat("prune webhooks' deliveries", PRUNE_PAUSE, stop, || prune(&shared)),
        );
    });
}

async fn dispatch(accounts: &Accounts, lanes: &Lanes) -> Result<()> {
    let due = accounts.database.run(async |from| outbox::due(from).await).await?;
    let mut lanes = lanes.lock();
    lanes.retain(|_, free| free.available_permits() < LANES);
    for webhook in due {
        let free = lanes.entry(webhook.clone()).or_insert_with(|| Arc::new(Semaphore::new(LANES)));
        for _ in 0..LANES {
            let Ok(lane) = free.clone().try_acquire_owned() else { break };
            accounts.lifetime.spawn(run_lane(accounts.clone(), webhook.clone(), lane));
        }
    }
    Ok(())
}

/// An attempt that is cut short here is made again once its lease has ended.
async fn run_lane(accounts: Accounts, webhook: WebhookId, _lane: OwnedSemaphorePermit) {
    let sending = Box::pin(send_all(&accounts, &webhook));
    match accounts.lifetime.closing.run_until_cancelled(sending).await {
        // The poll reports an outage.
        None | Some(Ok(()) | Err(Error::Unavailable(_))) => {}
        Some(Err(error)) => tracing::error!("could not send to webhook {webhook}: {error}"),
    }
}

async fn send_all(accounts: &Accounts, webhook: &WebhookId) -> Result<()> {
    let database = &accounts.database;
    while !accounts.lifetime.draining.is_cancelled() {
        let claim = database.run(async |from| outbox::claim(from, webhook).await).await?;
        let Some(claim) = claim else { break };
        let outcome = match send(accounts, &claim).await {
            Ok(Some(outcome)) => outcome,
            Ok(None) => {
                database.run(async |from| outbox::discard(from, &claim).await).await?;
                continue;
            }
            Err(error) => Outcome::Unanswered(error.into_refusal().message),
        };
        database.transaction(async |to| outbox::settle(to, &claim, &outcome).await).await?;
    }
    Ok(())
}

/// `None` if there is nothing left to tell of.
async fn send(accounts: &Accounts, claim: &Claim) -> Result<Option<Outcome>> {
    let public_url = accounts.settings.public_url.as_ref();
    let payload = accounts.database.run(async |from| payload::write(from, claim, public_url).await);
    let Some(payload) = payload.await? else { return Ok(None) };
    Ok(Some(attempt::post(&accounts.vault, claim, &payload).await?))
}

async fn prune(accounts: &Accounts) -> Result<()> {
    let database = &accounts.database;
    while database.run(async |from| outbox::prune(from).await).await? == outbox::PRUNE_ROWS {}
    Ok(())
}
