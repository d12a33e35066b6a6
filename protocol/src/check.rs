//! Checking a plan before it is signed off, and what a check finds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{DecisionNumber, Handle, Pos, Receipt, Timestamp};

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomCheck {
    /// The latest one. Unset if the plan was never checked.
    pub check: Option<PlanCheck>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct PlanCheck {
    pub started_by: Handle,
    pub started_at: Timestamp,
    pub state: CheckState,
    /// What a running check is doing, why one failed, or what a finished one left out.
    pub detail: Option<String>,
    /// The comments that it has made. They stay however it ends.
    pub found: u32,
    /// The plan has been edited since it started.
    pub outdated: bool,
    /// Once it has ended, if it had a model.
    pub receipt: Option<Receipt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum CheckState {
    Running,
    Done,
    Cancelled,
    Failed,
    // From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}

/// What a check found at a thread's passage.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Finding {
    pub kind: FindingKind,
    /// The place in the transcript of the message that raised a dropped concern.
    pub message: Option<Pos>,
    /// The decision that is unapplied or contradicted.
    pub decision: Option<DecisionNumber>,
}

/// A model finds the last three.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum FindingKind {
    Citation,
    Dependency,
    Unapplied,
    Placeholder,
    Unclear,
    Contradiction,
    Dropped,
    // From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}

impl From<FindingKind> for Finding {
    fn from(kind: FindingKind) -> Self {
        Self { kind, message: None, decision: None }
    }
}
