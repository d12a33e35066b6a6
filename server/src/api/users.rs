//! Routes for accounts and their API tokens.

use axum::{extract::State, http::StatusCode};
use planroom_protocol::{
    AuditPage, CreatedToken, Handle, NewToken, NewUser, TokenId, TokenList, User, UserChange,
    UserList,
};
use serde::Deserialize;

use super::{Json, Path, Query, Route};
use crate::{
    access::Caller,
    account::{admin, password, token, user},
    app::App,
    audit,
    error::Result,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/me", me),
        Route::get("/users", list),
        Route::post("/users", create),
        Route::patch("/users/{handle}", change),
        Route::get("/users/{handle}/tokens", list_tokens),
        Route::post("/users/{handle}/tokens", create_token),
        Route::delete("/users/{handle}/tokens/{id}", revoke_token),
        Route::get("/audit", read_audit),
    ]
}

async fn me(State(app): State<App>, caller: Caller) -> Result<Json<User>> {
    let handle = caller.handle()?;
    app.database.run(async |connection| user::get(connection, handle).await).await.map(Json)
}

async fn list(State(app): State<App>, caller: Caller) -> Result<Json<UserList>> {
    caller.require_admin()?;
    let users = app.database.run(async |connection| user::list(connection).await).await?;
    Ok(Json(UserList { users }))
}

async fn create(
    State(app): State<App>,
    caller: Caller,
    Json(new): Json<NewUser>,
) -> Result<(StatusCode, Json<User>)> {
    caller.require_admin()?;
    let hash = match &new.password {
        Some(password) => Some(password::hash(password).await?),
        None => None,
    };
    let admin = new.admin.unwrap_or(false);
    let created = app.database.transaction(async |transaction| {
        user::create(transaction, caller.actor(), &new.handle, hash.as_ref(), admin).await
    });
    Ok((StatusCode::CREATED, Json(created.await?)))
}

async fn change(
    State(app): State<App>,
    caller: Caller,
    Path(handle): Path<Handle>,
    Json(change): Json<UserChange>,
) -> Result<Json<User>> {
    caller.require_admin()?;
    admin::change(&app, caller.actor(), &handle, &change).await.map(Json)
}

async fn list_tokens(
    State(app): State<App>,
    caller: Caller,
    Path(handle): Path<Handle>,
) -> Result<Json<TokenList>> {
    caller.require_admin_or(&handle)?;
    let tokens = app.database.run(async |connection| {
        user::get(connection, &handle).await?;
        token::list(connection, &handle).await
    });
    Ok(Json(TokenList { tokens: tokens.await? }))
}

async fn create_token(
    State(app): State<App>,
    caller: Caller,
    Path(handle): Path<Handle>,
    Json(new): Json<NewToken>,
) -> Result<(StatusCode, Json<CreatedToken>)> {
    caller.require_admin_or(&handle)?;
    let created = app
        .database
        .transaction(async |transaction| token::create(transaction, &caller, &handle, &new).await);
    Ok((StatusCode::CREATED, Json(created.await?)))
}

async fn revoke_token(
    State(app): State<App>,
    caller: Caller,
    Path((handle, id)): Path<(Handle, TokenId)>,
) -> Result<StatusCode> {
    caller.require_admin_or(&handle)?;
    app.database
        .transaction(async |transaction| {
            token::revoke(transaction, caller.actor(), &handle, &id).await
        })
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
struct AuditQuery {
    before: Option<i64>,
}

async fn read_audit(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<AuditQuery>,
) -> Result<Json<AuditPage>> {
    caller.require_admin()?;
    audit::page(&app.database, query.before).await.map(Json)
}
