//! Waits for a machine. One server wakes it, and all who need it follow its row.

use std::time::Duration;

use planroom_base::error::{Error, Result, for_model};
use planroom_protocol::MachineState;
use tokio::time::{sleep, timeout};

use super::{
    power,
    rules::{Care, Learnt, Next},
    store::{self, Claim, Sleeper},
};
use crate::outside::workspace::{Workspaces, machine::Machine, upstream};

const WAKE_TIME: Duration = Duration::from_secs(300);
const LOOK_EVERY: Duration = Duration::from_millis(250);

/// Wakes the machine first if need be. `work` is tried even if that fails: it may be up anyway.
pub(in crate::outside::workspace) async fn while_awake<T>(
    workspaces: &Workspaces,
    machine: &Machine,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let Some(sleeper) = Sleeper::of(workspaces, machine) else { return work.await };
    let Err(cause) = for_model(wake(workspaces, machine, &sleeper, Care::Trust).await)? else {
        return work.await;
    };
    let value = match work.await {
        Err(Error::Refused(mut refusal)) if refusal.message != cause => {
            refusal.message = format!("{}\n{cause}", refusal.message);
            return Err(refusal.into());
        }
        outcome => outcome?,
    };
    let answered = store::change(workspaces, &sleeper, |row, facts| {
        if row.state == MachineState::Failed {
            row.found_awake(facts);
        }
    });
    answered.await.map(|()| value)
}

/// A wake that this begins goes on if the caller is dropped, since others may wait for it.
pub(super) async fn wake(
    workspaces: &Workspaces,
    machine: &Machine,
    sleeper: &Sleeper,
    care: Care,
) -> Result<()> {
    // A room whose loan has ended must not spoil the row for the rooms that share it.
    if let Machine::Codespace { loan, .. } = machine {
        loan.borrow(workspaces).await?.secret()?;
    }
    let mut learnt = Learnt::default();
    loop {
        let next =
            store::change(workspaces, sleeper, move |row, facts| row.approach(care, learnt, facts));
        match next.await? {
            Next::Ready => return Ok(()),
            Next::Failed(cause) => return Err(upstream(cause).into()),
            Next::Verify(revision) => {
                if for_model(power::is_up(workspaces, machine).await)? == Ok(true) {
                    return Ok(());
                }
                learnt.found_down = Some(revision);
            }
            Next::Wait(revision) => {
                learnt.awaited = revision;
                sleep(LOOK_EVERY).await;
            }
            Next::Wake(revision) => {
                learnt.awaited = Some(revision);
                let claim =
                    Claim { workspaces: workspaces.clone(), sleeper: sleeper.clone(), revision };
                let waking = carry_out(claim, machine.clone());
                let lifetime = &workspaces.lifetime;
                lifetime.spawn(lifetime.closing.clone().run_until_cancelled_owned(waking));
            }
        }
    }
}

async fn carry_out(claim: Claim, machine: Machine) {
    let work = async {
        let late = upstream(format!("It did not answer within {} s.", WAKE_TIME.as_secs()));
        timeout(WAKE_TIME, power::start(&claim, &machine)).await.unwrap_or(Err(late.into()))
    };
    claim.carry_out(work).await;
}
