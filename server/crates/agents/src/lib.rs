//! Outside agents that serve as the Planner. They call a model, and run its tool loop, themselves.
//!
//! A protocol implements [`Agent`], and says what its program does in [`Signal`]s. [`Process`]
//! does the rest: it passes those to the turn's host, scrubbed and bounded, and only during a turn.

mod acp;
pub mod bridge;
pub mod copilot;
mod process;
mod relay;
mod script;
mod signal;
mod tool_server;

use std::{path::PathBuf, time::Duration};

use async_trait::async_trait;
use planroom_base::{
    child::{Child, Exit, Launch, StartError},
    secret::{Scrubber, Secret, scrub},
};
use planroom_harness::{Failure, ToolSpec, fault::Fault};
use planroom_protocol::{Effort, ModelInfo, Problem, ProviderKind};
use serde_json::json;
use tokio::time::{sleep, timeout};

pub use process::Process;
pub use relay::Progress;
pub use script::Input;
pub use signal::{OwnTool, Signal, Signals};
pub use tool_server::{SERVER_NAME, ToolServer};

/// Bytes in one message of an agent. A resumed session repeats its images.
const LINE_BYTES: usize = 16 << 20;
/// A process's output ends before its exit can be seen, and long before on a busy machine.
const EXIT_WAIT: Duration = Duration::from_secs(5);
const LAST_OUTPUT: Duration = Duration::from_secs(1);

/// One running program, past its handshake, that holds one session. Dropping it kills the program.
///
/// The text of its failures need not be scrubbed or cut: [`Process`] does both.
#[async_trait]
pub trait Agent: Send {
    /// The program's version, if it gave one.
    fn version(&self) -> Option<&str>;

    /// Makes a session, and returns its id.
    async fn create(&mut self) -> Result<String, Failure>;

    /// Takes up a session that an earlier process made in the same home.
    async fn resume(&mut self, session: &str) -> Result<(), Failure>;

    /// What the open session can run on.
    async fn models(&mut self) -> Result<Vec<ModelInfo>, Failure>;

    /// Returns once the agent has answered, and every signal of that answer has been sent.
    async fn prompt(&mut self, input: Input) -> Result<(), Failure>;

    fn is_running(&mut self) -> bool;

    /// Whether its session must not be used again, as when it may have lost its briefing.
    fn is_spoilt(&self) -> bool {
        false
    }
}

/// All that an agent is started with.
pub struct Setup {
    pub kind: ProviderKind,
    /// Has the home, and the key in its variable if it has one. It masks the key either way.
    pub launch: Launch,
    /// For a protocol that takes the key in a message.
    pub key: Option<Secret>,
    /// It may use the sign-in that it finds on this machine.
    pub machine_sign_in: bool,
    /// For Copilot, a model provider in place of GitHub.
    pub endpoint: Option<copilot::ModelEndpoint>,
    /// An empty directory to work in.
    pub directory: PathBuf,
    /// `None` leaves the choice to the agent.
    pub model: Option<String>,
    pub effort: Option<Effort>,
    pub context_tokens: Option<u32>,
    /// The room's tools.
    pub tools: Vec<ToolSpec>,
    /// Whether its own file and shell tools may be used, each after an approval.
    pub own_tools: bool,
    pub min_version: Option<String>,
}

/// Why an agent could not be started.
#[derive(Debug, Clone)]
pub struct Unready {
    pub problem: Problem,
    pub message: String,
}

async fn start_by_kind(setup: Setup, signals: Signals) -> Result<Box<dyn Agent>, Unready> {
    match setup.kind {
        ProviderKind::Acp => Ok(Box::new(acp::Acp::start(setup, signals).await?)),
        ProviderKind::Copilot => Ok(Box::new(copilot::Copilot::start(setup, signals).await?)),
        _ => Err(Failure::Other("This kind of provider is not an agent.".into()).into()),
    }
}

/// Judges an error that an agent passes on from its model: a refused key, an overflow or another.
fn failure(message: &str, scrubbers: &[Scrubber]) -> Failure {
    // Scrubbed before the fault cuts it, or the cut could leave half a key.
    let message = scrub(message, scrubbers);
    // The status of the model's response is only somewhere among the words.
    let mut words = message.split(|character: char| !character.is_alphanumeric());
    let is_refused = words.any(|word| word == "401");
    let body =
        if is_refused { json!({ "message": message, "code": 401 }).to_string() } else { message };
    Fault::reported(&body).into_failure(&Scrubber::new(None))
}

fn crash(exit: &Exit) -> Failure {
    Failure::Other(format!("The agent {exit}\n\nAsk again to restart it."))
}

/// Waits for `child` to end, and gives its connection time to pass on what it wrote last.
async fn gone(child: &mut Child) -> Exit {
    let exit = child.ended().await;
    sleep(LAST_OUTPUT).await;
    exit
}

/// Why the connection to `child` has closed: its crash, or `otherwise` if it goes on running.
async fn crash_or(child: &mut Child, otherwise: Failure) -> Failure {
    timeout(EXIT_WAIT, child.ended()).await.map_or(otherwise, |exit| crash(&exit))
}

impl From<StartError> for Unready {
    fn from(error: StartError) -> Self {
        let problem = match error {
            StartError::NotInstalled(_) => Problem::NotInstalled,
            StartError::Other(..) => Problem::Failed,
        };
        Self { problem, message: format!("The agent did not start: {error}.") }
    }
}

impl From<Failure> for Unready {
    fn from(failure: Failure) -> Self {
        /// How Planroom, Node and other runtimes say it. Agents pass on words, not codes.
        const UNREACHABLE: [&str; 10] = [
            "could not be reached",
            "could not connect",
            "unable to connect",
            "connection refused",
            "connection error",
            "econnrefused",
            "enotfound",
            "fetch failed",
            "error sending request",
            "was silent",
        ];
        let message = failure.to_string();
        let words = message.to_lowercase();
        let problem = match failure {
            Failure::Unauthorized(_) => Problem::SignedOut,
            _ if UNREACHABLE.iter().any(|phrase| words.contains(phrase)) => Problem::Unreachable,
            _ => Problem::Failed,
        };
        Self { problem, message }
    }
}

impl From<Unready> for Failure {
    fn from(Unready { problem, message }: Unready) -> Self {
        if problem == Problem::SignedOut {
            Self::Unauthorized(message)
        } else {
            Self::Other(message)
        }
    }
}
