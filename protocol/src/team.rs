//! The team: its invites, the rooms that are open to it, and asking for access to the others.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Handle, InviteId, Role, RoomId, RoomState, Timestamp, limits};

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewTeamInvite {
    /// Seconds.
    #[schemars(range(min = 1, max = limits::INVITE_SECONDS_MAX))]
    pub expires_in: Option<i64>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct TeamInvite {
    pub id: InviteId,
    /// Unset if the operator's admin token made it.
    pub invited_by: Option<Handle>,
    pub expires_at: Timestamp,
    /// How many people have joined through it.
    pub uses: i64,
}

/// A new invite to the team with its secret, which is shown this once.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreatedTeamInvite {
    #[serde(flatten)]
    pub invite: TeamInvite,
    pub token: String,
    /// The link to hand out: `/join#TOKEN` under the server's address.
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamInviteList {
    pub invites: Vec<TeamInvite>,
}

/// Whether a room is open to the team.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct TeamAccess {
    /// The role with which any team member may join. Unset: the room is private.
    pub role: Option<Role>,
}

/// A room that is open to the team.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenRoom {
    pub id: RoomId,
    pub title: String,
    /// The role that joining gives.
    #[serde(deserialize_with = "crate::unknown::as_viewer")]
    pub role: Role,
    /// How many members it has.
    pub members: i64,
    pub active_at: Timestamp,
    /// The caller is in it.
    pub joined: bool,
    /// It can be a few seconds behind `GET /rooms/{id}/state`.
    #[serde(default)]
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub state: RoomState,
}

/// The most recently active first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenRoomList {
    pub rooms: Vec<OpenRoom>,
    /// There are further rooms, which a search finds.
    pub more: bool,
}

/// What a team member who has a room's link can do about getting in.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomDoor {
    /// Set if the caller may join without asking.
    pub open: Option<OpenRoom>,
    /// The caller's request waits for an answer.
    pub asked: bool,
    /// The caller's request was declined so recently that they cannot ask again yet.
    pub declined: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AccessRequest {
    pub handle: Handle,
    pub asked_at: Timestamp,
}

/// The oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AccessRequestList {
    pub requests: Vec<AccessRequest>,
}

/// A room whose admins are all disabled or guests, so that nobody can let people in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OrphanedRoom {
    pub id: RoomId,
    pub title: String,
    pub admins: Vec<Handle>,
}

/// The most recently active first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OrphanedRoomList {
    pub rooms: Vec<OrphanedRoom>,
    /// Further rooms appear as these get an admin.
    pub more: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewRoomAdmin {
    pub handle: Handle,
}
