//! The Planroom server. `docs/architecture.md` is the map.

pub mod audit;
pub mod clock;
pub mod cluster;
pub mod database;
pub mod error;
pub mod harness;
pub mod room;
pub mod secret;
