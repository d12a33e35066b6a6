//! Workspaces: the code that a room is bound to, and what a member may bind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Handle, PlanDiff, Timestamp, WorkspaceId, limits};

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum WorkspaceSource {
    /// A repository that is public, or has a read token of its own.
    Git(RepositorySource),
    /// A repository on the owner's GitHub token. `url` may be just `owner/name`.
    Github(RepositorySource),
    /// A folder that the operator offers.
    Folder { name: String },
    /// An SSH host that the operator offers.
    Ssh { name: String },
    /// A Codespace of the owner's.
    Codespace {
        name: String,
        /// Unset: its checkout under `/workspaces`.
        #[cfg_attr(test, ts(optional))]
        path: Option<String>,
    },
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RepositorySource {
    pub url: String,
    /// A branch, a tag or a whole commit id. Unset: the one in `url`, or the default branch.
    #[serde(rename = "ref")]
    pub revision: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewWorkspace {
    pub source: WorkspaceSource,
    /// For kind `git`: a read token, or `user:token`.
    pub token: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WorkspaceChange {
    pub writable: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomWorkspace {
    pub workspace: Option<WorkspaceInfo>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct WorkspaceInfo {
    /// New at each binding.
    pub id: WorkspaceId,
    pub source: WorkspaceSource,
    /// A short name, such as `acme/billing`.
    pub label: String,
    pub bound_by: Handle,
    pub bound_at: Timestamp,
    /// The commit of a repository that the room reads.
    pub commit: Option<String>,
    /// When the repository's ref was last looked up.
    pub fetched_at: Option<Timestamp>,
    pub has_token: bool,
    /// The Planner has `write_file`, `edit_file` and `bash`.
    pub writable: bool,
    /// They can be turned on.
    pub can_write: bool,
    /// Why it cannot be reached now.
    pub problem: Option<String>,
}

/// What the caller may bind a room to.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct WorkspaceOffers {
    pub git_hosts: Vec<String>,
    pub github: bool,
    pub folders: Vec<String>,
    pub ssh: Vec<String>,
    pub codespaces: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct WorkspaceFile {
    pub path: String,
    pub text: String,
    pub commit: Option<String>,
}

/// The places that the plan cites and that have changed, in the order of the plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CitedChangeList {
    pub changes: Vec<CitedChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CitedChange {
    /// As the plan has it now, such as `src/lib.rs:40-52`.
    pub citation: String,
    /// The lines were removed. The citation then ends in `@` and the last commit that had them.
    pub gone: bool,
    /// Then `diff` starts from the code as it was at the sign-off.
    pub since_sign_off: bool,
    /// The commits that `diff` compares.
    pub from: String,
    pub to: String,
    /// Its line numbers are the file's.
    pub diff: PlanDiff,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewGitHubToken {
    #[schemars(length(min = 1, max = limits::SECRET_BYTES))]
    pub secret: String,
}

/// A member's GitHub token, without its secret.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct GitHubTokenStatus {
    /// Unset when there is none.
    pub stored_at: Option<Timestamp>,
    /// It came from signing in with GitHub, and ends with that session.
    pub from_sign_in: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CodespaceList {
    pub codespaces: Vec<Codespace>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Codespace {
    pub name: String,
    pub display_name: String,
    pub repository: String,
    /// As GitHub gives it, such as `Available` or `Shutdown`.
    pub state: String,
}
