//! Opens threads, replies to them and deletes comments. Viewers may do all three.

use planroom_base::error::Result;
use planroom_protocol::{
    Code, CommentNumber, Handle, NewReply, NewThread, Refusal, RequestId, Role, RoomId, Topic,
    limits, mention, text_file::with_line_feeds,
};
use planroom_rooms::{Rooms, gate};
use sqlx::PgConnection;

use super::{
    asking,
    store::{self, Place, Remark, Stub},
};
use crate::content::{
    Content,
    decision::wording,
    event::{self, Event},
    forgetting,
};

/// A repeat of its request returns the same number, even if the passage has gone since.
pub async fn open(
    content: &Content,
    room: &RoomId,
    by: &Handle,
    new: &NewThread,
) -> Result<CommentNumber> {
    let (request, quote) = (new.request_id, new.quote.as_str());
    let suggestion = new.suggestion.as_deref().map(with_line_feeds);
    let suggestion = suggestion.as_deref();
    let known = content.database.run(async |from| {
        gate::access(from, room).await?.require_open(by, Role::Viewer)?;
        repeated(from, room, request, by, new.text.trim(), |it| it.is_on(quote, suggestion)).await
    });
    if let Some(number) = known.await? {
        return Ok(number);
    }

    wording::checked(quote, "A quote", usize::MAX)?;
    if quote.chars().count() > limits::QUOTE_CHARS {
        let most = limits::QUOTE_CHARS;
        return Err(Refusal::too_large(format!("A quote can have {most} characters.")).into());
    }
    if suggestion.is_some_and(|text| text.chars().count() > limits::SUGGESTION_CHARS) {
        let most = limits::SUGGESTION_CHARS;
        return Err(Refusal::too_large(format!("A suggestion can have {most} characters.")).into());
    }
    if suggestion == Some(quote) {
        return Err(Refusal::invalid("The suggestion is the same as the passage.").into());
    }
    let mut quoted =
        content.plans.quote(room, quote.to_owned(), new.anchor, new.occurrence).await?;
    if suggestion.is_some() {
        // The same words in another sentence are not the passage that was to be replaced.
        quoted.surroundings.retain(|around| !(around.before.is_empty() && around.after.is_empty()));
    }
    let place = Place::Passage { quoted: &quoted, suggestion };
    let (text, by_agent) = (new.text.trim(), new.by_agent);
    add(&content.rooms, room, &Remark { request, author: by, text, place, by_agent }).await
}

pub async fn reply(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    thread: CommentNumber,
    new: &NewReply,
) -> Result<CommentNumber> {
    let (request, place) = (new.request_id, Place::Thread(thread));
    let (text, by_agent) = (new.text.trim(), new.by_agent);
    add(rooms, room, &Remark { request, author: by, text, place, by_agent }).await
}

/// Deletes a reply, or a thread with its replies. That is for its author and the room's admins.
pub async fn delete(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    number: CommentNumber,
) -> Result<()> {
    let deleted = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        let access = &draft.room().access;
        access.require_open(by, Role::Viewer)?;
        let stub = store::stub(transaction, room, Some(number), None).await?;
        if stub.ok_or_else(|| store::missing(number))?.author != *by
            && access.require(by, Role::Admin).is_err()
        {
            let only = "Only its author or a room admin can delete a comment.";
            return Err(Refusal::forbidden(only).into());
        }
        let erased = store::erase(transaction, room, number).await?;
        asking::retract(transaction, &mut draft, by, &erased).await?;
        // A prompt holds open comments, whether or not they ask the Planner.
        forgetting::session(transaction, room).await?;
        draft.signal(Topic::Comments);
        writer.write(transaction, draft).await
    });
    deleted.await
}

pub(super) async fn require_space_for_thread(
    transaction: &mut PgConnection,
    room: &RoomId,
) -> Result<()> {
    let most = limits::OPEN_THREADS;
    if store::counts(transaction, room).await?.open_threads >= most as i64 {
        let full = format!("A plan can have {most} open comments. Resolve some first.");
        return Err(Refusal::too_large(full).into());
    }
    Ok(())
}

async fn add(rooms: &Rooms, room: &RoomId, remark: &Remark<'_>) -> Result<CommentNumber> {
    let &Remark { request, author, text, place, by_agent } = remark;
    let added = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        draft.room().access.require_open(author, Role::Viewer)?;
        let same_place = |first: &Stub| match place {
            Place::Passage { quoted, suggestion } => first.is_on(&quoted.quote, suggestion),
            Place::Thread(thread) => first.thread == thread && first.number != thread,
        };
        if let Some(number) = repeated(transaction, room, request, author, text, same_place).await?
        {
            return Ok(number);
        }
        let suggests = matches!(place, Place::Passage { suggestion: Some(_), .. });
        if !(suggests && text.is_empty()) {
            wording::checked(text, "A comment", limits::REMARK_CHARS)?;
        }
        let most = limits::ROOM_COMMENTS;
        if store::counts(transaction, room).await?.comments >= most as i64 {
            let full = format!("A room can hold {most} comments. Delete some resolved ones first.");
            return Err(Refusal::too_large(full).into());
        }
        match place {
            Place::Passage { .. } => require_space_for_thread(transaction, room).await?,
            Place::Thread(thread) => prepare_reply(transaction, room, thread).await?,
        }
        let members = Vec::from_iter(draft.room().access.members.keys().cloned());
        let found = mention::find(text, &members).into_iter();
        let mentioned: Vec<_> = found.map(|(handle, _)| handle.clone()).collect();
        let number = store::insert(transaction, room, remark, &mentioned).await?;
        if matches!(place, Place::Passage { .. }) {
            let deed = if suggests { "suggested a change to" } else { "commented on" };
            let agent = if by_agent { "'s coding agent" } else { "" };
            draft.announce_comment(number, format!("@{author}{agent} {deed} the plan."));
        }
        let thread = if let Place::Thread(thread) = place { thread } else { number };
        let added = Event::CommentAdded { thread, comment: number, suggests };
        event::record(transaction, room, Some(author), added).await?;
        if mention::mentions_planner(text) {
            asking::request(transaction, &mut draft, author, (thread, number), text, by_agent)
                .await?;
        }
        draft.signal(Topic::Comments);
        writer.write(transaction, draft).await?;
        Ok(number)
    });
    added.await
}

/// A resolved thread takes replies too, so that one typed while it closed is not lost.
async fn prepare_reply(
    transaction: &mut PgConnection,
    room: &RoomId,
    number: CommentNumber,
) -> Result<()> {
    let most = limits::THREAD_REPLIES;
    if store::thread(transaction, room, number).await?.replies.len() >= most {
        return Err(Refusal::too_large(format!("A comment can have {most} replies.")).into());
    }
    // The thread may now ask for more than the Planner did.
    store::set_addressed(transaction, room, &[number], None).await
}

/// The number of the comment that this request made before, if it did.
async fn repeated(
    connection: &mut PgConnection,
    room: &RoomId,
    request: RequestId,
    author: &Handle,
    text: &str,
    same_place: impl FnOnce(&Stub) -> bool,
) -> Result<Option<CommentNumber>> {
    let Some(first) = store::stub(connection, room, None, Some(request)).await? else {
        return Ok(None);
    };
    let same_words = first.body.as_deref().is_none_or(|body| body == text && same_place(&first));
    if first.author == *author && same_words {
        return Ok(Some(first.number));
    }
    let reused = "This request id was already used for another comment.";
    Err(Refusal::new(Code::IdReused, reused).into())
}
