//! The summary that stands in for a long room's earlier messages in the Planner's prompts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Pos, RequestId, Timestamp};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    pub text: String,
    /// The last entry that it stands for.
    pub through: Pos,
    /// Entries up to there that the model never read, since there were too many.
    pub left_out: i64,
    /// The model that wrote it.
    pub model: String,
    pub ts: Timestamp,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SummaryState {
    pub summary: Option<Summary>,
    /// The running turn is writing a new one.
    pub compacting: bool,
}

/// Asks for a turn that only summarises. It waits in the queue like any request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Compaction {
    pub request_id: RequestId,
}
