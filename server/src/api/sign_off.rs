//! Routes for asking for sign-off, and for giving it.

use axum::{extract::State, http::StatusCode};
use planroom_protocol::{Handle, NewReview, NewReviewers, ReviewCopy, Role, RoomId, SignOff};

use super::{Json, Path, Route, plan::require};
use crate::{access::Caller, app::App, error::Result, sign_off};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms/{id}/sign-off", status),
        Route::post("/rooms/{id}/sign-off/reviewers", ask),
        Route::delete("/rooms/{id}/sign-off/reviewers/{handle}", excuse),
        Route::get("/rooms/{id}/sign-off/copy", copy),
        Route::put("/rooms/{id}/sign-off/review", answer),
    ]
}

async fn status(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
) -> Result<Json<SignOff>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    sign_off::status(&app, &room).await.map(Json)
}

async fn ask(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    Json(NewReviewers { handles }): Json<NewReviewers>,
) -> Result<StatusCode> {
    sign_off::ask(&app, &room, caller.handle()?, &handles).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn excuse(
    State(app): State<App>,
    caller: Caller,
    Path((room, handle)): Path<(RoomId, Handle)>,
) -> Result<StatusCode> {
    sign_off::excuse(&app, &room, caller.handle()?, &handle).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn copy(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
) -> Result<Json<ReviewCopy>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    sign_off::copy(&app, &room).await.map(Json)
}

async fn answer(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    Json(review): Json<NewReview>,
) -> Result<Json<SignOff>> {
    sign_off::answer(&app, &room, caller.handle()?, &review).await.map(Json)
}
