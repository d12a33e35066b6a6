//! Revisions in Postgres. Most hold only their splices on the one before.

use anyhow::Context;
use planroom_base::{error::Result, task::aside};
use planroom_protocol::{
    Handle, PlanDiff, Refusal, Revision, RevisionCause, RevisionList, RevisionNumber, RevisionText,
    RoomId, TurnId, limits,
};
use planroom_rooms::RoomWriter;
use planroom_store::database::Database;
use planroom_text::{diff::diff, splice, splice::Splice};
use sqlx::{PgConnection, types::Json};

use super::{editors, tell};

/// One revision in this many holds its whole text, which bounds the rows that a read needs.
const WHOLE_EVERY: i64 = 64;

/// A revision that is ready to be stored.
pub(in crate::content::plan) struct Draft {
    number: RevisionNumber,
    added: u32,
    removed: u32,
    whole: bool,
    /// As JSON.
    splices: String,
}

/// The revisions that a commit may come to need, so that it compares no texts under the room's lock.
#[derive(Default)]
pub(in crate::content::plan) struct Drafts {
    /// What people have typed since the latest revision, if that has changed the text.
    pub burst: Option<Draft>,
    /// The change as a new revision, and as a part of its turn's last one.
    pub change: Vec<Draft>,
}

impl Draft {
    async fn between(number: RevisionNumber, old: String, new: String) -> Result<Self> {
        let draft = move || {
            let (PlanDiff { added, removed, .. }, splices) =
                (diff(&old, &new), splice::roughly(&old, &new));
            let bytes: usize = splices.iter().map(|it| size_of::<Splice>() + it.text.len()).sum();
            let whole = number % WHOLE_EVERY == 1 || bytes > new.len() / 2;
            let splices =
                if whole { vec![Splice { start: 0, end: 0, text: new }] } else { splices };
            serde_json::to_string(&splices).map(|splices| Self {
                number,
                added,
                removed,
                whole,
                splices,
            })
        };
        Ok(aside(draft).await?.context("could not write a revision")?)
    }
}

impl Drafts {
    /// `now` is the plan, which the caller holds. `new` is what a change, maybe `turn`'s, makes it.
    pub async fn prepare(
        database: &Database,
        room: &RoomId,
        now: String,
        new: Option<String>,
        turn: Option<&TurnId>,
    ) -> Result<Self> {
        // In this order, a burst that someone else ends meanwhile is seen one way or the other.
        let read = database.run(async |it| Ok((editors(it, room).await?, latest(it, room).await?)));
        let (typing, (latest, open_to)) = read.await?;
        let mut drafts = Self::default();
        let mut base = fetch(database, room, latest).await?;
        if !typing.is_empty() && base != now {
            drafts.burst = Some(Draft::between(latest + 1, base, now.clone()).await?);
            base = now;
        }
        let Some(new) = new else { return Ok(drafts) };
        if turn.is_some() && turn == open_to.as_ref() && drafts.burst.is_none() {
            let old = fetch(database, room, latest - 1).await?;
            drafts.change.push(Draft::between(latest, old, new.clone()).await?);
        }
        let next = latest + 1 + RevisionNumber::from(drafts.burst.is_some());
        drafts.change.push(Draft::between(next, base, new).await?);
        Ok(drafts)
    }

    /// For a caller that has the room's lock already.
    pub(super) async fn of_burst(
        connection: &mut PgConnection,
        room: &RoomId,
        now: String,
    ) -> Result<Self> {
        let (latest, _) = latest(connection, room).await?;
        let old = text(connection, room, latest).await?;
        let burst =
            if old == now { None } else { Some(Draft::between(latest + 1, old, now).await?) };
        Ok(Self { burst, change: Vec::new() })
    }
}

/// Stores the draft that fits, if there are any. A turn's edits in a row share one revision. The
/// caller holds the room's lock, and has appended the edits.
pub(in crate::content::plan) async fn record(
    connection: &mut PgConnection,
    writer: &mut RoomWriter,
    room: &RoomId,
    cause: &RevisionCause,
    authors: &[Handle],
    drafts: &[Draft],
) -> Result<Option<RevisionNumber>> {
    if drafts.is_empty() {
        return Ok(None);
    }
    let turn = match cause {
        RevisionCause::Turn { turn } => Some(turn),
        _ => None,
    };
    let (latest, open_to) = latest(connection, room).await?;
    let number = if turn.is_some() && turn == open_to.as_ref() { latest } else { latest + 1 };
    let draft = drafts.iter().find(|draft| draft.number == number);
    let Draft { added, removed, whole, splices, .. } =
        draft.context("no draft fits the history")?;
    sqlx::query(
        "INSERT INTO plan_revisions
             (room_id, number, ts, cause, authors, added, removed, turn_id, whole, splices)
         SELECT $1, $2, edited_at, $3, $4, $5, $6, $7, $8, $9::text::jsonb
         FROM plans WHERE room_id = $1
         ON CONFLICT (room_id, number) DO UPDATE SET
             ts = excluded.ts, added = $5, removed = $6, whole = $8, splices = excluded.splices",
    )
    .bind(room)
    .bind(number)
    .bind(Json(cause))
    .bind(authors)
    .bind(*added as i32)
    .bind(*removed as i32)
    .bind(turn)
    .bind(whole)
    .bind(splices)
    .execute(&mut *connection)
    .await?;
    tell(connection, writer, room, None).await?;
    Ok(Some(number))
}

