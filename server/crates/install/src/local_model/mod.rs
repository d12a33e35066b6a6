//! A model on this machine, for someone with no key: a GGUF file, an engine, and their upkeep.

mod choice;
mod format;
mod gguf;
mod hub;
mod listing;
pub mod llama;
pub mod ollama;
mod options;
mod server;
mod store;

use std::path::{Path, PathBuf};

use anyhow::Context;
use futures_util::future::BoxFuture;
use planroom_base::lifetime::Lifetime;

pub use self::{
    choice::{Choice, Repository},
    options::LocalOptions,
};
use self::{
    ollama::{Ollama, Suited},
    server::{Engine, Launcher, Running},
};

/// In the data directory.
const FOLDER: &str = "models";

/// What an engine is to run, and how.
#[derive(Clone)]
pub struct Model {
    name: String,
    file: PathBuf,
    context_tokens: u32,
    threads: Option<u16>,
}

/// Dropping it stops the model.
pub struct LocalModel {
    running: Running,
    launcher: Launcher,
}

impl LocalModel {
    async fn launch(engine: Engine, model: Model) -> anyhow::Result<Self> {
        tracing::info!("loading {} with {}", model.file.display(), engine.program().display());
        let launcher = Launcher { engine, model };
        Ok(Self { running: launcher.launch().await?, launcher })
    }

    pub fn name(&self) -> &str {
        &self.launcher.model.name
    }

    pub fn context_tokens(&self) -> u32 {
        self.running.context_tokens
    }

    /// Starts it again after each crash, until the server closes.
    pub fn keep_running(self, lifetime: &Lifetime) {
        let supervisor = self.launcher.supervise(self.running);
        lifetime.tasks.spawn(lifetime.closing.clone().run_until_cancelled_owned(supervisor));
    }
}

/// Fetches what is missing, and returns once the model answers.
pub fn start<'call>(
    data: &'call Path,
    choice: &'call Choice,
    options: &'call LocalOptions,
) -> BoxFuture<'call, anyhow::Result<LocalModel>> {
    Box::pin(async move {
        // With no engine to be had, gigabytes would be downloaded for nothing.
        llama::require_available()?;
        let file = match choice {
            Choice::File(file) => file.clone(),
            Choice::Hub(repository) => hub::fetch(repository, data)
                .await
                .with_context(|| format!("cannot fetch {repository}"))?,
        };
        let name =
            listing::model_name(&file.file_name().unwrap_or_default().to_string_lossy()).into();
        let (context_tokens, threads) = (options.local_context, options.local_threads);
        let model = Model { name, file, context_tokens, threads };
        if let Some(suited) = ollama::suited(&model.file, options.local_engine) {
            match start_on_ollama(data, &model, suited).await {
                Ok(started) => return Ok(started),
                Err(error) => tracing::warn!("trying llama.cpp, since Ollama failed: {error:#}"),
            }
        }
        LocalModel::launch(Engine::LlamaCpp(llama::find_or_install(data).await?), model).await
    })
}

async fn start_on_ollama(data: &Path, model: &Model, suited: Suited) -> anyhow::Result<LocalModel> {
    let (ollama, model) = Ollama::install(data, model, suited).await?;
    LocalModel::launch(Engine::Ollama(ollama), model).await
}
