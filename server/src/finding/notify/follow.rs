//! Decides whom each event concerns. An event is passed on and marked so in one transaction.

use planroom_base::error::{Error, Result};
use planroom_protocol::{Ending, Handle, InboxKind, Pos, Role, RoomId, TurnId};
use planroom_store::database::Database;
use sqlx::PgConnection;

use crate::{
    content::event::{self, Event, EventNumber, Recorded},
    finding::notice::{self, Notice},
    outside::channel,
};

/// One round takes no more, so that mail and channels get their turn.
const EVENTS_A_ROUND: i64 = 500;
/// An event that cannot be passed on waits this long, and holds up no other.
const RETRY_SECONDS: i64 = 600;
/// A turn's last entry lies no further back from the transcript's end at its commit.
const TURN_ENTRIES: i64 = 100;

pub async fn all(database: &Database) -> Result<()> {
    pass_on_due(database, None).await
}

/// So that what a member says they have seen is not queued for mail afterwards.
pub async fn room(database: &Database, room: &RoomId) -> Result<()> {
    pass_on_due(database, Some(room)).await
}

async fn pass_on_due(database: &Database, only: Option<&RoomId>) -> Result<()> {
    let due = sqlx::query_as(
        "SELECT room_id, number FROM events
         WHERE due_at IS NOT NULL AND due_at <= (SELECT unix_now())
            AND ($1::text IS NULL OR room_id = $1)
         ORDER BY due_at, number LIMIT $2",
    );
    let due = due.bind(only).bind(EVENTS_A_ROUND);
    let due: Vec<(RoomId, EventNumber)> =
        database.run(async |from| Ok(due.fetch_all(from).await?)).await?;
    for (room, number) in &due {
        match database.transaction(async |to| pass_on(to, room, *number).await).await {
            Ok(()) => {}
            Err(error @ Error::Unavailable(_)) => return Err(error),
            Err(error) => {
                tracing::error!("could not pass on event {number} of room {room}: {error}");
                let defer = sqlx::query(
                    "UPDATE events SET due_at = unix_now() + $3
                     WHERE room_id = $1 AND number = $2 AND due_at IS NOT NULL",
                );
                let defer = defer.bind(room).bind(number).bind(RETRY_SECONDS);
                database.run(async |to| Ok(defer.execute(to).await?)).await?;
            }
        }
    }
    Ok(())
}

/// It waits for another server that has the event, which keeps a room's events in order.
async fn pass_on(transaction: &mut PgConnection, room: &RoomId, number: EventNumber) -> Result<()> {
    let claim = sqlx::query(
        "UPDATE events SET due_at = NULL WHERE room_id = $1 AND number = $2 AND due_at IS NOT NULL",
    );
    if claim.bind(room).bind(number).execute(&mut *transaction).await?.rows_affected() == 0 {
        return Ok(());
    }
    let Some(recorded) = event::read(transaction, room, number).await? else { return Ok(()) };
    tell(transaction, &recorded).await?;
    channel::want(transaction, room, number).await
}

