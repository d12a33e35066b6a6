//! The conversation over plain HTTP: the same commands as the room's socket, and the transcript.

use planroom_base::error::Result;
use planroom_protocol::{
    Abort, Code, EntryPage, Message, Pos, ReferenceList, Reply, RequestId, Retried, Role, limits,
};
use planroom_rooms::{
    gate,
    store::{self, Budget, Span},
};
use planroom_rules::Command;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{InRoom, Item, Json, Query, Route, Who::*};
use crate::{
    content::{message::sending, reference},
    planning::turn,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms/{id}/entries", entries)
            .about("listEntries", Viewer, "Read a page of the transcript")
            .note("The latest entries, those just before `before`, or those just after `after`."),
        Route::get("/rooms/{id}/entries/{pos}/references", references)
            .about("listReferences", Viewer, "Read an entry's references")
            .note("With the sources that the caller can open."),
        Route::post("/rooms/{id}/entries/{pos}/retry", retry)
            .about("retryTurn", Editor, "Ask again after an unfinished turn")
            .note(
                "`pos` is the notice of a turn that failed, was interrupted or lost its key. Safe \
                 to repeat.",
            )
            .refuses(Code::Conflict, "The entry is no such notice."),
        Route::post("/rooms/{id}/messages", send)
            .about("sendMessage", Participant, "Write to the room or, as an editor, the Planner")
            .note("A repeat of its `requestId` gets the first answer.")
            .replies("chat:send"),
        Route::delete("/rooms/{id}/queue/{request}", unqueue)
            .about("withdrawRequest", Editor, "Withdraw a queued request")
            .note("Only its author may.")
            .replies("chat:unqueue"),
        Route::post("/rooms/{id}/abort", abort)
            .about("stopTurn", Editor, "Stop the running turn")
            .replies("chat:abort"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct PageQuery {
    before: Option<Pos>,
    /// Not together with `before`.
    after: Option<Pos>,
    /// The most entries in the page. It is brought into the range 1 to 500.
    #[schemars(extend("default" = limits::PAGE_ENTRIES))]
    limit: Option<usize>,
}

async fn entries(call: InRoom, Query(query): Query<PageQuery>) -> Result<Json<EntryPage>> {
    let span = Span::asked(query.before, query.after)?;
    let entries = query.limit.unwrap_or(limits::PAGE_ENTRIES).clamp(1, limits::PAGE_ENTRIES_MAX);
    let page = call.app.database.snapshot(async |snapshot| {
        gate::access(snapshot, &call.room).await?.require(call.by()?, Role::Viewer)?;
        store::page(snapshot, &call.room, span, Budget { entries, ..Budget::PAGE }).await
    });
    Ok(Json(page.await?))
}

async fn references(call: InRoom, Item(pos): Item<Pos>) -> Result<Json<ReferenceList>> {
    let reader = call.by()?;
    let list = call.view(async |from| reference::resolve(from, &call.room, pos, reader).await);
    let mut list = list.await?;
    for reference in &mut list.references {
        reference.source.take_if(|source| !call.caller.reaches(&source.room));
    }
    Ok(Json(list))
}

async fn send(call: InRoom, Json(message): Json<Message>) -> Result<Json<Reply>> {
    let by = call.by()?.clone();
    call.app.accounts.limits.send(&by)?;
    message.references.iter().try_for_each(|room| call.caller.require_reach(room))?;
    let command = sending::command(&call.app.rooms, &call.room, by, message).await?;
    Ok(Json(call.app.rooms.open(&call.room).command(command).await?))
}

async fn retry(call: InRoom, Item(pos): Item<Pos>) -> Result<Json<Retried>> {
    let by = call.by()?;
    call.app.accounts.limits.send(by)?;
    turn::retry::retry(&call.app.rooms, &call.room, by, pos).await.map(Json)
}

async fn unqueue(call: InRoom, Item(id): Item<RequestId>) -> Result<Json<Reply>> {
    let by = call.by()?.clone();
    Ok(Json(call.app.rooms.open(&call.room).command(Command::Unqueue { by, id }).await?))
}

async fn abort(call: InRoom, Json(Abort { turn }): Json<Abort>) -> Result<Json<Reply>> {
    let by = call.by()?.clone();
    Ok(Json(call.app.rooms.open(&call.room).command(Command::Stop { by, turn }).await?))
}
