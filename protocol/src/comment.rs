//! Comments on passages of the plan.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    DecisionNumber, Finding, Handle, RequestId, RevisionNumber, Timestamp, TurnId, limits,
};

/// Counts a room's comments and replies together, from 1.
pub type CommentNumber = i64;

/// A comment on a passage, and its replies.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Thread {
    #[serde(flatten)]
    pub comment: Comment,
    /// The passage as it read when the comment was made.
    pub quote: String,
    pub anchor: Anchor,
    /// Once the anchored characters are deleted, the first of these in which `quote` occurs just
    /// once says where the passage is.
    #[serde(default)]
    pub surroundings: Vec<Surroundings>,
    /// The passage as it is now. Unset if it is gone, or the thread is resolved.
    pub passage: Option<Passage>,
    pub suggestion: Option<Suggestion>,
    /// Set if a check of the plan made it. Its `author` is then the member who ran the check.
    pub finding: Option<Finding>,
    pub replies: Vec<Comment>,
    /// The turn in which the Planner edited the plan as the thread asks, unless that was undone.
    pub addressed_in: Option<TurnId>,
    pub resolved: Option<Resolution>,
}

impl Thread {
    /// Its suggestion has been put into the plan.
    pub fn is_applied(&self) -> bool {
        self.suggestion.as_ref().is_some_and(|suggestion| suggestion.applied_in.is_some())
    }
}

/// What a thread's author would put in the place of its passage.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Suggestion {
    /// Markdown. Empty, to delete the passage.
    pub text: String,
    /// The revision that put it into the plan.
    pub applied_in: Option<RevisionNumber>,
}

/// The text on each side of a quote. A side that is empty stands for the end of a word.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Surroundings {
    pub before: String,
    pub after: String,
}

/// A member's comment or reply.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Comment {
    pub number: CommentNumber,
    pub author: Handle,
    pub ts: Timestamp,
    pub text: String,
    /// Set if it says `@planner`.
    pub planner: Option<PlannerAnswer>,
    /// A coding agent wrote it for the member.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub by_agent: bool,
}

/// What has come of asking the Planner in a comment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "camelCase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum PlannerAnswer {
    /// The request is in the room's queue.
    Waiting,
    Answering,
    /// The Planner's last words in `turn`.
    Answered {
        turn: TurnId,
        ts: Timestamp,
        text: String,
    },
    /// No turn answered it, and none is on its way.
    Unanswered {
        cause: String,
    },
}

/// A passage's first and last UTF-16 unit. Each is the `item` of a Yjs relative position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Anchor {
    pub first: CharacterId,
    pub last: CharacterId,
}

/// The id that Yjs gives a character for good.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CharacterId {
    #[schemars(range(max = u32::MAX))]
    pub client: u32,
    #[schemars(range(max = u32::MAX))]
    pub clock: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Passage {
    /// Where it starts, from 1.
    pub line: usize,
    /// Cut at the limit of a quote.
    pub text: String,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Resolution {
    pub by: Handle,
    pub ts: Timestamp,
    /// Set if the comment was accepted.
    pub decision: Option<DecisionNumber>,
}

/// Oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ThreadList {
    pub threads: Vec<Thread>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewThread {
    pub request_id: RequestId,
    /// It may be empty only beside a `suggestion`.
    #[schemars(length(max = limits::REMARK_CHARS))]
    pub text: String,
    /// The passage. Without an `anchor` it must occur in the plan, and only once.
    #[schemars(length(max = limits::QUOTE_CHARS))]
    pub quote: String,
    /// Which occurrence of `quote` is meant, from 1, if it has several.
    pub occurrence: Option<usize>,
    pub anchor: Option<Anchor>,
    /// Markdown to put in the passage's place. Empty, to delete the passage.
    #[schemars(length(max = limits::SUGGESTION_CHARS))]
    pub suggestion: Option<String>,
    /// A coding agent wrote it for the member.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub by_agent: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewReply {
    pub request_id: RequestId,
    #[schemars(length(min = 1, max = limits::REMARK_CHARS))]
    pub text: String,
    /// A coding agent wrote it for the member.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub by_agent: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreatedComment {
    pub number: CommentNumber,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Acceptance {
    /// The decision's words. Unset: the comment's own, unless it has replies.
    #[schemars(length(max = limits::REMARK_CHARS))]
    pub text: Option<String>,
    /// Why it was decided so.
    #[schemars(length(max = limits::REASON_CHARS))]
    pub reason: Option<String>,
}
