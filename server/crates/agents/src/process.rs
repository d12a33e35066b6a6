//! An agent's life, whatever its protocol: its start, its session and its answers.

use std::{pin::pin, time::Duration};

use futures_util::future::BoxFuture;
use planroom_base::secret::Scrubber;
use planroom_harness::{Failure, Host, context::shorten, limits};
use planroom_protocol::{ModelInfo, Problem};
use tokio::time::timeout;

use super::{Agent, Input, Progress, Setup, Signals, Unready, relay::Relay, scrub};

/// The wait for a handshake or a session. A first start may have to unpack the program.
const OPENING_WAIT: Duration = Duration::from_secs(60);
/// After a failure, the wait for the room to be shown what came before it.
const LAST_WORDS_WAIT: Duration = Duration::from_secs(2);
const FAILURE_BYTES: usize = 2_500;
const SESSION_ID_BYTES: usize = 512;

/// Dropping it kills the program, and with that its request to the model.
pub struct Process {
    agent: Box<dyn Agent>,
    signals: Signals,
    scrubbers: Vec<Scrubber>,
    own_tools: bool,
    progress: Progress,
}

impl Process {
    /// Boxed, so that the protocols are compiled in this crate, which is not optimised.
    pub fn start(setup: Setup) -> BoxFuture<'static, Result<Self, Unready>> {
        Box::pin(async move {
            let (scrubbers, own_tools) = (setup.launch.scrubbers().to_vec(), setup.own_tools);
            let (signals, min_version) = (Signals::default(), setup.min_version.clone());
            let started = timeout(OPENING_WAIT, super::start_by_kind(setup, signals.clone())).await;
            let agent = started.unwrap_or_else(|_| Err(no_answer().into())).and_then(|agent| {
                require_version(agent.version(), min_version.as_deref()).map(|()| agent)
            });
            let agent = agent.map_err(|unready| Unready {
                message: presentable(&unready.message, &scrubbers),
                ..unready
            })?;
            Ok(Self { agent, signals, scrubbers, own_tools, progress: Progress::Untouched })
        })
    }

    pub fn version(&self) -> Option<String> {
        self.agent.version().map(|version| presentable(version, &self.scrubbers))
    }

    pub fn is_running(&mut self) -> bool {
        self.agent.is_running()
    }

    pub fn is_spoilt(&self) -> bool {
        self.agent.is_spoilt()
    }

    /// Of the latest answer.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub async fn create(&mut self) -> Result<String, Failure> {
        let id = promptly(self.agent.create(), &self.scrubbers).await?;
        if id.len() > SESSION_ID_BYTES || scrub(&id, &self.scrubbers) != id {
            return Err(Failure::Other("The agent gave its session an unusable id.".into()));
        }
        Ok(id)
    }

    pub async fn resume(&mut self, session: &str) -> Result<(), Failure> {
        promptly(self.agent.resume(session), &self.scrubbers).await
    }

    pub async fn models(&mut self) -> Result<Vec<ModelInfo>, Failure> {
        let mut models = promptly(self.agent.models(), &self.scrubbers).await?;
        models.truncate(limits::LIST_MODELS);
        models.iter_mut().for_each(|model| model.id = presentable(&model.id, &self.scrubbers));
        Ok(models)
    }

    /// Has the agent answer `input`. After a failure, or if this is dropped, drop the process too.
    pub fn answer<'call>(
        &'call mut self,
        input: Input,
        host: &'call Host,
        silence: Duration,
    ) -> BoxFuture<'call, Result<(), Failure>> {
        Box::pin(async move {
            let mut relay = Relay::open(host, &self.scrubbers, self.own_tools, &input).await?;
            let outcome = {
                let mut listen = pin!(relay.listen(self.signals.listen(), silence));
                tokio::select! {
                    outcome = self.agent.prompt(input) => {
                        self.signals.close();
                        match outcome {
                            Ok(()) => listen.await,
                            Err(failure) => {
                                let _ = timeout(LAST_WORDS_WAIT, listen).await;
                                Err(failure)
                            }
                        }
                    }
                    outcome = &mut listen => outcome,
                }
            };
            self.progress = relay.progress();
            outcome.map_err(|failure| present(failure, &self.scrubbers))
        })
    }
}

async fn promptly<T>(
    work: impl Future<Output = Result<T, Failure>>,
    scrubbers: &[Scrubber],
) -> Result<T, Failure> {
    let outcome = timeout(OPENING_WAIT, work).await.unwrap_or_else(|_| Err(no_answer()));
    outcome.map_err(|failure| present(failure, scrubbers))
}

fn no_answer() -> Failure {
    Failure::Other(format!("The agent did not answer within {OPENING_WAIT:?}."))
}

fn present(mut failure: Failure, scrubbers: &[Scrubber]) -> Failure {
    if let Failure::Unauthorized(text)
    | Failure::UnknownModel(text)
    | Failure::Overflow(text)
    | Failure::ImagesRefused(text)
    | Failure::Other(text) = &mut failure
    {
        *text = presentable(text, scrubbers);
    }
    failure
}

fn presentable(text: &str, scrubbers: &[Scrubber]) -> String {
    shorten(&scrub(text, scrubbers), FAILURE_BYTES).into_owned()
}

fn require_version(version: Option<&str>, least: Option<&str>) -> Result<(), Unready> {
    let Some(least) = least else { return Ok(()) };
    if version.is_some_and(|version| numbers(version) >= numbers(least)) {
        return Ok(());
    }
    let version = version.unwrap_or("unknown");
    let message = format!("The agent is too old: its version is {version}, and {least} is needed.");
    Err(Unready { problem: Problem::TooOld, message })
}

/// The first three numbers in a version such as `v1.10.2-beta`.
fn numbers(version: &str) -> [u64; 3] {
    let parts = version.split(|character: char| !character.is_ascii_digit());
    let mut numbers = parts.filter_map(|part| part.parse().ok());
    std::array::from_fn(|_| numbers.next().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_by_number_and_an_unknown_one_is_too_old() {
        let enough = |version| require_version(version, Some("1.9")).is_ok();
        let versions = [Some("v1.10.0-beta"), Some("1.9"), Some("1.8.99"), None];
        assert_eq!(versions.map(enough), [true, true, false, false]);
    }
}
