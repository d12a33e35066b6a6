//! Summarises a room's backlog inside a turn, in a bounded number of passes.
//!
//! Each pass folds a stretch of the transcript into the summary so far, and is stored by itself.

mod passes;

use std::time::Duration;

use passes::Passes;
use planroom_base::{
    clock,
    error::{Error, Result},
    retry::with_retries,
    task::aside,
};
use planroom_harness::{Failure, context};
use planroom_protocol::{Entry, Pos, Refusal, Summary};
use planroom_rooms::store::{self, Budget, Span};
use planroom_rules::{Draft, Step};
use tokio::time::timeout;

use super::{one_off, prompt::summary as wording, run::Running};
use crate::{content::message::quote, planning::summary::writing::Writer};

/// The most of a backlog that is read. What is older is left out.
const BACKLOG: Budget = Budget { entries: 10_000, bytes: 8 << 20 };
/// A model that runs on is cut off at this many times the length that a summary may have.
const RUNAWAY: usize = 3;

#[derive(Debug, Clone, Copy)]
pub(super) enum Cause {
    /// A member asked, and the turn does nothing else.
    Asked,
    /// The context is nearly full.
    Crowded,
    /// The model refused a prompt of this size, so its context is smaller than was thought.
    Overflow { refused_bytes: usize },
}

/// Why a compaction stopped short.
enum Halt {
    /// The fence fell, or the database failed.
    Refused(Refusal),
    Failed(Failure),
    /// A message that it had read was edited or deleted.
    Spoiled,
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// Brings the summary's cursor to `through`, and tells the room. When asked for, success ends the
/// turn, and a failure is for the caller to tell. The outer error ends the turn in any case.
pub(super) async fn compact(
    running: Running<'_>,
    through: Pos,
    cause: Cause,
) -> Result<Result<(), Failure>, Refusal> {
    let Running { planning, lease, .. } = running;
    let writer = Writer { scope: &lease.scope, reads_to: through };
    let work = summarise(running, &writer, cause);
    let is_asked = matches!(cause, Cause::Asked);
    // The request that the summary is for needs time too.
    let limit = Duration::from_secs(planning.settings.turn_seconds.into()) / 2;
    let late = |_| Err(failed("That took more than half of the time that a turn has."));
    let outcome =
        if is_asked { work.await } else { timeout(limit, work).await.unwrap_or_else(late) };
    let (failure, rests) = match outcome {
        Ok(notice) => {
            // The receipt takes its usage from the turn's latest step.
            lease.write(Step::Checkpoint).await?;
            let tell = |draft: &mut Draft| draft.announce_summary(notice.clone());
            return with_retries(|| writer.end(false, tell)).await.map(Ok);
        }
        Err(Halt::Refused(refusal)) => return Err(refusal),
        Err(Halt::Failed(failure)) => (failure, !is_asked),
        Err(Halt::Spoiled) => {
            (Failure::Other("A message was edited or deleted meanwhile.".into()), false)
        }
    };
    let tell = |draft: &mut Draft| {
        if !is_asked {
            draft.announce(format!(
                "Earlier messages could not be summarised, so the Planner gets only those that \
                 fit its context. {failure}"
            ));
        }
    };
    with_retries(|| writer.end(rests, tell)).await?;
    Ok(Err(failure))
}

/// Returns what to tell the room.
async fn summarise(
    running: Running<'_>,
    writer: &Writer<'_>,
    cause: Cause,
) -> Result<String, Halt> {
    let base = with_retries(|| writer.begin()).await?;
    let model = running.funded.funding.model.clone();
    let mut summary = Summary { model, ts: clock::now(), ..base.unwrap_or_default() };
    let (cursor, left_out) = (summary.through, summary.left_out);
    let entries = with_retries(|| read(running, cursor, writer.reads_to)).await?;
    if matches!(cause, Cause::Asked) && !wording::has_news(&entries) {
        return Err(failed("Nothing has been said that is not in the summary already."));
    }
    let context_bytes = wording::context_bytes(running.funded.provider.context_tokens());
    let prompt_bytes = match cause {
        Cause::Overflow { refused_bytes } => context_bytes.min(refused_bytes * 3 / 4),
        Cause::Asked | Cause::Crowded => context_bytes,
    };
    // Wording a large backlog would hold up an async thread.
    let passes = aside(move || Passes::new(&entries, prompt_bytes));
    let mut passes = passes.await.map_err(Error::into_refusal)?;
    while let Some(pass) = passes.upcoming() {
        let prompt = wording::pass(&summary.text, &pass.transcript, pass.summary_bytes);
        let text = match one_off::ask(running, prompt, RUNAWAY * pass.summary_bytes).await? {
            Ok(text) if text.trim().is_empty() => return Err(failed("The model wrote nothing.")),
            Ok(text) => text,
            Err(Failure::Overflow(_)) if passes.narrow(&pass) => continue,
            Err(failure) => return Err(Halt::Failed(failure)),
        };
        summary.text = context::shorten(text.trim(), pass.summary_bytes).into_owned();
        summary.left_out += pass.first - summary.through - 1;
        summary.through = pass.last;
        if !with_retries(|| writer.store(&summary)).await? {
            return Err(Halt::Spoiled);
        }
        passes.finish(&pass);
    }
    Ok(notice(cause, summary.left_out - left_out))
}

async fn read(running: Running<'_>, after: Pos, through: Pos) -> Result<Vec<Entry>> {
    let Running { planning, funded, .. } = running;
    let entries = usize::try_from(through - after).unwrap_or_default().min(BACKLOG.entries);
    let (room, budget) = (&funded.room.id, Budget { entries, ..BACKLOG });
    let read = planning.database.run(async |from| {
        let mut page = store::page(from, room, Span::SaidBefore(through + 1), budget).await?;
        quote::spell_out(from, room, &mut page.entries, None).await?;
        Ok(page.entries)
    });
    read.await
}

fn failed(cause: &str) -> Halt {
    Halt::Failed(Failure::Other(cause.to_owned()))
}

fn notice(cause: Cause, left_out: Pos) -> String {
    let done = match cause {
        Cause::Asked => "The conversation so far was summarised for the Planner.",
        Cause::Crowded => "Earlier messages were summarised to fit the Planner's context.",
        Cause::Overflow { .. } => {
            "The model found the conversation too long, so earlier messages were summarised."
        }
    };
    match left_out {
        0 => done.to_owned(),
        _ => format!("{done} There were too many to read, so it leaves out the oldest {left_out}."),
    }
}
