//! Rooms, their members and invites, and the bodies of the routes that manage them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Entry, Handle, InviteId, ProviderName, RoomId, RoomState, Timestamp, limits};

/// What a member may do. Each role includes the ones before it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Role {
    Viewer,
    Participant,
    Editor,
    Admin,
}

impl std::fmt::Display for Role {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Viewer => "viewer",
            Self::Participant => "participant",
            Self::Editor => "editor",
            Self::Admin => "admin",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Member {
    pub handle: Handle,
    #[serde(deserialize_with = "crate::unknown::as_viewer")]
    pub role: Role,
}

/// A room's settings and members.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomInfo {
    pub id: RoomId,
    pub title: String,
    pub archived: bool,
    /// Unset until the room picks one, or its first turn takes the default.
    pub provider: Option<ProviderName>,
    pub members: Vec<Member>,
}

/// A line of the caller's list of rooms.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RoomSummary {
    pub id: RoomId,
    pub title: String,
    pub archived: bool,
    #[serde(deserialize_with = "crate::unknown::as_viewer")]
    pub role: Role,
    pub busy: bool,
    /// When the room last changed.
    pub active_at: Timestamp,
    /// It can be a few seconds behind `GET /rooms/{id}/state`.
    #[serde(default)]
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub state: RoomState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RoomList {
    pub rooms: Vec<RoomSummary>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewRoom {
    #[schemars(length(min = 1, max = limits::TITLE_CHARS))]
    pub title: String,
    pub provider: Option<ProviderName>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreatedRoom {
    pub id: RoomId,
}

/// Changes the settings that it names.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomChange {
    #[schemars(length(min = 1, max = limits::TITLE_CHARS))]
    pub title: Option<String>,
    pub archived: Option<bool>,
    pub provider: Option<ProviderName>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RoleChange {
    pub role: Role,
}

/// Part of a transcript, oldest entry first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EntryPage {
    pub entries: Vec<Entry>,
    /// There are further entries in the direction asked for.
    pub more: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewInvite {
    pub role: Role,
    /// Seconds.
    #[schemars(range(min = 1, max = limits::INVITE_SECONDS_MAX))]
    pub expires_in: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Invite {
    pub id: InviteId,
    pub role: Role,
    pub invited_by: Handle,
    pub expires_at: Timestamp,
    /// How many people have joined through it.
    pub uses: i64,
}

/// A new invite with its secret, which is shown this once.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreatedInvite {
    #[serde(flatten)]
    pub invite: Invite,
    pub token: String,
    /// The link to hand out: `/invite#TOKEN` under the server's address.
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InviteList {
    pub invites: Vec<Invite>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InviteToken {
    pub token: String,
}

/// What the holder of an invite learns before joining.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InvitePreview {
    pub room: RoomId,
    pub title: String,
    pub role: Role,
    pub invited_by: Handle,
    pub expires_at: Timestamp,
}

/// Joins a room. Someone who is not signed in names a new account too.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct InviteAcceptance {
    pub token: String,
    pub handle: Option<Handle>,
    pub password: Option<String>,
}
