//! Stores a file for a message that is yet to be sent.

use bytes::Bytes;
use planroom_base::{error::Result, task::aside};
use planroom_files::{document, examining};
use planroom_protocol::{Attachment, AttachmentId, Handle, Refusal, Role, RoomId, limits};
use planroom_rooms::gate;
use planroom_store::database::Database;
use sha2::{Digest, Sha256};
use sqlx::{PgConnection, types::Json};
use ulid::Ulid;

use super::lock_files;
use crate::content::transfer;

pub async fn upload(
    database: &Database,
    room: &RoomId,
    by: &Handle,
    name: &str,
    file: Bytes,
    charset: Option<String>,
) -> Result<Attachment> {
    let name = examining::file_name(name)?;
    let document = document::read(&file).await?;
    // Taken only now, so that a slow document holds up no other upload.
    let _turn = transfer::turn_to_store(by, &file).await?;
    let known = document.as_ref().map(|it| (it.content(), Some(examining::opening(&it.text))));
    let text = document.map(|it| it.text);
    let examined = aside(move || {
        let charset = charset.filter(|_| known.is_none());
        let file = examining::self_describing(file, charset.as_deref())?;
        let found = known.map_or_else(|| examining::examine(&file), Ok)?;
        let file = examining::without_metadata(file, &found.0)?;
        let hash = <[u8; 32]>::from(Sha256::digest(&file));
        Ok::<_, Refusal>((file, found, hash))
    });
    let (file, (content, opening), hash) = examined.await??;
    let id = AttachmentId::from(Ulid::generate());
    let attachment = Attachment { id, name, size: file.len(), sha256: hex::encode(hash), content };
    let size = file.len() + text.as_ref().map_or(0, String::len);
    let store = sqlx::query(
        "WITH file AS (
            INSERT INTO files (room_id, sha256, bytes, opening, text) VALUES ($1, $2, $3, $4, $9)
            ON CONFLICT (room_id, sha256) DO UPDATE SET opening = $4, text = $9
            WHERE files.text IS NULL AND $9 IS NOT NULL
         )
         INSERT INTO attachments (room_id, sha256, size, id, uploaded_by, attachment, expires_at)
         VALUES ($1, $2, $10, $5, $6, $7, unix_now() + $8)",
    );
    let store = store.bind(room).bind(hash).bind(&file[..]).bind(opening).bind(&attachment.id);
    let store = store.bind(by).bind(Json(&attachment)).bind(limits::UNSENT_UPLOAD_SECONDS);
    let store = store.bind(text).bind(size as i64);
    let stored = database.transaction(async |transaction| {
        lock_files(transaction, room).await?;
        gate::access(transaction, room).await?.require_open(by, Role::Participant)?;
        require_quota(transaction, room, by, size).await?;
        Ok(store.execute(transaction).await?)
    });
    stored.await?;
    Ok(attachment)
}

/// A plan's pictures count too.
pub(super) async fn require_quota(
    transaction: &mut PgConnection,
    room: &RoomId,
    by: &Handle,
    bytes: usize,
) -> Result<()> {
    let usage = sqlx::query_as(
        "WITH uploads AS NOT MATERIALIZED (
            SELECT room_id, uploaded_by, size FROM attachments
            UNION ALL SELECT room_id, uploaded_by, size FROM pictures
         )
         SELECT room.count, coalesce(room.sum, 0)::bigint, own.count, coalesce(own.sum, 0)::bigint
         FROM (SELECT count(*), sum(size) FROM uploads WHERE room_id = $1) AS room,
              (SELECT count(*), sum(size) FROM uploads WHERE uploaded_by = $2) AS own",
    );
    let (room_count, room_bytes, own_count, own_bytes): (i64, i64, i64, i64) =
        usage.bind(room).bind(by).fetch_one(transaction).await?;
    let quotas = [
        ("A room", room_count, limits::ROOM_UPLOADS, room_bytes, limits::ROOM_UPLOAD_BYTES),
        ("An account", own_count, limits::ACCOUNT_UPLOADS, own_bytes, limits::ACCOUNT_UPLOAD_BYTES),
    ];
    for (whose, count, most, used, most_bytes) in quotas {
        if count >= most || used + bytes as i64 > most_bytes {
            return Err(Refusal::conflict(format!(
                "{whose} can hold {most} attachments and pictures, of {} MiB in all, and this one \
                 would go past that. Deleting a message or a picture frees its space.",
                most_bytes >> 20
            ))
            .into());
        }
    }
    Ok(())
}
