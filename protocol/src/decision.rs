//! The Planner's questions to a room, and what the room has decided.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{CommentNumber, Handle, RequestId, Timestamp, TurnId, limits};

/// Counts a room's decisions from 1.
pub type DecisionNumber = i64;

/// Counts the questions asked in a room from 1.
pub type QuestionNumber = i64;

/// Something that a room has settled.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Decision {
    pub number: DecisionNumber,
    pub by: Handle,
    pub ts: Timestamp,
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub origin: DecisionOrigin,
    /// The question that it answers, or the start of the passage that was commented on. An
    /// accepted proposal has none.
    pub subject: Option<String>,
    pub text: String,
    /// Why it was decided so.
    pub reason: Option<String>,
    /// Those of the question that it answers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    pub options: Vec<String>,
    /// Who wanted what when the question was decided. That of `by` is the answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<MemberPick>>", optional))]
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub picks: Vec<MemberPick>,
    pub progress: Progress,
    /// The latest turn that worked on it.
    pub turn: Option<TurnId>,
    /// Set once it no longer stands.
    #[cfg_attr(feature = "sqlx", sqlx(json(nullable)))]
    pub retired: Option<Retirement>,
}

/// How a decision came about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum DecisionOrigin {
    Recorded,
    Answer { question: QuestionNumber },
    Comment { comment: CommentNumber, author: Handle },
    Successor { supersedes: DecisionNumber },
}

/// How far a decision is from being in the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Progress {
    /// Nobody has asked for it to be applied.
    Noted,
    /// Its turn could not be queued, was withdrawn or did not finish.
    Unapplied,
    Queued,
    Applying,
    /// `turn` edited the plan for it.
    Applied,
    /// `turn` finished and left the plan as it was.
    Unchanged,
    /// A member undid `turn`.
    Undone,
}

/// The end of a decision.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Retirement {
    pub by: Handle,
    pub ts: Timestamp,
    /// The decision that superseded it. Unset if it was withdrawn.
    pub successor: Option<DecisionNumber>,
}

/// Oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DecisionList {
    pub decisions: Vec<Decision>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewDecision {
    pub request_id: RequestId,
    #[schemars(length(min = 1, max = limits::REMARK_CHARS))]
    pub text: String,
    /// Why it was decided so.
    #[schemars(length(max = limits::REASON_CHARS))]
    pub reason: Option<String>,
    pub supersedes: Option<DecisionNumber>,
    /// Queues a turn to put it in the plan.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub apply: bool,
}

/// Asks for one turn that applies these decisions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Application {
    #[schemars(length(min = 1, max = limits::OPEN_QUESTIONS))]
    pub decisions: Vec<DecisionNumber>,
}

/// An open question of the Planner's. Any question also takes an answer in free text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Question {
    pub number: QuestionNumber,
    /// The turn that asked it.
    pub turn: TurnId,
    pub ts: Timestamp,
    pub text: String,
    pub options: Vec<String>,
    /// What each option means, in their order. Unset if none is described.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub descriptions: Vec<String>,
    /// `text` is a decision that the Planner proposes. Deciding on the one option records it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub proposal: bool,
    /// Several options may be chosen.
    pub multiple: bool,
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub picks: Vec<MemberPick>,
}

/// Oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct QuestionList {
    pub questions: Vec<Question>,
}

/// An answer to a question: options, words of one's own, or both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    /// Places in the question's `options`, from 0.
    #[serde(default)]
    pub options: Vec<usize>,
    #[serde(default)]
    #[schemars(length(max = limits::ANSWER_CHARS))]
    pub text: String,
}

/// What one member would answer. It decides nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MemberPick {
    pub handle: Handle,
    #[serde(flatten)]
    pub choice: Choice,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Answer {
    pub question: QuestionNumber,
    /// Why it was decided so.
    #[schemars(length(max = limits::REASON_CHARS))]
    pub reason: Option<String>,
    #[serde(flatten)]
    pub choice: Choice,
}

/// Decides all of these questions or none, and queues one turn for them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Answers {
    #[schemars(length(min = 1, max = limits::OPEN_QUESTIONS))]
    pub answers: Vec<Answer>,
}
