//! Accounts, their sessions and tokens, and what the instance says of itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Handle, RoomId, Timestamp, TokenId, limits};

/// What a visitor may know before signing in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Instance {
    pub version: String,
    /// There is no admin yet: the server's output holds a set-up link.
    pub needs_setup: bool,
    /// Only the server's own machine can reach it, so a link is of no use to others.
    pub loopback_only: bool,
    /// Ways to sign in besides a password.
    pub sign_in: Vec<SignInOption>,
    /// It sends email.
    #[serde(default)]
    pub mail: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum SignInMethod {
    Oidc,
    Github,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignInOption {
    pub method: SignInMethod,
    pub label: String,
}

/// Starts a sign-in at an outside service.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SignInStart {
    /// The app's path to come back to.
    pub next: Option<String>,
    /// An invite's token, which lets a newcomer have an account.
    pub invite: Option<String>,
    /// Adds the outside identity to the account that is signed in.
    pub link: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignInRedirect {
    pub url: String,
}

/// Makes the first admin.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setup {
    pub token: String,
    pub handle: Handle,
    #[schemars(length(min = limits::PASSWORD_CHARS_MIN, max = limits::PASSWORD_BYTES))]
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignIn {
    pub handle: String,
    pub password: String,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct User {
    pub handle: Handle,
    pub display_name: Option<String>,
    pub admin: bool,
    /// Not in the team: it has only the rooms that it was let into.
    #[serde(default)]
    pub guest: bool,
    pub disabled: bool,
    pub has_password: bool,
    /// The outside services through which this account signs in.
    pub identities: Vec<SignInMethod>,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UserList {
    pub users: Vec<User>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewUser {
    pub handle: Handle,
    #[schemars(length(min = limits::PASSWORD_CHARS_MIN, max = limits::PASSWORD_BYTES))]
    pub password: Option<String>,
    pub admin: Option<bool>,
}

/// Changes what it names.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct UserChange {
    pub admin: Option<bool>,
    pub disabled: Option<bool>,
    /// `false` adds a guest to the team, as making it an admin does.
    pub guest: Option<bool>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct PasswordChange {
    /// Needed when the account has a password.
    pub current: Option<String>,
    #[schemars(length(min = limits::PASSWORD_CHARS_MIN, max = limits::PASSWORD_BYTES))]
    pub password: String,
}

/// A browser that is signed in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Session {
    pub id: TokenId,
    /// The session that asked for this list.
    pub current: bool,
    pub user_agent: String,
    pub address: String,
    pub created_at: Timestamp,
    pub used_at: Timestamp,
    pub expires_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionList {
    pub sessions: Vec<Session>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewToken {
    #[schemars(length(min = 1, max = limits::TITLE_CHARS))]
    pub name: String,
    #[schemars(range(min = 0, max = limits::LATEST_TIME))]
    pub expires_at: Option<Timestamp>,
    pub read_only: Option<bool>,
    /// The only rooms that it reaches. It cannot manage them. Unset: all that its account can.
    #[schemars(length(min = 1, max = limits::TOKEN_ROOMS))]
    pub rooms: Option<Vec<RoomId>>,
}

/// A new API token with its secret, which is shown this once.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreatedToken {
    pub id: TokenId,
    pub token: String,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ApiToken {
    pub id: TokenId,
    pub name: String,
    pub read_only: bool,
    /// Set if it reaches only these.
    pub rooms: Option<Vec<RoomId>>,
    pub created_at: Timestamp,
    pub used_at: Option<Timestamp>,
    pub expires_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TokenList {
    pub tokens: Vec<ApiToken>,
}

/// One change of access or of a key.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct AuditEvent {
    pub id: i64,
    pub ts: Timestamp,
    /// Unset when the operator or the server itself acted.
    pub actor: Option<Handle>,
    /// Such as `member.removed`.
    pub action: String,
    pub room: Option<RoomId>,
    /// What was changed, in a few words.
    pub detail: String,
}

/// Part of the audit log, newest event first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AuditPage {
    pub events: Vec<AuditEvent>,
    pub more: bool,
}
