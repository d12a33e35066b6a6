//! The memory that uploads and downloads share, however many there are and however slow.

use bytes::Bytes;
use planroom_base::{
    budget::{Budget, Portion},
    error::Result,
};
use planroom_protocol::{Handle, limits};

/// A body of up to this size costs about what its connection does, and never waits.
pub const SMALL_BYTES: usize = 64 << 10;

const WORK: &str = "uploads and downloads";
/// Files on their way from or to a client.
static MOVING: Budget = Budget::new(WORK, limits::TRANSFER_BYTES, limits::ACCOUNT_TRANSFER_BYTES);
/// Files on their way to Postgres. A large one keeps a core busy, and so goes alone.
static STORING: Budget = Budget::new(WORK, limits::ATTACHMENT_BYTES, limits::ATTACHMENT_BYTES);
/// Files on their way from it, likewise.
static LOADING: Budget = Budget::new(WORK, limits::ATTACHMENT_BYTES, limits::ATTACHMENT_BYTES);
/// What even a small file counts for there, so that files leave most connections to the rooms.
const LEAST_BYTES: usize = limits::ATTACHMENT_BYTES / 2;

/// Bytes that count against the budget for as long as they exist.
pub struct Buffer {
    bytes: Vec<u8>,
    _portion: Portion,
}

impl Buffer {
    /// Waits until `size` bytes are free. Bodies that name no `sender` count as one account's.
    pub async fn reserve(sender: Option<&Handle>, size: usize) -> Result<Self> {
        let portion = MOVING.take(sender.map_or("", Handle::as_str), size).await?;
        Ok(Self { bytes: Vec::with_capacity(size), _portion: portion })
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Waits for a turn to examine and store an upload. Keep it until that is done.
pub async fn turn_to_store(sender: &Handle, file: &[u8]) -> Result<Portion> {
    Ok(STORING.take(sender.as_str(), file.len().max(LEAST_BYTES)).await?)
}

/// Loads about `size` bytes in their turn. They count until the last of them is sent.
pub async fn download(
    reader: &Handle,
    size: usize,
    load: impl Future<Output = Result<Vec<u8>>>,
) -> Result<Bytes> {
    if size <= SMALL_BYTES {
        return Ok(load.await?.into());
    }
    let portion = MOVING.take(reader.as_str(), size).await?;
    let _turn = LOADING.take(reader.as_str(), size.max(LEAST_BYTES)).await?;
    let mut bytes = load.await?;
    bytes.shrink_to_fit();
    Ok(Bytes::from_owner(Buffer { bytes, _portion: portion }))
}
