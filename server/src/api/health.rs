//! What a load balancer and a monitor ask.

use axum::{
    Extension,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use metrics_exporter_prometheus::PrometheusHandle;

use super::Route;
use crate::app::App;

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/healthz", alive).at_root(),
        Route::get("/readyz", ready).at_root(),
        Route::get("/metrics", metrics).at_root(),
    ]
}

async fn alive() -> &'static str {
    "alive\n"
}

async fn ready(State(app): State<App>) -> (StatusCode, &'static str) {
    if app.draining.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
    } else if let Err(error) = app.database.check().await {
        tracing::debug!("not ready: {error}");
        (StatusCode::SERVICE_UNAVAILABLE, "the database is unavailable\n")
    } else {
        (StatusCode::OK, "ready\n")
    }
}

async fn metrics(Extension(metrics): Extension<PrometheusHandle>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics.render())
}
