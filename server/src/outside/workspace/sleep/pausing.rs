//! Pauses machines: when their countdown ends, and when the server that woke them stops.

use std::time::Duration;

use futures_util::future::join_all;
use planroom_base::{
    error::{Error, Result, for_model},
    periodic, task,
};
use tokio::time::timeout;

use super::{
    power,
    rules::Row,
    store::{self, Claim, Sleeper},
};
use crate::outside::workspace::{Workspaces, open, upstream};

const PERIOD: Duration = Duration::from_secs(1);
/// For all of a stopping server's machines together. It leaves the process time to exit in 5 s.
const SHUTDOWN_TIME: Duration = Duration::from_millis(4_500);

pub fn start_countdowns(workspaces: &Workspaces) {
    let workspaces = workspaces.clone();
    task::spawn(async move {
        let (what, stop) = ("count down to pausing machines", &workspaces.lifetime.draining);
        periodic::repeat(what, PERIOD, stop, || count_down(&workspaces)).await;
    });
}

async fn count_down(workspaces: &Workspaces) -> Result<()> {
    for sleeper in store::restless(workspaces).await? {
        if let Some(revision) = store::change(workspaces, &sleeper, Row::pause_if_due).await? {
            let pausing = pause(Claim { workspaces: workspaces.clone(), sleeper, revision });
            let lifetime = &workspaces.lifetime;
            lifetime.spawn(lifetime.closing.clone().run_until_cancelled_owned(pausing));
        }
    }
    Ok(())
}

/// One that is not stopped in time is left to the countdown of the next server that runs.
pub async fn stop_woken(workspaces: &Workspaces) {
    let all = async {
        let sleepers = store::restless(workspaces).await.unwrap_or_default();
        join_all(sleepers.into_iter().map(|sleeper| stop_if_ours(workspaces, sleeper))).await
    };
    if timeout(SHUTDOWN_TIME, all).await.is_err() {
        tracing::warn!("not all of the machines that this server woke were paused in time");
    }
}

async fn stop_if_ours(workspaces: &Workspaces, sleeper: Sleeper) {
    let claimed = store::change(workspaces, &sleeper, Row::pause_if_ours).await;
    if let Ok(Some(revision)) = claimed.map_err(Error::into_refusal) {
        pause(Claim { workspaces: workspaces.clone(), sleeper, revision }).await;
    }
}

async fn pause(claim: Claim) {
    claim.carry_out(stop(&claim.workspaces, &claim.sleeper)).await;
}

/// A Codespace is stopped on its owner's token, and so only through a room that still borrows it.
async fn stop(workspaces: &Workspaces, sleeper: &Sleeper) -> Result<()> {
    if sleeper.lender.is_none() {
        return power::stop_host(workspaces, &sleeper.id).await;
    }
    let rooms = store::change(workspaces, sleeper, |_, facts| facts.rooms.clone()).await?;
    for room in rooms {
        let Ok(Some(workspace)) = for_model(open(workspaces, &room).await)? else { continue };
        let loan = workspace.binding().loan();
        if Some(&loan.lender) == sleeper.lender.as_ref() && loan.borrow(workspaces).await.is_ok() {
            return power::stop_codespace(workspaces, &sleeper.name, &loan).await;
        }
    }
    Err(upstream("No room borrows its owner's GitHub token any more.").into())
}
