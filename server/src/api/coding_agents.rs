//! The MCP endpoint for coding agents: streamable HTTP, with no sessions.

use std::sync::Arc;

use axum::{body::Body, extract::Request, response::Response};
use planroom_base::error::Result;
use planroom_mcp::serving;
use planroom_protocol::{Refusal, json};
use planroom_text::file::FILE_BYTES;
use serde_json::Value;

use super::{Reach, Route, Site, Who::Account, caller::ByToken, extract};
use crate::{app::App, outside::mcp_endpoint::McpRequest};

pub fn routes() -> Vec<Route> {
    vec![
        Route::post("/mcp", answer)
            .about("mcpMessage", Account, "Send a message of the Model Context Protocol")
            .reach(Reach::Filtered)
            .note("`Accept` must name `application/json` and `text/event-stream`.")
            .takes("application/json", "One JSON-RPC message.")
            .answers(200, &["application/json"], "The answer to a request.")
            .answers(202, &[], "The message was a notification.")
            .answers(400, &["application/json"], "A refusal, or an error of JSON-RPC.")
            .answers(406, &[], "`Accept` lacks one of the two types.")
            .answers(415, &[], "`Content-Type` is not JSON."),
    ]
}

async fn answer(
    app: App,
    ByToken(caller): ByToken,
    site: Site,
    request: Request,
) -> Result<Response> {
    let (parts, body) = request.into_parts();
    site.refuse_other_origins()?;
    let too_large = Refusal::too_large(format!("A body has at most {FILE_BYTES} bytes."));
    let bytes = extract::file(&app, &caller, &parts.headers, body, FILE_BYTES, too_large).await?;
    let text = str::from_utf8(&bytes).map_err(|_| Refusal::invalid("The body is not UTF-8."))?;
    // Read as at every door, so that what Postgres cannot store is mended and not refused.
    let message: Value =
        json::parse(text).map_err(|error| extract::invalid("body", &error.to_string()))?;
    let visit = McpRequest {
        content: app.content.clone(),
        limits: app.accounts.limits.clone(),
        workspaces: app.planning.workspaces.clone(),
        watch: app.watch.clone(),
        draining: app.lifetime.draining.clone(),
        caller,
        rooms_url: site.link("rooms/"),
    };
    let request = Request::from_parts(parts, Body::from(message.to_string()));
    Ok(serving::answer(Arc::new(visit), request, usize::MAX).await)
}
