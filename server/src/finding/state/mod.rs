//! Where each room stands. It is worked out when it is asked for, and kept in `room_states` for the
//! lists, which follows each room from behind.

mod rule;

use planroom_base::{error::Result, task::spawn};
use planroom_protocol::{Refusal, RoomId, RoomState, Seq};
use planroom_store::cluster::ChangedRooms;
use sqlx::types::Json;
use tokio_util::sync::CancellationToken;

use self::rule::Facts;
use super::follower::{
    Follower, PLAN_AGE_SECONDS, PLAN_PAUSE_SECONDS, ROOMS_PER_ROUND, at_leisure,
};
use crate::content::{Content, sign_off, task};

/// The room's last change that bears on its state. A message does not.
macro_rules! basis {
    () => {
        "coalesce(greatest((changed->'info')::bigint, (changed->'topics'->'signOff')::bigint,
            (changed->'topics'->'decisions')::bigint, (changed->'topics'->'tasks')::bigint), 0)"
    };
}

/// The rooms that meet `$among`, and whose row is out of date. One that never had
/// reviewers or tasks needs none, and an edit of the plan matters only to reviewers.
macro_rules! behind {
    ($among:literal) => {
        concat!(
            "SELECT id FROM rooms LEFT JOIN room_states AS kept ON kept.room_id = id
             WHERE NOT deleted AND changed->'topics' ?| '{signOff, tasks}' AND ",
            $among,
            " AND (kept.seq IS DISTINCT FROM ",
            basis!(),
            " OR changed->'topics' ? 'signOff' AND EXISTS (
                SELECT FROM plans WHERE plans.room_id = id AND plans.head > kept.head
                    AND (edited_at <= (SELECT unix_now()) - $1 OR edited_at >= kept_at + $2)))
             ORDER BY random() LIMIT $3"
        )
    };
}

#[derive(sqlx::FromRow)]
struct Row {
    seq: Seq,
    head: i64,
    kept: Option<Json<RoomState>>,
    #[sqlx(flatten)]
    facts: Facts,
}

/// As of now. It checks nobody's access.
pub async fn current(content: &Content, room: &RoomId) -> Result<RoomState> {
    task::follow(content, room).await?;
    work_out(content, room).await
}

/// Runs until the server drains. Any number of servers may do so at once.
pub fn start(content: &Content, changed: ChangedRooms, draining: &CancellationToken) {
    let (content, mut follower) = (content.clone(), Follower::new(changed));
    spawn(draining.clone().run_until_cancelled_owned(async move {
        loop {
            let among = follower.next().await;
            let look = behind(&content, among.as_deref());
            let Some(rooms) = at_leisure("find rooms that moved on", look).await else { continue };
            follower.found(among.as_deref(), &Vec::from_iter(&rooms));
            for room in rooms {
                at_leisure("work out where a room stands", work_out(&content, &room)).await;
            }
        }
    }));
}

async fn behind(content: &Content, among: Option<&[RoomId]>) -> Result<Vec<RoomId>> {
    let query =
        if among.is_some() { behind!("id = ANY($4)") } else { behind!("$4::text[] IS NULL") };
    let query = sqlx::query_scalar(query).bind(PLAN_PAUSE_SECONDS).bind(PLAN_AGE_SECONDS);
    let query = query.bind(ROOMS_PER_ROUND).bind(among);
    content.database.run(async |from| Ok(query.fetch_all(from).await?)).await
}

async fn work_out(content: &Content, room: &RoomId) -> Result<RoomState> {
    // Read before the sign-off, so that the row never claims a change which it lacks.
    let query = sqlx::query_as(concat!(
        "SELECT ",
        basis!(),
        " AS seq, coalesce(plans.head, 0) AS head, kept.state AS kept, archived,
            coalesce(total, 0) AS tasks, coalesce(done, 0) AS tasks_done,
            coalesce(greatest(edited_at, (
                SELECT max(greatest(ts, (retired->>'ts')::bigint)) FROM decisions WHERE room_id = $1
            )), 0) AS changed_at,
            ARRAY(SELECT handle FROM members WHERE room_id = $1 AND role IN ('editor', 'admin'))
                AS editors,
            ARRAY(SELECT handle FROM members WHERE room_id = $1 AND role = 'admin') AS admins,
            ARRAY(SELECT DISTINCT owner FROM tasks JOIN members USING (room_id)
                WHERE room_id = $1 AND handle = owner AND NOT done AND NOT gone) AS owners,
            ARRAY(SELECT DISTINCT assigned_by FROM tasks JOIN members USING (room_id)
                WHERE room_id = $1 AND handle = assigned_by AND owner <> assigned_by
                    AND NOT done AND NOT gone) AS assigners
         FROM rooms LEFT JOIN plans ON plans.room_id = id
         LEFT JOIN task_lists ON task_lists.room_id = id
         LEFT JOIN room_states AS kept ON kept.room_id = id
         WHERE id = $1 AND NOT deleted"
    ));
    let query = query.bind(room);
    let row = content.database.run(async |from| Ok(query.fetch_optional(from).await?)).await?;
    let Row { seq, head, kept, facts } = row.ok_or_else(Refusal::no_room)?;
    let before = kept.map(|kept| kept.0).unwrap_or_default();
    let state = rule::state(&facts, &sign_off::status(content, room).await?, &before);
    let keep = sqlx::query(
        "WITH kept AS (
            INSERT INTO room_states AS old (room_id, seq, head, state)
            SELECT id, $2, $3, $4 FROM rooms WHERE id = $1 AND NOT deleted
            ON CONFLICT (room_id) DO UPDATE
            SET seq = excluded.seq, head = excluded.head, state = excluded.state, kept_at = DEFAULT
            WHERE old.seq <= excluded.seq AND old.head <= excluded.head
                AND (old.seq, old.head, old.state) <> (excluded.seq, excluded.head, excluded.state)
            RETURNING room_id
         )
         INSERT INTO account_news (rooms, inbox) SELECT ARRAY[room_id], false FROM kept WHERE $5",
    );
    let keep = keep.bind(room).bind(seq).bind(head).bind(Json(&state)).bind(state != before);
    content.database.run(async |to| Ok(keep.execute(to).await?)).await?;
    Ok(state)
}
