//! Sets accounts' display names, and says whose a caller may see.

use planroom_base::error::Result;
use planroom_protocol::{Handle, Named, limits};
use sqlx::PgConnection;

use super::{display_name::DisplayName, user};
use crate::accounts::{access::Caller, audit::Action};

pub async fn set(
    transaction: &mut PgConnection,
    actor: Option<&Handle>,
    handle: &Handle,
    name: Option<&DisplayName>,
) -> Result<()> {
    // After the lock, a deletion that was under way is seen, and no name outlives it.
    user::lock(transaction, handle).await?;
    let name = name.map(DisplayName::as_str);
    if user::get(transaction, handle).await?.display_name.as_deref() == name {
        return Ok(());
    }
    let query = sqlx::query("UPDATE users SET display_name = $2 WHERE handle = $1");
    query.bind(handle).bind(name).execute(&mut *transaction).await?;
    let detail = match name {
        Some(name) => format!("@{handle} is called “{name}”"),
        None => format!("@{handle} has no name"),
    };
    Action::UserNamed.record(transaction, actor, None, &detail).await
}

/// The caller's own, their rooms' members', and those of people who ask them for access. A
/// server admin sees all.
pub async fn visible_to(connection: &mut PgConnection, caller: &Caller) -> Result<Vec<Named>> {
    let query = sqlx::query_as(
        "SELECT handle, display_name FROM users
         WHERE display_name IS NOT NULL AND ($2 OR handle = $1 OR handle IN (
             SELECT other.handle FROM members AS own JOIN members AS other USING (room_id)
             WHERE own.handle = $1
             UNION SELECT asker.handle
             FROM members AS own JOIN access_requests AS asker USING (room_id)
                JOIN users AS me ON me.handle = own.handle
             WHERE own.handle = $1 AND own.role = 'admin' AND NOT me.guest))
         ORDER BY handle LIMIT $3",
    );
    let query = query.bind(caller.actor()).bind(caller.admin).bind(limits::LISTED_NAMES);
    Ok(query.fetch_all(connection).await?)
}
