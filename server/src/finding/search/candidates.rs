//! Asks which texts of a tier may match, newest first, and reads them as they are now.

use std::sync::Arc;

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{DecisionNumber, RoomId, SearchKind};
use planroom_store::database::Database;

use super::{
    order::{Key, Tier},
    query::Query,
    rooms::Searched,
};

pub const BATCH: usize = 50;

#[derive(sqlx::FromRow)]
pub struct Candidate {
    #[sqlx(flatten)]
    pub key: Key,
    pub title: String,
    /// A handle, or the Planner's name.
    pub author: Option<String>,
    /// Unset for a plan, whose text is in its document.
    pub text: Option<String>,
    pub retired: bool,
    pub decision: Option<DecisionNumber>,
}

/// Where to look.
pub struct Scope<'a> {
    pub database: &'a Database,
    pub rooms: Arc<Vec<Searched>>,
    /// Those of them that have more than a title.
    pub indexed: Vec<RoomId>,
    pub author: Option<String>,
}

pub async fn read(
    scope: &Scope<'_>,
    query: &Arc<Query>,
    tier: &Tier,
    after: Option<&Key>,
) -> Result<Vec<Candidate>> {
    match tier.kinds[..] {
        [] => Ok(Vec::new()),
        [SearchKind::Room] if scope.author.is_some() => Ok(Vec::new()),
        [SearchKind::Room] => titles(scope, query.clone(), after.cloned()).await,
        _ => indexed(scope, tier, after).await,
    }
}

/// Titles are short, so they are read as they are, and a room costs the index nothing until it is
/// used. They come in the order of their rooms' ids, which activity does not change between pages.
async fn titles(
    scope: &Scope<'_>,
    query: Arc<Query>,
    after: Option<Key>,
) -> Result<Vec<Candidate>> {
    let rooms = scope.rooms.clone();
    let work = aside(move || {
        let rest = rooms.iter().filter(|it| after.as_ref().is_none_or(|key| it.id < key.room_id));
        let candidate = |Searched { id, title, active_at, .. }: &Searched| Candidate {
            key: Key { ts: *active_at, room_id: id.clone(), kind: SearchKind::Room, place: 0 },
            text: Some(title.clone()),
            title: title.clone(),
            author: None,
            retired: false,
            decision: None,
        };
        rest.filter(|it| query.find(&it.title).is_some()).take(BATCH).map(candidate).collect()
    });
    work.await
}

async fn indexed(scope: &Scope<'_>, tier: &Tier, after: Option<&Key>) -> Result<Vec<Candidate>> {
    let query = sqlx::query_as(
        "SELECT found.*, title, coalesce(note.retired, false) AS retired, note.decision,
            CASE WHEN entry IS NULL THEN note.author
                ELSE coalesce(entry->'author'->>'handle', 'planner') END AS author,
            CASE found.kind WHEN 'plan' THEN NULL
                WHEN 'file' THEN coalesce(file_names(entry), '')
                ELSE coalesce(entry->>'text', note.text, '') END AS text
         FROM (
            SELECT ts, room_id, kind, place FROM index_documents
            WHERE terms @@ $1::text::tsquery AND ($2::text IS NULL OR NOT terms @@ $2::tsquery)
                AND room_id IN (SELECT unnest($3::text[])) AND kind = ANY($4)
                AND ($5::text IS NULL OR author = $5)
                AND ($6::bigint IS NULL
                    OR ts <= $6 AND (ts, room_id, kind, place) < ($6, $7, $8, $9))
            ORDER BY ts DESC, room_id DESC, kind DESC, place DESC LIMIT $10
         ) AS found
         JOIN rooms ON id = found.room_id
         LEFT JOIN entries
            ON found.kind IN ('message', 'file') AND entries.room_id = id AND pos = found.place
         LEFT JOIN LATERAL (
            SELECT * FROM index_notes AS own
            WHERE (own.room_id, own.kind, own.place) = (found.room_id, found.kind, found.place)
            LIMIT 1
         ) AS note ON true
         ORDER BY found.ts DESC, found.room_id DESC, found.kind DESC, found.place DESC",
    )
    // Planned anew each time: a rare word is best found by term, and a common one by time.
    .persistent(false)
    .bind(&tier.with)
    .bind(&tier.without)
    .bind(&scope.indexed)
    .bind(Vec::from_iter(tier.kinds.iter().map(|kind| format!("{kind:?}").to_lowercase())))
    .bind(&scope.author)
    .bind(after.map(|key| key.ts))
    .bind(after.map(|key| &key.room_id))
    .bind(after.map(|key| key.kind))
    .bind(after.map(|key| key.place))
    .bind(BATCH as i64);
    // In a transaction, so that a pooler keeps the unnamed statement on one session.
    scope.database.snapshot(async |from| Ok(query.fetch_all(from).await?)).await
}
