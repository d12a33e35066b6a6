//! Indexes the entries and notes that a room has committed since its cursor.

use planroom_base::error::Result;
use planroom_protocol::{Handle, Pos, RoomId, SearchKind, Seq, Timestamp, mention::PLANNER};
use planroom_rules::Changed;
use planroom_store::database::Database;
use sqlx::{PgConnection, types::Json};

use super::{
    mentions, notes,
    store::{self, Documents, Source},
};
use crate::finding::notice;

/// What one step takes. It must end well within the database's deadline.
const STEP_ENTRIES: i64 = 500;
const STEP_BYTES: i64 = 256 << 10;

/// A finished message, as it is now.
#[derive(Clone)]
pub(super) struct Said {
    pub pos: Pos,
    pub ts: Timestamp,
    /// Unset for the Planner.
    pub by: Option<Handle>,
    pub text: String,
    /// It repeats a comment, whose mentions reach the inbox by themselves.
    pub is_comment: bool,
    /// Set if it has attachments, or may have had some.
    pub file_names: Option<String>,
    pub is_reply: bool,
}

/// Takes one step, and returns whether it reached what the room had when the step began.
pub async fn advance(database: &Database, room: &RoomId) -> Result<bool> {
    let step = database.transaction(async |transaction| {
        let cursor = store::lock(transaction, room).await?;
        // Read first: a room commits in the order of `seq`, so all up to here can be seen.
        let now = sqlx::query_as("SELECT seq, changed FROM rooms WHERE id = $1").bind(room);
        let (end, Json(parts)): (Seq, Json<Changed>) = now.fetch_one(&mut *transaction).await?;
        let (said, reached) = changed(transaction, room, cursor.seq, end).await?;
        mentions::record(transaction, room, &said).await?;
        if said.iter().any(|said| said.is_reply) {
            notice::of_replies(transaction, room, (cursor.seq, reached)).await?;
        }
        write(transaction, room, said).await?;
        let all_notes = notes::advance(transaction, room, &parts, cursor.notes_seq).await?;
        let mut redone = cursor.redo_from;
        if redone < cursor.redo_to {
            let (said, reached) = changed(transaction, room, redone, cursor.redo_to).await?;
            write(transaction, room, said).await?;
            redone = reached;
        }
        let moved = sqlx::query(
            "UPDATE index_cursors SET seq = $2, notes_seq = $3, redo_from = $4 WHERE room_id = $1",
        );
        let notes_seq = if all_notes { end } else { cursor.notes_seq };
        let moved = moved.bind(room).bind(reached).bind(notes_seq).bind(redone);
        moved.execute(transaction).await?;
        Ok(reached == end && all_notes && redone >= cursor.redo_to)
    });
    step.await
}

#[derive(sqlx::FromRow)]
struct Row {
    seq: Seq,
    pos: Pos,
    ts: Timestamp,
    handle: Option<Handle>,
    /// Unset for a system entry, and for one that is streaming, which changes again as it ends.
    text: Option<String>,
    is_comment: bool,
    file_names: Option<String>,
    is_reply: bool,
    /// The step's budget ends with this entry.
    spent: bool,
}

/// The messages changed in the next stretch after `from`, and the `seq` at which it ends.
async fn changed(
    transaction: &mut PgConnection,
    room: &RoomId,
    from: Seq,
    end: Seq,
) -> Result<(Vec<Said>, Seq)> {
    let rows = sqlx::query_as(
        "SELECT seq, pos, (entry->'ts')::bigint AS ts, entry->'author'->>'handle' AS handle,
            CASE WHEN entry->'author'->>'kind' <> 'system' AND NOT entry ? 'streaming'
                THEN entry->>'text' END AS text,
            CASE WHEN entry ? 'attachments' THEN file_names(entry)
                WHEN entry ? 'deleted' THEN '' END AS file_names,
            entry ? 'replyTo' AS is_reply,
            entry ? 'comment' AS is_comment, taken = $4 OR total >= $5 AS spent
         FROM (
            SELECT seq, pos, bytes, entry, row_number() OVER run AS taken,
                sum(bytes) OVER run AS total
            FROM entries WHERE room_id = $1 AND seq > $2 AND seq <= $3
            WINDOW run AS (ORDER BY seq ROWS UNBOUNDED PRECEDING) ORDER BY seq LIMIT $4
         ) AS stretch WHERE total - bytes < $5 ORDER BY seq",
    );
    let rows = rows.bind(room).bind(from).bind(end).bind(STEP_ENTRIES).bind(STEP_BYTES);
    let rows: Vec<Row> = rows.fetch_all(transaction).await?;
    let reached = rows.last().filter(|row| row.spent).map_or(end, |row| row.seq);
    let said = |Row { pos, ts, handle, text, is_comment, is_reply, file_names, .. }| {
        Some(Said { pos, ts, by: handle, text: text?, is_comment, is_reply, file_names })
    };
    Ok((rows.into_iter().filter_map(said).collect(), reached))
}

async fn write(transaction: &mut PgConnection, room: &RoomId, said: Vec<Said>) -> Result<()> {
    let (mut messages, mut files) = (Vec::new(), Vec::new());
    for Said { pos, ts, by, text, is_comment, file_names, .. } in said {
        let author = by.as_ref().map_or(PLANNER, Handle::as_str);
        let source =
            |text| Source { place: pos, ts, author: Some(author.to_owned()), text, digest: None };
        // The comment itself is found.
        messages.push(source(if is_comment && by.is_some() { String::new() } else { text }));
        files.extend(file_names.map(source));
    }
    store::write(transaction, room, SearchKind::Message, &Documents::of(messages).await?).await?;
    store::write(transaction, room, SearchKind::File, &Documents::of(files).await?).await
}
