//! Reads a file's bytes from Postgres.
//!
//! They come in pieces. A whole file in one row would be copied at one go on a thread that sockets
//! need, and its connection would keep a buffer of that size.

use futures_util::TryStreamExt;
use planroom_base::error::Result;
use planroom_protocol::{AttachmentId, RoomId};
use sqlx::PgConnection;

use super::{missing, picture::Name};

/// `|| ''` has Postgres unpack the file once, and not again for each piece.
macro_rules! in_pieces {
    ($bytes:literal, $rows:literal) => {
        concat!(
            "SELECT length(file), at, substring(file FROM at + 1 FOR 65536) FROM (SELECT ",
            $bytes,
            " || ''::bytea AS file FROM ",
            $rows,
            " OFFSET 0) AS whole, generate_series(0, length(file), 65536) AS at"
        )
    };
}

/// The file as it is stored.
pub async fn bytes(from: &mut PgConnection, room: &RoomId, id: &AttachmentId) -> Result<Vec<u8>> {
    let statement = in_pieces!(
        "bytes",
        "attachments JOIN files USING (room_id, sha256) WHERE room_id = $1 AND id = $2"
    );
    Ok(join(from, statement, room, id.as_str()).await?.ok_or_else(missing)?)
}

/// What a reader is shown: a document's text, or any other file as it is stored.
pub async fn shown_bytes(
    from: &mut PgConnection,
    room: &RoomId,
    id: &AttachmentId,
) -> Result<Vec<u8>> {
    let statement = in_pieces!(
        "coalesce(convert_to(text, 'UTF8'), bytes)",
        "attachments JOIN files USING (room_id, sha256) WHERE room_id = $1 AND id = $2"
    );
    Ok(join(from, statement, room, id.as_str()).await?.ok_or_else(missing)?)
}

pub async fn picture_bytes(
    from: &mut PgConnection,
    room: &RoomId,
    name: &Name,
) -> Result<Option<Vec<u8>>> {
    let statement = in_pieces!("bytes", "pictures WHERE room_id = $1 AND name = $2");
    join(from, statement, room, name.as_str()).await
}

async fn join(
    from: &mut PgConnection,
    statement: &'static str,
    room: &RoomId,
    key: &str,
) -> Result<Option<Vec<u8>>> {
    let mut pieces = sqlx::query_as(statement).bind(room).bind(key).fetch(from);
    let mut file = None;
    while let Some(row) = pieces.try_next().await? {
        let (size, at, piece): (i32, i32, Vec<u8>) = row;
        let file = file.get_or_insert_with(|| vec![0; size as usize]);
        file[at as usize..][..piece.len()].copy_from_slice(&piece);
    }
    Ok(file)
}
