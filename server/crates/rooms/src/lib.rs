//! A room: its transcript, queue, turn, members and owner.
//!
//! The rules are in [`planroom_rules`], which does no I/O. There are two ways to apply them. Frequent
//! commands go to the room's actor, through a [`RoomHandle`], and are committed in batches. The
//! rest take the room's lock inside a larger transaction, through a [`RoomWriter`].

mod actor;
mod appender;
mod audience;
pub mod choice;
pub mod gate;
mod handle;
pub mod measure;
pub mod outbox;
mod presence;
mod purge;
mod registry;
mod scope;
pub mod store;
mod sweep;
mod writer;

pub use handle::RoomHandle;
pub use registry::{Rooms, Started};
pub use scope::TurnScope;
pub use writer::RoomWriter;
