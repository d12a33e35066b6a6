//! The plan's history: revisions, diffs, and what a member last saw.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Handle, Timestamp, TurnId};

/// Counts a plan's revisions from 1. Revision 0 is the empty plan that a room starts with.
pub type RevisionNumber = i64;

/// The plan after a burst of editing, a turn, an upload, a restore or an undo.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Revision {
    pub number: RevisionNumber,
    /// When its last edit was made.
    pub ts: Timestamp,
    pub cause: RevisionCause,
    /// Empty for a turn, whose author is the Planner.
    pub authors: Vec<Handle>,
    /// Lines added since the revision before.
    pub added: u32,
    /// Lines removed since the revision before.
    pub removed: u32,
    /// Set on a turn's revision once all of the turn is undone, or a restore has taken it out.
    pub undone_by: Option<Handle>,
    /// Its author's coding agent made it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub by_agent: bool,
}

/// What made a revision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum RevisionCause {
    /// Members typed, or one uploaded a text.
    Edit,
    /// A turn has one revision, or several when people edited between its edits.
    Turn {
        turn: TurnId,
    },
    Restore {
        revision: RevisionNumber,
    },
    Undo {
        turn: TurnId,
    },
}

/// Part of a plan's history, newest revision first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RevisionList {
    pub revisions: Vec<Revision>,
    /// There are older revisions.
    pub more: bool,
    /// Who has edited since the latest revision. Their edits become one when they pause.
    pub editing: Vec<Handle>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RevisionText {
    pub revision: Revision,
    pub text: String,
}

/// How one text became another, line by line.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanDiff {
    pub hunks: Vec<Hunk>,
    pub added: u32,
    pub removed: u32,
    /// The hunks stop early, because they are too long. The counts are whole.
    pub truncated: bool,
}

/// Changed lines, with up to three unchanged ones on each side.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hunk {
    /// The number of its first line in the old text, from 1.
    pub old_start: u32,
    /// The number of its first line in the new text, from 1.
    pub new_start: u32,
    pub lines: Vec<DiffLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiffLine {
    pub kind: LineKind,
    /// Without its line end.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum LineKind {
    Same,
    Added,
    Removed,
}

/// What the Planner did to the plan in one turn.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct TurnChanges {
    /// Oldest first. Empty if the turn changed nothing.
    pub revisions: Vec<RevisionNumber>,
    /// The hunks of those revisions, in the same order.
    pub diff: PlanDiff,
    /// Who undid it, or restored a revision from before it.
    pub undone_by: Option<Handle>,
    /// Set if it is only partly undone. It can then be undone again.
    pub left: Option<LeftAlone>,
}

/// The changes of a turn that an undo did not take back, because they had been changed since.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LeftAlone {
    pub count: u32,
    /// The first 50 of them.
    pub changes: Vec<LeftChange>,
}

/// Each text is cut after 200 characters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LeftChange {
    /// Where it was at the time of the undo, from 1.
    pub line: u32,
    /// What the turn replaced.
    pub before: String,
    /// What the turn wrote.
    pub after: String,
    /// What stood there at the time of the undo.
    pub now: String,
}

/// The outcome of a restore or an undo.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Revised {
    /// The new revision. Unset if the plan's text stayed as it was.
    pub revision: Option<RevisionNumber>,
    /// Set if an undo left any of the turn's changes in the plan.
    pub left: Option<LeftAlone>,
}

/// The plan as the caller last marked it seen. Both fields are unset until they first do.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct LastSeen {
    pub ts: Option<Timestamp>,
    pub text: Option<String>,
}
