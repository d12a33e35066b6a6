//! Routes for rooms, their members and their owner.

use axum::{http::HeaderMap, response::NoContent};
use planroom_base::error::Result;
use planroom_protocol::{
    Code, CreatedRoom, Handle, NewRoom, NewTerms, Refusal, Role, RoleChange, RoomChange,
    RoomFunding, RoomInfo, RoomList, RoomState,
};
use planroom_rooms::store;

use super::{Created, Exact, InRoom, Item, Json, Reach, Route, Who::*};
use crate::{
    accounts::{access::Caller, credential::loan, room_directory},
    app::App,
    finding::state,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms", list)
            .about("listRooms", Account, "List your rooms")
            .reach(Reach::Filtered),
        Route::post("/rooms", create)
            .about("createRoom", TeamMember, "Make a room, with you as its admin")
            .header("Idempotency-Key", "1 to 255 characters. Repeats under one key get one room.")
            .refuses(Code::Invalid, "The request is malformed, or names an unknown provider.")
            .refuses(
                Code::Conflict,
                "The key was used with another body, or you have too many rooms.",
            ),
        Route::get("/rooms/{id}", read).about(
            "getRoom",
            Viewer,
            "Read a room's settings and members",
        ),
        Route::get("/rooms/{id}/state", standing).about(
            "getRoomState",
            Viewer,
            "Read where a room stands, and whom it waits for",
        ),
        Route::patch("/rooms/{id}", configure)
            .about("changeRoom", RoomAdmin, "Change a room's settings")
            .note(
                "Archiving stops the turn and empties the queue. Another provider releases the \
                 owner, and resets the model and the effort.",
            ),
        Route::delete("/rooms/{id}", delete).about("deleteRoom", RoomAdmin, "Delete a room"),
        Route::put("/rooms/{id}/members/{handle}", set_role)
            .about("setMember", RoomAdmin, "Add a member, or change their role")
            .note("A room keeps an admin. A demotion revokes the invites to higher roles."),
        Route::delete("/rooms/{id}/members/{handle}", remove_member)
            .about("removeMember", RoomAdmin, "Remove a member")
            .note(
                "It revokes the room's invites. Any member may remove themselves, which does not.",
            ),
        Route::get("/rooms/{id}/owner", funding).about(
            "getFunding",
            Viewer,
            "Read who would pay for your next request",
        ),
        Route::put("/rooms/{id}/owner", lend)
            .about("lendCredential", Editor, "Lend your key to the room")
            .reach(Reach::Closed)
            .note("For a room without an owner. The owner changes their own terms with it."),
        Route::delete("/rooms/{id}/owner", release)
            .about("releaseCredential", RoomAdmin, "Release the room's key")
            .note("The room's owner may too. No request lends it to this room again."),
    ]
}

async fn list(app: App, caller: Caller) -> Result<Json<RoomList>> {
    let handle = caller.handle()?;
    let mut rooms = app.database.run(async |from| room_directory::list(from, handle).await).await?;
    rooms.retain(|room| caller.reaches(&room.id));
    Ok(Json(RoomList { rooms }))
}

async fn create(
    app: App,
    caller: Caller,
    headers: HeaderMap,
    Exact(new): Exact<NewRoom>,
) -> Result<Created<CreatedRoom>> {
    let by = caller.handle()?;
    let key = headers.get("idempotency-key").map(|key| key.to_str()).transpose();
    let key = key.map_err(|_| Refusal::invalid("An Idempotency-Key is ASCII text."))?;
    let id = app.database.transaction(async |to| room_directory::create(to, by, &new, key).await);
    Ok(Created(CreatedRoom { id: id.await? }))
}

async fn read(call: InRoom) -> Result<Json<RoomInfo>> {
    let (room, _) = call.app.database.run(async |from| store::load(from, &call.room).await).await?;
    room.access.require(call.by()?, Role::Viewer)?;
    Ok(Json(room.info()))
}

async fn standing(call: InRoom) -> Result<Json<RoomState>> {
    call.require(Role::Viewer).await?;
    state::current(&call.app.content, &call.room).await.map(Json)
}

async fn configure(call: InRoom, Exact(change): Exact<RoomChange>) -> Result<NoContent> {
    room_directory::configure(&call.app.rooms, call.by()?, &call.room, &change).await?;
    Ok(NoContent)
}

async fn delete(call: InRoom) -> Result<NoContent> {
    room_directory::delete(&call.app.rooms, call.by()?, &call.room).await?;
    Ok(NoContent)
}

async fn set_role(
    call: InRoom,
    Item(handle): Item<Handle>,
    Exact(RoleChange { role }): Exact<RoleChange>,
) -> Result<NoContent> {
    room_directory::set_role(&call.app.rooms, call.by()?, &call.room, &handle, Some(role)).await?;
    Ok(NoContent)
}

async fn remove_member(call: InRoom, Item(handle): Item<Handle>) -> Result<NoContent> {
    room_directory::set_role(&call.app.rooms, call.by()?, &call.room, &handle, None).await?;
    Ok(NoContent)
}

async fn funding(call: InRoom) -> Result<Json<RoomFunding>> {
    let (room, by) = (&call.room, call.by()?);
    Ok(Json(call.app.database.run(async |from| loan::read(from, room, by).await).await?))
}

async fn lend(call: InRoom, Exact(terms): Exact<NewTerms>) -> Result<NoContent> {
    let (rooms, room, by) = (&call.app.rooms, &call.room, call.by()?);
    rooms.transaction(async |to, writer| loan::lend(to, writer, room, by, terms).await).await?;
    Ok(NoContent)
}

async fn release(call: InRoom) -> Result<NoContent> {
    let (rooms, room, by) = (&call.app.rooms, &call.room, call.by()?);
    rooms.transaction(async |to, writer| loan::release(to, writer, room, by).await).await?;
    Ok(NoContent)
}
