//! Why the server said no, for a program (the code) and for a person (the message).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use thiserror::Error;

/// The kind of a refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Code {
    Invalid,
    Empty,
    TooLarge,
    IdReused,
    QueueFull,
    Unauthorized,
    Forbidden,
    NotFound,
    Archived,
    /// The request clashes with what exists, such as a handle that is taken.
    Conflict,
    /// `If-Match` names a version that is no longer current.
    Stale,
    RateLimited,
    Overloaded,
    /// The database is out of reach. A write may have happened: repeat it under the same id.
    Unavailable,
    /// A model endpoint or a sign-in service failed.
    Upstream,
    Internal,
}

impl Code {
    /// The HTTP status of an answer with this code.
    pub fn status(self) -> u16 {
        match self {
            Self::Invalid | Self::Empty => 400,
            Self::Unauthorized => 401,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::Conflict | Self::IdReused | Self::Archived => 409,
            Self::Stale => 412,
            Self::TooLarge => 413,
            Self::RateLimited | Self::QueueFull => 429,
            Self::Internal => 500,
            Self::Upstream => 502,
            Self::Overloaded | Self::Unavailable => 503,
        }
    }
}

/// The body of an HTTP error and of a `session:error` frame.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Error)]
#[error("{message}")]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Refusal {
    pub code: Code,
    pub message: String,
    /// Seconds until another try can succeed.
    pub retry_after: Option<u64>,
}

impl Refusal {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), retry_after: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(Code::Forbidden, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Code::NotFound, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(Code::Conflict, message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(Code::TooLarge, message)
    }

    /// The one answer for a room that is missing and a room that the caller is not in.
    pub fn no_room() -> Self {
        Self::not_found("This room does not exist, or you are not a member of it.")
    }

    pub fn archived() -> Self {
        Self::new(Code::Archived, "This room is archived. A room admin can restore it.")
    }
}
