//! A room's plan: one Markdown text that members and the Planner edit at once, and its history.

mod actor;
mod change;
mod clipping;
mod document;
mod encoding;
pub mod file;
pub mod history;
mod notes;
pub mod outline;
mod registry;
mod replica;
mod socket;
pub mod splice;
mod store;
mod submitted;
mod suggestion;
pub mod tasks;
mod undo;

pub use change::{Change, JointRewrite, Sequel};
pub use clipping::clip;
pub use document::{Quoted, too_long};
pub use notes::{Unseen, mark_briefed};
pub use registry::Plans;
pub use socket::{Link, Peer};
pub use submitted::Submitted;
