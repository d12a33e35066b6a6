//! Workspaces: the code that a room is bound to, read the same way wherever it is.
//!
//! [`open`] needs no turn. What it returns reads a repository's clone (`git/`), or runs a script
//! in a folder or on a machine (`shell/`). Whatever a member or a model can mend is a refusal.

mod admission;
pub mod binding;
pub mod citation;
pub mod cited_changes;
pub mod codespace;
mod following;
mod git;
pub mod loan;
pub mod machine;
pub mod named;
pub mod overview;
pub mod path;
pub mod reading;
pub mod refresh;
pub mod shell;
pub mod sleep;
pub mod store;
pub mod view;

use std::{path::PathBuf, sync::Arc};

use planroom_base::{error::Result, lifetime::Lifetime, secret::Vault};
use planroom_protocol::{Code, Refusal, RoomId, WorkspaceSource};
use planroom_rooms::Rooms;
use planroom_rules::ServerId;
use planroom_settings::{Settings, config::workspaces::WorkspacesConfig};
use planroom_store::database::{Database, directory::DataDirectory};

pub use self::git::cache::start_sweeping;
use self::{
    admission::Admission,
    git::{Repository, cache::Cache},
    machine::Machine,
    shell::Shell,
    store::Binding,
};
use crate::accounts::Accounts;

/// What one server holds for all workspaces. Cheap to clone.
#[derive(Clone)]
pub struct Workspaces {
    database: Database,
    rooms: Rooms,
    vault: Vault,
    settings: Arc<Settings>,
    lifetime: Lifetime,
    server: ServerId,
    pub config: Arc<WorkspacesConfig>,
    data_dir: Option<PathBuf>,
    cache: Arc<Cache>,
    requests: Arc<Admission>,
}

impl Workspaces {
    pub fn new(
        accounts: &Accounts,
        server: ServerId,
        config: WorkspacesConfig,
        data_dir: Option<PathBuf>,
    ) -> Self {
        let Accounts { database, rooms, vault, settings, lifetime, .. } = accounts.clone();
        let (config, cache, requests) = (Arc::new(config), Arc::default(), Arc::default());
        Self {
            database,
            rooms,
            vault,
            settings,
            lifetime,
            server,
            config,
            data_dir,
            cache,
            requests,
        }
    }

    /// A place under the data directory. It may not exist yet.
    fn directory(&self, name: &str) -> anyhow::Result<PathBuf> {
        let data = std::path::absolute(DataDirectory::locate(self.data_dir.as_deref())?)?;
        Ok(data.join("workspaces").join(name))
    }
}

/// A room's workspace as it was bound when it was opened. Open it anew for each use.
pub struct Workspace {
    pub workspaces: Workspaces,
    binding: Binding,
    place: Place,
}

enum Place {
    Repository(Box<Repository>),
    Shell(Shell),
}

/// It checks nobody's access, and touches neither the disk nor the network.
pub async fn open(workspaces: &Workspaces, room: &RoomId) -> Result<Option<Workspace>> {
    let binding = workspaces.database.run(async |from| store::get(from, room).await).await?;
    Ok(binding.map(|binding| Workspace::new(workspaces, binding)).transpose()?)
}

impl Workspace {
    /// Refuses what the operator does not offer, or no longer offers, to whoever bound it.
    fn new(workspaces: &Workspaces, binding: Binding) -> Result<Self, Refusal> {
        let (config, by) = (&workspaces.config, &binding.bound_by);
        if binding.binder_is_guest {
            return Err(Refusal::conflict(format!(
                "@{by} bound this workspace, and is a guest now. A team member who is a room \
                 admin can bind it again."
            )));
        }
        if binding.binder_left && (binding.secret.is_some() || config.limits(&binding.source)) {
            return Err(Refusal::conflict(format!(
                "This workspace runs on @{by}'s access, and they have left the room or are \
                 disabled. A room admin can bind it again."
            )));
        }
        let place = match &binding.source {
            WorkspaceSource::Git(source) | WorkspaceSource::Github(source) => {
                Place::Repository(Box::new(Repository::new(workspaces, &binding, &source.url)?))
            }
            WorkspaceSource::Folder { name } => {
                Place::Shell(Shell::Folder(config.folder(name, by)?.path.clone()))
            }
            WorkspaceSource::Ssh { name } => {
                let offer = config.ssh_host(name, by)?;
                let machine = Machine::Ssh { name: name.clone(), offer: Box::new(offer.clone()) };
                Place::Shell(Shell::Remote { machine, root: offer.path.clone() })
            }
            WorkspaceSource::Codespace { name, path } => {
                config.codespaces.require(by)?;
                let machine = Machine::Codespace { name: name.clone(), loan: binding.loan() };
                Place::Shell(Shell::Remote { machine, root: path.clone().unwrap_or_default() })
            }
        };
        Ok(Self { workspaces: workspaces.clone(), binding, place })
    }

    pub fn binding(&self) -> &Binding {
        &self.binding
    }

    /// Set for SSH hosts and Codespaces.
    pub fn machine(&self) -> Option<&Machine> {
        match &self.place {
            Place::Shell(Shell::Remote { machine, .. }) => Some(machine),
            _ => None,
        }
    }

    fn can_write(&self) -> bool {
        match self.machine() {
            Some(Machine::Ssh { offer, .. }) => !offer.read_only,
            Some(Machine::Codespace { .. }) => true,
            None => false,
        }
    }

    pub fn writable_shell(&self) -> Option<&Shell> {
        match &self.place {
            Place::Shell(shell) if self.is_writable() => Some(shell),
            _ => None,
        }
    }

    pub fn is_writable(&self) -> bool {
        self.binding.writable && self.can_write()
    }
}

pub fn unbound() -> Refusal {
    Refusal::conflict("This room has no workspace. A room admin can bind one.")
}

/// A host, a machine or a program failed.
fn upstream(message: impl Into<String>) -> Refusal {
    Refusal::new(Code::Upstream, message)
}
