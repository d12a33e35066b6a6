//! Routes for decisions, and for the Planner's questions.

use axum::{extract::State, http::StatusCode};
use planroom_protocol::{
    Answers, Application, Choice, Decision, DecisionList, DecisionNumber, NewDecision,
    QuestionList, QuestionNumber, Role, RoomId,
};

use super::{Json, Path, Route, plan::require};
use crate::{
    access::Caller,
    app::App,
    decision::{self, question},
    error::Result,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms/{id}/decisions", list),
        Route::post("/rooms/{id}/decisions", record),
        Route::post("/rooms/{id}/decisions/apply", apply),
        Route::delete("/rooms/{id}/decisions/{number}", withdraw),
        Route::get("/rooms/{id}/questions", questions),
        Route::post("/rooms/{id}/questions/decide", decide),
        Route::put("/rooms/{id}/questions/{number}/pick", pick),
        Route::delete("/rooms/{id}/questions/{number}", dismiss),
    ]
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
) -> Result<Json<DecisionList>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    let decisions = app.database.run(async |from| decision::list(from, &room).await).await?;
    Ok(Json(DecisionList { decisions }))
}

async fn record(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    Json(new): Json<NewDecision>,
) -> Result<(StatusCode, Json<Decision>)> {
    let decision = decision::record(&app.rooms, &room, caller.handle()?, &new).await?;
    Ok((StatusCode::CREATED, Json(decision)))
}

async fn apply(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    Json(Application { decisions }): Json<Application>,
) -> Result<Json<DecisionList>> {
    let decisions = decision::apply(&app.rooms, &room, caller.handle()?, &decisions).await?;
    Ok(Json(DecisionList { decisions }))
}

async fn withdraw(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Path<(RoomId, DecisionNumber)>,
) -> Result<StatusCode> {
    decision::withdraw(&app.rooms, &room, caller.handle()?, number).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn questions(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
) -> Result<Json<QuestionList>> {
    require(&app, &caller, &room, Role::Viewer).await?;
    let questions = app.database.run(async |from| question::list(from, &room).await).await?;
    Ok(Json(QuestionList { questions }))
}

async fn decide(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    Json(Answers { answers }): Json<Answers>,
) -> Result<Json<DecisionList>> {
    let decisions = question::decide(&app.rooms, &room, caller.handle()?, &answers).await?;
    Ok(Json(DecisionList { decisions }))
}

async fn pick(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Path<(RoomId, QuestionNumber)>,
    Json(choice): Json<Choice>,
) -> Result<StatusCode> {
    question::pick(&app.rooms, &room, caller.handle()?, number, &choice).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn dismiss(
    State(app): State<App>,
    caller: Caller,
    Path((room, number)): Path<(RoomId, QuestionNumber)>,
) -> Result<StatusCode> {
    question::dismiss(&app.rooms, &room, caller.handle()?, number).await?;
    Ok(StatusCode::NO_CONTENT)
}
