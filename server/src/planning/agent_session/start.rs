//! Starts an agent's process: in which home, on which credential, and with which tools.

use planroom_agents::{Process, Setup, Unready};
use planroom_base::{child::Launch, secret::Secret};
use planroom_harness::{Failure, ToolSpec};
use planroom_protocol::{Effort, Handle, Payer, Problem};
use planroom_settings::config::agents::{AgentConfig, AgentConfigs, find};
use tokio::sync::OwnedSemaphorePermit;
use ulid::Ulid;

use super::{Agents, confinement, home::Home};
use crate::accounts::provider::{AGENTS_OWN_MODEL, Stored};

/// Where agents keep their sign-in, and how they reach the keychain that may hold it.
const MACHINE_VARIABLES: [&str; 7] = [
    "HOME",
    "USER",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "XDG_RUNTIME_DIR",
    "DBUS_SESSION_BUS_ADDRESS",
];

/// The agent that is wanted, how, and on whose credential.
#[derive(Debug, Clone, Default)]
pub struct Order {
    pub agent: String,
    pub model: String,
    pub effort: Option<Effort>,
    pub context_tokens: Option<u32>,
    pub owner: Option<Handle>,
    pub key: Option<Secret>,
    /// Ignored when there is a key.
    pub machine_sign_in: bool,
}

/// What a process may do. It learns that only at its start.
#[derive(Debug, Clone, Default)]
pub(super) struct Powers {
    pub tools: Vec<ToolSpec>,
    pub own_tools: bool,
}

pub(super) struct Running {
    pub process: Process,
    effort: Option<Effort>,
    powers: Powers,
    _home: Home,
    _place: OwnedSemaphorePermit,
}

impl Running {
    /// It may list more of the room's tools than a turn has: the turn refuses those itself.
    pub fn suits(&self, order: &Order, powers: &Powers) -> bool {
        self.effort == order.effort
            && self.powers.own_tools == powers.own_tools
            && powers.tools.iter().all(|tool| self.powers.tools.contains(tool))
    }
}

impl Order {
    /// `None` if the provider is not an agent.
    pub fn new(provider: &Stored, payer: &Payer, key: Option<Secret>) -> Option<Self> {
        let (agent, model) = (provider.agent.clone()?, provider.model.clone());
        let owner = if let Payer::Member { handle } = payer { Some(handle.clone()) } else { None };
        let machine_sign_in = *payer == Payer::Shared && provider.machine_sign_in;
        Some(Self { agent, model, owner, key, machine_sign_in, ..Self::default() })
    }

    pub(super) fn config<'a>(&self, file: &'a AgentConfigs) -> Result<&'a AgentConfig, Unready> {
        let unready = |problem, message: String| Unready { problem, message };
        let config = find(file, &self.agent)
            .map_err(|refusal| unready(Problem::NotInstalled, refusal.to_string()))?;
        config
            .permit(self.key.is_some(), self.uses_machine())
            .map_err(|refusal| unready(Problem::Failed, refusal.to_string()))?;
        Ok(config)
    }

    pub(super) async fn start(
        &self,
        file: &AgentConfigs,
        agents: &Agents,
        session: &str,
        powers: Powers,
    ) -> Result<Running, Unready> {
        let (config, place) = (self.config(file)?, agents.place()?);
        let home = agents.homes.enter(session, self.owner.as_ref());
        let home = home.map_err(|error| {
            tracing::error!("cannot make a home for an agent: {error:#}");
            Failure::Other("The agent's home could not be made. The log has the cause.".into())
        })?;
        let confinement = confinement::of(config, &home, self.uses_machine())?;
        let model = Some(self.model.clone()).filter(|model| model != AGENTS_OWN_MODEL);
        let setup = Setup {
            kind: config.kind(),
            launch: self
                .launch(config, &home, model.as_deref(), powers.own_tools)
                .confine(confinement),
            key: self.key.clone(),
            machine_sign_in: self.uses_machine(),
            endpoint: config.endpoint.clone(),
            directory: home.work.clone(),
            model: model.filter(|_| config.model_variable.is_none()),
            effort: self.effort,
            context_tokens: self.context_tokens,
            tools: powers.tools.clone(),
            own_tools: powers.own_tools,
            min_version: config.min_version.clone(),
        };
        let process = Process::start(setup).await?;
        Ok(Running { process, effort: self.effort, powers, _home: home, _place: place })
    }

    /// With no tools, and in a home that is soon removed, since no session names it.
    pub(super) async fn start_once(
        &self,
        file: &AgentConfigs,
        agents: &Agents,
    ) -> Result<Running, Unready> {
        self.start(file, agents, &Ulid::generate().to_string(), Powers::default()).await
    }

    fn launch(
        &self,
        config: &AgentConfig,
        home: &Home,
        model: Option<&str>,
        own_tools: bool,
    ) -> Launch {
        let program = config.program(own_tools);
        let mut launch = Launch::new(&program).directory(&home.work).home(&home.path);
        if self.uses_machine() {
            launch = launch.inherit(MACHINE_VARIABLES);
        }
        for (name, folder) in [("XDG_CACHE_HOME", &home.cache), ("TMPDIR", &home.temporary)] {
            if !program.env.contains_key(name) {
                launch = launch.env(name, folder);
            }
        }
        if let Some((name, model)) = config.model_variable.as_ref().zip(model) {
            launch = launch.env(name, model);
        }
        match (&config.key_variable, &self.key) {
            (Some(name), Some(key)) => launch.secret(name, key),
            (None, Some(key)) => launch.scrub(key),
            (_, None) => launch,
        }
    }

    fn uses_machine(&self) -> bool {
        self.machine_sign_in && self.key.is_none()
    }
}
