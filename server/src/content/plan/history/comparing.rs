//! Rations the rebuilding and comparing of a plan's texts.

use std::{sync::LazyLock, thread};

use planroom_base::{
    budget::{Budget, Portion},
    error::Result,
};
use planroom_protocol::RoomId;

/// One at a time in a room, and on half of the cores in all. There are always two turns, so that
/// one busy room keeps no other waiting, and never so many that they take most connections.
static COMPARING: LazyLock<Budget> = LazyLock::new(|| {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    Budget::new("comparisons of plans", (cores / 2).clamp(2, 4), 1)
});

/// For a reader who needs old texts rebuilt or compared, which takes a core and a connection for
/// as long as the plan is large. Wait for it before taking a connection, and keep it until done.
pub async fn turn_to_compare(room: &RoomId) -> Result<Portion> {
    Ok(COMPARING.take(room.as_str(), 1).await?)
}
