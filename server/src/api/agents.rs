//! Routes for outside agents and their sessions.

use axum::response::NoContent;
use planroom_base::{error::Result, secret::Secret};
use planroom_protocol::{AgentList, AgentSessionState, AgentTrial, ProviderCheck};
use planroom_settings::config::agents;

use super::{InRoom, Json, Path, Route, Who::*};
use crate::{
    accounts::{access::Caller, provider},
    app::App,
    planning::agent_session::{self, Order, check},
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/agents", list).about(
            "listAgents",
            InstanceAdmin,
            "List the agents in the config file",
        ),
        Route::post("/agents/{name}/check", check_agent).about(
            "checkAgent",
            InstanceAdmin,
            "Try an agent before storing it",
        ),
        Route::get("/rooms/{id}/agent-session", session).about(
            "getAgentSession",
            Viewer,
            "Read the room's agent session",
        ),
        Route::delete("/rooms/{id}/agent-session", reset).about(
            "resetAgentSession",
            Editor,
            "Have the agent's next turn start a new session",
        ),
    ]
}

async fn list(app: App, caller: Caller) -> Result<Json<AgentList>> {
    caller.require_admin()?;
    Ok(Json(AgentList { agents: agents::list(&app.planning.sessions.config) }))
}

async fn check_agent(
    app: App,
    caller: Caller,
    Path(agent): Path<String>,
    Json(trial): Json<AgentTrial>,
) -> Result<Json<ProviderCheck>> {
    caller.require_admin()?;
    let sessions = &app.planning.sessions;
    let config = agents::find(&sessions.config, &agent)?;
    let typed = trial.secret.as_deref().filter(|typed| !typed.trim().is_empty());
    let mut key = typed.map(Secret::parse_key).transpose()?;
    if let Some(name) = trial.provider.as_ref().filter(|_| key.is_none()) {
        let stored = app.database.run(async |from| provider::hold(from, Some(name)).await).await?;
        let same = stored.filter(|it| it.agent.as_ref() == Some(&agent));
        key = same.map_or(Ok(None), |stored| stored.shared_key(&app.vault))?;
    }
    let machine_sign_in = trial.machine_sign_in == Some(true);
    config.permit(key.is_some(), machine_sign_in)?;
    let model = provider::agent_model(trial.model.as_deref().unwrap_or_default())?.to_owned();
    let order = Order { agent, model, key, machine_sign_in, ..Order::default() };
    Ok(Json(check::agent(&sessions.config, &sessions.agents, &order).await))
}

async fn session(call: InRoom) -> Result<Json<AgentSessionState>> {
    let session = call.view(async |from| agent_session::session(from, &call.room).await).await?;
    Ok(Json(AgentSessionState { session }))
}

async fn reset(call: InRoom) -> Result<NoContent> {
    agent_session::reset(&call.app.rooms, &call.room, call.by()?).await?;
    Ok(NoContent)
}