async fn tell(to: &mut PgConnection, recorded: &Recorded) -> Result<()> {
    let Recorded { room, number, pos, .. } = recorded;
    let news = |kind, place, pos| Notice { kind, place, pos, about: recorded };
    match &recorded.event {
        Event::ReviewAsked { reviewers } => {
            notice::await_answer(to, recorded, reviewers, InboxKind::SignOff, 0).await
        }
        Event::ReviewAnswered { .. } => {
            notice::retract(to, room, &[InboxKind::Verdict], recorded.by.as_ref()).await?;
            let query = sqlx::query_scalar(
                "SELECT asked_by FROM reviewers WHERE room_id = $1 AND handle = $2",
            );
            let askers: Vec<Handle> =
                query.bind(room).bind(&recorded.by).fetch_all(&mut *to).await?;
            news(InboxKind::Verdict, *number, Some(*pos)).give(to, &askers).await
        }
        Event::SignedOff { .. } => {
            notice::retract(to, room, &[InboxKind::SignedOff, InboxKind::Outdated], None).await?;
            let (askers, reviewers) = review_parties(to, room).await?;
            news(InboxKind::SignedOff, *number, Some(*pos))
                .give(to, &[askers, reviewers].concat())
                .await
        }
        Event::ReviewOutdated { reviewers, was_signed_off } => {
            if *was_signed_off {
                let earlier = [InboxKind::Verdict, InboxKind::SignedOff, InboxKind::Outdated];
                notice::retract(to, room, &earlier, None).await?;
                let (mut askers, _) = review_parties(to, room).await?;
                askers.retain(|asker| !reviewers.contains(asker));
                news(InboxKind::Outdated, *number, None).give(to, &askers).await?;
            }
            notice::await_answer(to, recorded, reviewers, InboxKind::SignOff, 0).await
        }
        &Event::CommentAdded { thread, comment, suggests } => {
            let query = sqlx::query_as(
                "SELECT mentioned, ARRAY(SELECT DISTINCT author FROM comments
                    WHERE room_id = $1 AND thread = $2 AND number < $3 AND body IS NOT NULL)
                 FROM comments WHERE room_id = $1 AND number = $3",
            );
            let query = query.bind(room).bind(thread).bind(comment);
            let (mentioned, speakers): (Vec<Handle>, Vec<Handle>) =
                query.fetch_optional(&mut *to).await?.unwrap_or_default();
            notice::await_answer(to, recorded, &mentioned, InboxKind::Comment, comment).await?;
            let (kind, mut others) = match suggests {
                true => (InboxKind::Suggestion, members(to, room, Role::Editor).await?),
                false => (InboxKind::CommentReply, speakers),
            };
            others.retain(|handle| !mentioned.contains(handle));
            news(kind, comment, None).give(to, &others).await
        }
        &Event::QuestionAsked { question } => {
            let editors = members(to, room, Role::Editor).await?;
            notice::await_answer(to, recorded, &editors, InboxKind::Question, question).await
        }
        &Event::AccessRequested { request } => {
            let admins = members(to, room, Role::Admin).await?;
            notice::await_answer(to, recorded, &admins, InboxKind::AccessRequest, request).await
        }
        Event::TurnFinished { turn, asked_by, ending } if *ending != Ending::Stopped => {
            let Some(last) = last_entry(to, recorded, turn).await? else { return Ok(()) };
            news(InboxKind::Turn, last, Some(last)).give(to, std::slice::from_ref(asked_by)).await
        }
        Event::TaskAssigned { task, owner } => {
            news(InboxKind::Task, *task, None).give(to, std::slice::from_ref(owner)).await
        }
        Event::CitationsChanged { tell, .. } => {
            notice::retract_news(to, recorded).await?;
            notice::give_news(to, recorded, tell).await
        }
        Event::TurnFinished { .. }
        | Event::CommentResolved { .. }
        | Event::DecisionMade { .. }
        | Event::DecisionWithdrawn { .. }
        | Event::TaskClaimed { .. }
        | Event::TaskFinished { .. } => Ok(()),
    }
}

/// Those who asked for a review, and those who were asked.
async fn review_parties(
    connection: &mut PgConnection,
    room: &RoomId,
) -> Result<(Vec<Handle>, Vec<Handle>)> {
    let query = sqlx::query_as("SELECT asked_by, handle FROM reviewers WHERE room_id = $1");
    let pairs: Vec<(Handle, Handle)> = query.bind(room).fetch_all(connection).await?;
    Ok(pairs.into_iter().unzip())
}

async fn members(connection: &mut PgConnection, room: &RoomId, least: Role) -> Result<Vec<Handle>> {
    let query = sqlx::query_as("SELECT handle, role FROM members WHERE room_id = $1");
    let all: Vec<(Handle, Role)> = query.bind(room).fetch_all(connection).await?;
    Ok(all.into_iter().filter(|(_, role)| *role >= least).map(|(handle, _)| handle).collect())
}

async fn last_entry(
    connection: &mut PgConnection,
    recorded: &Recorded,
    turn: &TurnId,
) -> Result<Option<Pos>> {
    let query = sqlx::query_scalar(
        "SELECT pos FROM entries
         WHERE room_id = $1 AND pos BETWEEN $2 AND $3 AND entry->'receipt'->>'turn' = $4
         ORDER BY pos DESC LIMIT 1",
    );
    let query = query.bind(&recorded.room).bind(recorded.pos - TURN_ENTRIES).bind(recorded.pos);
    Ok(query.bind(turn).fetch_optional(connection).await?)
}
