//! A plan's history: a revision for each turn and each burst of editing.
//!
//! Nothing here checks access: callers do, with [`gate`].

mod comparing;
pub mod revisions;
pub mod seen;
pub mod turns;

pub use comparing::turn_to_compare;
use planroom_base::error::Result;
use planroom_protocol::{Handle, RevisionCause, RevisionNumber, RoomId, Topic};
use planroom_rooms::{RoomWriter, gate};
use sqlx::PgConnection;

use self::revisions::Drafts;
use super::{replica::Replica, store};

/// Names the plan as it is now, for something that must refer to exactly this text.
///
/// Call it in `Rooms::transaction`. It takes the room's lock, and any later edit goes into a
/// later revision. [`revisions::text`] gives the text.
pub async fn pin(
    connection: &mut PgConnection,
    writer: &mut RoomWriter,
    room: &RoomId,
) -> Result<RevisionNumber> {
    gate::lock(connection, room).await?;
    if !editors(connection, room).await?.is_empty() {
        // The plan's actor may be waiting for this very lock, so this loads a copy of its own.
        let mut replica = Replica::new(room.clone());
        replica.take_in(store::tail(connection, room, 0).await?).await?;
        let drafts = Drafts::of_burst(connection, room, replica.text().await?).await?;
        end_burst(connection, writer, room, &drafts).await?;
    }
    let latest = sqlx::query_scalar(
        "UPDATE plan_revisions SET pinned = true
         WHERE room_id = $1 AND number = (SELECT max(number) FROM plan_revisions WHERE room_id = $1)
         RETURNING number",
    );
    Ok(latest.bind(room).fetch_optional(connection).await?.unwrap_or(0))
}

/// Call it under the room's lock, before an edit is appended. Requests that wait were written for
/// the plan as it still is, so that text is pinned for them. Sending thereby costs nothing more.
pub(super) async fn warn_queue(
    connection: &mut PgConnection,
    writer: &mut RoomWriter,
    room: &RoomId,
) -> Result<()> {
    let unwarned = sqlx::query_scalar(
        "SELECT EXISTS (
             SELECT FROM queue WHERE room_id = $1 AND request->'planChangedSince' IS NULL)",
    );
    let unwarned: bool = unwarned.bind(room).fetch_one(&mut *connection).await?;
    if !unwarned {
        return Ok(());
    }
    let revision = pin(connection, writer, room).await?;
    let mut draft = writer.lock(connection, room).await?;
    draft.plan_changes_from(revision);
    writer.write(connection, draft).await
}

/// Makes a revision of what people have typed since the last one, if anything. The caller holds
/// the room's lock, and nobody has typed since it prepared the drafts.
pub(super) async fn end_burst(
    connection: &mut PgConnection,
    writer: &mut RoomWriter,
    room: &RoomId,
    drafts: &Drafts,
) -> Result<()> {
    let authors = editors(connection, room).await?;
    if authors.is_empty() {
        return Ok(());
    }
    let burst = drafts.burst.as_slice();
    revisions::record(connection, writer, room, &RevisionCause::Edit, &authors, burst).await?;
    let forget = sqlx::query("UPDATE plans SET editors = '{}' WHERE room_id = $1");
    forget.bind(room).execute(connection).await?;
    Ok(())
}

/// Tells the room's sockets that the history has changed, and its transcript why.
pub(super) async fn tell(
    connection: &mut PgConnection,
    writer: &mut RoomWriter,
    room: &RoomId,
    notice: Option<String>,
) -> Result<()> {
    let mut draft = writer.lock(connection, room).await?;
    draft.signal(Topic::History);
    if let Some(notice) = notice {
        draft.announce(notice);
    }
    writer.write(connection, draft).await
}

/// Who has typed since the last revision.
pub(super) async fn editors(connection: &mut PgConnection, room: &RoomId) -> Result<Vec<Handle>> {
    let editors = sqlx::query_scalar("SELECT editors FROM plans WHERE room_id = $1");
    Ok(editors.bind(room).fetch_optional(connection).await?.unwrap_or_default())
}
