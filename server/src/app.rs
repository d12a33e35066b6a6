//! Everything that one running server shares. Only the API and the command line know it.

use std::{ops::Deref, path::PathBuf, sync::Arc};

use planroom_base::{lifetime::Lifetime, secret::Vault};
use planroom_mcp::client::Mcp;
use planroom_rooms::{Rooms, Started, measure};
use planroom_settings::{Settings, config::Config};
use planroom_store::{cluster::Bus, database::Database};
use tokio::sync::mpsc;

use crate::{
    accounts::{
        Accounts,
        access::{Limits, Watch},
        erasure,
    },
    content::{Content, attachment, event::Watchers, plan::Plans},
    finding::{attention::Listeners, index, notify, state},
    outside::{webhook, workspace, workspace::Workspaces},
    planning::{
        Planning, agent_session,
        agent_session::{Agents, Sessions},
        research,
        research::jobs::{Jobs, ResearchRun},
        researcher,
        turn::Turns,
    },
};

/// Cheap to clone.
#[derive(Clone)]
pub struct App(Arc<Shared>);

pub struct Shared {
    pub database: Database,
    pub rooms: Rooms,
    pub vault: Vault,
    pub settings: Arc<Settings>,
    pub lifetime: Lifetime,
    pub watch: Watch,
    pub listeners: Listeners,
    pub accounts: Accounts,
    pub content: Content,
    pub planning: Planning,
}

/// The turns and research jobs that are leased to this server. They wait for [`App::start`].
pub struct Work {
    turns: mpsc::UnboundedReceiver<Started>,
    research: mpsc::UnboundedReceiver<ResearchRun>,
    data_dir: Option<PathBuf>,
    bus: Bus,
}

impl App {
    pub fn new(
        database: Database,
        vault: Vault,
        bus: Bus,
        settings: Settings,
        Config { agents, mcp, workspaces }: Config,
        data_dir: Option<PathBuf>,
    ) -> (Self, Work) {
        let (settings, lifetime) = (Arc::new(settings), Lifetime::default());
        let Lifetime { draining, closing, tasks } = &lifetime;
        let (rooms, turns) = Rooms::start(database.clone(), bus.clone(), draining.clone(), closing);
        let plans = Plans::start(&database, &bus, &rooms, closing, tasks);
        let events = Watchers::start(database.clone(), closing.clone());
        let content = Content { database: database.clone(), rooms: rooms.clone(), plans, events };
        let accounts = Accounts {
            database: database.clone(),
            rooms: rooms.clone(),
            vault: vault.clone(),
            settings: settings.clone(),
            limits: Arc::new(Limits::new(settings.rate_limits)),
            lifetime: lifetime.clone(),
        };
        let (orders, research) = mpsc::unbounded_channel();
        let planning = Planning {
            database: database.clone(),
            accounts: accounts.clone(),
            content: content.clone(),
            workspaces: Workspaces::new(&accounts, bus.server(), workspaces, data_dir.clone()),
            mcp: Arc::new(Mcp::start(&mcp, closing, tasks)),
            sessions: Sessions {
                database: database.clone(),
                rooms: rooms.clone(),
                config: Arc::new(agents),
                agents: Arc::new(Agents::new(data_dir.clone())),
            },
            research: Jobs { rooms: rooms.clone(), server: bus.server(), orders },
            settings: settings.clone(),
            lifetime: lifetime.clone(),
        };
        let watch = Watch::start(database.clone(), closing.clone());
        let listeners = Listeners::start(database.clone(), bus.changed_rooms(), closing.clone());
        let shared = Shared {
            database,
            rooms,
            vault,
            settings,
            lifetime,
            watch,
            listeners,
            accounts,
            content,
            planning,
        };
        (Self(Arc::new(shared)), Work { turns, research, data_dir, bus })
    }

    /// Starts all that runs in the background.
    pub fn start(&self, Work { turns, research, data_dir, bus }: Work) -> Turns {
        let Shared { database, lifetime, accounts, planning, .. } = &**self;
        agent_session::start_upkeep(&planning.sessions, &lifetime.closing);
        crate::accounts::account::upkeep::start(accounts);
        workspace::start_sweeping(&planning.workspaces);
        workspace::sleep::start_countdowns(&planning.workspaces);
        research::start_sweeping(&planning.research, database, &lifetime.draining);
        researcher::start(planning, research);
        crate::planning::check::start_sweeping(&self.content, &lifetime.draining);
        attachment::lifetime::start_sweeping(database, &lifetime.closing);
        index::start(&self.content, bus.changed_rooms(), &lifetime.draining);
        state::start(&self.content, bus.changed_rooms(), &lifetime.draining);
        erasure::start(accounts, data_dir);
        measure::start_surveying(database.clone(), lifetime.closing.clone());
        webhook::start(accounts);
        notify::start(accounts);
        Turns::start(planning, turns)
    }
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}
