//! The inbox. What still holds is worked out at each reading, so no feature has to remember to empty it.

use std::cmp::Reverse;

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{
    Approval, Author, Handle, Inbox, InboxItem, InboxKind, Pos, RoomId, Timestamp, limits, mention,
};
use planroom_rules::Room;
use planroom_store::database::Database;
use sqlx::{PgConnection, types::Json};

use super::{unread, wording};
use crate::{content::event::Event, finding::snippet::snippet};

/// An answer is stale by the index's digest only once that is of a later text than the answer's.
const WAITING: &str = "
    WITH mine AS NOT MATERIALIZED (
        SELECT room_id, title, role FROM members JOIN rooms ON id = room_id
        WHERE handle = $1 AND NOT archived
    ) (
        SELECT 'mention' AS kind, room_id, title, pos AS place, ts, entry->'author' AS author,
            entry->>'text' AS text
        FROM mentions JOIN mine USING (room_id) JOIN entries USING (room_id, pos)
        WHERE handle = $1 AND NOT dismissed AND (late OR pos > (
            SELECT mark.pos FROM read_marks AS mark
            WHERE mark.room_id = mentions.room_id AND mark.handle = $1))
        ORDER BY ts DESC, room_id, pos DESC LIMIT $2
    ) UNION ALL (
        SELECT 'question', room_id, title, number, ts, jsonb_build_object('kind', 'agent'), body
        FROM questions JOIN mine USING (room_id)
        WHERE closed_by IS NULL AND role IN ('editor', 'admin') AND NOT EXISTS (
            SELECT FROM picks
            WHERE picks.room_id = questions.room_id AND question = number AND handle = $1)
    ) UNION ALL (
        SELECT 'sign_off', room_id, title, revision,
            greatest(asked_at, CASE WHEN verdict IS NOT NULL THEN greatest(plan_at, decided_at) END),
            jsonb_build_object('kind', 'member', 'handle', asked_by), ''
        FROM reviewers JOIN mine USING (room_id)
        LEFT JOIN index_cursors USING (room_id) LEFT JOIN plans USING (room_id), LATERAL (
            SELECT coalesce(array_agg(number ORDER BY number) FILTER (WHERE retired IS NULL), '{}')
                AS standing, max(greatest(made.ts, (retired->>'ts')::bigint)) AS decided_at
            FROM decisions AS made WHERE made.room_id = reviewers.room_id) AS ledger
        WHERE handle = $1 AND listed AND (digest = '' OR outdated OR reviewers.decisions <> standing
            OR (plan_head = head OR plan_at > answered_at) AND digest <> CASE
                WHEN sections = '{}' THEN plan_digest
                ELSE section_digests->>array_to_string(sections, chr(10)) END)
    ) UNION ALL (
        SELECT 'comment', room_id, title, said.number, said.ts,
            jsonb_build_object('kind', 'member', 'handle', said.author), said.body
        FROM comments AS said JOIN mine USING (room_id)
        WHERE mentioned @> ARRAY[$1] AND NOT EXISTS (
            SELECT FROM comments WHERE room_id = said.room_id AND thread = said.thread
                AND (resolved IS NOT NULL OR author = $1 AND number >= said.number))
    ) UNION ALL (
        SELECT 'access_request', room_id, title, number, asked_at,
            jsonb_build_object('kind', 'member', 'handle', handle), ''
        FROM access_requests JOIN mine USING (room_id) JOIN users USING (handle)
        WHERE role = 'admin' AND declined_at IS NULL AND NOT disabled AND NOT guest
            AND NOT (SELECT me.guest FROM users AS me WHERE me.handle = $1)
    )
    ORDER BY ts DESC, room_id, kind, place DESC LIMIT $2";

