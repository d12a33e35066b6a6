//! One turn, from its start to its receipt.

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use planroom_base::{
    error::{Error, Result},
    retry::with_retries,
    secret::Secret,
};
use planroom_harness::Failure;
use planroom_protocol::{Code, Payer, Refusal, RoomId};
use planroom_rooms::{
    Started, TurnScope,
    measure::{self, Present},
};
use planroom_rules::{Room, Step, fenced};
use tokio::time::{Instant, timeout};

use super::{
    answer::answer,
    compaction::{Cause, compact},
    lease::TurnLease,
};
use crate::{
    accounts::credential::funding::{self, Funded},
    outside::workspace::sleep,
    planning::{Planning, leased, model_run},
};

pub(super) async fn run(planning: Planning, Started { room, turn, over }: Started) {
    let _running = Present::among("planroom_turns_running");
    let scope = TurnScope { rooms: planning.content.rooms.clone(), room: room.clone(), turn };
    let lease = Arc::new(TurnLease::new(scope, planning.settings.turn_seconds));
    let out_of_time =
        worked_for(&lease, Duration::from_secs(planning.settings.turn_seconds.into()));
    let work = converse(&planning, &room, &lease);
    tokio::select! {
        biased;
        () = over.cancelled() => {}
        () = leased::run(&lease, &planning.lifetime.closing, out_of_time, work) => {}
    }
}

/// The time that a turn waits for people to answer is not its own.
async fn worked_for(lease: &TurnLease, mut left: Duration) {
    let waits = |room: &Room| !room.pending_approvals().is_empty();
    loop {
        let resumed = Instant::now();
        if timeout(left, lease.room.until(|room| waits(room).then_some(()))).await.is_err() {
            return;
        }
        left = left.saturating_sub(resumed.elapsed());
        lease.room.until(|room| (!waits(room)).then_some(())).await;
    }
}

/// Returns the step that ends the turn.
async fn converse(planning: &Planning, room: &RoomId, lease: &TurnLease) -> Result<Step, Refusal> {
    let funded = with_retries(|| fund(planning, room, lease))
        .await?
        .ok_or_else(fenced)?
        .sized(&planning.accounts)
        .await;
    let running = Running { planning, lease, funded: &funded };
    let turn = funded.room.turn.as_ref().ok_or_else(fenced)?;
    let asked = turn.request.asked_millis.unwrap_or(turn.started_millis);
    let waited = measure::seconds_between(asked, turn.started_millis);
    metrics::histogram!("planroom_queue_wait_seconds").record(waited);
    let claim = funded.claim(&planning.accounts, &lease.scope.turn);
    let used = || lease.meter.total().total();
    let (outcome, preface) = if turn.request.compact {
        (
            claim.during(used, compact(running, turn.pos, Cause::Asked).boxed()).await?,
            "The conversation was not summarised. ",
        )
    } else {
        with_retries(|| sleep::wake_for(&planning.workspaces, room)).await?;
        (claim.during(used, answer(running).boxed()).await?, "")
    };
    Ok(match outcome {
        Ok(()) => Step::Done,
        Err(failure) => {
            Step::Failed(preface.to_owned() + &explain(&failure, &funded.funding.payer))
        }
    })
}

/// A turn that is funded, and may call its model.
#[derive(Clone, Copy)]
pub(super) struct Running<'a> {
    pub planning: &'a Planning,
    pub lease: &'a TurnLease,
    pub funded: &'a Funded,
}

impl Running<'_> {
    /// Counts a call to the model, and returns the key to send with it.
    pub async fn authorize(self, input_tokens: u64) -> Result<Option<Secret>, Refusal> {
        let Self { planning, lease, funded } = self;
        let (run, fence) = (&lease.scope.turn, lease.write(Step::Call { input_tokens }).boxed());
        model_run::authorize(planning, funded, run, &lease.meter, input_tokens, fence).await
    }
}

async fn fund(planning: &Planning, room: &RoomId, lease: &TurnLease) -> Result<Option<Funded>> {
    let funded = planning.content.rooms.transaction(async |transaction, writer| {
        funding::fund(transaction, writer, room, &lease.scope.turn).await
    });
    // The one conflict here is that the room's provider or owner changed meanwhile.
    funded.await.map_err(|error| match error {
        Error::Refused(refusal) if refusal.code == Code::Conflict => {
            Refusal::new(Code::Unavailable, refusal.message).into()
        }
        other => other,
    })
}

fn explain(failure: &Failure, payer: &Payer) -> String {
    let remedy = match (failure, payer) {
        (Failure::Unauthorized(_), Payer::Nobody) => {
            "No key was sent. To lend yours, store it under Settings → Model keys and ask again."
        }
        (Failure::Unauthorized(_), Payer::Shared) => {
            "An admin can replace the shared key under Settings → Providers, or you can lend your \
             own under Settings → Model keys."
        }
        (Failure::Unauthorized(_), Payer::Member { handle }) => &format!(
            "@{handle} can replace their key under Settings → Model keys, or release it so that \
             another member can lend one."
        ),
        (Failure::UnknownModel(_), _) => {
            "If the provider no longer lists the room's model, choose another in the room's \
             Planner settings."
        }
        _ => return failure.to_string(),
    };
    format!("{failure}\n\n{remedy}")
}
