//! Tasks: the `- [ ]` lines of a plan, and who owns and works on each.
//!
//! The text says what a task is, what it waits for and whether it is done. Its row follows the
//! text, and adds what must not make a sign-off stale: owner, claim, note and link.

mod board;
mod changing;
mod claiming;
mod following;
mod identity;
mod store;

pub use board::{list, read};
pub use changing::change;
pub use claiming::{claim, release};
pub use following::follow;
