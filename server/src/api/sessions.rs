//! Routes for the caller's own password and sessions.

use axum::{extract::State, http::StatusCode, response::IntoResponse};
use planroom_protocol::{PasswordChange, Refusal, SessionList, TokenId};

use super::{Json, Path, Route, Site, site::SESSION_COOKIE};
use crate::{
    access::Caller,
    account::{session, sign_in},
    app::App,
    error::Result,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::delete("/session", sign_out),
        Route::put("/me/password", change_password),
        Route::get("/me/sessions", list),
        Route::delete("/me/sessions/{id}", end),
    ]
}

async fn sign_out(State(app): State<App>, site: Site, caller: Caller) -> Result<impl IntoResponse> {
    let id = caller.session().ok_or_else(|| {
        Refusal::invalid("This request has a token, not a session. Revoke the token instead.")
    })?;
    session::sign_out(&app, caller.handle()?, id).await?;
    Ok((StatusCode::NO_CONTENT, site.cookie(SESSION_COOKIE, "", 0)))
}

async fn change_password(
    State(app): State<App>,
    caller: Caller,
    Json(change): Json<PasswordChange>,
) -> Result<StatusCode> {
    sign_in::change_password(&app, &caller, &change).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn list(State(app): State<App>, caller: Caller) -> Result<Json<SessionList>> {
    let handle = caller.handle()?;
    let sessions = app
        .database
        .run(async |connection| session::list(connection, handle, caller.session()).await);
    Ok(Json(SessionList { sessions: sessions.await? }))
}

async fn end(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<TokenId>,
) -> Result<StatusCode> {
    session::sign_out(&app, caller.handle()?, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}
