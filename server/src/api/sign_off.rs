//! Routes for asking for sign-off, and for giving it.

use axum::response::NoContent;
use planroom_base::error::Result;
use planroom_protocol::{
    Code, Handle, NewReview, NewReviewers, PlanSectionList, ReviewCopy, Role, SignOff,
};

use super::{InRoom, Item, Json, Route, Who::*};
use crate::content::sign_off;

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms/{id}/sign-off", status).about(
            "getSignOff",
            Viewer,
            "Read who has signed off",
        ),
        Route::post("/rooms/{id}/sign-off/reviewers", ask).about(
            "addReviewers",
            Editor,
            "Ask members to review the plan",
        ),
        Route::delete("/rooms/{id}/sign-off/reviewers/{handle}", excuse).about(
            "removeReviewer",
            Editor,
            "Remove a reviewer, overruling any objection of theirs",
        ),
        Route::get("/rooms/{id}/sign-off/sections", sections).about(
            "listSections",
            Viewer,
            "List the sections that a reviewer can be asked for",
        ),
        Route::get("/rooms/{id}/sign-off/copy", copy).about(
            "getReviewCopy",
            Viewer,
            "Read the plan for review",
        ),
        Route::put("/rooms/{id}/sign-off/review", answer)
            .about("reviewPlan", Viewer, "Approve the plan, or ask for changes")
            .note("Only a reviewer may.")
            .refuses(Code::Conflict, "The caller was not asked, or approves an empty plan.")
            .refuses(Code::Stale, "What the caller answers for has changed since the copy."),
    ]
}

async fn status(call: InRoom) -> Result<Json<SignOff>> {
    call.require(Role::Viewer).await?;
    sign_off::status(&call.app.content, &call.room).await.map(Json)
}

async fn ask(call: InRoom, Json(new): Json<NewReviewers>) -> Result<NoContent> {
    call.require(Role::Editor).await?;
    sign_off::ask(&call.app.content, &call.room, call.by()?, &new).await?;
    Ok(NoContent)
}

async fn excuse(call: InRoom, Item(handle): Item<Handle>) -> Result<NoContent> {
    call.require(Role::Editor).await?;
    sign_off::excuse(&call.app.content, &call.room, call.by()?, &handle).await?;
    Ok(NoContent)
}

async fn sections(call: InRoom) -> Result<Json<PlanSectionList>> {
    call.require(Role::Viewer).await?;
    let sections = sign_off::sections(&call.app.content, &call.room).await?;
    Ok(Json(PlanSectionList { sections }))
}

async fn copy(call: InRoom) -> Result<Json<ReviewCopy>> {
    call.require(Role::Viewer).await?;
    sign_off::copy(&call.app.content, &call.room, call.by()?).await.map(Json)
}

async fn answer(call: InRoom, Json(review): Json<NewReview>) -> Result<Json<SignOff>> {
    call.require(Role::Viewer).await?;
    sign_off::answer(&call.app.content, &call.room, call.by()?, &review).await.map(Json)
}
