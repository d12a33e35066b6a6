//! Puts news into inboxes and the queue for mail, and takes it out once it has been seen.

use planroom_base::error::Result;
use planroom_protocol::{Handle, InboxKind, Pos, RoomId, Seen, Seq};
use sqlx::{PgConnection, types::Json};

use crate::content::event::Recorded;

pub struct Notice<'a> {
    pub kind: InboxKind,
    pub place: i64,
    /// The entry that tells of it, if one does. Reading that clears it.
    pub pos: Option<Pos>,
    pub about: &'a Recorded,
}

impl Notice<'_> {
    /// Not to the one who caused it, nor to anyone who has read it already or left the room.
    pub async fn give(self, transaction: &mut PgConnection, to: &[Handle]) -> Result<()> {
        let Recorded { room, ts, by, event, .. } = self.about;
        let query = sqlx::query_scalar(
            "INSERT INTO notices (room_id, handle, kind, place, actor, ts, pos, event)
             SELECT $1, handle, $3, $4, $5, $6, $7, $8
             FROM members JOIN read_marks AS mark USING (room_id, handle)
             WHERE room_id = $1 AND handle = ANY($2) AND handle IS DISTINCT FROM $5
                AND coalesce($7 > mark.pos, true)
             ORDER BY handle FOR KEY SHARE OF members
             ON CONFLICT (room_id, handle, kind, place)
             DO UPDATE SET actor = $5, ts = $6, pos = $7, event = $8, seen = false
             RETURNING handle",
        );
        let query = query.bind(room).bind(to).bind(self.kind).bind(self.place).bind(by).bind(ts);
        let query = query.bind(self.pos).bind(Json(event));
        let told: Vec<Handle> = query.fetch_all(&mut *transaction).await?;
        announce(transaction, room, &told).await?;
        queue_mail(transaction, room, &told, self.kind, self.place).await
    }
}

/// Gives news that needs no kind of its own. `attention/wording.rs` words it by its event, and it
/// is mailed with reviews.
pub async fn give_news(
    transaction: &mut PgConnection,
    about: &Recorded,
    to: &[Handle],
) -> Result<()> {
    let news = Notice { kind: InboxKind::News, place: about.number, pos: None, about };
    news.give(transaction, to).await
}

/// Takes back all of the room's news of the same type of event.
pub async fn retract_news(transaction: &mut PgConnection, about: &Recorded) -> Result<()> {
    let query = sqlx::query_scalar(
        "DELETE FROM notices
         WHERE room_id = $1 AND kind = 'news' AND event->'type' = $2::jsonb->'type' RETURNING handle",
    );
    let query = query.bind(&about.room).bind(Json(&about.event));
    let told_before: Vec<Handle> = query.fetch_all(&mut *transaction).await?;
    announce(transaction, &about.room, &told_before).await
}

/// For what the inbox finds by itself until it is answered, and so needs only its mail.
pub async fn await_answer(
    transaction: &mut PgConnection,
    about: &Recorded,
    of: &[Handle],
    kind: InboxKind,
    place: i64,
) -> Result<()> {
    let others = Vec::from_iter(of.iter().filter(|&it| Some(it) != about.by.as_ref()).cloned());
    queue_mail(transaction, &about.room, &others, kind, place).await
}

/// Takes back what later news replaces: everyone's, or only that of `actor`.
pub async fn retract(
    transaction: &mut PgConnection,
    room: &RoomId,
    kinds: &[InboxKind],
    actor: Option<&Handle>,
) -> Result<()> {
    for kind in kinds {
        let query = sqlx::query_scalar(
            "DELETE FROM notices
             WHERE room_id = $1 AND kind = $2 AND ($3::text IS NULL OR actor = $3) RETURNING handle",
        );
        let query = query.bind(room).bind(kind).bind(actor);
        let handles: Vec<Handle> = query.fetch_all(&mut *transaction).await?;
        announce(transaction, room, &handles).await?;
    }
    Ok(())
}

