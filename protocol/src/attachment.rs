//! The images, text files and documents that a message carries, and the pictures of a plan.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::AttachmentId;

/// One upload to a room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attachment {
    pub id: AttachmentId,
    pub name: String,
    /// Bytes, as stored.
    pub size: usize,
    /// Of those bytes, in hex.
    pub sha256: String,
    pub content: AttachmentContent,
}

/// A picture that a room keeps for its plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanPicture {
    /// Its address in the plan's Markdown. The same bytes have the same one in every room.
    pub path: String,
}

/// What a file's own bytes show it to be. Its name and declared type count for nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum AttachmentContent {
    /// PNG, JPEG, GIF or WebP.
    Image { media_type: String, width: usize, height: usize },
    /// SVG and HTML are text too.
    Text { lines: usize },
    /// A PDF or a Word file. Viewing it gives its text, which has that many lines.
    Document { media_type: String, lines: usize },
    /// From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}
