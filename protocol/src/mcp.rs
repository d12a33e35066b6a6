//! The operator's MCP servers, as members see them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// One MCP server, as the Planroom server that answered sees it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct McpServer {
    pub name: String,
    pub state: McpState,
    /// Why it failed.
    pub error: Option<String>,
    /// Its tools serve research jobs, and no turn.
    pub research_only: bool,
    /// Empty unless it is ready. Those that the operator hides are not here.
    pub tools: Vec<McpTool>,
    /// The tools that are past a limit, each as a sentence that says which.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum McpState {
    Starting,
    Ready,
    /// It will be tried again.
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct McpTool {
    /// Its name on its server.
    pub name: String,
    /// Its name for the model, and in the transcript.
    pub alias: String,
    pub description: String,
    pub needs_approval: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct McpServerList {
    pub servers: Vec<McpServer>,
}
