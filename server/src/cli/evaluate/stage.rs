//! A server for one evaluation: on loopback, with a database of its own that is deleted after.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use anyhow::{Context, bail};
use planroom_base::secret::{Vault, new_token};
use planroom_client::Client;
use planroom_evaluation::{cases::SUITE, run::FOLDER};
use planroom_harness::Habits;
use planroom_install::local_model::Choice;
use planroom_protocol::{ProviderName, ToolUse};
use planroom_settings::{
    Settings,
    config::{
        Config,
        workspaces::{FolderOffer, WorkspacesConfig},
    },
};
use planroom_store::{
    cluster::Bus,
    database::{Database, directory::DataDirectory, embedded::Embedded},
};
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    accounts::{endpoint, habits, provider},
    api,
    app::App,
    cli::{
        ServeOptions,
        key::Key,
        local_model, model,
        options::StorageOptions,
        serve, shutdown,
        shutdown::Signals,
        visit::{Running, visit},
    },
    planning::connection_test::Test,
};

const CONNECTIONS: usize = 8;

pub struct Stage {
    app: Option<App>,
    embedded: Option<Embedded>,
    folder: TempDir,
}

impl Stage {
    pub fn new() -> anyhow::Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        // Under root, Postgres runs as another user, who must be able to pass through.
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o711))?;
        Ok(Self { app: None, embedded: None, folder })
    }

    /// Starts the server with one provider, and returns its admin.
    pub async fn open(
        &mut self,
        options: ServeOptions,
        provider: Option<ProviderName>,
        tool_use: Option<ToolUse>,
    ) -> anyhow::Result<Client> {
        let local = options.local.local_model.as_deref().map(Choice::read).transpose()?;
        let is_stored =
            provider.is_some() || (local.is_none() && options.model.model_url.is_none());
        let (vault, row) = match is_stored {
            true => stored(&options.storage, provider).await.map(|(key, row)| (key, Some(row)))?,
            false => (Vault::new(rand::random()), None),
        };
        let agents = Config::load(options.config.as_deref())?.agents;
        let workspaces = offer_files(&self.folder.path().join(FOLDER))?;
        let config = Config { agents, workspaces, ..Config::default() };
        let local = local_model::start(local, &options.local, &options.storage).await?;

        let data = self.folder.path().join("data");
        let embedded = Embedded::start(DataDirectory::open(Some(&data))?).await?;
        let database =
            Database::connect(self.embedded.insert(embedded).options(), CONNECTIONS).await?;
        let (listener, admin_token) = (serve::bind(([127, 0, 0, 1], 0).into())?, new_token(""));
        let settings = Settings {
            listen: listener.local_addr()?,
            public_url: None,
            admin_token: Some(admin_token.clone()),
            rate_limits: false,
            ..options.settings
        };
        let (app, work) = App::new(database, vault, Bus::alone(), settings, config, Some(data));
        let app = self.app.insert(app);
        if let Some(row) = row {
            app.database.run(async |to| provider::copy_in(to, &row).await).await?;
        } else if local.is_none() {
            model::connect(app, options.model).await?;
        }
        local_model::connect(app, local).await?;
        app.start(work);
        serve::accept(listener, api::router(app.clone()), app);
        prepare_model(app, tool_use).await?;
        Ok(Client::new(&format!("http://{}", app.settings.listen), admin_token.expose())?)
    }

    pub async fn close(self, signals: &mut Signals) {
        if let Some(app) = &self.app {
            shutdown::run(app, signals, async {}).await;
        }
        if let Some(embedded) = self.embedded {
            embedded.stop().await;
        }
    }
}

/// A provider of the operator's own server, and the key that opens its secrets.
async fn stored(
    storage: &StorageOptions,
    name: Option<ProviderName>,
) -> anyhow::Result<(Vault, Value)> {
    let mut found = None;
    let visited = visit(storage, Running::Join, async |database| {
        let vault = Key::read(storage)?.unlock(database).await?;
        let row = database.run(async |from| provider::copy_out(from, name.as_ref()).await).await?;
        found = row.map(|row| (vault, row));
        Ok(())
    });
    visited.await.context("no model was named by --model-url or --local-model")?;
    match (found, name) {
        (Some(found), _) => Ok(found),
        (None, Some(name)) => bail!("there is no provider named {name}"),
        (None, None) => bail!("no model is connected: name one by --model-url or --local-model"),
    }
}

fn offer_files(folder: &Path) -> anyhow::Result<WorkspacesConfig> {
    for (name, text) in &SUITE.files {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)?;
    }
    let offer = FolderOffer { path: folder.to_owned(), users: Default::default() };
    Ok(WorkspacesConfig { folders: [(FOLDER.to_owned(), offer)].into(), ..Default::default() })
}

/// Has the connection test find how the model edits best, as set-up would.
async fn prepare_model(app: &App, tool_use: Option<ToolUse>) -> anyhow::Result<()> {
    let stored = app.database.run(async |from| provider::hold(from, None).await).await?;
    let stored = stored.context("the provider was not stored")?;
    println!("Model: {}", stored.model);
    if stored.kind.is_agent() {
        return Ok(());
    }
    let mut lesson = Habits { tool_use, ..Habits::default() };
    if tool_use.is_none() {
        let (endpoint, key) = endpoint::of_provider(&app.accounts, &stored).await?;
        let progress = &|step| eprintln!("{step}");
        (_, lesson) = Test { endpoint, key, progress }.run().await?;
    }
    match lesson.tool_use {
        Some(ToolUse::Constrained) => println!("It edits by constrained replies.\n"),
        Some(_) => println!("It edits by tool calls.\n"),
        None => println!("None of the connection test's edits landed.\n"),
    }
    let (base_url, model) = (&stored.base_url, &stored.model);
    Ok(app.database.run(async |to| habits::store(to, base_url, model, lesson).await).await?)
}
