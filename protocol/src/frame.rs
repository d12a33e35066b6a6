//! The frames of a room's socket.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    Activity, ApprovalId, AttachmentId, CommentNumber, DecisionNumber, Destination, Entry, EntryId,
    Handle, Owner, Pos, Refusal, RequestId, RevisionNumber, RoomId, RoomInfo, Seq, Timestamp,
    TurnId, limits,
};

/// Why the server closed a socket.
pub mod close {
    /// A frame was larger than `limits::UNREAD_FRAME_BYTES`.
    pub const FRAME_TOO_LARGE: u16 = 1009;
    /// The server is shutting down: connect again.
    pub const RESTART: u16 = 1012;
    /// The server cannot serve this socket now: connect again.
    pub const TRY_AGAIN: u16 = 1013;
    /// The member left the room, or the session or token ended.
    pub const ACCESS_WITHDRAWN: u16 = 4403;
    pub const ROOM_DELETED: u16 = 4404;
    /// The plan refused an update, and would again: start over with an empty document.
    pub const UPDATE_REFUSED: u16 = 4400;
    /// As [`UPDATE_REFUSED`], because of a limit on size.
    pub const UPDATE_TOO_LARGE: u16 = 4413;
}

/// What a client asks. With a `rid` beside it, it gets exactly one [`Reply`] with that `rid`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Request {
    #[serde(rename = "chat:send")]
    Send(Message),
    #[serde(rename = "chat:unqueue")]
    Unqueue { id: RequestId },
    #[serde(rename = "chat:abort")]
    Abort(Abort),
    #[serde(rename = "presence:typing")]
    Typing,
    /// Lets a browser, which sees no WebSocket pings, find out that its socket is dead.
    #[serde(rename = "session:ping")]
    Ping,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Message {
    pub request_id: RequestId,
    /// Unset: the Planner if `text` mentions it or `askOnly` is set, else the room.
    pub to: Option<Destination>,
    #[schemars(length(max = limits::MESSAGE_BYTES), description = "Its limit counts UTF-8 bytes.")]
    pub text: String,
    /// The place of the entry that it answers.
    pub reply_to: Option<Pos>,
    /// Other rooms of the sender's, whose plans the Planner may then read as they are now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<RoomId>>", optional))]
    #[schemars(length(max = limits::MESSAGE_REFERENCES))]
    pub references: Vec<RoomId>,
    /// The sender's own uploads to this room. With any, `text` may be empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<AttachmentId>>", optional))]
    #[schemars(length(max = limits::MESSAGE_ATTACHMENTS))]
    pub attachments: Vec<AttachmentId>,
    /// Withholds every tool that writes from this request's turn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub ask_only: bool,
    /// The running turn, to read this at its next step. If it cannot, this gets a turn of its own.
    pub steer: Option<TurnId>,
    /// The sender's time zone, in minutes east of UTC, so that the Planner knows their date.
    #[schemars(range(min = -limits::UTC_OFFSET_MINUTES, max = limits::UTC_OFFSET_MINUTES))]
    pub utc_offset: Option<i16>,
    /// A coding agent wrote it for the member.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub by_agent: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Abort {
    /// Stops only this turn, so that two people's clicks stop one.
    pub turn: Option<TurnId>,
}

/// The answer to one [`Request`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Reply {
    #[serde(rename = "chat:send")]
    Send(Sent),
    #[serde(rename = "chat:unqueue")]
    Unqueue { id: RequestId },
    #[serde(rename = "chat:abort")]
    Abort { stopped: bool },
    #[serde(rename = "session:ok")]
    Ok,
    #[serde(rename = "session:error")]
    Error(Refusal),
}

/// Says that a message is committed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sent {
    pub id: RequestId,
    /// It waits behind a turn, and enters the transcript when its own starts.
    pub queued: bool,
    /// The room had this request already, and nothing changed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub replayed: bool,
}

/// Says that a turn's request is asked again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Retried {
    pub by: Handle,
    /// It had been retried already, and nothing changed.
    pub replayed: bool,
}

