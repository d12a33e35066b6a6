//! The log of changes to access and credentials, which admins read.

use planroom_protocol::{AuditEvent, AuditPage, Handle, RoomId};
use sqlx::PgConnection;

use crate::{database::Database, error::Result};

const PAGE_EVENTS: usize = 100;

/// Call it in the transaction that makes the change, so that neither exists without the other.
pub async fn record(
    connection: &mut PgConnection,
    actor: Option<&Handle>,
    action: &str,
    room: Option<&RoomId>,
    detail: &str,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO audit_events (actor, action, room_id, detail) VALUES ($1, $2, $3, $4)",
    )
    .bind(actor)
    .bind(action)
    .bind(room)
    .bind(detail)
    .execute(connection)
    .await?;
    Ok(())
}

/// The newest events with an id below `before`.
pub async fn page(database: &Database, before: Option<i64>) -> Result<AuditPage> {
    let query = sqlx::query_as(
        "SELECT id, ts, actor, action, room_id, detail FROM audit_events
         WHERE id < $1 ORDER BY id DESC LIMIT $2",
    )
    .bind(before.unwrap_or(i64::MAX))
    .bind(PAGE_EVENTS as i64 + 1);
    let rows = database.run(async |connection| Ok(query.fetch_all(connection).await?)).await?;
    let more = rows.len() > PAGE_EVENTS;
    let event =
        |(id, ts, actor, action, room, detail)| AuditEvent { id, ts, actor, action, room, detail };
    Ok(AuditPage { events: rows.into_iter().take(PAGE_EVENTS).map(event).collect(), more })
}
