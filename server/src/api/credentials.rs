//! Routes for a member's own credentials, and for what turns have used.

use axum::{
    http::header,
    response::{IntoResponse, NoContent, Response},
};
use planroom_base::error::Result;
use planroom_protocol::{
    Code, CredentialChange, CredentialList, NewCredential, ProviderName, Refusal, Timestamp,
    UsageReport, UsageScope,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Exact, Json, Path, Query, Route, Who::*};
use crate::{
    accounts::{
        access::Caller,
        credential::{
            self,
            usage::{self, Selection},
        },
    },
    app::App,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/me/credentials", list).about("listCredentials", Account, "List your keys"),
        Route::put("/me/credentials/{provider}", put)
            .about("putCredential", Account, "Store your key for a provider")
            .note("It counts as expired 60 s before `expiresAt`."),
        Route::patch("/me/credentials/{provider}", change).about(
            "changeCredential",
            Account,
            "Choose whether a key is lent by itself",
        ),
        Route::delete("/me/credentials/{provider}", delete).about(
            "deleteCredential",
            Account,
            "Delete your key for a provider",
        ),
        Route::get("/usage", report)
            .about("getUsage", Account, "Read what turns have used")
            .note("The default is the last 30 days."),
        Route::get("/usage.csv", export)
            .about("exportUsage", Account, "Download the same turns' receipts")
            .answers(200, &["text/csv"], "One receipt a line.")
            .refuses(Code::TooLarge, "The period has too many turns."),
    ]
}

async fn list(app: App, caller: Caller) -> Result<Json<CredentialList>> {
    let handle = caller.handle()?;
    let credentials = app.database.run(async |from| credential::list(from, handle).await).await?;
    Ok(Json(CredentialList { credentials }))
}

async fn put(
    app: App,
    caller: Caller,
    Path(provider): Path<ProviderName>,
    Exact(new): Exact<NewCredential>,
) -> Result<NoContent> {
    let handle = caller.handle()?;
    let stored = app.rooms.transaction(async |transaction, writer| {
        credential::put(transaction, writer, &app.vault, handle, &provider, &new).await
    });
    stored.await.map(|()| NoContent)
}

async fn change(
    app: App,
    caller: Caller,
    Path(provider): Path<ProviderName>,
    Exact(CredentialChange { auto_lend }): Exact<CredentialChange>,
) -> Result<NoContent> {
    let handle = caller.handle()?;
    let changed = app.database.transaction(async |transaction| {
        credential::set_auto_lend(transaction, handle, &provider, auto_lend).await
    });
    changed.await.map(|()| NoContent)
}

async fn delete(app: App, caller: Caller, Path(provider): Path<ProviderName>) -> Result<NoContent> {
    let handle = caller.handle()?;
    let deleted = app.rooms.transaction(async |transaction, writer| {
        credential::delete(transaction, writer, handle, &provider).await
    });
    deleted.await.map(|()| NoContent)
}

#[derive(Deserialize, JsonSchema)]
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
    app: App,
    caller: Caller,
    Query(query): Query<UsageQuery>,
) -> Result<Json<UsageReport>> {
    let selection = query.select(&caller)?;
    let rows = app.database.run(async |from| usage::report(from, &selection).await).await?;
    Ok(Json(UsageReport { rows }))
}

async fn export(app: App, caller: Caller, Query(query): Query<UsageQuery>) -> Result<Response> {
    let selection = query.select(&caller)?;
    let csv = app.database.run(async |from| usage::export(from, &selection).await).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"planroom-usage.csv\""),
    ];
    Ok((headers, csv).into_response())
}
