//! Where a room stands. It follows from the sign-off and the tasks, and nobody sets it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Handle, Timestamp};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Stage {
    /// Nobody is asked to sign off, and no task is done.
    #[default]
    Drafting,
    /// A reviewer has not answered for the plan as it is.
    InReview,
    /// A reviewer asks for changes to the plan as it is.
    ChangesAsked,
    /// Every reviewer approves, and no task is done.
    SignedOff,
    /// No review is open, and some tasks are done.
    Building,
    /// No review is open, and all tasks are done.
    Done,
    // From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomState {
    pub stage: Stage,
    /// Whose move it is: the reviewers who owe an answer, those who asked for a review that wants
    /// changes, or the owners of open tasks.
    pub waits_for: Vec<Handle>,
    /// Who asked them for that move.
    pub asked_by: Vec<Handle>,
    /// When that wait began or, with nobody to wait for, the stage. Unset while drafting.
    pub since: Option<Timestamp>,
    pub tasks_done: usize,
    pub tasks: usize,
}

/// Such as "in review" or "building (4 of 9)".
impl fmt::Display for RoomState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tasks_done, tasks, .. } = self;
        formatter.write_str(match self.stage {
            Stage::Drafting => "drafting",
            Stage::InReview => "in review",
            Stage::ChangesAsked => "changes asked",
            Stage::SignedOff => "signed off",
            Stage::Building => return write!(formatter, "building ({tasks_done} of {tasks})"),
            Stage::Done => "done",
            Stage::Unknown => "unknown",
        })
    }
}
