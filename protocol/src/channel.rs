//! The Slack or Mattermost channel that a room posts to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ChannelFormat {
    Slack,
    Mattermost,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Channel {
    pub format: ChannelFormat,
    /// The rest of its address is a secret, and never shown.
    pub origin: String,
    /// Why the last post did not arrive.
    pub problem: Option<String>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomChannel {
    pub channel: Option<Channel>,
    /// The origins that a channel may have. Empty for a guest.
    pub hosts: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewChannel {
    pub format: ChannelFormat,
    /// The address of an incoming webhook.
    #[schemars(length(max = limits::WEBHOOK_URL_BYTES))]
    pub url: String,
}

/// Where rooms may post.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChannelHosts {
    /// Origins, such as `https://hooks.slack.com`. A bare host name stands for its HTTPS origin.
    #[schemars(length(max = limits::CHANNEL_HOSTS))]
    pub hosts: Vec<String>,
}