/// The news that is unseen and still holds. `words` has no row for what is deleted or dealt with.
const NEWS: &str = "
    SELECT notice.kind, notice.room_id, title, place, notice.ts, event, words.text,
        jsonb_strip_nulls(jsonb_build_object('handle', actor,
            'kind', CASE WHEN actor IS NULL THEN 'agent' ELSE 'member' END)) AS author
    FROM notices AS notice JOIN read_marks AS mark USING (room_id, handle)
    JOIN rooms ON id = notice.room_id, LATERAL (
        SELECT left(entry->>'text', 1000) AS text FROM entries
        WHERE notice.kind IN ('reply', 'turn') AND room_id = notice.room_id AND pos = place
            AND NOT entry ? 'deleted'
        UNION ALL SELECT coalesce(nullif(said.body, ''), said.suggestion, '') FROM comments AS said
        WHERE notice.kind IN ('comment_reply', 'suggestion') AND said.room_id = notice.room_id
            AND said.number = place AND said.body IS NOT NULL AND NOT EXISTS (
                SELECT FROM comments WHERE room_id = said.room_id AND thread = said.thread
                    AND ((resolved->>'ts')::bigint >= said.ts
                        OR author = $1 AND number > said.number))
        UNION ALL SELECT note FROM reviewers
        WHERE notice.kind = 'verdict' AND room_id = notice.room_id AND handle = actor
        UNION ALL SELECT tasks.words FROM tasks
        WHERE notice.kind = 'task' AND room_id = notice.room_id AND number = notice.place
            AND tasks.owner = $1 AND NOT done AND NOT gone
        UNION ALL SELECT '' WHERE notice.kind IN ('signed_off', 'news')
            OR notice.kind = 'outdated' AND EXISTS (
                SELECT FROM reviewers WHERE room_id = notice.room_id AND listed AND outdated)
    ) AS words
    WHERE notice.handle = $1 AND NOT seen AND NOT archived AND coalesce(notice.pos > mark.pos, true)
    ORDER BY notice.ts DESC, notice.room_id, notice.kind, place DESC LIMIT $2";

#[derive(sqlx::FromRow)]
struct Row {
    kind: InboxKind,
    room_id: RoomId,
    title: String,
    place: i64,
    ts: Timestamp,
    author: Json<Author>,
    text: String,
    #[sqlx(default)]
    event: Option<Json<Event>>,
}

/// `awaiting` is the oldest call in each room that waits for this member's approval.
pub async fn read(
    database: &Database,
    handle: &Handle,
    awaiting: Vec<(Room, Approval)>,
) -> Result<Inbox> {
    let mut rows = database.snapshot(async |from| stored(from, handle).await).await?;
    rows.extend(awaiting.into_iter().map(|(room, approval)| Row {
        kind: InboxKind::Approval,
        room_id: room.id,
        title: room.title,
        place: approval.asked_at,
        ts: approval.asked_at,
        author: Json(Author::Agent),
        text: approval.proposal.title,
        event: None,
    }));
    rows.sort_by_key(|row| Reverse(row.ts));
    let more = rows.len() > limits::INBOX_ITEMS;
    let handle = handle.clone();
    let items = aside(move || {
        rows.into_iter().take(limits::INBOX_ITEMS).filter_map(|row| item(row, &handle)).collect()
    });
    Ok(Inbox { items: items.await?, more })
}

async fn stored(connection: &mut PgConnection, handle: &Handle) -> Result<Vec<Row>> {
    let most = limits::INBOX_ITEMS as i64 + 1;
    let waiting = sqlx::query_as(WAITING).bind(handle).bind(most);
    let mut rows: Vec<Row> = waiting.fetch_all(&mut *connection).await?;
    let news: Vec<Row> = sqlx::query_as(NEWS).bind(handle).bind(most).fetch_all(connection).await?;
    rows.extend(news);
    Ok(rows)
}

/// `None` for a mention that was deleted or edited away since it was indexed.
fn item(row: Row, handle: &Handle) -> Option<InboxItem> {
    let Row { kind, room_id: room, title, place, ts, author, text, event } = row;
    let snippet = if matches!(kind, InboxKind::Mention | InboxKind::Comment) {
        let (_, range) = mention::find(&text, std::slice::from_ref(handle)).pop()?;
        snippet(&text, range.start, std::slice::from_ref(&range))
    } else {
        snippet(&text, 0, &[])
    };
    let who =
        if let Author::Member { handle } = &*author { handle.as_str() } else { "The Planner" };
    let (headline, query) = wording::describe(kind, who, place, event.as_deref());
    let dismissible = event.is_some() || matches!(kind, InboxKind::Mention | InboxKind::Reply);
    let path = format!("/rooms/{room}?{query}");
    Some(InboxItem {
        kind,
        room,
        title,
        place,
        by: author.0,
        ts,
        snippet,
        headline,
        path,
        dismissible,
    })
}

/// Takes one mention out of the inbox, and leaves the read mark where it is. Safe to repeat.
pub async fn dismiss(
    connection: &mut PgConnection,
    room: &RoomId,
    handle: &Handle,
    pos: Pos,
) -> Result<()> {
    unread::mark(connection, room, handle).await?;
    let query = sqlx::query(
        "WITH done AS (
            UPDATE mentions SET dismissed = true WHERE room_id = $1 AND handle = $2 AND pos = $3
         )
         UPDATE read_marks SET changes = changes + 1 WHERE room_id = $1 AND handle = $2",
    );
    query.bind(room).bind(handle).bind(pos).execute(connection).await?;
    Ok(())
}
