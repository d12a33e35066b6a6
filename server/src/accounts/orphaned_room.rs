//! Rooms whose admins are all disabled or guests, and how a server admin gives them a new one.

use planroom_base::error::Result;
use planroom_protocol::{Handle, OrphanedRoom, OrphanedRoomList, Refusal, Role, RoomId, limits};
use planroom_rooms::Rooms;
use sqlx::PgConnection;

use crate::accounts::{account::user, audit::Action};

pub async fn list(connection: &mut PgConnection) -> Result<OrphanedRoomList> {
    let mut rooms = select(connection, None).await?;
    let more = rooms.len() > limits::PAGE_ROOMS;
    rooms.truncate(limits::PAGE_ROOMS);
    Ok(OrphanedRoomList { rooms, more })
}

/// The room is told, since `handle` may not have been in it.
pub async fn appoint(
    rooms: &Rooms,
    actor: Option<&Handle>,
    room: &RoomId,
    handle: &Handle,
) -> Result<()> {
    let appointed = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        if select(transaction, Some(room)).await?.is_empty() {
            return Err(Refusal::conflict("This room has an admin, who can add another.").into());
        }
        let account = user::get(transaction, handle).await?;
        if account.disabled || account.guest {
            let message = format!("@{handle} is disabled or a guest. Choose a team member.");
            return Err(Refusal::invalid(message).into());
        }
        draft.admit(handle, Role::Admin)?;
        let who = actor.map_or("The operator".to_owned(), |by| format!("Server admin @{by}"));
        draft
            .announce(format!("{who} made @{handle} an admin, since the room had none to run it."));
        writer.write(transaction, draft).await?;
        let detail = format!("@{handle} as admin, since the room had none to run it");
        Action::MemberAppointed.record(transaction, actor, Some(room), &detail).await
    });
    appointed.await
}

async fn select(connection: &mut PgConnection, only: Option<&RoomId>) -> Result<Vec<OrphanedRoom>> {
    let query = sqlx::query_as(
        "SELECT id, title, array_agg(handle ORDER BY handle) AS admins
         FROM rooms JOIN members ON room_id = id JOIN users USING (handle)
         WHERE role = 'admin' AND ($1::text IS NULL OR id = $1)
         GROUP BY id HAVING bool_and(disabled OR guest) ORDER BY active_at DESC, id DESC LIMIT $2",
    );
    Ok(query.bind(only).bind(limits::PAGE_ROOMS as i64 + 1).fetch_all(connection).await?)
}
