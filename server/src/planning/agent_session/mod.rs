//! Outside agents in rooms: which may run, where, on whose credential, and in which session.
//!
//! Each session has a process and a home of its own. A turn that does not finish drops its
//! process, so a fence needs nothing from the agent. The `agents` crate speaks to the process.

mod binding;
mod briefing;
pub mod check;
mod confinement;
mod home;
mod pool;
mod start;
mod store;
mod turn;
mod upkeep;

use std::sync::Arc;

pub use binding::Cursor;
use planroom_rooms::Rooms;
use planroom_settings::config::agents::AgentConfigs;
use planroom_store::database::Database;
pub use pool::Agents;
pub use start::Order;
pub use store::{reset, session, supersede_session};
pub use turn::{News, answer};
pub use upkeep::start as start_upkeep;

/// What rooms' sessions run on. Cheap to clone.
#[derive(Clone)]
pub struct Sessions {
    pub database: Database,
    pub rooms: Rooms,
    pub config: Arc<AgentConfigs>,
    pub agents: Arc<Agents>,
}
