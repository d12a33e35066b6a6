//! Email: an account's address and choices, and the links that are sent to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{RoomName, limits};

/// Kinds of the inbox, as a member chooses among them.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum MailTopic {
    Reviews,
    Mentions,
    Suggestions,
    Planner,
    Tasks,
    Access,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct MailSettings {
    /// Confirmed, or from single sign-on.
    pub address: Option<String>,
    /// An address whose link has not been opened yet.
    pub unconfirmed: Option<String>,
    /// False once the member has unsubscribed.
    pub enabled: bool,
    /// The topics that are not mailed.
    pub skipped: Vec<MailTopic>,
    /// The rooms that nothing is mailed about.
    pub muted: Vec<RoomName>,
    /// How long something stays unseen before it is mailed.
    pub delay_seconds: u32,
    /// Why the last message did not go.
    pub problem: Option<String>,
}

/// Changes the settings that it names.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct MailChange {
    pub enabled: Option<bool>,
    pub skipped: Option<Vec<MailTopic>>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewMailAddress {
    #[schemars(length(max = limits::MAIL_ADDRESS_BYTES))]
    pub address: String,
    /// The account's, if it has one: whoever reads that address can reset it.
    pub password: Option<String>,
}

/// From a link in a message.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MailToken {
    pub token: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MailedInvite {
    /// Of an invite to a room or to the team.
    pub token: String,
    #[schemars(length(max = limits::MAIL_ADDRESS_BYTES))]
    pub address: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ForgottenPassword {
    /// A handle, or an address.
    #[schemars(length(max = limits::MAIL_ADDRESS_BYTES))]
    pub account: String,
}
