//! What keeps an upload, and how its bytes go once nothing does.
//!
//! An entry keeps it by the trigger `place_attachments`, and a waiting request by naming it.

use std::time::Duration;

use planroom_base::{error::Result, periodic, task};
use planroom_protocol::{Attachment, AttachmentId, Handle, Pos, Refusal, RoomId};
use planroom_store::database::Database;
use sqlx::{PgConnection, types::Json};
use tokio_util::sync::CancellationToken;

use super::{lock_files, missing};

/// Far longer than a message takes from its door to its commit.
const HOLD_SECONDS: i64 = 120;
const SWEEP_EVERY: Duration = Duration::from_secs(1);
const UPLOADS_PER_SWEEP: i64 = 8;

/// A condition on `attachments`: past its time, and kept by nothing.
macro_rules! unwanted {
    () => {
        "places = '{}' AND expires_at <= (SELECT unix_now()) AND held_until <= (SELECT unix_now())
         AND NOT EXISTS (
            SELECT FROM queue WHERE queue.room_id = attachments.room_id
            AND request->'attachments' @> jsonb_build_array(jsonb_build_object('id', id)))"
    };
}

/// Those of `ids` that `by` uploaded, held until the message that names them is stored.
/// With no ids it asks the database nothing.
pub async fn hold(
    database: &Database,
    room: &RoomId,
    by: &Handle,
    ids: &[&AttachmentId],
) -> Result<Vec<Attachment>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let ids: Vec<_> = ids.iter().map(|id| id.as_str()).collect();
    // An upload that is in the transcript needs no hold, which would outlast its deletion.
    let hold = sqlx::query_scalar(
        "UPDATE attachments SET held_until = CASE WHEN places = '{}' THEN unix_now() + $4 ELSE 0 END
         WHERE room_id = $1 AND uploaded_by = $2 AND id = ANY($3) RETURNING attachment",
    );
    let hold = hold.bind(room).bind(by).bind(ids).bind(HOLD_SECONDS);
    let held: Vec<Json<Attachment>> =
        database.run(async |connection| Ok(hold.fetch_all(connection).await?)).await?;
    Ok(held.into_iter().map(|attachment| attachment.0).collect())
}

/// Gives up an upload that was never sent.
pub async fn discard(
    transaction: &mut PgConnection,
    room: &RoomId,
    by: &Handle,
    id: &AttachmentId,
) -> Result<()> {
    lock_files(transaction, room).await?;
    let expire = sqlx::query_scalar(
        "UPDATE attachments SET expires_at = 0 WHERE room_id = $1 AND uploaded_by = $2 AND id = $3
         RETURNING places <> '{}'",
    );
    let sent = expire.bind(room).bind(by).bind(id).fetch_optional(&mut *transaction).await?;
    if sent.ok_or_else(missing)? {
        return Err(Refusal::conflict("This attachment was sent. Delete its message.").into());
    }
    collect(transaction, room, vec![id.clone()]).await
}

/// Removes what the entry at `pos` carried, in the transaction that deletes that entry.
pub async fn release(transaction: &mut PgConnection, room: &RoomId, pos: Pos) -> Result<()> {
    lock_files(transaction, room).await?;
    let release = sqlx::query_scalar(
        "UPDATE attachments SET places = array_remove(places, $2), expires_at = 0
         WHERE room_id = $1 AND $2 = ANY(places) RETURNING id",
    );
    let ids = release.bind(room).bind(pos).fetch_all(&mut *transaction).await?;
    collect(transaction, room, ids).await
}

/// Removes some uploads of a deleted account, whose messages are gone. Returns whether that was all.
pub async fn remove_uploads(
    transaction: &mut PgConnection,
    room: &RoomId,
    by: &Handle,
) -> Result<bool> {
    lock_files(transaction, room).await?;
    let release = sqlx::query_scalar(
        "UPDATE attachments SET places = '{}', expires_at = 0, held_until = 0
         WHERE room_id = $1 AND id = ANY(ARRAY(
            SELECT id FROM attachments WHERE room_id = $1 AND uploaded_by = $2 LIMIT $3))
         RETURNING id",
    );
    let release = release.bind(room).bind(by).bind(UPLOADS_PER_SWEEP);
    let ids: Vec<AttachmentId> = release.fetch_all(&mut *transaction).await?;
    let all = ids.len() < UPLOADS_PER_SWEEP as usize;
    collect(transaction, room, ids).await?;
    Ok(all)
}

/// Removes some expired uploads.
async fn sweep(database: &Database) -> Result<()> {
    let due = sqlx::query_as(concat!(
        "SELECT room_id, id FROM attachments WHERE ",
        unwanted!(),
        " ORDER BY expires_at LIMIT $1"
    ));
    let due = due.bind(UPLOADS_PER_SWEEP);
    let due: Vec<(RoomId, AttachmentId)> =
        database.run(async |connection| Ok(due.fetch_all(connection).await?)).await?;
    for (room, id) in due {
        let removed = database.transaction(async |transaction| {
            lock_files(transaction, &room).await?;
            collect(transaction, &room, vec![id]).await
        });
        removed.await?;
    }
    Ok(())
}

/// Removes those of `ids` that are unwanted, and then the files that no upload is left for.
async fn collect(
    transaction: &mut PgConnection,
    room: &RoomId,
    ids: Vec<AttachmentId>,
) -> Result<()> {
    let uploads = sqlx::query_scalar(concat!(
        "DELETE FROM attachments WHERE room_id = $1 AND id = ANY($2) AND ",
        unwanted!(),
        " RETURNING sha256"
    ));
    let hashes: Vec<Vec<u8>> = uploads.bind(room).bind(ids).fetch_all(&mut *transaction).await?;
    let files = sqlx::query(
        "DELETE FROM files WHERE room_id = $1 AND sha256 = ANY($2) AND NOT EXISTS (
            SELECT FROM attachments WHERE room_id = $1 AND sha256 = files.sha256)",
    );
    files.bind(room).bind(hashes).execute(transaction).await?;
    Ok(())
}

pub fn start_sweeping(database: &Database, closing: &CancellationToken) {
    let (database, closing) = (database.clone(), closing.clone());
    task::spawn(async move {
        let once = || sweep(&database);
        periodic::repeat("remove unused files", SWEEP_EVERY, &closing, once).await;
    });
}
