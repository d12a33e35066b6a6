//! Whether a room's remote machine runs, and when it will be paused.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Timestamp;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum MachineState {
    Asleep,
    Waking,
    Awake,
    Pausing,
    /// The latest wake or pause failed, so it may or may not be running.
    Failed,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct MachineStatus {
    pub state: MachineState,
    pub since: Timestamp,
    /// How far waking has come, or what failed.
    pub detail: Option<String>,
    /// A turn or a research job runs in one of its rooms.
    pub held: bool,
    /// Set while the countdown runs.
    pub pauses_at: Option<Timestamp>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomMachine {
    /// Unset unless the room's workspace is on a machine that sleeps.
    pub machine: Option<MachineStatus>,
    /// The clock that its times go by.
    pub now: Timestamp,
}
