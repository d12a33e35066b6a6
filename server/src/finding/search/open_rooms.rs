//! Finds the rooms that are open to the team by their titles, with the words of any search.

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{Handle, OpenRoomList, limits};
use planroom_store::database::Database;

use super::query::Query;
use crate::accounts::open_room::{self, Filter};

/// A blank `text` finds them all.
pub async fn find(
    database: &Database,
    handle: &Handle,
    text: &str,
    filter: Filter,
) -> Result<OpenRoomList> {
    let query = (!text.trim().is_empty()).then(|| Query::parse(text)).transpose()?;
    let most = if query.is_some() { limits::OPEN_ROOMS_SEARCHED } else { limits::PAGE_ROOMS + 1 };
    let rooms =
        database.run(async |from| open_room::select(from, handle, None, filter, most).await);
    let mut rooms = rooms.await?;
    let found = aside(move || {
        rooms.retain(|room| query.as_ref().is_none_or(|query| query.find(&room.title).is_some()));
        let more = rooms.len() > limits::PAGE_ROOMS;
        rooms.truncate(limits::PAGE_ROOMS);
        OpenRoomList { rooms, more }
    });
    found.await
}
