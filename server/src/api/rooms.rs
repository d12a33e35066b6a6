//! Routes for rooms, their members and their owner.

use axum::{
    extract::State,
    http::{HeaderMap, StatusCode},
};
use planroom_protocol::{
    CreatedRoom, Handle, NewRoom, Refusal, Role, RoleChange, RoomChange, RoomId, RoomInfo,
    RoomList, Terms,
};

use super::{Json, Path, Route};
use crate::{
    access::Caller,
    app::App,
    credential::funding,
    error::Result,
    room::{directory, store},
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms", list),
        Route::post("/rooms", create),
        Route::get("/rooms/{id}", read),
        Route::patch("/rooms/{id}", configure),
        Route::delete("/rooms/{id}", delete),
        Route::put("/rooms/{id}/members/{handle}", set_role),
        Route::delete("/rooms/{id}/members/{handle}", remove_member),
        Route::put("/rooms/{id}/owner", lend),
        Route::delete("/rooms/{id}/owner", release),
    ]
}

async fn list(State(app): State<App>, caller: Caller) -> Result<Json<RoomList>> {
    let handle = caller.handle()?;
    let rooms = app.database.run(async |from| directory::list(from, handle).await).await?;
    Ok(Json(RoomList { rooms }))
}

async fn create(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    Json(new): Json<NewRoom>,
) -> Result<(StatusCode, Json<CreatedRoom>)> {
    let by = caller.handle()?;
    let key = headers.get("idempotency-key").map(|key| key.to_str()).transpose();
    let key = key.map_err(|_| Refusal::invalid("An Idempotency-Key is ASCII text."))?;
    let id =
        app.database.transaction(async |to| directory::create(to, by, &new, key).await).await?;
    Ok((StatusCode::CREATED, Json(CreatedRoom { id })))
}

async fn read(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<RoomId>,
) -> Result<Json<RoomInfo>> {
    let (room, _) = app.database.run(async |from| store::load(from, &id).await).await?;
    room.access.require(caller.handle()?, Role::Viewer)?;
    Ok(Json(room.info()))
}

async fn configure(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<RoomId>,
    Json(change): Json<RoomChange>,
) -> Result<StatusCode> {
    directory::configure(&app.rooms, caller.handle()?, &id, &change).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn delete(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<RoomId>,
) -> Result<StatusCode> {
    directory::delete(&app.rooms, caller.handle()?, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn set_role(
    State(app): State<App>,
    caller: Caller,
    Path((id, handle)): Path<(RoomId, Handle)>,
    Json(RoleChange { role }): Json<RoleChange>,
) -> Result<StatusCode> {
    directory::set_role(&app.rooms, caller.handle()?, &id, &handle, Some(role)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn remove_member(
    State(app): State<App>,
    caller: Caller,
    Path((id, handle)): Path<(RoomId, Handle)>,
) -> Result<StatusCode> {
    directory::set_role(&app.rooms, caller.handle()?, &id, &handle, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn lend(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<RoomId>,
    Json(terms): Json<Terms>,
) -> Result<StatusCode> {
    let by = caller.handle()?;
    app.rooms
        .transaction(async |to, editor| funding::lend(to, editor, &id, by, terms).await)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn release(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<RoomId>,
) -> Result<StatusCode> {
    let by = caller.handle()?;
    app.rooms.transaction(async |to, editor| funding::release(to, editor, &id, by).await).await?;
    Ok(StatusCode::NO_CONTENT)
}