/// Tells authors of the replies that changed after `from`. The index calls it, after it has noted
/// mentions, so that a send pays nothing.
pub async fn of_replies(
    transaction: &mut PgConnection,
    room: &RoomId,
    (from, through): (Seq, Seq),
) -> Result<()> {
    let query = sqlx::query_as(
        "INSERT INTO notices (room_id, handle, kind, place, actor, ts, pos)
         SELECT $1, members.handle, 'reply', reply.pos, reply.entry->'author'->>'handle',
            (reply.entry->'ts')::bigint, reply.pos
         FROM entries AS reply
         JOIN entries AS said ON said.room_id = $1 AND said.pos = (reply.entry->>'replyTo')::bigint
         JOIN members ON members.room_id = $1 AND members.handle = said.entry->'author'->>'handle'
         JOIN read_marks AS mark ON mark.room_id = $1 AND mark.handle = members.handle
         WHERE reply.room_id = $1 AND reply.seq > $2 AND reply.seq <= $3 AND reply.pos > mark.pos
            AND reply.entry->'author'->>'handle' <> members.handle AND NOT EXISTS (
                SELECT FROM mentions
                WHERE room_id = $1 AND pos = reply.pos AND handle = members.handle)
         FOR KEY SHARE OF members
         ON CONFLICT DO NOTHING RETURNING handle, place",
    );
    let query = query.bind(room).bind(from).bind(through);
    let told: Vec<(Handle, Pos)> = query.fetch_all(&mut *transaction).await?;
    for (handle, pos) in &told {
        queue_mail(transaction, room, std::slice::from_ref(handle), InboxKind::Reply, *pos).await?;
    }
    announce(transaction, room, &Vec::from_iter(told.into_iter().map(|(handle, _)| handle))).await
}

/// News leaves the inbox. What waits for an answer stays, but is not mailed. Safe to repeat.
pub async fn see(
    connection: &mut PgConnection,
    room: &RoomId,
    handle: &Handle,
    Seen { kind, place }: Seen,
) -> Result<()> {
    let query = sqlx::query(
        "WITH unqueued AS (
            DELETE FROM mail_queue WHERE room_id = $1 AND handle = $2 AND kind = $3 AND place = $4
         )
         UPDATE notices SET seen = true
         WHERE room_id = $1 AND handle = $2 AND kind = $3 AND place = $4 AND NOT seen",
    );
    let query = query.bind(room).bind(handle).bind(kind).bind(mail_place(kind, place));
    if query.execute(&mut *connection).await?.rows_affected() > 0 {
        announce(connection, room, std::slice::from_ref(handle)).await?;
    }
    Ok(())
}

/// A member has one request to sign off in a room, whatever revision they last answered for.
pub fn mail_place(kind: InboxKind, place: i64) -> i64 {
    if kind == InboxKind::SignOff { 0 } else { place }
}

async fn queue_mail(
    transaction: &mut PgConnection,
    room: &RoomId,
    to: &[Handle],
    kind: InboxKind,
    place: i64,
) -> Result<()> {
    if !to.is_empty() {
        let query = sqlx::query("SELECT queue_mail($1, $2, $3, $4)").bind(room).bind(to);
        query.bind(kind).bind(place).execute(transaction).await?;
    }
    Ok(())
}

/// Has these members' open tabs read the inbox again, and drops the news that they have read past.
async fn announce(connection: &mut PgConnection, room: &RoomId, to: &[Handle]) -> Result<()> {
    if to.is_empty() {
        return Ok(());
    }
    let query = sqlx::query(
        "WITH marks AS (
            UPDATE read_marks SET changes = changes + 1 WHERE room_id = $1 AND handle = ANY($2)
            RETURNING handle, pos
         )
         DELETE FROM notices USING marks
         WHERE room_id = $1 AND notices.handle = marks.handle AND notices.pos <= marks.pos",
    );
    query.bind(room).bind(to).execute(connection).await?;
    Ok(())
}
