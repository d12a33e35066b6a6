//! Outside agents: those that the operator offers, checks of them, and their sessions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{ModelInfo, ProviderKind, ProviderName, Timestamp};

/// An agent in the operator's config. Its command is never shown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentInfo {
    pub name: String,
    pub kind: ProviderKind,
    /// A key can be passed to it.
    pub takes_key: bool,
    /// That key is a GitHub token.
    pub takes_github_token: bool,
    /// A provider may use the server machine's own sign-in as its shared key.
    pub machine_sign_in: bool,
    /// Its own file and shell tools may be used, under approvals.
    pub own_tools: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentList {
    pub agents: Vec<AgentInfo>,
}

/// What to try an agent with, before a provider is stored.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct AgentTrial {
    pub model: Option<String>,
    pub secret: Option<String>,
    /// Without `secret`, uses this provider's shared key, if it is for the same agent.
    pub provider: Option<ProviderName>,
    pub machine_sign_in: Option<bool>,
}

/// What is wrong with a provider.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Problem {
    NotInstalled,
    TooOld,
    SignedOut,
    Unreachable,
    Failed,
}

/// The outcome of asking a provider for a few words.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ProviderCheck {
    /// Unset: it answered, and a model also edited a plan.
    pub problem: Option<Problem>,
    /// The start of its answer, or the problem's cause.
    pub message: String,
    /// How a model edits best.
    pub tool_use: Option<crate::ToolUse>,
    /// An agent's version.
    pub version: Option<String>,
    /// The models that an agent offers.
    pub models: Vec<ModelInfo>,
}

/// What an outside agent remembers of a room.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct AgentSessionState {
    /// Unset: the next turn starts a new one.
    pub session: Option<AgentSession>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentSession {
    /// Planroom's id for it, not the agent's.
    pub id: String,
    pub started: Timestamp,
    pub used: Timestamp,
}
