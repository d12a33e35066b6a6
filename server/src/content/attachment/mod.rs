//! Attachments: images, texts and documents that are uploaded to a room, and then sent with a message.
//!
//! A file is only ever reached through an upload to the same room, never by its hash.

pub mod lifetime;
pub mod picture;
pub mod showing;
mod stored;
mod suspects;
mod upload;

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{Attachment, AttachmentId, Handle, Refusal, RoomId, text_file};
use sqlx::{PgConnection, types::Json};
pub use stored::{bytes, picture_bytes, shown_bytes};
pub use suspects::suspects;
pub use upload::upload;

/// An attachment of the room's transcript, or else an upload of `reader`'s own.
pub async fn find(
    connection: &mut PgConnection,
    room: &RoomId,
    id: &AttachmentId,
    reader: &Handle,
) -> Result<Attachment> {
    let query = sqlx::query_scalar(
        "SELECT attachment FROM attachments
         WHERE room_id = $1 AND id = $2 AND (places <> '{}' OR uploaded_by = $3)",
    );
    let found: Option<Json<Attachment>> =
        query.bind(room).bind(id).bind(reader).fetch_optional(connection).await?;
    Ok(found.ok_or_else(missing)?.0)
}

/// Decodes a text file on a thread where that holds up no socket.
pub async fn text(bytes: Vec<u8>) -> Result<String> {
    Ok(aside(move || text_file::decode(&bytes)).await??)
}

fn missing() -> Refusal {
    Refusal::not_found("There is no such attachment. It may have been deleted, or have expired.")
}

/// Orders the changes to a room's files. The room's own lock would hold up its messages for as
/// long as a large file takes to write. Where both are held, this one is taken last.
async fn lock_files(transaction: &mut PgConnection, room: &RoomId) -> Result<()> {
    let lock = sqlx::query("SELECT pg_advisory_xact_lock(hashtextextended('files ' || $1, 0))");
    lock.bind(room).execute(transaction).await?;
    Ok(())
}
