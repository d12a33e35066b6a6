//! The HTTP surface. Handlers are thin: they check who calls, and call a feature.

mod account_socket;
mod agents;
mod approvals;
mod assets;
mod attachments;
mod attention;
mod body;
mod caller;
mod channels;
mod chat;
mod checks;
mod coding_agents;
mod comments;
mod connection;
mod credentials;
mod decisions;
mod erased;
mod error;
mod export;
mod extract;
mod headers;
mod health;
mod in_room;
mod invites;
mod joining;
mod mail;
mod mcp_servers;
mod messages;
mod names;
mod observe;
mod openapi;
mod password_links;
mod picture;
mod plan;
mod plan_check;
mod plan_history;
mod plan_pictures;
mod plan_socket;
mod planner;
mod providers;
mod reach;
mod research;
mod room_socket;
mod rooms;
mod route;
mod search;
mod sessions;
mod sign_in;
mod sign_off;
mod site;
mod socket;
mod summary;
mod tasks;
mod team_invites;
mod users;
mod webhooks;
mod workspaces;

use axum::{
    Router,
    extract::Request,
    middleware::{from_fn, map_response},
};
use tower::ServiceExt;
use tower_http::catch_panic::CatchPanicLayer;

use crate::app::App;

pub use self::{
    connection::serve,
    extract::{Created, Exact, Json, Path, Query},
    in_room::{InRoom, Item},
    reach::Reach,
    route::{Route, Who},
    site::Site,
};

/// Each file's routes under their heading, in the order of the reference.
fn groups() -> Vec<(&'static str, Vec<Route>)> {
    vec![
        ("Rooms", rooms::routes()),
        ("Rooms", invites::routes()),
        ("Rooms", joining::routes()),
        ("Conversation", chat::routes()),
        ("Conversation", messages::routes()),
        ("Conversation", room_socket::routes()),
        ("Conversation", summary::routes()),
        ("Attachments", attachments::routes()),
        ("Plan", plan::routes()),
        ("Plan", plan_socket::routes()),
        ("Plan", plan_history::routes()),
        ("Plan", plan_pictures::routes()),
        ("Plan", export::routes()),
        ("Comments", comments::routes()),
        ("Decisions", decisions::routes()),
        ("Sign-off", plan_check::routes()),
        ("Sign-off", sign_off::routes()),
        ("Tasks", tasks::routes()),
        ("Planner", planner::routes()),
        ("Planner", approvals::routes()),
        ("Planner", mcp_servers::routes()),
        ("Research", research::routes()),
        ("Workspaces", workspaces::routes()),
        ("Finding things", attention::routes()),
        ("Finding things", account_socket::routes()),
        ("Finding things", search::routes()),
        ("Signing in", sign_in::routes()),
        ("Accounts", users::routes()),
        ("Accounts", team_invites::routes()),
        ("Accounts", sessions::routes()),
        ("Accounts", names::routes()),
        ("Accounts", password_links::routes()),
        ("Email", mail::routes()),
        ("Providers", providers::routes()),
        ("Providers", checks::routes()),
        ("Providers", agents::routes()),
        ("Keys and usage", credentials::routes()),
        ("Coding agents", coding_agents::routes()),
        ("Webhooks", webhooks::routes()),
        ("Webhooks", channels::routes()),
        ("Server", health::routes()),
        ("Server", openapi::routes()),
    ]
}

fn routes() -> impl Iterator<Item = Route> {
    groups().into_iter().flat_map(|(_, routes)| routes)
}

/// For [`serve`], which gives each request its peer's address and the places for sockets.
pub fn router(app: App) -> Router {
    let base_path = app.settings.base_path().to_owned();
    let routes = routes()
        .fold(Router::new(), |router, route| router.route(&route.full_path(), route.handler))
        .fallback_service(assets::service(&base_path))
        .method_not_allowed_fallback(error::wrong_method)
        .layer(CatchPanicLayer::custom(error::panicked))
        .layer(map_response(headers::secure))
        .layer(from_fn(observe::request))
        .with_state(app);
    // A layer of the router itself would run after routing.
    Router::new().fallback_service(routes.map_request(move |request| strip(request, &base_path)))
}

/// Takes the public URL's sub-path off a request, unless the proxy has done so.
fn strip(mut request: Request, base_path: &str) -> Request {
    let prefix = base_path.trim_end_matches('/');
    let target = request.uri().path_and_query().map_or("", |target| target.as_str());
    if !prefix.is_empty()
        && let Some(rest) = target.strip_prefix(prefix)
        && (rest.is_empty() || rest.starts_with(['/', '?']))
        && let Ok(uri) = format!("/{}", rest.strip_prefix('/').unwrap_or(rest)).parse()
    {
        *request.uri_mut() = uri;
    }
    request
}
