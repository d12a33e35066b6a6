//! The `[workspaces]` section of the operator's file: what is on offer, and to whom.

use std::{collections::BTreeMap, num::NonZeroU32, path::PathBuf};

use planroom_base::child::Program;
use planroom_protocol::{Handle, Refusal, WorkspaceSource};
use serde::Deserialize;
use url::Url;

const SSH_PORT: u16 = 22;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorkspacesConfig {
    /// All clones on one server.
    pub cache_megabytes: NonZeroU32,
    pub repository_megabytes: NonZeroU32,
    /// The longest that a model can ask for one command to run.
    pub command_seconds: NonZeroU32,
    /// The countdown to pausing a machine that sleeps.
    pub idle_seconds: NonZeroU32,
    pub git_hosts: Vec<GitHost>,
    pub folders: BTreeMap<String, FolderOffer>,
    pub ssh: BTreeMap<String, SshOffer>,
    pub codespaces: CodespacesOffer,
}

impl Default for WorkspacesConfig {
    fn default() -> Self {
        Self {
            cache_megabytes: const { NonZeroU32::new(4_096).unwrap() },
            repository_megabytes: const { NonZeroU32::new(1_024).unwrap() },
            command_seconds: const { NonZeroU32::new(600).unwrap() },
            idle_seconds: const { NonZeroU32::new(600).unwrap() },
            git_hosts: Vec::new(),
            folders: BTreeMap::new(),
            ssh: BTreeMap::new(),
            codespaces: CodespacesOffer::default(),
        }
    }
}

/// Who may bind an offer. Unset: every team member who is a room's admin.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Users(Option<Vec<Handle>>);

impl Users {
    pub fn admit(&self, handle: &Handle) -> bool {
        self.0.as_ref().is_none_or(|users| users.contains(handle))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GitHost {
    pub url: HostUrl,
    #[serde(default)]
    pub users: Users,
}

/// Where a host's repositories are. It ends with a slash.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct HostUrl(pub Url);

impl TryFrom<String> for HostUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        crate::parse_base_url(&text).map(Self)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FolderOffer {
    pub path: PathBuf,
    #[serde(default)]
    pub users: Users,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SshOffer {
    /// `host`, `user@host` or an alias.
    pub host: String,
    pub port: Option<u16>,
    /// More options for `ssh`.
    #[serde(default)]
    pub args: Vec<String>,
    pub path: String,
    #[serde(default)]
    pub read_only: bool,
    #[serde(default)]
    pub users: Users,
    pub sleep: Option<SleepCommands>,
}

/// They run on the server.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SleepCommands {
    pub wake: Program,
    pub pause: Program,
}

impl SshOffer {
    pub fn machine_id(&self) -> String {
        let host = self.host.rsplit('@').next().unwrap_or_default();
        format!("ssh:{host}:{}", self.port.unwrap_or(SSH_PORT))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CodespacesOffer {
    pub gh: Option<Program>,
    pub users: Users,
    /// By the Codespace's name.
    pub aliases: BTreeMap<String, Alias>,
}

/// A way into one Codespace for when `gh` has none. It runs on the server's own SSH keys, so the
/// operator says whose Codespace it is.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Alias {
    pub host: String,
    #[serde(default)]
    pub args: Vec<String>,
    pub owner: Handle,
}

impl WorkspacesConfig {
    /// Whether only some accounts may bind `source`. What runs on a loan ends with that instead.
    pub fn limits(&self, source: &WorkspaceSource) -> bool {
        let is_limited = |users: &Users| users.0.is_some();
        match source {
            WorkspaceSource::Git(source) => self
                .git_hosts
                .iter()
                .any(|host| is_limited(&host.users) && source.url.starts_with(host.url.0.as_str())),
            WorkspaceSource::Folder { name } => {
                self.folders.get(name).is_some_and(|offer| is_limited(&offer.users))
            }
            WorkspaceSource::Ssh { name } => {
                self.ssh.get(name).is_some_and(|offer| is_limited(&offer.users))
            }
            WorkspaceSource::Github(_) | WorkspaceSource::Codespace { .. } => false,
        }
    }

    /// One offer's commands serve every offer of its machine.
    pub fn sleep_commands(&self, machine_id: &str) -> Option<&SleepCommands> {
        let mut offers = self.ssh.values().filter(|offer| offer.machine_id() == machine_id);
        offers.find_map(|offer| offer.sleep.as_ref())
    }

    pub fn folder(&self, name: &str, by: &Handle) -> Result<&FolderOffer, Refusal> {
        let offer = self.folders.get(name).filter(|offer| offer.users.admit(by));
        offer.ok_or_else(|| not_offered("folder", by))
    }

    pub fn ssh_host(&self, name: &str, by: &Handle) -> Result<&SshOffer, Refusal> {
        let offer = self.ssh.get(name).filter(|offer| offer.users.admit(by));
        offer.ok_or_else(|| not_offered("SSH host", by))
    }
}

impl CodespacesOffer {
    pub fn require(&self, by: &Handle) -> Result<(), Refusal> {
        let refusal = || Refusal::forbidden(format!("This server offers @{by} no Codespaces."));
        self.users.admit(by).then_some(()).ok_or_else(refusal)
    }
}

/// The one answer for an offer that is missing and one that is for others.
fn not_offered(what: &str, by: &Handle) -> Refusal {
    Refusal::invalid(format!("This server offers @{by} no {what} of that name."))
}
