//! The plan's updates in Postgres. Writers hold the room's lock.

use std::collections::HashMap;

use planroom_base::error::Result;
use planroom_protocol::{Anchor, CommentNumber, Handle, RoomId};
use planroom_text::document::Forwards;
use sqlx::{PgConnection, types::Json};
use uuid::Uuid;

/// Updates and bytes after which the log is compacted, so that loading takes a bounded time.
const TAIL_UPDATES: i64 = 500;
const TAIL_BYTES: i64 = 2 << 20;
/// Updates that a compaction leaves, so that a server just behind need not read the whole plan.
const KEPT_UPDATES: i64 = 100;
/// An edit that missed more renewals than this goes to the plan's end.
const FORWARDED_RENEWALS: i64 = 4;

/// A burst of editing ends after this pause, or at this age.
const BURST_PAUSE_SECONDS: i64 = 20;
const BURST_SECONDS: i64 = 600;

/// A plan's log from some update on, read in one snapshot.
#[derive(sqlx::FromRow)]
pub struct Tail {
    pub head: i64,
    pub updates: Vec<Vec<u8>>,
    /// Also if a request waits, since the next edit must pin the text that it was written for.
    pub burst_over: bool,
    /// The updates begin with a renewal, and make the document by themselves.
    pub renewed: bool,
    pub holder: Option<Uuid>,
}

/// What the poll sees of a room.
#[derive(Debug, Clone, Copy)]
pub struct Pulse {
    pub head: i64,
    /// Moves when the room's members or settings do.
    pub info_seq: i64,
    pub burst_over: bool,
}

pub async fn tail(connection: &mut PgConnection, room: &RoomId, after: i64) -> Result<Tail> {
    let tail = sqlx::query_as(
        "SELECT coalesce(head, 0) AS head,
                array(SELECT body FROM plan_updates WHERE room_id = $1 AND number > $2
                      ORDER BY number) AS updates,
                coalesce(editors <> '{}' AND (
                    unix_now() >= least(edited_at + $3, burst_started + $4) OR EXISTS (
                        SELECT FROM queue
                        WHERE room_id = $1 AND request->'planChangedSince' IS NULL)
                ), false) AS burst_over,
                coalesce(renewed > $2, false) AS renewed,
                (SELECT holder FROM plan_holds WHERE room_id = $1 AND until > clock_timestamp())
                    AS holder
         FROM (SELECT) AS one LEFT JOIN plans ON room_id = $1",
    )
    .bind(room)
    .bind(after)
    .bind(BURST_PAUSE_SECONDS)
    .bind(BURST_SECONDS)
    .fetch_one(connection)
    .await?;
    Ok(tail)
}

/// A room that is gone has no row.
pub async fn pulses(
    connection: &mut PgConnection,
    rooms: &[RoomId],
) -> Result<HashMap<RoomId, Pulse>> {
    let rows: Vec<(RoomId, i64, i64, bool)> = sqlx::query_as(
        "SELECT id, coalesce(head, 0), coalesce((changed ->> 'info')::bigint, 0),
                coalesce(editors <> '{}'
                         AND unix_now() >= least(edited_at + $2, burst_started + $3), false)
         FROM rooms LEFT JOIN plans ON room_id = id WHERE id = ANY ($1) AND NOT deleted",
    )
    .bind(rooms)
    .bind(BURST_PAUSE_SECONDS)
    .bind(BURST_SECONDS)
    .fetch_all(connection)
    .await?;
    let pulse = |(room, head, info_seq, burst_over)| (room, Pulse { head, info_seq, burst_over });
    Ok(rows.into_iter().map(pulse).collect())
}

/// Numbers the updates from `head + 1`, and adds their authors to the open burst. If the log is
/// due for compaction, returns the number to compact up to.
pub async fn append(
    connection: &mut PgConnection,
    room: &RoomId,
    head: i64,
    updates: &[&[u8]],
    editors: &[Handle],
) -> Result<Option<i64>> {
    let new_head = head + updates.len() as i64;
    let bytes: usize = updates.iter().map(|update| update.len()).sum();
    let (tail_updates, tail_bytes): (i64, i64) = sqlx::query_as(
        "WITH appended AS (
             INSERT INTO plan_updates (room_id, number, body)
             SELECT $1, $2 + place, body FROM unnest($4::bytea[]) WITH ORDINALITY AS _(body, place)
         )
         INSERT INTO plans AS old
             (room_id, head, tail_updates, tail_bytes, editors, burst_started, edited_at)
         VALUES ($1, $3, $3::bigint - $2, $5, $6, unix_now(), unix_now())
         ON CONFLICT (room_id) DO UPDATE SET
             head = $3,
             tail_updates = old.tail_updates + excluded.tail_updates,
             tail_bytes = old.tail_bytes + $5,
             editors = array(SELECT DISTINCT unnest(old.editors || $6) ORDER BY 1),
             burst_started = CASE WHEN old.editors = '{}' THEN unix_now() ELSE old.burst_started END,
             edited_at = unix_now()
         RETURNING tail_updates, tail_bytes",
    )
    .bind(room)
    .bind(head)
    .bind(new_head)
    .bind(updates)
    .bind(bytes as i64)
    .bind(editors)
    .fetch_one(connection)
    .await?;
    if tail_bytes >= TAIL_BYTES {
        return Ok(Some(new_head));
    }
    Ok((tail_updates >= TAIL_UPDATES).then_some(new_head - KEPT_UPDATES))
}

