//! What the Planner is told about the plan when a turn starts.

use std::collections::BTreeSet;

use planroom_base::{clipping::clip, error::Result};
use planroom_protocol::{
    Hunk, LineKind, PlanDiff, Revision, RevisionCause, RevisionNumber, RoomId,
};
use planroom_rooms::{RoomWriter, TurnScope};
use serde_json::json;
use sqlx::PgConnection;

use super::{history, history::revisions};

/// Stretches of people's editing, between the Planner's own edits, that a note shows.
const STRETCHES: usize = 4;

/// The revisions that the Planner has not been told of.
#[derive(Debug, Clone, Copy)]
pub struct Unseen {
    briefed: RevisionNumber,
    latest: RevisionNumber,
}

impl Unseen {
    /// The caller holds the room's lock. They stay unseen until [`mark_briefed`].
    pub async fn pin(
        transaction: &mut PgConnection,
        writer: &mut RoomWriter,
        room: &RoomId,
    ) -> Result<Self> {
        let latest = history::pin(transaction, writer, room).await?;
        let briefed = sqlx::query_scalar("SELECT briefed FROM plans WHERE room_id = $1").bind(room);
        Ok(Self { briefed: briefed.fetch_optional(transaction).await?.unwrap_or(0), latest })
    }

    /// The latest of them, if there are any.
    pub fn news(self) -> Option<RevisionNumber> {
        (self.latest != self.briefed).then_some(self.latest)
    }

    /// The plan, and in at most `most_chars` what people changed in it. Pinned revisions never
    /// change, so this needs no lock.
    pub async fn read(
        self,
        connection: &mut PgConnection,
        room: &RoomId,
        most_chars: usize,
    ) -> Result<(String, Option<String>)> {
        let Self { briefed, latest } = self;
        let text = revisions::text(connection, room, latest).await?;
        Ok((text, changes(connection, room, briefed, latest, most_chars).await?))
    }
}

/// Records that a turn gives a model the notes up to `revision`, so no later turn repeats them.
pub async fn mark_briefed(scope: &TurnScope, revision: RevisionNumber) -> Result<()> {
    let mark = sqlx::query("UPDATE plans SET briefed = $2 WHERE room_id = $1");
    let mark = mark.bind(&scope.room).bind(revision);
    scope.transaction(async |transaction, _| Ok(mark.execute(transaction).await.map(drop)?)).await
}

async fn changes(
    connection: &mut PgConnection,
    room: &RoomId,
    briefed: i64,
    latest: i64,
    most_chars: usize,
) -> Result<Option<String>> {
    let mut unseen = revisions::page(connection, room, Some(latest + 1)).await?.revisions;
    unseen.retain(|revision| revision.number > briefed);
    let by_planner = |revision: &Revision| matches!(revision.cause, RevisionCause::Turn { .. });
    let stretches: Vec<_> = unseen.split(by_planner).filter(|it| !it.is_empty()).collect();
    let shown = &stretches[..stretches.len().min(STRETCHES)];
    let mut note = String::new();
    for stretch in shown.iter().rev() {
        let (Some(newest), Some(oldest)) = (stretch.first(), stretch.last()) else { continue };
        // A stretch that runs off the page goes back to the last briefing.
        let from = if Some(oldest) == unseen.last() { briefed } else { oldest.number - 1 };
        let diff = revisions::compare(connection, room, from, newest.number).await?;
        if !diff.hunks.is_empty() {
            let part = format!("{}:{}", deeds(stretch), in_words(&diff));
            note += &format!("\n{}", clip(part.trim_end(), most_chars / shown.len()));
        }
    }
    let heading = "People changed the plan since your last turn. Keep their changes.";
    Ok((!note.is_empty()).then(|| clip(&format!("{heading}{note}"), most_chars)))
}

/// Not as a diff, whose marks a model would copy into its edits.
fn in_words(diff: &PlanDiff) -> String {
    let change = |Hunk { new_start, lines, .. }: &Hunk| {
        let [was, now] = [LineKind::Removed, LineKind::Added].map(|kind| {
            let changed = lines.iter().filter(|line| line.kind == kind);
            Vec::from_iter(changed.map(|line| line.text.as_str())).join("\n").trim().to_owned()
        });
        match (was.is_empty(), now.is_empty(), json!(was), json!(now)) {
            (true, true, ..) => String::new(),
            (true, _, _, now) => format!("\nNear line {new_start}, they added {now}"),
            (_, true, was, _) => format!("\nNear line {new_start}, they removed {was}"),
            (.., was, now) => format!("\nNear line {new_start}, {was} became {now}"),
        }
    };
    diff.hunks.iter().map(change).collect()
}

/// Such as "@alice edited it; @bob undid a turn of yours".
fn deeds(revisions: &[Revision]) -> String {
    let mut deeds = BTreeSet::new();
    for Revision { cause, authors, .. } in revisions {
        let deed = match cause {
            RevisionCause::Restore { .. } => "restored an earlier revision",
            RevisionCause::Undo { .. } => "undid a turn of yours",
            RevisionCause::Edit | RevisionCause::Turn { .. } => "edited it",
        };
        deeds.extend(authors.iter().map(|author| format!("@{author} {deed}")));
    }
    Vec::from_iter(deeds).join("; ")
}
