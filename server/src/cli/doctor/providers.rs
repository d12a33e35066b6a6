//! Tests each provider, and each agent that no provider uses.

use anyhow::Context;
use planroom_agents::Unready;
use planroom_base::secret::Vault;
use planroom_harness::local;
use planroom_protocol::{Payer, Problem};
use planroom_settings::config::Config;

use super::finding::{Finding, Report};
use crate::{
    accounts::provider::{AGENTS_OWN_MODEL, Stored},
    cli::ServeOptions,
    planning::{
        agent_session,
        agent_session::{Agents, Order},
        connection_test::Test,
    },
};

const CHECK: &str = "providers";

struct Checker<'a> {
    options: &'a ServeOptions,
    /// `None` if the file is broken.
    config: Option<Config>,
    agents: Agents,
    vault: Option<Vault>,
}

/// On shared credentials, never on a member's.
pub async fn check(
    options: &ServeOptions,
    config: Option<Config>,
    stored: Option<Vec<Stored>>,
    vault: Option<Vault>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let homes = tempfile::tempdir().context("cannot make a temporary folder")?;
    let agents = Agents::new(Some(homes.path().to_owned()));
    let checker = Checker { options, config, agents, vault };
    let by_flag = options.model.model_url.is_some() || options.local.local_model.is_some();
    match stored.as_deref() {
        None => report.add(Finding::skipped(CHECK, "They could not be read from this database.")),
        Some([]) if by_flag => report.add(Finding::ok(CHECK, "The next start connects one.")),
        Some([]) => report.add(Finding::warning(
            CHECK,
            "No model is connected, so the Planner cannot answer.",
            "Connect one under Settings → Providers, or start with --local-model.",
        )),
        Some(_) => {}
    }
    let stored = stored.unwrap_or_default();
    for provider in &stored {
        report.add(checker.provider(provider).await);
    }
    for agent in checker.config.iter().flat_map(|config| config.agents.keys()) {
        if stored.iter().all(|provider| provider.agent.as_ref() != Some(agent)) {
            let model = AGENTS_OWN_MODEL.to_owned();
            let order = Order { agent: agent.clone(), model, ..Order::default() };
            report.add(checker.agent(&format!("agent {agent}"), &order).await);
        }
    }
    Ok(())
}

impl Checker<'_> {
    async fn provider(&self, provider: &Stored) -> Finding {
        let name = format!("provider {}", provider.name);
        if provider.base_url == local::BASE_URL {
            return self.local(&name);
        }
        let open = |vault| {
            provider
                .shared_key(vault)
                .ok()
                .zip(provider.endpoint(vault, &self.options.settings).ok())
        };
        let Some((key, endpoint)) = self.vault.as_ref().and_then(open) else {
            return Finding::skipped(&name, "It needs the database's secret key.");
        };
        if let Some(order) = Order::new(provider, &Payer::Shared, key.clone()) {
            return self.agent(&name, &order).await;
        }
        let (model, has_key) = (&provider.model, key.is_some());
        let test = Test { endpoint, key, progress: &drop };
        match test.run().await.map(|(report, _)| report.tool_problem) {
            Ok(None) => Finding::ok(&name, format!("{model} answered, and edited a plan.")),
            Ok(Some(problem)) => Finding::warning(
                &name,
                format!("{model} answered, but did not edit a plan well. {problem}"),
                "Use another model. `planroom evaluate` shows what this one gets wrong.",
            ),
            Err(failure) => trouble(&name, failure.into(), has_key),
        }
    }

    async fn agent(&self, name: &str, order: &Order) -> Finding {
        let Some(config) = &self.config else {
            return Finding::skipped(name, "It needs the config file.");
        };
        let found =
            Box::pin(agent_session::check::agent(&config.agents, &self.agents, order)).await;
        let Some(problem) = found.problem else {
            let version = found.version.map(|version| format!(" {version}")).unwrap_or_default();
            return Finding::ok(name, format!("The agent {}{version} answered.", order.agent));
        };
        let has_credential = order.key.is_some() || order.machine_sign_in;
        trouble(name, Unready { problem, message: found.message }, has_credential)
    }

    /// Only the server that runs the model knows its port and its key.
    fn local(&self, name: &str) -> Finding {
        if self.options.local.local_model.is_some() {
            return Finding::ok(name, "It is the local model.");
        }
        let message = "It answers only on a server that was started with --local-model.";
        Finding::warning(name, message, "Start the server with that flag, or delete the provider.")
    }
}

fn trouble(name: &str, Unready { problem, message }: Unready, has_credential: bool) -> Finding {
    let remedy = match problem {
        Problem::SignedOut if !has_credential => {
            let remedy =
                "That is fine if members lend their own keys. Otherwise store a shared one.";
            return Finding::warning(name, message, remedy);
        }
        Problem::SignedOut => "Replace its shared key under Settings → Providers.",
        Problem::NotInstalled => "Install the agent, or mend its section of the config file.",
        Problem::TooOld => "Update the agent.",
        Problem::Unreachable => "Start the model's server, or mend its address.",
        Problem::Failed => "Mend it under Settings → Providers, or an agent in the config file.",
    };
    Finding::failed(name, message, remedy)
}
