//! The HTTP surface. Handlers are thin: they check who calls, and call a feature.

mod caller;
mod error;
mod extract;
mod health;
mod route;
mod site;
mod users;

use axum::{Router, extract::DefaultBodyLimit, http::Method};
use planroom_protocol::limits;
use tower_http::catch_panic::CatchPanicLayer;

pub use self::{
    extract::{Json, Path, Query, Text},
    route::Route,
    site::Site,
};
use crate::app::App;

fn routes() -> impl Iterator<Item = Route> {
    let files: Vec<Vec<Route>> = vec![
        // One line a file.
        health::routes(),
        users::routes(),
    ];
    files.into_iter().flatten()
}

/// Every route's method and whole path, such as `/api/v1/users/{handle}`.
pub fn route_table() -> Vec<(Method, String)> {
    routes().map(|route| (route.method.clone(), route.full_path())).collect()
}

/// Serve it with `into_make_service_with_connect_info::<SocketAddr>()`.
pub fn router(app: App) -> Router {
    routes()
        .fold(Router::new(), |router, route| router.route(&route.full_path(), route.handler))
        .fallback(error::no_route)
        .method_not_allowed_fallback(error::wrong_method)
        .layer(DefaultBodyLimit::max(limits::FRAME_BYTES))
        .layer(CatchPanicLayer::custom(error::panicked))
        .with_state(app)
}
