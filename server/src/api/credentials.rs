//! Routes for a member's own credentials, and for what turns have used.

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use planroom_protocol::{
    CredentialChange, CredentialList, NewCredential, ProviderName, Refusal, Timestamp, UsageReport,
    UsageScope,
};
use serde::Deserialize;

use super::{Json, Path, Query, Route};
use crate::{
    access::Caller,
    app::App,
    credential::{
        self,
        usage::{self, Selection},
    },
    error::Result,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/me/credentials", list),
        Route::put("/me/credentials/{provider}", put),
        Route::patch("/me/credentials/{provider}", change),
        Route::delete("/me/credentials/{provider}", delete),
        Route::get("/usage", report),
        Route::get("/usage.csv", export),
    ]
}

async fn list(State(app): State<App>, caller: Caller) -> Result<Json<CredentialList>> {
    let handle = caller.handle()?;
    let credentials = app.database.run(async |from| credential::list(from, handle).await).await?;
    Ok(Json(CredentialList { credentials }))
}

async fn put(
    State(app): State<App>,
    caller: Caller,
    Path(provider): Path<ProviderName>,
    Json(new): Json<NewCredential>,
) -> Result<StatusCode> {
    let handle = caller.handle()?;
    let stored = app.rooms.transaction(async |transaction, editor| {
        credential::put(transaction, editor, &app.vault, handle, &provider, &new).await
    });
    stored.await.map(|()| StatusCode::NO_CONTENT)
}

async fn change(
    State(app): State<App>,
    caller: Caller,
    Path(provider): Path<ProviderName>,
    Json(CredentialChange { auto_lend }): Json<CredentialChange>,
) -> Result<StatusCode> {
    let handle = caller.handle()?;
    let changed = app.database.transaction(async |transaction| {
        credential::set_auto_lend(transaction, handle, &provider, auto_lend).await
    });
    changed.await.map(|()| StatusCode::NO_CONTENT)
}

async fn delete(
    State(app): State<App>,
    caller: Caller,
    Path(provider): Path<ProviderName>,
) -> Result<StatusCode> {
    let handle = caller.handle()?;
    let deleted = app.rooms.transaction(async |transaction, editor| {
        credential::delete(transaction, editor, handle, &provider).await
    });
    deleted.await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
struct UsageQuery {
    #[serde(default)]
    scope: UsageScope,
    from: Option<Timestamp>,
    to: Option<Timestamp>,
}

impl UsageQuery {
    fn select<'a>(&self, caller: &'a Caller) -> Result<Selection<'a>, Refusal> {
        match self.scope {
            UsageScope::Shared => caller.require_admin()?,
            UsageScope::Paid | UsageScope::Asked => caller.handle().map(drop)?,
        }
        Selection::new(caller.actor(), self.scope, self.from, self.to)
    }
}

async fn report(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<UsageQuery>,
) -> Result<Json<UsageReport>> {
    let selection = query.select(&caller)?;
    let rows = app.database.run(async |from| usage::report(from, &selection).await).await?;
    Ok(Json(UsageReport { rows }))
}

async fn export(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<UsageQuery>,
) -> Result<impl IntoResponse> {
    let selection = query.select(&caller)?;
    let csv = app.database.run(async |from| usage::export(from, &selection).await).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"planroom-usage.csv\""),
    ];
    Ok((headers, csv))
}
