//! Loads the attachments that a prompt shows a model. It only names the others.

use std::collections::BTreeMap;

use planroom_base::error::Result;
use planroom_files::examining::OPENING_BYTES;
use planroom_harness::Image;
use planroom_protocol::{Attachment, AttachmentContent, AttachmentId, Entry, RoomId, limits};
use sqlx::PgConnection;

/// The latest text files whose start a prompt may hold.
const TEXT_FILES: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Shown {
    pub images: BTreeMap<AttachmentId, Image>,
    /// How each text file starts.
    pub openings: BTreeMap<AttachmentId, Opening>,
}

#[derive(Debug, Clone)]
pub struct Opening {
    pub text: String,
    pub is_whole: bool,
}

/// The latest attachments of `entries`: no more images than one message can carry, and none that
/// `model` has refused. Without attachments it asks the database nothing.
pub async fn load(
    connection: &mut PgConnection,
    room: &RoomId,
    entries: &[Entry],
    model: &str,
) -> Result<Shown> {
    let (mut shown, wanted) = (Shown::default(), latest(entries));
    if wanted.is_empty() {
        return Ok(shown);
    }
    let query = sqlx::query_as(
        "SELECT id, opening, attachment->'content'->>'mediaType',
            CASE WHEN opening IS NULL THEN bytes END
         FROM attachments JOIN files USING (room_id, sha256)
         WHERE room_id = $1 AND id = ANY($2) AND refused_by IS DISTINCT FROM $3",
    );
    let rows: Vec<Row> = query.bind(room).bind(wanted).bind(model).fetch_all(connection).await?;
    for (id, opening, media_type, bytes) in rows {
        if let Some((media_type, bytes)) = media_type.zip(bytes) {
            shown.images.insert(id, Image { media_type, bytes: bytes.into() });
        } else if let Some(text) = opening {
            // A cut falls between characters, so it may be up to one short.
            let is_whole = text.len() + size_of::<char>() <= OPENING_BYTES;
            shown.openings.insert(id, Opening { text, is_whole });
        }
    }
    Ok(shown)
}

type Row = (AttachmentId, Option<String>, Option<String>, Option<Vec<u8>>);

fn latest(entries: &[Entry]) -> Vec<AttachmentId> {
    let all = entries.iter().rev().flat_map(|entry| &entry.attachments);
    let (images, texts): (Vec<&Attachment>, Vec<_>) =
        all.partition(|it| matches!(it.content, AttachmentContent::Image { .. }));
    let mut bytes = 0;
    let images = images.into_iter().take(limits::MESSAGE_ATTACHMENTS).take_while(|image| {
        bytes += image.size;
        bytes <= limits::ATTACHMENT_BYTES
    });
    images.chain(texts.into_iter().take(TEXT_FILES)).map(|it| it.id.clone()).collect()
}

/// Keeps these images from `model` in later prompts. Returns whether that is news.
pub async fn note_refusal(
    transaction: &mut PgConnection,
    room: &RoomId,
    images: Vec<AttachmentId>,
    model: &str,
) -> Result<bool> {
    let query = sqlx::query(
        "UPDATE attachments SET refused_by = $3
         WHERE room_id = $1 AND id = ANY($2) AND refused_by IS DISTINCT FROM $3",
    );
    Ok(query.bind(room).bind(images).bind(model).execute(transaction).await?.rows_affected() > 0)
}
