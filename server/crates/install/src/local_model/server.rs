//! Keeps an engine's server running on loopback.

use std::{
    net::Ipv4Addr,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail};
use planroom_base::{
    child::{Backoff, Child, Exit},
    secret::new_token,
};
use planroom_harness::{
    catalog, client_for,
    local::{self, State},
};
use planroom_protocol::ProviderKind;
use reqwest::Client;
use tokio::{
    io,
    net::TcpSocket,
    time::{Instant, sleep, timeout},
};
use url::Url;

use super::{
    Model, llama,
    ollama::{self, Ollama},
};

/// A large model on a slow disk takes minutes.
const LOADING: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(100);
/// After this long, a crash no longer counts as one in a row.
const STEADY: Duration = Duration::from_secs(60);

pub enum Engine {
    LlamaCpp(PathBuf),
    Ollama(Ollama),
}

impl Engine {
    pub fn program(&self) -> &Path {
        match self {
            Self::LlamaCpp(program) | Self::Ollama(Ollama { program, .. }) => program,
        }
    }

    fn name(&self) -> impl std::fmt::Display {
        self.program().file_name().unwrap_or_default().display()
    }
}

pub struct Launcher {
    pub engine: Engine,
    pub model: Model,
}

pub struct Running {
    child: Child,
    /// Less than was asked for, if the model was trained on less.
    pub context_tokens: u32,
}

impl Launcher {
    /// Returns once the model is loaded, and requests for the local model go to it.
    pub async fn launch(&self) -> anyhow::Result<Running> {
        let (port, _reservation) = reserve_port()?;
        let key = new_token("");
        let launch = match &self.engine {
            Engine::LlamaCpp(program) => llama::command(program, &self.model, port, &key),
            Engine::Ollama(ollama) => ollama.command(port),
        };
        let (mut child, mut pipes) = launch.spawn(usize::MAX)?;
        tokio::spawn(async move { io::copy(&mut pipes.stdout, &mut io::sink()).await });
        tokio::select! {
            exit = child.ended() => bail!("{} {}", self.engine.name(), summarise(exit)),
            loaded = timeout(LOADING, self.loaded(port)) => {
                loaded.ok().with_context(|| format!("the model did not load within {LOADING:?}"))??;
            }
        }
        local::set(State::Ready { port, key });
        let served = match self.engine {
            Engine::LlamaCpp(_) => listed_context_tokens().await,
            Engine::Ollama(_) => None,
        };
        Ok(Running { child, context_tokens: served.unwrap_or(self.model.context_tokens) })
    }

    pub async fn supervise(self, mut running: Running) {
        let mut backoff = Backoff::default();
        loop {
            let began = Instant::now();
            let exit = running.child.ended().await;
            local::set(State::Loading);
            tracing::warn!("{} {}; starting it again", self.engine.name(), summarise(exit));
            if began.elapsed() > STEADY {
                backoff.succeeded();
            }
            running = loop {
                backoff.failed();
                sleep(backoff.remaining()).await;
                match self.launch().await {
                    Ok(running) => break running,
                    Err(error) => tracing::error!("{error:#}"),
                }
            };
        }
    }

    async fn loaded(&self, port: u16) -> anyhow::Result<()> {
        let server = Url::parse(&format!("http://127.0.0.1:{port}"))?;
        let client = client_for(&server).context("no HTTP client could be made")?;
        match self.engine {
            Engine::LlamaCpp(_) => until_answered(&client, server.join("health")?).await,
            Engine::Ollama(_) => {
                until_answered(&client, server.join("api/version")?).await;
                ollama::load(&client, &server, &self.model).await?;
            }
        }
        Ok(())
    }
}

/// A free port, and a socket that keeps the system from handing it to another program. Linux lets
/// the engine listen there all the same, if it asks for either kind of reuse. macOS would not.
fn reserve_port() -> io::Result<(u16, Option<TcpSocket>)> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket.set_reuseport(true)?;
    socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
    Ok((socket.local_addr()?.port(), cfg!(target_os = "linux").then_some(socket)))
}

async fn until_answered(client: &Client, url: Url) {
    while !client.get(url.clone()).send().await.is_ok_and(|answer| answer.status().is_success()) {
        sleep(POLL).await;
    }
}

async fn listed_context_tokens() -> Option<u32> {
    let listed =
        catalog::list(ProviderKind::Openai, local::BASE_URL, None, &Default::default()).await;
    listed.ok().and_then(|models| models.first()?.context_tokens)
}

/// It writes much, and the first complaint is the one that names the cause.
fn summarise(exit: Exit) -> Exit {
    let complaint = exit.stderr.lines().find(|line| line.to_lowercase().contains("error"));
    let has_failed = exit.status.is_some_and(|status| status.code().is_some());
    let last = exit.stderr.lines().next_back().filter(|_| has_failed);
    Exit { stderr: complaint.or(last).unwrap_or_default().to_owned(), status: exit.status }
}
