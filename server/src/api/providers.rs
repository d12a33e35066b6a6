//! Routes for connecting models, and for trying an endpoint before it is stored.

use axum::response::NoContent;
use planroom_base::error::Result;
use planroom_harness::check;
use planroom_protocol::{
    Code, EndpointCheck, ModelList, Provider, ProviderList, ProviderName, ProviderSettings,
};
use planroom_settings::config::agents;

use super::{Exact, Json, Path, Route, Who::*};
use crate::{
    accounts::{
        access::{Caller, team},
        endpoint, provider,
    },
    app::App,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/providers", list)
            .about("listProviders", Account, "List the providers")
            .note("A guest sees the default, and those of their own rooms and keys."),
        Route::put("/providers/{name}", put)
            .about("putProvider", InstanceAdmin, "Connect a provider, or replace it")
            .note(
                "The model is not called. Moving to another scheme, host or port deletes members' \
                 keys for it, and its extra headers and query parameters.",
            )
            .refuses(Code::Conflict, "There are too many providers, or a move needs `deleteKeys`."),
        Route::delete("/providers/{name}", delete)
            .about("deleteProvider", InstanceAdmin, "Delete a provider")
            .note("Deletes members' keys for it too."),
        Route::post("/endpoint/models", list_models)
            .about("listEndpointModels", InstanceAdmin, "List an endpoint's models")
            .refuses(Code::Upstream, "The endpoint failed, for the cause given."),
    ]
}

async fn list(app: App, caller: Caller) -> Result<Json<ProviderList>> {
    let read = app.database.run(async |from| {
        let mut providers = provider::list(from).await?;
        if let Some(handle) = caller.actor() {
            team::hide_unused_providers(from, handle, &mut providers).await?;
        }
        Ok(providers)
    });
    let providers = read.await?;
    Ok(Json(ProviderList { providers }))
}

async fn put(
    app: App,
    caller: Caller,
    Path(name): Path<String>,
    Exact(settings): Exact<ProviderSettings>,
) -> Result<Json<Provider>> {
    caller.require_admin()?;
    let name: ProviderName = name.parse()?;
    agents::permit_provider(&app.planning.sessions.config, &settings)?;
    let providers = app.rooms.transaction(async |transaction, writer| {
        provider::put(transaction, writer, &app.vault, caller.actor(), &name, &settings).await?;
        provider::list(transaction).await
    });
    let stored = providers.await?.into_iter().find(|provider| provider.name == name);
    Ok(Json(stored.ok_or_else(|| provider::missing(&name))?))
}

async fn delete(app: App, caller: Caller, Path(name): Path<ProviderName>) -> Result<NoContent> {
    caller.require_admin()?;
    let deleted = app.rooms.transaction(async |transaction, writer| {
        provider::delete(transaction, writer, caller.actor(), &name).await
    });
    deleted.await.map(|()| NoContent)
}

async fn list_models(
    app: App,
    caller: Caller,
    Json(tried): Json<EndpointCheck>,
) -> Result<Json<ModelList>> {
    caller.require_admin()?;
    let (key, extras) = endpoint::secrets_of(&app.accounts, &tried).await?;
    Ok(Json(check::models(tried.kind, &tried.base_url, key.as_ref(), &extras).await?))
}
