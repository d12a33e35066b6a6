//! A plan's tasks: its `- [ ]` lines, with who owns and who works on each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Handle, RequestId, Timestamp, limits};

/// Counts a room's tasks from 1. It stays with a task that is reworded or moved.
pub type TaskNumber = i64;

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Task {
    pub number: TaskNumber,
    /// Its first paragraph, as Markdown.
    pub text: String,
    /// The heading above it.
    pub section: Option<String>,
    pub state: TaskState,
    /// The open tasks that it waits for: those of its own and its parents' `After:` lines, and
    /// its subtasks.
    pub waits_for: Vec<TaskNumber>,
    /// What those `After:` lines name that fits no one task. It blocks the task too.
    pub missing: Vec<String>,
    /// Its `Done when:` lines, as Markdown.
    pub done_when: Option<String>,
    pub owner: Option<Handle>,
    /// Unset once the claim has lapsed.
    pub claim: Option<TaskClaim>,
    /// Unset if its box was ticked in the text.
    pub finished_by: Option<Handle>,
    pub note: Option<String>,
    /// An `http` or `https` address, such as that of its pull request.
    pub link: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum TaskState {
    Ready,
    Claimed,
    Blocked,
    Done,
}

/// Who works on a task.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct TaskClaim {
    pub by: Handle,
    /// The name of their coding agent, if that made the claim.
    pub agent: Option<String>,
    pub since: Timestamp,
    /// When it lapses, unless it is renewed.
    pub until: Timestamp,
}

/// In the order of the plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskList {
    pub tasks: Vec<Task>,
    /// The plan has more tasks than are followed.
    pub more: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewClaim {
    /// Names the claim. A repeat takes no second task, and renews the claim.
    pub request_id: RequestId,
    /// Unset: the first ready task that the caller owns, or else that nobody owns.
    pub task: Option<TaskNumber>,
    /// The name of the coding agent that claims it.
    #[schemars(length(max = limits::TASK_AGENT_CHARS))]
    pub agent: Option<String>,
    /// How long the claim lasts. Unset: an hour.
    #[schemars(range(min = 1, max = limits::LONGEST_CLAIM_SECONDS))]
    pub seconds: Option<u32>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Claimed {
    /// Unset if no task is ready for the caller, or a repeated claim's task has left the plan.
    pub task: Option<Task>,
    /// The task is the caller's to work on. False for a repeat of a claim that has ended.
    pub held: bool,
    /// This `requestId` had taken a task before.
    pub replayed: bool,
    /// The plan's tasks that are not done, this one included.
    pub open: usize,
}

/// What is left out stays as it is, and an empty text removes it.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct TaskChange {
    /// The handle of an editor or admin of the room.
    #[schemars(extend("pattern" = format!("^(@?{})?$", crate::id::name_pattern())))]
    pub owner: Option<String>,
    #[schemars(length(max = limits::TASK_NOTE_CHARS))]
    pub note: Option<String>,
    #[schemars(length(max = limits::TASK_LINK_CHARS))]
    pub link: Option<String>,
    /// Ticks or clears its box in the plan. Ticking ends its claim.
    pub done: Option<bool>,
    /// The `requestId` of the caller's claim. The change is refused if another has replaced it.
    pub claim: Option<RequestId>,
}
