//! Says what is wrong with an agent, by asking it for a few words.

use planroom_agents::{Input, Unready};
use planroom_harness::{
    Failure, Host, Message, limits,
    probe::{GREETING, Probe, SYSTEM},
};
use planroom_protocol::{ModelInfo, ProviderCheck};
use planroom_settings::config::agents::AgentConfigs;
use tokio::sync::Semaphore;

use super::{Agents, Order, Sessions};

/// Any editor can ask for a list, and must not take the places that turns need.
static LISTINGS: Semaphore = Semaphore::const_new(4);

pub async fn agent(file: &AgentConfigs, agents: &Agents, order: &Order) -> ProviderCheck {
    let (mut version, mut models) = (None, Vec::new());
    let reply = async {
        let mut running = order.start_once(file, agents).await?;
        version = running.process.version();
        running.process.create().await?;
        models = running.process.models().await?;
        let input = Input::opening(SYSTEM, &[Message::user(GREETING)]);
        let (process, mut probe) = (&mut running.process, Probe::default());
        let run = |host: Host| async move { process.answer(input, &host, limits::SILENCE).await };
        probe.listen(None, run).await?;
        let reply = Some(probe.reply()).filter(|reply| !reply.is_empty());
        reply.ok_or_else(|| Unready::from(Failure::Other("It answered with no text.".into())))
    };
    let (problem, message) = match reply.await {
        Ok(reply) => (None, reply),
        Err(Unready { problem, message }) => (Some(problem), message),
    };
    ProviderCheck { problem, message, tool_use: None, version, models }
}

/// The models that an agent offers now. It is started for this, but its model is not called.
pub async fn models(sessions: &Sessions, order: &Order) -> Result<Vec<ModelInfo>, Failure> {
    let _listing = LISTINGS.try_acquire().map_err(|_| {
        Failure::Other("Agents are being asked for their models already. Try again soon.".into())
    })?;
    let mut running = order.start_once(&sessions.config, &sessions.agents).await?;
    running.process.create().await?;
    running.process.models().await
}
