//! Routes for the plan's revisions, its turns, and what each member last saw.

use axum::{extract::State, http::StatusCode};
use planroom_protocol::{
    LastSeen, PlanDiff, Revised, RevisionList, RevisionNumber, RevisionText, Role, RoomId,
    TurnChanges, TurnId,
};
use serde::Deserialize;

use super::{Json, Path, Query, Route, plan::require};
use crate::{
    access::Caller,
    app::App,
    error::Result,
    plan::history::{revisions, seen, turns},
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms/{id}/plan/revisions", list),
        Route::get("/rooms/{id}/plan/revisions/{number}", read),
        Route::post("/rooms/{id}/plan/revisions/{number}/restore", restore),
        Route::get("/rooms/{id}/plan/diff", diff),
        Route::get("/rooms/{id}/plan/turns/{turn}", turn_changes),
        Route::post("/rooms/{id}/plan/turns/{turn}/undo", undo),
        Route::get("/rooms/{id}/plan/seen", last_seen),
        Route::put("/rooms/{id}/plan/seen", mark_seen),
    ]
}

#[derive(Deserialize)]
struct Page {
    before: Option<RevisionNumber>,
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    Query(Page { before }): Query<Page>,
) -> Result<Json<RevisionList>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    // Loading the plan ends a burst that a server left open when it stopped.
    app.plans.text(&room).await?;
    app.database.run(async |it| revisions::page(it, &room, before).await).await.map(Json)
}

async fn read(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Path<(RoomId, RevisionNumber)>,
) -> Result<Json<RevisionText>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    app.database.run(async |it| revisions::read(it, &room, number).await).await.map(Json)
}

async fn restore(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Path<(RoomId, RevisionNumber)>,
) -> Result<Json<Revised>> {
    require(&app, &caller, &room, Role::Editor).await?;
    let revision = app.plans.restore(&room, caller.handle()?.clone(), number).await?;
    Ok(Json(Revised { revision }))
}

#[derive(Deserialize)]
struct Ends {
    from: RevisionNumber,
    to: Option<RevisionNumber>,
}

async fn diff(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    Query(Ends { from, to }): Query<Ends>,
) -> Result<Json<PlanDiff>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    let new = match to {
        Some(to) => app.database.run(async |it| revisions::text(it, &room, to).await).await?,
        None => app.plans.text(&room).await?,
    };
    app.database.run(async |it| revisions::compare_with(it, &room, from, new).await).await.map(Json)
}

async fn turn_changes(
    State(app): State<App>,
    caller: Caller,
    Path((room, turn)): Path<(RoomId, TurnId)>,
) -> Result<Json<TurnChanges>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    app.database.run(async |it| turns::changes(it, &room, &turn).await).await.map(Json)
}

async fn undo(
    State(app): State<App>,
    caller: Caller,
    Path((room, turn)): Path<(RoomId, TurnId)>,
) -> Result<Json<Revised>> {
    require(&app, &caller, &room, Role::Editor).await?;
    let revision = app.plans.undo(&room, caller.handle()?.clone(), turn).await?;
    Ok(Json(Revised { revision }))
}

async fn last_seen(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
) -> Result<Json<LastSeen>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    let handle = caller.handle()?;
    app.database.run(async |it| seen::last(it, &room, handle).await).await.map(Json)
}

async fn mark_seen(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
) -> Result<StatusCode> {
    require(&app, &caller, &room, Role::Viewer).await?;
    let (handle, text) = (caller.handle()?, app.plans.text(&room).await?);
    app.database.run(async |it| seen::mark(it, &room, handle, text).await).await?;
    Ok(StatusCode::NO_CONTENT)
}
