//! Model endpoints, as admins connect and check them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Allowance, ProviderName, SharedBudget};

/// The protocol that a provider speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ProviderKind {
    /// OpenAI's chat completions.
    Openai,
    /// OpenAI's Responses API.
    Responses,
    /// Anthropic's Messages API.
    Anthropic,
    /// An outside agent that speaks the Agent Client Protocol.
    Acp,
    /// GitHub Copilot's CLI, through its SDK.
    Copilot,
}

impl ProviderKind {
    /// A program in the operator's config, as opposed to an endpoint.
    pub fn is_agent(self) -> bool {
        !matches!(self, Self::Openai | Self::Responses | Self::Anthropic)
    }
}

/// How hard a model thinks before it answers, from least to most.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl Effort {
    /// The name that providers and agents know it by.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Minimal => "minimal",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Xhigh => "xhigh",
            Self::Max => "max",
        }
    }
}

/// How the Planner gets a model to edit the plan. Planroom finds this out by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ToolUse {
    /// The model calls tools.
    Native,
    /// The model's replies are held to a JSON schema.
    Constrained,
}

/// Creates or replaces a provider.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ProviderSettings {
    pub kind: ProviderKind,
    /// Not for an agent.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    pub base_url: String,
    /// For an agent, its name in the operator's config.
    pub agent: Option<String>,
    /// Empty leaves the choice to an agent.
    pub model: String,
    /// The agent uses the server machine's own sign-in, in place of a shared key.
    pub machine_sign_in: Option<bool>,
    /// The shared key, for rooms with no owner.
    pub secret: Option<String>,
    /// Without `secret`, keeps the stored shared key instead of removing it.
    pub keep_secret: Option<bool>,
    /// Headers for every request, which are kept as secrets. `{key}` in a value stands for the key
    /// that pays. An empty value keeps the stored one, and unset keeps all, on the same host.
    pub headers: Option<BTreeMap<String, String>>,
    /// Query parameters for every request, by the same rules as `headers`.
    pub query: Option<BTreeMap<String, String>>,
    /// Unset: the endpoint is asked before the first turn.
    #[schemars(range(max = u32::MAX))]
    pub context_tokens: Option<u32>,
    /// Makes this the provider of rooms that name none.
    pub default: Option<bool>,
    /// A member who signs in with GitHub gets that sign-in's token as their key here.
    pub github_sign_in: Option<bool>,
    /// The models and efforts that rooms may choose unless they bring a key. Unset: any.
    pub allowance: Option<Allowance>,
    /// The shared key's daily budget. Unset: as it was. `{}` removes it.
    pub budget: Option<SharedBudget>,
    /// Agrees that a move to another scheme, host, port or agent deletes members' keys.
    pub delete_keys: Option<bool>,
}

/// A provider as every account sees it, so that members know where their key would go.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Provider {
    pub name: ProviderName,
    pub kind: ProviderKind,
    pub base_url: String,
    pub model: String,
    /// The size that an admin set.
    pub context_tokens: Option<u32>,
    /// The size in use, where that was found out: none was set, or the endpoint reads less.
    pub found_context_tokens: Option<u32>,
    /// The names of its extra headers. Their values are never shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    pub header_names: Vec<String>,
    /// The same for its extra query parameters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    pub query_names: Vec<String>,
    /// Set for an agent, whose `base_url` is empty.
    pub agent: Option<String>,
    /// A shared key is stored, or the machine's sign-in serves as one.
    pub has_shared_key: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub machine_sign_in: bool,
    pub default: bool,
    pub github_sign_in: bool,
    pub allowance: Option<Allowance>,
    pub budget: Option<SharedBudget>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProviderList {
    pub providers: Vec<Provider>,
}

/// An endpoint to try before it is stored.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct EndpointCheck {
    pub kind: ProviderKind,
    pub base_url: String,
    /// Needed by the connection test.
    pub model: Option<String>,
    pub secret: Option<String>,
    /// As in a provider's settings.
    pub headers: Option<BTreeMap<String, String>>,
    pub query: Option<BTreeMap<String, String>>,
    #[schemars(range(max = u32::MAX))]
    pub context_tokens: Option<u32>,
    /// Uses this provider's secrets for those that are not given, if its host is the same.
    pub provider: Option<ProviderName>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ModelInfo {
    pub id: String,
    pub context_tokens: Option<u32>,
    /// The efforts that it takes. Unset: the provider does not say.
    pub efforts: Option<Vec<Effort>>,
}

/// The models that an endpoint lists.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModelList {
    /// The form of the address that answered, which is the one to store.
    pub base_url: String,
    pub models: Vec<ModelInfo>,
}

/// The result of a connection test that the model answered.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ConnectionReport {
    /// The start of what the model wrote.
    pub reply: String,
    /// Milliseconds until its first output.
    pub took: u64,
    /// An edit that the model was asked to make landed.
    pub tool_call: bool,
    /// What went wrong, if it got most of the edits wrong.
    pub tool_problem: Option<String>,
    /// How it edits best. Unset: no edit landed.
    pub tool_use: Option<ToolUse>,
}
