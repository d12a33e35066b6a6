//! Approvals: what a tool proposes to do, and the room's answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{ApprovalId, Handle, Timestamp, TurnId, limits};

/// Exactly what a tool will do if it is allowed. No part of it is ever cut.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Proposal {
    /// One line, such as "Run a command on build-1".
    pub title: String,
    pub details: Vec<Detail>,
    /// What allowing it for the session covers, such as "any command on build-1". That holds for
    /// later calls of the same tool with the same scope. Unset: it can be allowed only once.
    pub scope: Option<String>,
}

/// One part of a proposal, such as a command or a file's new content. It is plain text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Detail {
    pub label: String,
    pub text: String,
}

impl Detail {
    pub fn new(label: impl Into<String>, text: impl Into<String>) -> Self {
        Self { label: label.into(), text: text.into() }
    }
}

/// Where an approval stands. It is also kept on the activity of its call.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Permission {
    pub id: ApprovalId,
    pub state: PermissionState,
    /// Who answered, or whose grant covered it.
    pub by: Option<Handle>,
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum PermissionState {
    Pending,
    /// Allowed for this call alone.
    Once,
    /// Allowed for this call and the rest of the session.
    Session,
    /// Allowed by an earlier answer for the session, so nobody was asked.
    Granted,
    Denied,
    /// Its time, its call or its turn ended with no answer.
    Lapsed,
    /// From a later version. A server never sends it.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    #[schemars(skip)]
    Unknown,
}

/// A call that needed permission.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Approval {
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub permission: Permission,
    #[cfg_attr(feature = "sqlx", sqlx(rename = "turn_id"))]
    pub turn: TurnId,
    pub tool: String,
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub proposal: Proposal,
    pub asked_at: Timestamp,
    /// When no answer counts as a denial.
    pub expires_at: Timestamp,
    pub answered_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ApprovalList {
    pub approvals: Vec<Approval>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ApprovalAnswer {
    pub answer: Ruling,
    /// Why it is denied. The room and the Planner read it.
    #[schemars(length(max = limits::DENIAL_CHARS))]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Ruling {
    Once,
    Session,
    Deny,
}

impl From<Ruling> for PermissionState {
    fn from(ruling: Ruling) -> Self {
        match ruling {
            Ruling::Once => Self::Once,
            Ruling::Session => Self::Session,
            Ruling::Deny => Self::Denied,
        }
    }
}

/// What the Planner may do without asking, for the rest of the session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionGrant {
    /// The approval whose answer made it.
    pub id: ApprovalId,
    pub tool: String,
    pub scope: String,
    pub granted_by: Handle,
    /// When it ends, if the session lasts that long.
    pub expires_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GrantList {
    pub grants: Vec<SessionGrant>,
}
