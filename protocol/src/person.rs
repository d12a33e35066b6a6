//! What people are called, and how one gets a handle or a new password.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Handle, Timestamp, limits};

/// An account that has a display name. Names are not unique, so show the handle beside one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Named {
    pub handle: Handle,
    pub display_name: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NameList {
    pub names: Vec<Named>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NameChange {
    /// Empty removes the name.
    #[schemars(length(max = limits::DISPLAY_NAME_CHARS))]
    pub display_name: String,
}

/// The account for someone's first sign-in through an outside service: as suggested, or as chosen.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Newcomer {
    pub handle: Handle,
    #[schemars(length(max = limits::DISPLAY_NAME_CHARS))]
    pub display_name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Welcome {
    /// The app's path that the sign-in was to come back to.
    pub next: String,
}

/// A new link for choosing a password, which is shown this once.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreatedPasswordLink {
    pub token: String,
    /// The link to hand over: `/reset-password#TOKEN` under the server's address.
    pub url: String,
    pub expires_at: Timestamp,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PasswordLinkToken {
    pub token: String,
}

/// Whose password a link sets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PasswordLinkPreview {
    pub handle: Handle,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PasswordReset {
    pub token: String,
    #[schemars(length(min = limits::PASSWORD_CHARS_MIN, max = limits::PASSWORD_BYTES))]
    pub password: String,
}
