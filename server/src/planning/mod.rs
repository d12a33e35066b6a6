//! The Planner: its turns, prompt and tools, approvals, summaries, research and agents' sessions.

pub mod agent_session;
pub mod approval;
pub mod check;
pub mod connection_test;
mod job;
pub mod leased;
pub mod model_run;
pub mod research;
pub mod researcher;
pub mod room_model;
pub mod summary;
pub mod tools;
pub mod turn;

use std::sync::Arc;

use planroom_base::lifetime::Lifetime;
use planroom_mcp::client::Mcp;
use planroom_settings::Settings;
use planroom_store::database::Database;

use crate::{
    accounts::Accounts,
    content::Content,
    outside::workspace::Workspaces,
    planning::{agent_session::Sessions, research::jobs::Jobs},
};

/// What turns, their tools and research work with. Cheap to clone.
#[derive(Clone)]
pub struct Planning {
    pub database: Database,
    pub accounts: Accounts,
    pub content: Content,
    pub workspaces: Workspaces,
    pub mcp: Arc<Mcp>,
    pub sessions: Sessions,
    pub research: Jobs,
    pub settings: Arc<Settings>,
    pub lifetime: Lifetime,
}
