//! Routes for the plan as a Markdown file.

use axum::{
    body::Body,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use planroom_base::error::Result;
use planroom_protocol::{Code, Refusal, Role, text_file};
use planroom_text::{document::too_long, file};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{InRoom, Query, Route, Who::*, extract};
use crate::content::export::record;

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms/{id}/plan", read)
            .about("getPlan", Viewer, "Read the plan")
            .answers(200, &["text/markdown"], "The plan.")
            .sets("ETag", "Names this text, for `If-Match`."),
        Route::put("/rooms/{id}/plan", replace)
            .about("putPlan", Editor, "Replace the plan")
            .header("If-Match", "The `ETag` of the plan that you read.")
            .takes("text/markdown", "The whole plan.")
            .answers(204, &[], "Done.")
            .sets("ETag", "Names the new text.")
            .refuses(Code::Stale, "The plan has changed since `If-Match`."),
    ]
}

async fn read(call: InRoom) -> Result<Response> {
    call.require(Role::Viewer).await?;
    let text = call.app.content.plans.text(&call.room).await?;
    let kind = [(header::CONTENT_TYPE, "text/markdown; charset=utf-8")];
    Ok((kind, [(header::ETAG, file::entity_tag(&text))], text).into_response())
}

#[derive(Deserialize, JsonSchema)]
struct ReplaceQuery {
    /// The text's encoding, such as `windows-1250`. Unset: that of `Content-Type`, or UTF-8.
    charset: Option<String>,
}

async fn replace(
    call: InRoom,
    Query(ReplaceQuery { charset }): Query<ReplaceQuery>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response> {
    call.require(Role::Editor).await?;
    let bytes =
        extract::file(&call.app, &call.caller, &headers, body, file::FILE_BYTES, too_long())
            .await?;
    let text = text_file::decode_as(&bytes, extract::charset(charset, &headers).as_deref())?;
    let text = record::removed(&text).into_owned();
    let tag = file::entity_tag(&text);
    let rewrite = move |current: &str| {
        if is_expected(&headers, current) {
            return Ok(text);
        }
        Err(Refusal::new(Code::Stale, "The plan has changed since you read it.").into())
    };
    call.app.content.plans.rewrite(&call.room, call.by()?.clone(), Box::new(rewrite)).await?;
    Ok((StatusCode::NO_CONTENT, [(header::ETAG, tag)]).into_response())
}

/// Whether `If-Match` allows this text. A proxy that compresses makes our tag weak, and a shell
/// eats its quotes: it still names the same text.
fn is_expected(headers: &HeaderMap, text: &str) -> bool {
    let tag = file::entity_tag(text);
    let names_it = |given: &str| {
        given == "*" || given.trim_start_matches("W/").trim_matches('"') == tag.trim_matches('"')
    };
    let lists = headers.get_all(header::IF_MATCH).iter().filter_map(|list| list.to_str().ok());
    !headers.contains_key(header::IF_MATCH)
        || lists.flat_map(|list| list.split(',')).map(str::trim).any(names_it)
}
