//! What members do to a message after it is sent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Handle, limits};

/// One emoji on an entry.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reaction {
    pub emoji: String,
    /// Who reacted with it, the first of them first.
    pub by: Vec<Handle>,
}

/// The new text of a message, or of a request that waits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MessageEdit {
    #[schemars(length(max = limits::MESSAGE_BYTES), description = "Its limit counts UTF-8 bytes.")]
    pub text: String,
}
