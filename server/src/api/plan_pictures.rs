//! Routes that add, serve and delete the pictures of a plan.

use axum::{
    body::Body,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, NoContent, Response},
};
use planroom_base::error::Result;
use planroom_protocol::{Code, PlanPicture, Refusal, Role, limits};

use super::{
    Created, InRoom, Item, Route,
    Who::*,
    attachments::{guards, has_copy},
    extract,
};
use crate::content::{
    attachment::{
        self,
        picture::{self, Name},
    },
    transfer,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::post("/rooms/{id}/plan/pictures", add)
            .about("addPlanPicture", Editor, "Upload a picture for the plan")
            .note("Write `![description](path)` in the plan to show it. A repeat changes nothing.")
            .takes("application/octet-stream", "A PNG, JPEG, GIF or WebP file, not a form.")
            .refuses(Code::Conflict, "A quota is used up, or the room is archived."),
        Route::get("/rooms/{id}/plan/pictures/{picture}", view)
            .about("viewPlanPicture", Viewer, "Read a picture of the plan")
            .header("If-None-Match", "The `ETag` of a copy that you have.")
            .answers(200, &["image/png", "image/jpeg", "image/gif", "image/webp"], "The picture.")
            .answers(304, &[], "Your copy is current.")
            .sets("ETag", "Names these bytes."),
        Route::delete("/rooms/{id}/plan/pictures/{picture}", delete)
            .about("deletePlanPicture", RoomAdmin, "Delete a picture of the plan")
            .note("The plan and its history then show that it is missing."),
    ]
}

async fn add(call: InRoom, headers: HeaderMap, body: Body) -> Result<Created<PlanPicture>> {
    call.require(Role::Editor).await?;
    let limit = limits::ATTACHMENT_BYTES;
    let too_large = Refusal::too_large(format!("A picture has at most {} MiB.", limit >> 20));
    let file = extract::file(&call.app, &call.caller, &headers, body, limit, too_large).await?;
    let _turn = transfer::turn_to_store(call.by()?, &file).await?;
    Ok(Created(picture::add(&call.app.database, &call.room, call.by()?, file).await?))
}

async fn view(call: InRoom, Item(name): Item<String>, request: HeaderMap) -> Result<Response> {
    call.require(Role::Viewer).await?;
    let (database, room) = (&call.app.database, &call.room);
    let (tag, name) = (format!("\"{name}\""), Name::parse(name)?);
    let size = database.run(async |from| picture::size(from, room, &name).await).await?;
    let size = size.ok_or_else(picture::missing)?;
    if has_copy(&request, &tag) {
        return Ok((StatusCode::NOT_MODIFIED, guards(tag), ()).into_response());
    }
    let bytes = transfer::download(call.by()?, size, read(&call, &name)).await?;
    Ok((guards(tag), [(header::CONTENT_TYPE, name.media_type())], bytes).into_response())
}

async fn read(call: &InRoom, name: &Name) -> Result<Vec<u8>> {
    let bytes =
        call.app.database.run(async |from| attachment::picture_bytes(from, &call.room, name).await);
    Ok(bytes.await?.ok_or_else(picture::missing)?)
}

async fn delete(call: InRoom, Item(name): Item<String>) -> Result<NoContent> {
    call.require(Role::Admin).await?;
    let (by, name) = (call.by()?, Name::parse(name)?);
    let deleted = call
        .app
        .database
        .transaction(async |transaction| picture::delete(transaction, &call.room, by, &name).await);
    deleted.await.map(|()| NoContent)
}
