//! Routes for comments on the plan.

use axum::{extract::State, http::StatusCode};
use planroom_protocol::{
    Acceptance, CommentNumber, CreatedComment, Decision, NewReply, NewThread, Role, RoomId,
    ThreadList,
};

use super::{Json, Path, Route, plan::require};
use crate::{access::Caller, app::App, comment, error::Result};

type Named = Path<(RoomId, CommentNumber)>;

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms/{id}/comments", list),
        Route::post("/rooms/{id}/comments", open),
        Route::delete("/rooms/{id}/comments/{number}", delete),
        Route::post("/rooms/{id}/comments/{number}/replies", reply),
        Route::post("/rooms/{id}/comments/{number}/resolve", resolve),
        Route::post("/rooms/{id}/comments/{number}/reopen", reopen),
        Route::post("/rooms/{id}/comments/{number}/accept", accept),
    ]
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
) -> Result<Json<ThreadList>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    Ok(Json(ThreadList { threads: comment::list(&app.database, &app.plans, &room).await? }))
}

async fn open(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    Json(new): Json<NewThread>,
) -> Result<(StatusCode, Json<CreatedComment>)> {
    let number = comment::open(&app, &room, caller.handle()?, &new).await?;
    Ok((StatusCode::CREATED, Json(CreatedComment { number })))
}

async fn reply(
    State(app): State<App>,
    caller: Caller,
    Path((room, thread)): Named,
    Json(new): Json<NewReply>,
) -> Result<(StatusCode, Json<CreatedComment>)> {
    let number = comment::reply(&app.rooms, &room, caller.handle()?, thread, &new).await?;
    Ok((StatusCode::CREATED, Json(CreatedComment { number })))
}

async fn delete(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Named,
) -> Result<StatusCode> {
    comment::delete(&app.rooms, &room, caller.handle()?, number).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn resolve(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Named,
) -> Result<StatusCode> {
    comment::set_resolved(&app.rooms, &room, caller.handle()?, number, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn reopen(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Named,
) -> Result<StatusCode> {
    comment::set_resolved(&app.rooms, &room, caller.handle()?, number, false).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn accept(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Named,
    Json(acceptance): Json<Acceptance>,
) -> Result<Json<Decision>> {
    Ok(Json(comment::accept(&app.rooms, &room, caller.handle()?, number, &acceptance).await?))
}
