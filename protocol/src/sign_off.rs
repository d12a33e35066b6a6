//! Sign-off: who was asked to review the plan, and what each said of which revision.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Decision, DecisionNumber, Handle, PlanDiff, RevisionNumber, Timestamp, limits};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignOff {
    /// In the order that they were asked.
    pub reviewers: Vec<Reviewer>,
    /// The reviewers who are in the room: the 4 of "3 of 4".
    pub asked: usize,
    /// Those of them whose approval is not stale.
    pub approved: usize,
    /// Requests for changes that no longer count, though their reviewers never took them back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overruled: Vec<Objection>,
}

/// A request for changes whose reviewer is off the list, or out of the room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Objection {
    #[serde(flatten)]
    pub overruled: Overruled,
    /// May be empty.
    pub note: String,
    pub revision: RevisionNumber,
    pub ts: Timestamp,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Overruled {
    pub handle: Handle,
    /// Who removed them. Unset if no other member did.
    pub by: Option<Handle>,
}

impl SignOff {
    /// Somebody was asked, and all who were approve their part of the plan as it is.
    pub fn is_complete(&self) -> bool {
        self.asked > 0 && self.approved == self.asked
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Reviewer {
    pub handle: Handle,
    pub asked_by: Handle,
    pub asked_at: Timestamp,
    /// The titles of the sections that they were asked for. Unset: the whole plan.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    pub sections: Vec<String>,
    /// Those that the plan no longer has. While there are any, they answer for the whole plan.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    pub missing_sections: Vec<String>,
    /// No longer a member, so not counted.
    pub left: bool,
    /// Their latest answer.
    pub review: Option<Review>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Review {
    pub verdict: Verdict,
    /// May be empty.
    pub note: String,
    pub revision: RevisionNumber,
    pub ts: Timestamp,
    /// What they answered for has changed, by more than ticks in task boxes.
    pub stale: bool,
    /// The decisions made or ended since. They make an answer for the whole plan stale.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_decisions: Vec<DecisionNumber>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Verdict {
    Approve,
    /// The reviewer asks for changes.
    Changes,
}

/// Members to ask. Those who are reviewers already stay as they are, unless `sections` differs.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewReviewers {
    pub handles: Vec<Handle>,
    /// Titles of the plan's sections. Empty, or unset for a new reviewer: the whole plan.
    #[schemars(length(max = limits::REVIEW_SECTIONS))]
    pub sections: Option<Vec<String>>,
}

/// A heading, and all up to the next one of its level or above.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanSection {
    /// It names every section that has it.
    pub title: String,
    pub level: usize,
    /// Where the first with this title starts, from 1.
    pub line: usize,
}

/// In the plan's order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanSectionList {
    pub sections: Vec<PlanSection>,
}

/// The plan as the caller reviews it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ReviewCopy {
    /// The whole plan.
    pub text: String,
    /// Names what the caller answers for, whichever of its task boxes are ticked.
    pub digest: String,
    /// The sections that the caller answers for. Unset: the whole plan.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    pub sections: Vec<String>,
    /// The standing decisions, if the caller answers for the whole plan.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Decision>>", optional))]
    pub decisions: Vec<Decision>,
    /// Set if the caller's answer is stale, and was for the same part of the plan.
    pub changes: Option<ReviewChanges>,
}

/// What has changed in a reviewer's part of the plan since their answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewChanges {
    /// For a reviewer of sections, its lines are counted within those.
    pub diff: PlanDiff,
    /// Those that were made or ended.
    pub decisions: Vec<Decision>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewReview {
    pub verdict: Verdict,
    #[schemars(length(max = limits::REVIEW_NOTE_CHARS))]
    pub note: Option<String>,
    /// That of the `ReviewCopy` that the reviewer read.
    pub digest: String,
}
