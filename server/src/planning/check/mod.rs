//! A check of the plan: a job beside the conversation, whose findings are comments.
//!
//! Code finds what it can first (`plain.rs`), and needs no model. Then a model reads the plan in a
//! fresh context (`reading.rs`). Findings are stored as they come, so a check that is cut short
//! keeps them.

mod asking;
mod lease;
mod material;
mod plain;
mod posting;
mod questions;
mod quotes;
mod reading;
mod store;

use std::{ops::Range, sync::Arc, time::Duration};

use futures_util::FutureExt;
use planroom_base::{
    error::{Error, Result},
    retry::with_retries,
};
use planroom_protocol::{Code, Decision, Finding, Handle, Refusal, RoomId};
use tokio::time::sleep;

pub use self::store::{cancel, latest, start_sweeping};
use self::{lease::CheckLease, posting::Poster, store::Means};
use crate::{
    content::decision,
    planning::{Planning, job::JobScope, leased},
};

/// Something that is wrong with the plan.
struct Fault {
    finding: Finding,
    /// The passage's bytes, in the plan as the check read it.
    range: Range<usize>,
    text: String,
    /// The words of `finding.message` that `text` quotes.
    said: Option<String>,
}

/// Does nothing while a check runs, so that two members' clicks make one.
pub async fn start(planning: &Planning, room: &RoomId, by: &Handle) -> Result<()> {
    if planning.content.plans.text(room).await?.trim().is_empty() {
        return Err(Refusal::conflict("The plan is empty, so there is nothing to check.").into());
    }
    let rooms = &planning.content.rooms;
    let begun = match store::begin(rooms, room, by, None).await {
        Err(Error::Refused(cause)) if matches!(cause.code, Code::Conflict | Code::Forbidden) => {
            store::begin(rooms, room, by, Some(cause.message)).await?
        }
        begun => begun?,
    };
    if let Some((run, means)) = begun {
        let has_model = matches!(means, Means::Model(_));
        let job = JobScope::new(rooms.clone(), room.clone(), run, planning.settings.turn_seconds);
        let lease = CheckLease { job, by: by.clone(), has_model };
        planning.lifetime.spawn(work(planning.clone(), Arc::new(lease), means));
    }
    Ok(())
}

async fn work(planning: Planning, lease: Arc<CheckLease>, means: Means) {
    let out_of_time = sleep(Duration::from_secs(planning.settings.turn_seconds.into()));
    let checked = check(&planning, &lease, means).boxed();
    leased::run(&lease, &planning.lifetime.closing, out_of_time, checked).await;
}

/// Returns a sentence on each thing that it left out.
async fn check(
    planning: &Planning,
    lease: &CheckLease,
    means: Means,
) -> Result<Vec<String>, Refusal> {
    let room = &lease.job.room;
    let plan: Arc<str> = with_retries(|| planning.content.plans.text(room)).await?.into();
    let decisions = with_retries(|| standing_decisions(planning, room)).await?;
    let mut poster = Poster::new(&planning.content, lease, plan.clone());
    let found = with_retries(|| plain::faults(planning, room, &plan, &decisions)).await?;
    let (faults, mut left_out) = found;
    poster.post(faults).await?;
    match means {
        Means::NoModel(cause) => left_out.push(format!("No model read the plan. {cause}")),
        Means::Model(funded) => {
            let funded = funded.sized(&planning.accounts).await;
            let asker = asking::Asker::new(planning, lease, &funded);
            let read = reading::read(asker, &mut poster, &plan, &decisions).boxed();
            let claim = funded.claim(&planning.accounts, &lease.job.run);
            left_out.extend(claim.during(|| lease.job.meter.total().total(), read).await?);
        }
    }
    left_out.extend(poster.left_out());
    Ok(left_out)
}

async fn standing_decisions(planning: &Planning, room: &RoomId) -> Result<Vec<Decision>> {
    let mut all = planning.database.run(async |from| decision::list(from, room).await).await?;
    all.retain(|decision| decision.retired.is_none());
    Ok(all)
}
