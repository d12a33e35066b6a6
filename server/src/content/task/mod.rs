//! Tasks: the `- [ ]` lines of a plan, and who owns and works on each.
//!
//! The text says what a task is, what it waits for and whether it is done. Its row follows the
//! text, and adds what must not make a sign-off stale: owner, claim, note and link.

mod board;
mod changing;
mod claiming;
mod faults;
mod following;
mod identity;
mod store;
mod waits;
mod words;
mod written;

pub use board::{list, read};
pub use changing::change;
pub use claiming::{claim, release};
pub use faults::faults;
pub use following::follow;
