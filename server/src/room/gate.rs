//! The room's lock, roles and fence, for features that keep rows of their own beside a room.

use std::collections::BTreeMap;

use planroom_protocol::{Handle, Refusal, Role, RoomId, TurnId};
use sqlx::PgConnection;

use crate::error::Result;

/// Who may do what in a room.
#[derive(Debug, Clone, PartialEq)]
pub struct Access {
    pub archived: bool,
    pub members: BTreeMap<Handle, Role>,
}

impl Access {
    /// Refuses a stranger as if the room did not exist, and a member below `needed` as forbidden.
    pub fn require(&self, handle: &Handle, needed: Role) -> Result<(), Refusal> {
        match (self.members.get(handle), needed) {
            (None, _) => Err(Refusal::no_room()),
            (Some(&role), _) if role >= needed => Ok(()),
            (Some(_), Role::Admin) => Err(Refusal::forbidden("Only a room admin can do that.")),
            (Some(_), _) => Err(Refusal::forbidden("Viewers can only read this room.")),
        }
    }

    /// As [`Self::require`], for something that an archived room does not allow.
    pub fn require_open(&self, handle: &Handle, needed: Role) -> Result<(), Refusal> {
        self.require(handle, needed)?;
        if self.archived { Err(Refusal::archived()) } else { Ok(()) }
    }
}

/// Reads a room's access. After [`lock`] it holds until the transaction ends.
pub async fn access(connection: &mut PgConnection, room: &RoomId) -> Result<Access> {
    let rows: Vec<(bool, Handle, Role)> = sqlx::query_as(
        "SELECT archived, handle, role FROM rooms JOIN members ON room_id = id WHERE id = $1",
    )
    .bind(room)
    .fetch_all(connection)
    .await?;
    let &(archived, ..) = rows.first().ok_or_else(Refusal::no_room)?;
    let members = rows.into_iter().map(|(_, handle, role)| (handle, role)).collect();
    Ok(Access { archived, members })
}

/// Takes the room's lock until the transaction ends.
pub async fn lock(connection: &mut PgConnection, room: &RoomId) -> Result<()> {
    sqlx::query("SELECT FROM rooms WHERE id = $1 FOR NO KEY UPDATE")
        .bind(room)
        .fetch_optional(connection)
        .await?
        .ok_or_else(Refusal::no_room)?;
    Ok(())
}

/// Takes the room's lock for a write of `turn`, and refuses it if the turn's fence has fallen.
pub async fn lock_for_turn(
    connection: &mut PgConnection,
    room: &RoomId,
    turn: &TurnId,
) -> Result<()> {
    // The subquery makes Postgres read its clock after the wait for the lock, not before.
    let standing: Option<Option<bool>> = sqlx::query_scalar(
        "SELECT turn_id = $2 AND lease_until > clock_timestamp()
         FROM (SELECT turn_id, lease_until FROM rooms WHERE id = $1 FOR NO KEY UPDATE) AS room",
    )
    .bind(room)
    .bind(turn)
    .fetch_optional(connection)
    .await?;
    if standing.flatten() == Some(true) { Ok(()) } else { Err(fenced().into()) }
}

/// The refusal of a write by a turn that is over.
pub fn fenced() -> Refusal {
    Refusal::forbidden("This turn is over, and can write nothing more.")
}
