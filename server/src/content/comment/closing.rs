//! The two ways that a thread ends: it is resolved, or it is accepted and becomes a decision.

use planroom_base::{clipping::clip, clock, error::Result};
use planroom_protocol::{
    Acceptance, CommentNumber, Decision, DecisionOrigin, Handle, Refusal, Resolution, Role, RoomId,
    Topic, limits,
};
use planroom_rooms::Rooms;

use super::{store, writing};
use crate::content::{
    decision,
    decision::{Grounds, Ruling, wording},
    event,
    event::Event,
};

/// Resolves a thread or reopens it. That is for its author and for editors.
pub async fn set_resolved(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    number: CommentNumber,
    resolved: bool,
) -> Result<()> {
    let changed = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        let access = &draft.room().access;
        access.require_open(by, Role::Viewer)?;
        let thread = store::thread(transaction, room, number).await?;
        if thread.comment.author != *by && access.require(by, Role::Editor).is_err() {
            let only = "Only its author or an editor can resolve or reopen a comment.";
            return Err(Refusal::forbidden(only).into());
        }
        match &thread.resolved {
            before if before.is_some() == resolved => return Ok(()),
            Some(accepted @ Resolution { decision: Some(_), .. }) => {
                return Err(closed(accepted).into());
            }
            Some(_) if thread.is_applied() => return Err(applied().into()),
            Some(_) => writing::require_space_for_thread(transaction, room).await?,
            None => {}
        }
        let resolution = Resolution { by: by.clone(), ts: clock::now(), decision: None };
        store::set_resolution(transaction, room, number, resolved.then_some(resolution)).await?;
        if resolved {
            let closed = Event::CommentResolved { thread: number };
            event::record(transaction, room, Some(by), closed).await?;
        }
        draft.signal(Topic::Comments);
        writer.write(transaction, draft).await
    });
    changed.await
}

/// Records the decision, and queues its turn unless an earlier one has dealt with the comment.
/// The first acceptance wins a race, and its maker's repeat of it changes nothing.
pub async fn accept(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    number: CommentNumber,
    acceptance: &Acceptance,
) -> Result<Decision> {
    let accepted = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        draft.room().access.require_open(by, Role::Editor)?;
        let thread = store::thread(transaction, room, number).await?;
        if thread.is_applied() {
            return Err(applied().into());
        }
        let text = acceptance.text.as_ref().unwrap_or(&thread.comment.text);
        let text = wording::checked(text, "A decision", limits::REMARK_CHARS)?;
        if let Some(resolution) = &thread.resolved {
            let Some(earlier) = resolution.decision else { return Err(closed(resolution).into()) };
            let earlier = decision::read(transaction, room, earlier).await?;
            let is_repeat = earlier.by == *by && earlier.text == text;
            return if is_repeat { Ok(earlier) } else { Err(closed(resolution).into()) };
        }
        if acceptance.text.is_none() && !thread.replies.is_empty() {
            let cause = "This comment has replies, which may have changed what is wanted. Say what \
                the thread decided.";
            return Err(Refusal::conflict(cause).into());
        }
        let reason = wording::reason(acceptance.reason.as_deref())?;
        // Other words may ask for more than the Planner did.
        let addressed_in = thread.addressed_in.filter(|_| text == thread.comment.text);
        let author = thread.comment.author;
        let ruling = Ruling {
            origin: DecisionOrigin::Comment { comment: number, author: author.clone() },
            subject: Some(clip(thread.quote.trim(), limits::QUESTION_CHARS)),
            text,
            request: None,
            grounds: Grounds { reason, ..Grounds::default() },
        };
        let made = decision::settle(transaction, &mut draft, by, &ruling).await?;
        let resolution = Resolution { by: by.clone(), ts: clock::now(), decision: Some(made) };
        store::set_resolution(transaction, room, number, Some(resolution)).await?;
        event::record(transaction, room, Some(by), Event::CommentResolved { thread: number })
            .await?;
        draft.signal(Topic::Comments);
        let deed = format!("@{by} accepted @{author}'s comment as decision {made}.");
        if let Some(turn) = &addressed_in {
            draft.announce_about(&[made], format!("{deed} An earlier turn has dealt with it."));
            decision::mark_applied(transaction, &mut draft, turn, &[made]).await?;
        } else {
            draft.announce_about(&[made], deed);
            decision::request_or_announce(transaction, &mut draft, by, &[made]).await?;
        }
        writer.write(transaction, draft).await?;
        decision::read(transaction, room, made).await
    });
    accepted.await
}

fn applied() -> Refusal {
    Refusal::conflict("This suggestion was accepted, which closes its thread for good.")
}

fn closed(Resolution { by, decision, .. }: &Resolution) -> Refusal {
    Refusal::conflict(match decision {
        Some(number) => format!("@{by} has already accepted this comment, as decision {number}."),
        None => format!("@{by} has resolved this comment. Reopen it first."),
    })
}
