//! What Planroom and its clients say to each other: wire types, limits and the rules for text.
//!
//! JSON is camelCase and times are Unix seconds. Nothing here does I/O.

mod account;
mod agent;
mod approval;
mod attachment;
mod attention;
mod channel;
mod check;
mod comment;
mod decision;
mod entry;
mod frame;
mod id;
pub mod json;
pub mod key_forms;
mod lending;
pub mod limits;
mod machine;
mod mail;
mod mcp;
pub mod mention;
mod message;
pub mod pasted;
mod person;
mod plan;
mod planner;
mod provider;
mod reference;
mod refusal;
mod research;
mod room;
mod room_state;
mod search;
mod sign_off;
mod summary;
mod task;
mod team;
pub mod text_file;
#[cfg(test)]
mod typescript;
mod unknown;
mod view;
mod webhook;
mod workspace;

pub use account::*;
pub use agent::*;
pub use approval::*;
pub use attachment::*;
pub use attention::*;
pub use channel::*;
pub use check::*;
pub use comment::*;
pub use decision::*;
pub use entry::*;
pub use frame::*;
pub use id::*;
pub use lending::*;
pub use machine::*;
pub use mail::*;
pub use mcp::*;
pub use message::*;
pub use person::*;
pub use plan::*;
pub use planner::*;
pub use provider::*;
pub use reference::*;
pub use refusal::*;
pub use research::*;
pub use room::*;
pub use room_state::*;
pub use search::*;
pub use sign_off::*;
pub use summary::*;
pub use task::*;
pub use team::*;
pub use view::*;
pub use webhook::*;
pub use workspace::*;

/// Seconds since the Unix epoch.
pub type Timestamp = i64;

/// The number of a committed change. It rises strictly within a room, and may skip.
pub type Seq = i64;

/// An entry's place in its room's transcript. It never changes.
pub type Pos = i64;