/// What the server tells the sockets of a room.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Broadcast {
    #[serde(rename = "chat:history")]
    History(History),
    /// A new entry, or a whole replacement of the one with its id.
    #[serde(rename = "chat:message")]
    Message { entry: Entry, seq: Seq },
    /// Appends to an entry whose text is `at` UTF-16 units long.
    #[serde(rename = "chat:delta")]
    Delta { id: EntryId, at: usize, text: String },
    /// Appends to the reasoning of an entry, which is `at` UTF-16 units long.
    #[serde(rename = "chat:reasoning")]
    Reasoning { id: EntryId, at: usize, text: String, seq: Seq },
    #[serde(rename = "chat:tool")]
    Tool { entry: EntryId, activity: Activity, seq: Seq },
    #[serde(rename = "chat:state")]
    State {
        busy: bool,
        #[cfg_attr(test, ts(optional))]
        turn: Option<TurnState>,
        seq: Seq,
    },
    #[serde(rename = "chat:queue")]
    Queue { waiting: Vec<Waiting>, seq: Seq },
    #[serde(rename = "chat:owner")]
    Owner {
        #[cfg_attr(test, ts(optional))]
        owner: Option<Owner>,
        seq: Seq,
    },
    #[serde(rename = "room:info")]
    Info { room: RoomInfo, seq: Seq },
    /// Something that is read over HTTP has changed. After `chat:history`, any of it may have.
    #[serde(rename = "room:changed")]
    Changed { topic: Topic, seq: Seq },
    /// Everyone who has the room open.
    #[serde(rename = "presence:state")]
    Presence { online: Vec<Handle> },
    /// Repeats every few seconds while a member types.
    #[serde(rename = "presence:typing")]
    Typing { handle: Handle },
}

/// A part of a room that is too large to broadcast.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Topic {
    /// The plan's revisions.
    History,
    Workspace,
    /// Whether the workspace's machine is awake, and its countdown.
    Machine,
    Research,
    /// The latest check of the plan. An edit that outdates it has no frame here.
    Check,
    Comments,
    /// The summary, and whether one is being written.
    Summary,
    /// The open questions, and the picks for them.
    Questions,
    /// Undoing a turn changes decisions and comments too, and signals only `history`.
    Decisions,
    /// The reviewers and their answers. An edit that makes them stale has no frame here.
    SignOff,
    /// The plan's tasks. A claim that lapses, or whose member leaves, has no frame here.
    Tasks,
    /// The room's model, effort and instructions.
    Planner,
    /// What is allowed for the session. A change of owner, key or provider has no frame here.
    Grants,
    /// Whether the room is open to the team, and who asks for access. A new member ends their
    /// request with no frame here.
    Access,
}

/// A room as of `seq`.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct History {
    pub room: RoomInfo,
    pub entries: Vec<Entry>,
    pub busy: bool,
    pub turn: Option<TurnState>,
    pub queued: Vec<Waiting>,
    pub owner: Option<Owner>,
    pub seq: Seq,
    /// `entries` adds to what the client has. Otherwise it replaces it with the latest page.
    pub resumed: bool,
    /// There are entries before the latest page. Never set when `resumed`.
    pub more: bool,
}

/// The running turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TurnState {
    pub id: TurnId,
    /// Who asked.
    pub handle: Handle,
    pub started: Timestamp,
    /// The Planner has written something that is not blank.
    pub responded: bool,
    /// The approvals that it waits for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub approvals: Vec<ApprovalId>,
}

/// A request in the queue.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Waiting {
    pub id: RequestId,
    pub handle: Handle,
    pub text: String,
    /// The place of the entry that it answers.
    pub reply_to: Option<Pos>,
    /// Set once the plan has changed: the revision that stood when the request was written.
    pub plan_changed_since: Option<RevisionNumber>,
    /// The decisions that it asks to apply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<DecisionNumber>>", optional))]
    pub decisions: Vec<DecisionNumber>,
    /// The comment on the plan in which it was asked.
    pub comment: Option<CommentNumber>,
    /// The name of each file that it carries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    pub attachment_names: Vec<String>,
    /// How many plans it cites, if any.
    pub reference_count: Option<usize>,
    /// While this turn runs, it will read the request at its next step.
    pub steer: Option<TurnId>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub ask_only: bool,
}
