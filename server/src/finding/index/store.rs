//! The index's rows: a room's cursor, and the terms of its documents.

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{Refusal, RoomId, SearchKind, Seq, Timestamp};
use sqlx::PgConnection;

use super::words;

#[derive(sqlx::FromRow)]
pub struct Cursor {
    pub seq: Seq,
    pub notes_seq: Seq,
    pub redo_from: Seq,
    pub redo_to: Seq,
    pub plan_head: i64,
}

/// A text to index.
#[derive(sqlx::FromRow)]
pub struct Source {
    pub place: i64,
    pub ts: Timestamp,
    pub author: Option<String>,
    pub text: String,
    /// Set for a note, which is compared with its source by this.
    pub digest: Option<i64>,
}

/// Texts of one kind, as columns.
#[derive(Default)]
pub struct Documents {
    places: Vec<i64>,
    times: Vec<Timestamp>,
    terms: Vec<String>,
    authors: Vec<Option<String>>,
    digests: Vec<Option<i64>>,
}

impl Documents {
    /// Cutting long texts into words takes a while, so it is done off the async threads.
    pub async fn of(sources: Vec<Source>) -> Result<Self> {
        if sources.is_empty() {
            return Ok(Self::default());
        }
        let work = aside(move || {
            let columns = sources.into_iter().map(|Source { place, ts, author, text, digest }| {
                (place, ts, words::terms(&text), author, digest)
            });
            let (places, times, terms, authors, digests) = columns.collect();
            Self { places, times, terms, authors, digests }
        });
        work.await
    }
}

/// Holds the room's cursor until the transaction ends. The room's own writes never wait for it.
pub async fn lock(transaction: &mut PgConnection, room: &RoomId) -> Result<Cursor> {
    let cursor = sqlx::query_as(
        "INSERT INTO index_cursors AS old (room_id)
         SELECT id FROM rooms WHERE id = $1 AND NOT deleted
         ON CONFLICT (room_id) DO UPDATE SET seq = old.seq
         RETURNING seq, notes_seq, redo_from, redo_to, plan_head",
    );
    Ok(cursor.bind(room).fetch_optional(transaction).await?.ok_or_else(Refusal::no_room)?)
}

/// Replaces these documents. One that has no words left leaves the index, unless it is a note.
pub async fn write(
    transaction: &mut PgConnection,
    room: &RoomId,
    kind: SearchKind,
    documents: &Documents,
) -> Result<()> {
    if documents.places.is_empty() {
        return Ok(());
    }
    let query = sqlx::query(
        "WITH fresh AS (
            SELECT *, terms = '' AND digest IS NULL AS leaves
            FROM unnest($3::bigint[], $4::bigint[], $5::text[], $6::text[], $7::bigint[])
                AS _(place, ts, terms, author, digest)
         ), emptied AS (
            DELETE FROM index_documents WHERE room_id = $1 AND kind = $2
                AND place = ANY(ARRAY(SELECT place FROM fresh WHERE leaves))
         )
         INSERT INTO index_documents AS old (room_id, kind, place, ts, terms, author, digest)
         SELECT $1, $2, place, ts, array_to_tsvector(string_to_array(terms, ' ')), author, digest
         FROM fresh WHERE NOT leaves
         ON CONFLICT (room_id, kind, place) DO UPDATE
         SET (ts, terms, author, digest) =
            (excluded.ts, excluded.terms, excluded.author, excluded.digest)
         WHERE (old.terms, old.author, old.digest)
            IS DISTINCT FROM (excluded.terms, excluded.author, excluded.digest)",
    );
    let Documents { places, times, terms, authors, digests } = documents;
    let query = query.bind(room).bind(kind).bind(places).bind(times).bind(terms);
    query.bind(authors).bind(digests).execute(transaction).await?;
    Ok(())
}
