//! What wants a member's attention: unread messages, and the inbox.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Author, Pos, RoomId, RoomSummary, SnippetPiece, Timestamp};

/// A member has read the room's transcript up to and including `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReadMark {
    pub pos: Pos,
    /// The first entry past it that is unread or still being written, or else the next to come.
    #[serde(default)]
    pub next_unread: Pos,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewReadMark {
    /// Unset: the room's last entry. A mark stops before an answer that is still being written.
    pub pos: Option<Pos>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Unread {
    pub room: RoomId,
    /// The messages past the read mark: other members', unless deleted, and the Planner's finished
    /// words. It stops at `limits::UNREAD_COUNT`.
    pub count: i64,
}

/// The caller's open rooms that have something unread.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UnreadList {
    pub rooms: Vec<Unread>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "snake_case")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum InboxKind {
    Mention,
    Question,
    SignOff,
    Comment,
    Approval,
    AccessRequest,
    /// A reviewer has answered the caller's request.
    Verdict,
    SignedOff,
    /// A sign-off that the caller asked for has gone stale.
    Outdated,
    /// To a message of the caller's.
    Reply,
    /// In a thread in which the caller has written.
    CommentReply,
    Suggestion,
    /// A turn that the caller asked for has ended.
    Turn,
    Task,
    /// Any other news of the plan. Its `headline` says what.
    News,
}

/// Names an item of the inbox within its room.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seen {
    pub kind: InboxKind,
    pub place: i64,
}

/// Something that waits for the caller.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InboxItem {
    pub kind: InboxKind,
    pub room: RoomId,
    /// The room's.
    pub title: String,
    /// An entry's `pos`, an approval's `askedAt`, or the number of whatever else it is about.
    /// For a sign-off, the revision that the caller answered for before the plan changed, or 0.
    pub place: i64,
    pub by: Author,
    pub ts: Timestamp,
    /// Empty if it is about nobody's words.
    pub snippet: Vec<SnippetPiece>,
    /// What it is, in words.
    #[serde(default)]
    pub headline: String,
    /// Where it leads in the browser app.
    #[serde(default)]
    pub path: String,
    /// It leaves the inbox once it is seen. Any other item waits for an answer.
    #[serde(default)]
    pub dismissible: bool,
}

/// Newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inbox {
    pub items: Vec<InboxItem>,
    /// Older items appear as these are dealt with.
    pub more: bool,
}

/// One of the caller's rooms, as it is after a change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RoomNews {
    #[cfg_attr(feature = "sqlx", sqlx(flatten))]
    pub room: RoomSummary,
    /// As in `GET /me/unread`, or 0.
    pub unread: i64,
    /// The caller's read mark.
    pub read: Pos,
}

/// A frame of the account's socket.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum AccountFrame {
    /// The caller's rooms, read marks, unread counts or inbox may have changed.
    #[serde(rename = "me:changed")]
    Changed,
    /// With `changes=true`: these rooms are new or have changed, and the caller is out of `gone`.
    #[serde(rename = "me:rooms")]
    Rooms { rooms: Vec<RoomNews>, gone: Vec<RoomId> },
    /// With `changes=true`: the caller's inbox may have changed.
    #[serde(rename = "me:inbox")]
    Inbox,
}
