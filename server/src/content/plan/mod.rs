//! A room's plan: one Markdown text that members and the Planner edit at once, and its history.

mod actor;
mod change;
pub mod history;
mod notes;
mod registry;
mod replica;
mod socket;
mod store;
mod submitted;
mod suggestion;

pub use change::{Change, JointRewrite, Sequel};
pub use notes::{Unseen, mark_briefed};
pub use registry::Plans;
pub use socket::{Link, Peer};
pub use submitted::Submitted;
