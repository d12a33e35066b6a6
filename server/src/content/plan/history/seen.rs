//! The plan as each member last saw it.

use anyhow::Context;
use planroom_base::{error::Result, task::aside};
use planroom_protocol::{Handle, LastSeen, RoomId};
use planroom_text::{splice, splice::Splice};
use sqlx::{PgConnection, types::Json};

use super::revisions;

/// It makes no revision, so that looking does not cut other people's bursts short.
pub async fn mark(
    connection: &mut PgConnection,
    room: &RoomId,
    handle: &Handle,
    text: String,
) -> Result<()> {
    let (latest, open_to) = revisions::latest(connection, room).await?;
    let settled = if open_to.is_some() { latest - 1 } else { latest };
    let base = revisions::text(connection, room, settled).await?;
    let splices = aside(move || splice::roughly(&base, &text)).await?;
    let mark = sqlx::query(
        "INSERT INTO plan_seen (room_id, handle, revision, splices)
         SELECT room_id, handle, $3, $4 FROM members WHERE room_id = $1 AND handle = $2 FOR KEY SHARE
         ON CONFLICT (room_id, handle) DO UPDATE SET ts = unix_now(), revision = $3, splices = $4",
    );
    mark.bind(room).bind(handle).bind(settled).bind(Json(splices)).execute(connection).await?;
    Ok(())
}

pub async fn last(
    connection: &mut PgConnection,
    room: &RoomId,
    handle: &Handle,
) -> Result<LastSeen> {
    let find = "SELECT ts, revision, splices FROM plan_seen WHERE room_id = $1 AND handle = $2";
    let found: Option<(i64, i64, Json<Vec<Splice>>)> =
        sqlx::query_as(find).bind(room).bind(handle).fetch_optional(&mut *connection).await?;
    let Some((ts, revision, splices)) = found else { return Ok(LastSeen::default()) };
    let base = revisions::text(connection, room, revision).await?;
    let text = splice::apply(&base, &splices).context("what a member last saw is damaged")?;
    Ok(LastSeen { ts: Some(ts), text: Some(text) })
}
