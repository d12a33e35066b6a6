//! Closes idle agents, at once if their credential is withdrawn, and removes what they leave.

use std::time::Duration;

use planroom_base::{
    periodic,
    task::{self, aside},
};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{Sessions, store};

const IDLE_POLL: Duration = Duration::from_millis(500);
/// A process whose credential cannot be shown to stand within this time is closed too.
const PROOF_WAIT: Duration = Duration::from_millis(1_500);
const HOME_POLL: Duration = Duration::from_secs(5);

pub fn start(sessions: &Sessions, closing: &CancellationToken) {
    let (sessions, closing) = (sessions.clone(), closing.clone());
    task::spawn(async move {
        // Homes can be left from a time when agents were configured.
        if sessions.config.is_empty() && sessions.agents.homes.list().unwrap_or_default().is_empty()
        {
            return;
        }
        let processes = async {
            loop {
                sleep(IDLE_POLL).await;
                close_idle(&sessions).await;
            }
        };
        tokio::join!(
            closing.run_until_cancelled(processes),
            periodic::repeat("remove agents' homes", HOME_POLL, &closing, || remove_homes(
                &sessions
            )),
        );
    });
}

async fn close_idle(sessions: &Sessions) {
    let idle = sessions.agents.close_expired();
    if idle.is_empty() {
        return;
    }
    let ids: Vec<_> = idle.iter().map(|(session, _)| session.clone()).collect();
    let standing = sessions.database.run(async |from| store::standing(from, &ids).await);
    let standing =
        timeout(PROOF_WAIT, standing).await.ok().and_then(Result::ok).unwrap_or_default();
    for seen in idle.iter().filter(|seen| !standing.contains(seen)) {
        sessions.agents.close(seen);
    }
}

/// A session is reserved before its home is made, so a home that was listed first is not missed.
async fn remove_homes(sessions: &Sessions) -> anyhow::Result<()> {
    let (lister, remover) = (sessions.agents.homes.clone(), sessions.agents.homes.clone());
    let mut homes = aside(move || lister.list()).await??;
    if homes.is_empty() {
        return Ok(());
    }
    let standing = sessions.database.run(async |from| store::standing(from, &homes).await).await?;
    let standing: std::collections::HashSet<_> = standing.into_iter().map(|(id, _)| id).collect();
    homes.retain(|home| !standing.contains(home));
    aside(move || remover.remove(&homes)).await?
}
