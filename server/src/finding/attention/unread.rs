//! Read marks, and the counts of what lies past them.
//!
//! An entry is unread if it lies past the member's mark, and is either another member's message
//! that is not deleted, or words that the Planner has finished. The browser's `progress.ts` has the
//! same rule.

use planroom_base::{error::Result, task};
use planroom_protocol::{
    Handle, Pos, ReadMark, Refusal, RoomId, RoomNews, Seq, Unread, UnreadList, limits,
};
use planroom_store::database::Database;
use sqlx::{Executor, PgConnection};

/// The rule, for a row of `entries` past one of `read_marks AS mark`.
macro_rules! is_unread {
    () => {
        "CASE entry->'author'->>'kind'
            WHEN 'member' THEN entry->'author'->>'handle' <> mark.handle AND NOT entry ? 'deleted'
            WHEN 'agent' THEN NOT entry ? 'streaming' AND entry->>'text' <> '' END"
    };
}

/// The count, up to `$1`, for a row of `rooms` and one of `read_marks AS mark`.
macro_rules! unread {
    () => {
        concat!(
            "CASE WHEN archived OR last_pos <= mark.pos THEN 0
            WHEN counted_pos = mark.pos AND counted_seq = rooms.seq THEN counted
            ELSE (SELECT count(*) FROM (
                SELECT FROM entries WHERE room_id = rooms.id AND pos > mark.pos AND ",
            is_unread!(),
            " ORDER BY pos LIMIT $1) AS news) END"
        )
    };
}

/// Among many short rooms Postgres would read all of a long one's entries before it counts any.
const IN_ORDER: &str = "SET LOCAL enable_bitmapscan = off";

#[derive(sqlx::FromRow)]
struct Count {
    id: RoomId,
    unread: i64,
    pos: Pos,
    seq: Seq,
    kept: bool,
}

/// It counts only in the rooms that have changed since the last call.
pub async fn list(database: &Database, handle: &Handle) -> Result<UnreadList> {
    let query = sqlx::query_as(concat!(
        "SELECT id, pos, seq, (counted_pos = pos AND counted_seq = seq) IS TRUE AS kept, ",
        unread!(),
        " AS unread FROM read_marks AS mark JOIN rooms ON id = mark.room_id
         WHERE handle = $2 AND last_pos > pos AND NOT archived ORDER BY active_at DESC, id DESC"
    ));
    let query = query.bind(limits::UNREAD_COUNT).bind(handle);
    let read = database.snapshot(async |from| {
        from.execute(IN_ORDER).await?;
        Ok(query.fetch_all(from).await?)
    });
    let mut counts: Vec<Count> = read.await?;
    let some = counts.iter().filter(|count| count.unread > 0);
    let rooms = some.map(|it| Unread { room: it.id.clone(), count: it.unread }).collect();
    counts.retain(|count| !count.kept);
    if !counts.is_empty() {
        task::spawn(keep(database.clone(), handle.clone(), counts));
    }
    Ok(UnreadList { rooms })
}

/// It waits for no lock, and a failure only means counting again.
async fn keep(database: Database, handle: Handle, counts: Vec<Count>) {
    let rows = counts.into_iter().map(|count| (count.id, count.unread, count.pos, count.seq));
    let (rooms, counts, marks, seqs): (Vec<RoomId>, Vec<i64>, Vec<Pos>, Vec<Seq>) = rows.collect();
    let query = sqlx::query(
        "UPDATE read_marks SET counted = new.count, counted_pos = new.pos, counted_seq = new.seq
         FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::bigint[])
            AS new (room, count, pos, seq),
         LATERAL (SELECT ctid AS place FROM read_marks WHERE handle = $1 AND room_id = new.room
            FOR NO KEY UPDATE SKIP LOCKED) AS free
         WHERE read_marks.ctid = free.place",
    );
    let query = query.bind(handle).bind(rooms).bind(counts).bind(marks).bind(seqs);
    if let Err(error) = database.run(async |to| Ok(query.execute(to).await?)).await {
        tracing::debug!("could not keep unread counts: {error}");
    }
}

#[derive(sqlx::FromRow)]
pub(super) struct Addressed {
    pub handle: Handle,
    #[sqlx(flatten)]
    pub news: RoomNews,
}

/// Each of `rooms` for each of `handles` who is in it, and each of `pairs` that is a membership.
pub(super) async fn news(
    snapshot: &mut PgConnection,
    rooms: &[RoomId],
    handles: &[Handle],
    pairs: &(Vec<RoomId>, Vec<Handle>),
) -> Result<Vec<Addressed>> {
    snapshot.execute(IN_ORDER).await?;
    let query = sqlx::query_as(concat!(
        "SELECT mark.handle, mark.pos AS read, id, title, archived, role, busy, active_at,
            coalesce((SELECT state FROM room_states WHERE room_id = rooms.id), '{}') AS state, ",
        unread!(),
        " AS unread FROM (
            SELECT room_id, handle FROM members WHERE room_id = ANY($2) AND handle = ANY($3)
            UNION SELECT * FROM unnest($4::text[], $5::text[])
         ) AS asked
         JOIN members USING (room_id, handle) JOIN read_marks AS mark USING (room_id, handle)
         JOIN rooms ON id = room_id"
    ));
    let query = query.bind(limits::UNREAD_COUNT).bind(rooms).bind(handles);
    Ok(query.bind(&pairs.0).bind(&pairs.1).fetch_all(snapshot).await?)
}