/// The latest revision, and the turn whose next edit would still change it.
pub(super) async fn latest(
    connection: &mut PgConnection,
    room: &RoomId,
) -> Result<(RevisionNumber, Option<TurnId>)> {
    let latest = sqlx::query_as(
        "SELECT number, CASE WHEN NOT pinned THEN turn_id END FROM plan_revisions
         WHERE room_id = $1 ORDER BY number DESC LIMIT 1",
    );
    Ok(latest.bind(room).fetch_optional(connection).await?.unwrap_or((0, None)))
}

pub async fn text(
    connection: &mut PgConnection,
    room: &RoomId,
    number: RevisionNumber,
) -> Result<String> {
    assemble(room, number, chain(connection, room, number).await?).await
}

/// As [`text`], with a connection of its own for no longer than the query takes.
pub(in crate::content::plan) async fn fetch(
    database: &Database,
    room: &RoomId,
    number: RevisionNumber,
) -> Result<String> {
    assemble(room, number, database.run(async |it| chain(it, room, number).await).await?).await
}

/// The splices that make a revision from nothing, as JSON.
async fn chain(
    connection: &mut PgConnection,
    room: &RoomId,
    number: RevisionNumber,
) -> Result<Vec<String>> {
    if number == 0 {
        return Ok(Vec::new());
    }
    let chain: Vec<(RevisionNumber, String)> = sqlx::query_as(
        "SELECT number, splices::text FROM plan_revisions
         WHERE room_id = $1 AND number <= $2 AND number >= (
             SELECT max(number) FROM plan_revisions WHERE room_id = $1 AND number <= $2 AND whole)
         ORDER BY number",
    )
    .bind(room)
    .bind(number)
    .fetch_all(connection)
    .await?;
    if chain.last().is_none_or(|(last, _)| *last != number) {
        return Err(no_revision(number).into());
    }
    Ok(chain.into_iter().map(|(_, splices)| splices).collect())
}

async fn assemble(room: &RoomId, number: RevisionNumber, chain: Vec<String>) -> Result<String> {
    let next = |text: String, json: &String| {
        splice::apply(&text, &serde_json::from_str::<Vec<Splice>>(json).ok()?)
    };
    let text = aside(move || chain.iter().try_fold(String::new(), next)).await?;
    Ok(text.with_context(|| format!("revision {number} of room {room} is damaged"))?)
}

pub async fn read(
    connection: &mut PgConnection,
    room: &RoomId,
    number: RevisionNumber,
) -> Result<RevisionText> {
    let found = newest(connection, room, number.saturating_add(1), 1).await?.pop();
    let revision = found.filter(|it| it.number == number).ok_or_else(|| no_revision(number))?;
    Ok(RevisionText { revision, text: text(connection, room, number).await? })
}

/// The newest revisions with a number below `before`.
pub async fn page(
    connection: &mut PgConnection,
    room: &RoomId,
    before: Option<RevisionNumber>,
) -> Result<RevisionList> {
    let editing = editors(connection, room).await?;
    let before = before.unwrap_or(RevisionNumber::MAX);
    let revisions = newest(connection, room, before, limits::PAGE_REVISIONS).await?;
    let more = revisions.last().is_some_and(|oldest| oldest.number > 1);
    Ok(RevisionList { revisions, more, editing })
}

async fn newest(
    connection: &mut PgConnection,
    room: &RoomId,
    before: RevisionNumber,
    count: usize,
) -> Result<Vec<Revision>> {
    type Row = (i64, i64, Json<RevisionCause>, Vec<Handle>, i32, i32, bool, Option<Handle>);
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT number, ts, cause, authors, added, removed, by_agent,
                CASE WHEN NOT EXISTS (
                    SELECT FROM plan_revisions
                    WHERE room_id = $1 AND number = undone_in AND left_alone IS NOT NULL
                ) THEN undone_by END
         FROM plan_revisions LEFT JOIN plan_turns USING (room_id, turn_id)
         WHERE room_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3",
    )
    .bind(room)
    .bind(before)
    .bind(count as i64)
    .fetch_all(connection)
    .await?;
    let revision =
        |(number, ts, Json(cause), authors, added, removed, by_agent, undone_by): Row| {
            let (added, removed) = (added as u32, removed as u32);
            Revision { number, ts, cause, authors, added, removed, undone_by, by_agent }
        };
    Ok(rows.into_iter().map(revision).collect())
}

/// From one revision to another, in either direction.
pub async fn compare(
    connection: &mut PgConnection,
    room: &RoomId,
    from: RevisionNumber,
    to: RevisionNumber,
) -> Result<PlanDiff> {
    let new = text(connection, room, to).await?;
    compare_with(connection, room, from, new).await
}

/// From a revision to any text, such as the plan as it is now.
pub async fn compare_with(
    connection: &mut PgConnection,
    room: &RoomId,
    from: RevisionNumber,
    new: String,
) -> Result<PlanDiff> {
    let old = text(connection, room, from).await?;
    aside(move || diff(&old, &new)).await
}

fn no_revision(number: RevisionNumber) -> Refusal {
    Refusal::not_found(format!("The plan has no revision {number}."))
}
