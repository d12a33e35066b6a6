//! Decides when rooms are indexed: at leisure in the background, and at once for a search.

use std::time::Duration;

use planroom_base::{error::Result, task};
use planroom_protocol::RoomId;
use planroom_store::cluster::ChangedRooms;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{plan, transcript};
use crate::{
    content::Content,
    finding::follower::{
        Follower, PLAN_AGE_SECONDS, PLAN_PAUSE_SECONDS, ROOMS_PER_ROUND, at_leisure,
    },
};

/// How long a search waits for the index.
const CATCH_UP: Duration = Duration::from_secs(3);

#[derive(sqlx::FromRow)]
struct Behind {
    id: RoomId,
    transcript: bool,
    plan: bool,
}

/// Runs until the server drains. Any number of servers may do so at once.
///
/// It keeps no period, and stops in the middle of a round, which can take minutes.
pub fn start(content: &Content, changed: ChangedRooms, draining: &CancellationToken) {
    let (content, mut follower) = (content.clone(), Follower::new(changed));
    task::spawn(draining.clone().run_until_cancelled_owned(async move {
        loop {
            let among = follower.next().await;
            let look = behind(&content, among.as_deref(), false);
            let Some(rooms) = at_leisure("find rooms to index", look).await else { continue };
            follower.found(among.as_deref(), &Vec::from_iter(rooms.iter().map(|room| &room.id)));
            for room in rooms {
                at_leisure("index a room", advance(&content, &room)).await;
            }
        }
    }));
}

/// Indexes what these rooms hold now. Returns false if time ran out first.
pub async fn catch_up(content: &Content, rooms: &[RoomId]) -> Result<bool> {
    let deadline = Instant::now() + CATCH_UP;
    let rooms = behind(content, Some(rooms), true).await?;
    let all = rooms.len() < ROOMS_PER_ROUND as usize;
    for mut room in rooms {
        while room.transcript || room.plan {
            if Instant::now() > deadline {
                return Ok(false);
            }
            room.transcript = !advance(content, &room).await?;
            room.plan = false;
        }
    }
    Ok(all)
}

/// Takes one step, and returns whether it reached the transcript's end.
async fn advance(content: &Content, room: &Behind) -> Result<bool> {
    let done = !room.transcript || transcript::advance(&content.database, &room.id).await?;
    if room.plan {
        plan::advance(content, &room.id).await?;
    }
    Ok(done)
}

macro_rules! backlog {
    () => {
        "SELECT * FROM (
            SELECT id,
                rooms.seq > coalesce(least(indexed.seq, notes_seq), 0)
                    OR coalesce(redo_from < redo_to, false) AS transcript,
                coalesce(head > coalesce(plan_head, 0)
                    AND ($1 OR edited_at <= (SELECT unix_now()) - $2 OR edited_at >= plan_at + $3),
                    false) AS plan
            FROM rooms
            LEFT JOIN index_cursors AS indexed ON indexed.room_id = id
            LEFT JOIN plans ON plans.room_id = id
            WHERE NOT deleted
         ) AS room WHERE (transcript OR plan)"
    };
}

/// In random order, so that no room starves the rest and servers seldom pick the same one.
/// `at_once` takes a plan even while someone types in it.
async fn behind(content: &Content, among: Option<&[RoomId]>, at_once: bool) -> Result<Vec<Behind>> {
    // `among` is joined, since `= ANY` would compare each room with each of its rooms.
    let statement = match among {
        Some(_) => concat!(
            backlog!(),
            " AND id IN (SELECT unnest($5::text[]))",
            " ORDER BY random() LIMIT $4"
        ),
        None => concat!(backlog!(), " AND $5::text[] IS NULL", " ORDER BY random() LIMIT $4"),
    };
    let query =
        sqlx::query_as(statement).bind(at_once).bind(PLAN_PAUSE_SECONDS).bind(PLAN_AGE_SECONDS);
    // Planned anew each time, for one room or for thousands.
    let query = query.bind(ROOMS_PER_ROUND).bind(among).persistent(false);
    content.database.snapshot(async |from| Ok(query.fetch_all(from).await?)).await
}
