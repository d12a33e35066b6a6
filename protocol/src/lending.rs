//! Members' credentials, the terms on which they lend them, and what was spent.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_with::skip_serializing_none;

use crate::{Allowance, Handle, Payer, ProviderName, RoomId, Timestamp, limits};

/// The member whose key serves a room.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Owner {
    pub handle: Handle,
    /// Rises with each new owner.
    pub generation: i64,
    #[serde(deserialize_with = "crate::unknown::without_allowance")]
    pub terms: Terms,
    /// What finished turns have spent. Set when the terms have a budget.
    pub spent: Option<Spent>,
}

/// The limits that a member puts on a loan to one room.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Terms {
    #[schemars(range(max = limits::LATEST_TIME))]
    pub until: Option<Timestamp>,
    /// Tokens in and out per UTC day.
    #[schemars(range(min = 1))]
    pub tokens_per_day: Option<u64>,
    /// Who besides the owner may ask the Planner. Unset: every editor.
    #[schemars(length(max = limits::ROOM_MEMBERS))]
    pub spenders: Option<Vec<Handle>>,
    /// The models and efforts that room admins may choose. Unset: only the owner chooses.
    pub allowance: Option<Allowance>,
}

/// Terms as a lender gives them. An owner's replace the old ones whole. Someone who lends again
/// keeps each earlier term that is left out here, and removes one with `null`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewTerms {
    #[serde(default, deserialize_with = "given")]
    #[schemars(range(max = limits::LATEST_TIME))]
    pub until: Option<Option<Timestamp>>,
    /// Tokens in and out per UTC day.
    #[serde(default, deserialize_with = "given")]
    #[schemars(range(min = 1))]
    pub tokens_per_day: Option<Option<u64>>,
    /// Who besides the owner may ask the Planner. None: every editor.
    #[serde(default, deserialize_with = "given")]
    #[schemars(length(max = limits::ROOM_MEMBERS))]
    pub spenders: Option<Option<Vec<Handle>>>,
    /// The models and efforts that room admins may choose. None: only the owner chooses.
    #[serde(default, deserialize_with = "given")]
    pub allowance: Option<Option<Allowance>>,
}

impl NewTerms {
    pub fn over(self, earlier: Terms) -> Terms {
        Terms {
            until: self.until.unwrap_or(earlier.until),
            tokens_per_day: self.tokens_per_day.unwrap_or(earlier.tokens_per_day),
            spenders: self.spenders.unwrap_or(earlier.spenders),
            allowance: self.allowance.unwrap_or(earlier.allowance),
        }
    }
}

/// Tells a `null` from a field that is left out.
fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// What a room's Planner runs on, as one member sees it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomFunding {
    /// Who would pay if the caller asked now.
    pub payer: Payer,
    pub paused: Option<PausedLoan>,
    /// How the caller's own key stands here.
    pub own_key: KeyState,
    /// The terms that the caller last set here, without an end time that has passed.
    pub own_terms: Terms,
    /// Set if the provider's shared key has a budget.
    pub shared: Option<SharedSpending>,
}

/// A loan that has used its budget for the day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PausedLoan {
    pub handle: Handle,
    /// The first request from then on takes it up again.
    pub resumes_at: Timestamp,
}

/// Whether a member's request would lend their key to a room without an owner, and if not, why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum KeyState {
    /// It would.
    Automatic,
    /// The key is lent only on its member's word.
    Manual,
    Missing,
    Expired,
    Released,
    TermEnded,
    BudgetSpent,
}

/// Tokens in and out that a provider's shared key pays for in a UTC day. Unset: no limit.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SharedBudget {
    /// For all accounts together.
    #[schemars(range(min = 1))]
    pub tokens_per_day: Option<u64>,
    /// For the requests of each account.
    #[schemars(range(min = 1))]
    pub tokens_per_account: Option<u64>,
}

/// What a shared key has paid for today, with the work that is under way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SharedSpending {
    pub budget: SharedBudget,
    pub by_all: u64,
    pub by_caller: u64,
}

/// Tokens spent on one UTC day.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Spent {
    /// The day's first second.
    pub day: Timestamp,
    pub tokens: u64,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewCredential {
    #[schemars(length(min = 1, max = limits::SECRET_BYTES))]
    pub secret: String,
    /// Left out: that of the key which it replaces, if that has not passed. `null`: never.
    #[serde(default, deserialize_with = "given")]
    #[schemars(range(min = 0, max = limits::LATEST_TIME))]
    pub expires_at: Option<Option<Timestamp>>,
    /// Unset: as it was, and on for a first key.
    pub auto_lend: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CredentialChange {
    pub auto_lend: bool,
}

/// A stored key, without its secret.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Credential {
    pub provider: ProviderName,
    /// Rises each time that the secret is replaced.
    pub revision: i64,
    /// A room without an owner runs on it as soon as its member asks the Planner there, unless it
    /// was released there.
    pub auto_lend: bool,
    pub expires_at: Option<Timestamp>,
    pub stored_at: Timestamp,
    /// It came from signing in with GitHub, and ends with that session.
    pub from_sign_in: bool,
    /// The rooms that run on it now.
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub rooms: Vec<RoomName>,
    /// The rooms where it has used its budget, and pays again on the next day.
    #[serde(default)]
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub paused_rooms: Vec<RoomName>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RoomName {
    pub id: RoomId,
    pub title: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CredentialList {
    pub credentials: Vec<Credential>,
}

/// Which turns a usage report covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum UsageScope {
    /// Turns on the caller's keys.
    #[default]
    Paid,
    /// Turns that the caller asked for.
    Asked,
    /// Turns on providers' shared keys. For admins.
    Shared,
}

/// What one member's turns in one room used on one UTC day.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct UsageRow {
    /// The day's first second.
    pub day: Timestamp,
    pub room: RoomId,
    /// Unset when the room is gone or the caller is not in it.
    pub title: Option<String>,
    pub asked_by: Handle,
    pub turns: i64,
    pub input: i64,
    pub output: i64,
    pub estimated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UsageReport {
    pub rows: Vec<UsageRow>,
}
