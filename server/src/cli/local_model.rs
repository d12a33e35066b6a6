//! Starts the model of `--local-model`, and stores the provider that stands for it.

use anyhow::{Context, ensure};
use planroom_harness::local::BASE_URL;
use planroom_install::local_model::{self, Choice, LocalModel, LocalOptions};
use planroom_protocol::{ProviderKind, ProviderName, ProviderSettings};
use planroom_store::database::directory::DataDirectory;

use super::options::StorageOptions;
use crate::{accounts::provider, app::App};

const PROVIDER: &str = "local-model";

/// It can take an hour, so it comes before the app, whose rooms would start turns meanwhile.
pub async fn start(
    choice: Option<Choice>,
    options: &LocalOptions,
    storage: &StorageOptions,
) -> anyhow::Result<Option<LocalModel>> {
    let Some(choice) = choice else { return Ok(None) };
    let directory = DataDirectory::open(storage.data_dir.as_deref())?;
    local_model::start(directory.path(), &choice, options).await.map(Some)
}

/// The provider outlives the flag, so that its rooms go on when the flag is back, and so that one
/// server without it takes nothing from the others.
pub async fn connect(app: &App, model: Option<LocalModel>) -> anyhow::Result<()> {
    let name: ProviderName = PROVIDER.parse()?;
    let providers = app.database.run(async |from| provider::list(from).await).await?;
    let old = providers.into_iter().find(|old| old.name == name);
    let is_ours = old.as_ref().map(|old| old.base_url == BASE_URL);
    let Some(model) = model else {
        if is_ours == Some(true) {
            tracing::warn!("the provider {name} cannot answer here without --local-model");
        }
        return Ok(());
    };
    ensure!(
        is_ours != Some(false),
        "the provider {name} is another model: start without --local-model, and delete it"
    );
    let settings = ProviderSettings {
        kind: ProviderKind::Openai,
        base_url: BASE_URL.to_owned(),
        agent: None,
        model: model.name().to_owned(),
        machine_sign_in: None,
        secret: None,
        keep_secret: None,
        headers: None,
        query: None,
        context_tokens: Some(model.context_tokens()),
        default: Some(old.is_none()),
        github_sign_in: None,
        allowance: old.and_then(|old| old.allowance),
        budget: None,
        delete_keys: None,
    };
    model.keep_running(&app.lifetime);
    let stored = app.rooms.transaction(async |transaction, writer| {
        provider::put(transaction, writer, &app.vault, None, &name, &settings).await
    });
    stored.await.context("cannot connect the local model")
}
