//! What black-box tests stand on.

// Several binaries share this, and none uses all of it.
#![allow(dead_code)]

pub mod client;
pub mod daemon;
pub mod git;
pub mod late_body;
pub mod messages;
pub mod model;
pub mod offline;
pub mod plan;
pub mod postgres;
pub mod proxy;
pub mod scratch;
pub mod server;
pub mod sshd;
pub mod stage;
pub mod wait;
