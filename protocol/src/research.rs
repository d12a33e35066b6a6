//! Research: jobs that run beside the conversation, and the documents that they leave.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Handle, Receipt, RequestId, Timestamp, limits};

/// Counts from 1 in each room.
pub type ResearchNumber = i32;

/// How text refers to a room's research.
pub fn research_tag(number: ResearchNumber) -> String {
    format!("#research-{number}")
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewResearch {
    /// A repeat under the same id returns the first job.
    pub request_id: RequestId,
    #[schemars(length(min = 1, max = limits::BRIEF_CHARS))]
    pub brief: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ResearchState {
    Running,
    Done,
    Cancelled,
    Failed,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Research {
    pub number: ResearchNumber,
    /// The document's heading, and until there is one the start of the brief.
    pub title: String,
    pub started_by: Handle,
    pub created_at: Timestamp,
    pub state: ResearchState,
    /// What a running job is doing, or why a job failed.
    pub detail: Option<String>,
    /// Of its latest run, once that has ended.
    pub receipt: Option<Receipt>,
}

/// Newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResearchList {
    pub research: Vec<Research>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ResearchDocument {
    pub research: Research,
    pub brief: String,
    /// What its latest run has done, in order.
    pub steps: Vec<String>,
    /// Markdown. Set once the job is done.
    pub body: Option<String>,
    pub sources: Vec<ResearchSource>,
}

/// Something that a job's tools really read or returned. No model writes these.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ResearchSource {
    /// Lines of a file in the workspace.
    File {
        path: String,
        from: u32,
        to: u32,
    },
    Web {
        url: String,
    },
}
