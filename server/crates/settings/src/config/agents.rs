//! `[agents.NAME]` in the operator's config.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use planroom_agents::copilot::ModelEndpoint;
use planroom_base::child::Program;
use planroom_protocol::{AgentInfo, ProviderKind, ProviderSettings, Refusal};
use serde::Deserialize;

/// By name.
pub type AgentConfigs = BTreeMap<String, AgentConfig>;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentConfig {
    #[serde(default)]
    kind: Kind,
    command: String,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// The variable that takes the owner's key, or the shared one.
    pub key_variable: Option<String>,
    /// The variable that takes the model's name, for an agent that has no option for it.
    pub model_variable: Option<String>,
    /// For Copilot, a model provider in place of GitHub.
    pub endpoint: Option<ModelEndpoint>,
    #[serde(default)]
    pub machine_sign_in: bool,
    #[serde(default)]
    pub own_tools: bool,
    /// Further arguments that switch its own tools off.
    #[serde(default)]
    no_tools_args: Vec<String>,
    /// Off, it can open whatever the server's user can.
    #[serde(default = "yes")]
    pub confined: bool,
    #[serde(default)]
    pub readable: Vec<PathBuf>,
    #[serde(default)]
    pub writable: Vec<PathBuf>,
    /// Writable too, but only while it runs on the machine's sign-in.
    #[serde(default)]
    pub sign_in_paths: Vec<PathBuf>,
    pub min_version: Option<String>,
    #[serde(default = "ten_minutes")]
    pub idle_seconds: u32,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Acp,
    Copilot,
}

fn yes() -> bool {
    true
}

fn ten_minutes() -> u32 {
    600
}

impl AgentConfig {
    pub fn kind(&self) -> ProviderKind {
        match self.kind {
            Kind::Acp => ProviderKind::Acp,
            Kind::Copilot => ProviderKind::Copilot,
        }
    }

    /// Why some of its keys cannot go together.
    pub fn conflict(&self) -> Option<&'static str> {
        let has_acp_keys = self.key_variable.is_some()
            || self.model_variable.is_some()
            || !self.no_tools_args.is_empty();
        match self.kind {
            Kind::Acp if self.endpoint.is_some() => Some("`endpoint` needs `kind = \"copilot\"`"),
            Kind::Copilot if has_acp_keys => {
                Some("`key_variable`, `model_variable` and `no_tools_args` are only for ACP")
            }
            Kind::Copilot if self.endpoint.is_some() && self.machine_sign_in => {
                Some("`machine_sign_in` is for GitHub, so it cannot go with `endpoint`")
            }
            _ => None,
        }
    }

    fn takes_key(&self) -> bool {
        self.key_variable.is_some() || matches!(self.kind, Kind::Copilot)
    }

    /// Refuses what an admin asks of this agent beyond the operator's leave.
    pub fn permit(&self, has_key: bool, machine_sign_in: bool) -> Result<(), Refusal> {
        let refusal = match (has_key, machine_sign_in) {
            (true, true) => "Choose a shared key or the machine's sign-in, not both.",
            (true, _) if !self.takes_key() => {
                "This agent takes no key: the config file gives it no `key_variable`."
            }
            (_, true) if !self.machine_sign_in => {
                "The config file does not let this agent use the machine's sign-in."
            }
            _ => return Ok(()),
        };
        Err(Refusal::invalid(refusal))
    }

    pub fn program(&self, own_tools: bool) -> Program {
        let switches = self.no_tools_args.iter().filter(|_| !own_tools);
        let args = self.args.iter().chain(switches).cloned().collect();
        Program { command: self.command.clone(), args, env: self.env.clone() }
    }
}

/// Arguments and variables may hold secrets.
impl fmt::Debug for AgentConfig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.program(false).fmt(formatter)
    }
}

pub fn find<'a>(agents: &'a AgentConfigs, name: &str) -> Result<&'a AgentConfig, Refusal> {
    let missing = format!("This server's config file has no agent named {name:.64}.");
    agents.get(name).ok_or_else(|| Refusal::not_found(missing))
}

/// A provider can only name an agent of the operator's, and use it as the operator allows.
pub fn permit_provider(agents: &AgentConfigs, settings: &ProviderSettings) -> Result<(), Refusal> {
    let Some(name) = &settings.agent else {
        let unnamed = || Refusal::invalid("Name one of the config file's agents in `agent`.");
        return if settings.kind.is_agent() { Err(unnamed()) } else { Ok(()) };
    };
    let config = find(agents, name).map_err(|missing| Refusal::invalid(missing.to_string()))?;
    if config.kind() != settings.kind {
        return Err(Refusal::invalid(format!("The agent {name} is of another kind.")));
    }
    let has_key = settings.secret.as_ref().is_some_and(|secret| !secret.trim().is_empty());
    config.permit(has_key, settings.machine_sign_in == Some(true))
}

pub fn list(agents: &AgentConfigs) -> Vec<AgentInfo> {
    let describe = |(name, agent): (&String, &AgentConfig)| AgentInfo {
        name: name.clone(),
        kind: agent.kind(),
        takes_key: agent.takes_key(),
        takes_github_token: matches!(agent.kind, Kind::Copilot) && agent.endpoint.is_none(),
        machine_sign_in: agent.machine_sign_in,
        own_tools: agent.own_tools,
    };
    agents.iter().map(describe).collect()
}
