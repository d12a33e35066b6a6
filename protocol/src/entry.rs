//! The transcript's entries, and the receipt that closes each turn.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    Attachment, CommentNumber, DecisionNumber, EntryId, Handle, Permission, Pos, ProviderName,
    Reaction, Reference, Timestamp, TurnId,
};

/// One item of a room's transcript.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")] #[cfg_attr(test, ts(optional))],
    bool => #[serde(default, skip_serializing_if = "std::ops::Not::not")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entry {
    pub id: EntryId,
    pub pos: Pos,
    pub author: Author,
    /// Set on a member's entry.
    #[serde(default, deserialize_with = "crate::unknown::as_unset")]
    pub to: Option<Destination>,
    pub text: String,
    pub ts: Timestamp,
    /// The place of the entry that this one answers.
    pub reply_to: Option<Pos>,
    /// When its author last changed its text.
    pub edited: Option<Timestamp>,
    /// Its author deleted it, and its text is empty.
    pub deleted: bool,
    pub reactions: Vec<Reaction>,
    /// The other rooms' plans that a member's entry cites.
    pub references: Vec<Reference>,
    pub attachments: Vec<Attachment>,
    /// A request for a summary, or the notice that one was written.
    pub summary: bool,
    /// A request whose turn could change nothing.
    pub ask_only: bool,
    /// The Planner is still writing this entry.
    pub streaming: bool,
    /// What the model thought before it wrote `text`, as far as its provider shows that.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    /// The tools that the Planner called after writing `text`.
    pub tools: Vec<Activity>,
    /// What a system entry is about. On a member's entry, the decisions that it asks to apply:
    /// Planroom wrote its text, not the member.
    pub decisions: Vec<DecisionNumber>,
    /// The comment on the plan in which a request was asked, or that a system entry is about.
    pub comment: Option<CommentNumber>,
    /// The turn that this entry started, was written in or closed.
    pub turn: Option<TurnId>,
    /// Set on the last entry of a turn.
    pub receipt: Option<Receipt>,
    /// A member's message that `turn` read while it ran.
    pub steer: bool,
    /// On a retry: the member who first sent this request.
    pub retry_of: Option<Handle>,
    /// On the notice of an unfinished turn: the member who retried it.
    pub retried_by: Option<Handle>,
    /// A coding agent wrote it for the member.
    pub by_agent: bool,
}

/// Who wrote an entry.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Author {
    Member {
        handle: Handle,
    },
    Agent,
    System,
    /// From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}

/// Whom a member's message is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Destination {
    Room,
    Planner,
}

/// One call of a tool.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Activity {
    pub id: String,
    pub name: String,
    pub status: ActivityStatus,
    /// Very long strings in them lose their middle.
    #[cfg_attr(test, ts(optional, type = "unknown"))]
    pub args: Option<serde_json::Value>,
    pub result: Option<String>,
    /// Milliseconds.
    pub took: Option<u64>,
    /// Set if it had to be allowed.
    pub permission: Option<Permission>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ActivityStatus {
    Running,
    Done,
    Failed,
    // From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}

/// What a turn used, and on whose account.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Receipt {
    pub turn: TurnId,
    pub asked_by: Handle,
    pub payer: Payer,
    pub provider: Option<ProviderName>,
    pub model: Option<String>,
    pub usage: Usage,
    /// How full the model's context was after its last answer.
    pub context: Option<ContextFill>,
    pub started: Timestamp,
    /// Milliseconds.
    pub took: u64,
    /// The name of each tool called, in order.
    pub tools: Vec<String>,
    pub ending: Ending,
}

/// Whose key a turn ran on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Payer {
    Member {
        handle: Handle,
    },
    /// The provider's shared key.
    Shared,
    /// No key was sent.
    Nobody,
    /// From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}

/// Tokens read and written by a model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    /// Some of the count is Planroom's guess from the text's length, not the provider's figure.
    pub estimated: bool,
}

impl Usage {
    pub fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            output: self.output.saturating_add(other.output),
            estimated: self.estimated || other.estimated,
        }
    }
}

/// How much of a model's context is taken, in tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ContextFill {
    pub used: u64,
    pub size: u64,
}

/// How a turn ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Ending {
    Done,
    /// A member stopped it.
    Stopped,
    Failed,
    /// Its key was withdrawn.
    Fenced,
    /// Its server went away.
    Interrupted,
    /// From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}