/// Replaces the updates up to `through` with the whole document, under that number.
///
/// A server that has not read that far finds the document where it would have found its missing
/// updates. That it holds later ones too is harmless: applying an update twice changes nothing.
pub async fn compact(
    connection: &mut PgConnection,
    room: &RoomId,
    through: i64,
    whole: &[u8],
) -> Result<()> {
    sqlx::query(
        "WITH dropped AS (DELETE FROM plan_updates WHERE room_id = $1 AND number < $2),
              replaced AS (UPDATE plan_updates SET body = $3 WHERE room_id = $1 AND number = $2)
         UPDATE plans SET tail_updates = 0, tail_bytes = 0 WHERE room_id = $1",
    )
    .bind(room)
    .bind(through)
    .bind(whole)
    .execute(connection)
    .await?;
    Ok(())
}

/// Whether people have typed since the last revision, in a plan whose log has more than `bytes`.
pub async fn has_burst_past(
    connection: &mut PgConnection,
    room: &RoomId,
    bytes: i64,
) -> Result<bool> {
    let read = sqlx::query_scalar(
        "SELECT EXISTS (
             SELECT FROM plans WHERE room_id = $1 AND editors <> '{}'
                 AND (SELECT sum(length(body)) FROM plan_updates WHERE room_id = $1) > $2)",
    );
    Ok(read.bind(room).bind(bytes).fetch_one(connection).await?)
}

/// Holds the plan for `seconds`, unless another server does.
pub async fn hold(
    connection: &mut PgConnection,
    room: &RoomId,
    holder: Uuid,
    seconds: f64,
) -> Result<bool> {
    let take = sqlx::query(
        "INSERT INTO plan_holds AS old (room_id, holder, until)
         VALUES ($1, $2, clock_timestamp() + make_interval(secs => $3))
         ON CONFLICT (room_id) DO UPDATE SET holder = $2, until = excluded.until
         WHERE old.holder = $2 OR old.until <= clock_timestamp()",
    );
    Ok(take.bind(room).bind(holder).bind(seconds).execute(connection).await?.rows_affected() > 0)
}

/// It needs no lock, since it can only keep a hold from lapsing.
pub async fn prolong(
    connection: &mut PgConnection,
    room: &RoomId,
    holder: Uuid,
    seconds: f64,
) -> Result<()> {
    let prolong = sqlx::query(
        "UPDATE plan_holds SET until = clock_timestamp() + make_interval(secs => $3)
         WHERE room_id = $1 AND holder = $2",
    );
    prolong.bind(room).bind(holder).bind(seconds).execute(connection).await?;
    Ok(())
}

/// Returns the number of the last update.
pub async fn release(connection: &mut PgConnection, room: &RoomId, holder: Uuid) -> Result<i64> {
    let release = sqlx::query_scalar(
        "WITH released AS (DELETE FROM plan_holds WHERE room_id = $1 AND holder = $2)
         SELECT coalesce(max(head), 0) FROM plans WHERE room_id = $1",
    );
    Ok(release.bind(room).bind(holder).fetch_one(connection).await?)
}

/// The anchor of each thread of comments.
pub async fn anchors(
    connection: &mut PgConnection,
    room: &RoomId,
) -> Result<Vec<(CommentNumber, Anchor)>> {
    let read = "SELECT number, anchor FROM comments WHERE room_id = $1 AND anchor IS NOT NULL";
    let rows: Vec<(CommentNumber, Json<Anchor>)> =
        sqlx::query_as(read).bind(room).fetch_all(connection).await?;
    Ok(rows.into_iter().map(|(number, Json(anchor))| (number, anchor)).collect())
}

/// Drops all that came before the renewal which is update `head`, and moves the comments over.
pub async fn renew(
    connection: &mut PgConnection,
    room: &RoomId,
    head: i64,
    anchors: &[(CommentNumber, Anchor)],
) -> Result<()> {
    let renew = sqlx::query(
        "WITH dropped AS (DELETE FROM plan_updates WHERE room_id = $1 AND number < $2),
              moved AS (
                  UPDATE comments SET anchor = pair -> 1 FROM jsonb_array_elements($3) AS pair
                  WHERE room_id = $1 AND number = (pair ->> 0)::bigint AND anchor IS NOT NULL)
         UPDATE plans SET renewed = $2, tail_updates = 0, tail_bytes = 0 WHERE room_id = $1",
    );
    renew.bind(room).bind(head).bind(Json(anchors)).execute(connection).await?;
    Ok(())
}

/// For [`Forwards::load`].
pub async fn forwards(connection: &mut PgConnection, room: &RoomId) -> Result<Vec<(i64, Vec<u8>)>> {
    let read = sqlx::query_as("SELECT renewal, body FROM plan_forwards WHERE room_id = $1");
    Ok(read.bind(room).fetch_all(connection).await?)
}

/// Stores the forwards that came with update `head`, if any did.
pub async fn add_forwards(
    connection: &mut PgConnection,
    room: &RoomId,
    head: i64,
    forwards: &Forwards,
) -> Result<()> {
    let Some((renewal, body)) = forwards.unsaved() else { return Ok(()) };
    let add = sqlx::query(
        "WITH dropped AS (DELETE FROM plan_forwards WHERE room_id = $1 AND renewal <= $5)
         INSERT INTO plan_forwards (room_id, number, renewal, body) VALUES ($1, $2, $3, $4)",
    );
    let add = add.bind(room).bind(head).bind(renewal).bind(body);
    add.bind(renewal - FORWARDED_RENEWALS).execute(connection).await?;
    Ok(())
}
