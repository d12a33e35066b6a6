//! The plan as a file: how large one can be, and the name of a version of it.

use planroom_protocol::limits;
use sha2::{Digest, Sha256};

/// The largest file that can hold a plan within limits: line breaks as CRLF, in UTF-16.
pub const FILE_BYTES: usize = 4 * limits::PLAN_BYTES + 2;

pub fn version(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

/// The value of `ETag`, quotes included.
pub fn entity_tag(text: &str) -> String {
    format!("\"{}\"", version(text))
}