pub async fn mark(
    connection: &mut PgConnection,
    room: &RoomId,
    handle: &Handle,
) -> Result<ReadMark> {
    let row = sqlx::query_as(concat!(
        "SELECT pos, coalesce((
            SELECT pos FROM entries WHERE room_id = $1 AND pos > mark.pos
                AND (entry ? 'streaming' OR ",
        is_unread!(),
        ") ORDER BY pos LIMIT 1), last_pos + 1)
         FROM read_marks AS mark JOIN rooms ON id = room_id WHERE room_id = $1 AND handle = $2"
    ));
    let row = row.bind(room).bind(handle).fetch_optional(connection).await?;
    let (pos, next_unread) = row.ok_or_else(Refusal::no_room)?;
    Ok(ReadMark { pos, next_unread })
}

/// Moves the mark forward to `pos`, or to the room's end, and returns where it is then. It stops
/// before an answer that is being written, whose end nobody has read.
pub async fn advance(
    connection: &mut PgConnection,
    room: &RoomId,
    handle: &Handle,
    pos: Option<Pos>,
) -> Result<ReadMark> {
    let (last, streaming) = standing(connection, room, handle).await?;
    let pos = pos.unwrap_or(last);
    if !(0..=last).contains(&pos) {
        return Err(Refusal::invalid(format!("`pos` must be from 0 to {last} here.")).into());
    }
    let pos = streaming.map_or(pos, |streaming| pos.min(streaming - 1));
    let moved = sqlx::query(
        "WITH passed AS (
            UPDATE mentions SET dismissed = true
            WHERE room_id = $1 AND handle = $2 AND pos <= $3 AND NOT dismissed AND NOT late
         )
         UPDATE read_marks SET pos = $3 WHERE room_id = $1 AND handle = $2 AND pos < $3",
    );
    moved.bind(room).bind(handle).bind(pos).execute(&mut *connection).await?;
    mark(connection, room, handle).await
}

/// The room's last entry, and the one that is streaming. Only a member has a mark.
async fn standing(
    connection: &mut PgConnection,
    room: &RoomId,
    handle: &Handle,
) -> Result<(Pos, Option<Pos>)> {
    let row = sqlx::query_as(
        "SELECT last_pos, (
            SELECT pos FROM entries WHERE room_id = $1 AND pos = open_pos AND entry ? 'streaming')
         FROM read_marks JOIN rooms ON id = room_id WHERE room_id = $1 AND handle = $2",
    );
    let row = row.bind(room).bind(handle).fetch_optional(connection).await?;
    Ok(row.ok_or_else(Refusal::no_room)?)
}
