//! The threads that checks of the plan make, and which findings would only repeat one.

use std::ops::RangeInclusive;

use planroom_base::error::Result;
use planroom_protocol::{
    Anchor, Finding, FindingKind, Handle, RequestId, RoomId, Surroundings, limits,
};
use planroom_text::document::Quoted;
use sha2::{Digest, Sha256};
use sqlx::{PgConnection, types::Json};

use super::store::{self, Place, Remark};
use crate::content::Content;

/// A finding that is about to be stored.
pub struct NewFinding {
    /// Makes it safe to store again.
    pub request: RequestId,
    pub finding: Finding,
    pub text: String,
    pub quoted: Quoted,
}

/// A finding that the room has been given, whether it is open, resolved or deleted.
pub struct Given {
    pub finding: Finding,
    /// Where its passage is, and how that reads. Unset once the passage has gone, or was edited
    /// and the thread closed: what is found there then is news.
    pub passage: Option<(RangeInclusive<usize>, String)>,
}

impl Given {
    /// A model never words or quotes a fault the same way twice, so this goes by what it is about.
    pub fn covers(&self, finding: &Finding, lines: &RangeInclusive<usize>, quote: &str) -> bool {
        let overlapping = self
            .passage
            .as_ref()
            .filter(|(own, _)| own.start() <= lines.end() && lines.start() <= own.end());
        self.finding == *finding
            && match finding.kind {
                FindingKind::Dropped | FindingKind::Unapplied => true,
                FindingKind::Contradiction => self.passage.is_some(),
                FindingKind::Unclear => overlapping.is_some(),
                _ => overlapping.is_some_and(|(_, own)| own == quote),
            }
    }
}

/// The lines of a quote that starts on line `first`.
pub fn lines_of(first: usize, quote: &str) -> RangeInclusive<usize> {
    first..=first + quote.trim_end().matches('\n').count()
}

#[derive(sqlx::FromRow)]
struct Row {
    finding: Json<Finding>,
    quote: Option<String>,
    quote_hash: Vec<u8>,
    anchor: Json<Anchor>,
    surroundings: Option<Json<Vec<Surroundings>>>,
    is_open: bool,
}

pub async fn given(content: &Content, room: &RoomId) -> Result<Vec<Given>> {
    let query = sqlx::query_as(
        "SELECT finding, quote, quote_hash, anchor, surroundings,
            body IS NOT NULL AND resolved IS NULL AS is_open
         FROM comments WHERE room_id = $1 AND finding IS NOT NULL ORDER BY number DESC LIMIT $2",
    );
    let query = query.bind(room).bind(limits::ROOM_COMMENTS as i64);
    let rows: Vec<Row> =
        content.database.run(async |from| Ok(query.fetch_all(from).await?)).await?;
    let quoted = |row: &Row| Quoted {
        quote: row.quote.clone().unwrap_or_default(),
        anchor: row.anchor.0,
        surroundings: row.surroundings.clone().map(|it| it.0).unwrap_or_default(),
    };
    let quoted = Vec::from_iter(rows.iter().map(quoted));
    let passages = content.plans.passages(room, quoted).await?;
    let mut given = Vec::new();
    for (row, passage) in rows.into_iter().zip(passages) {
        let passage = passage.filter(|it| row.is_open || hash(&it.text) == row.quote_hash);
        let passage = passage.map(|it| (lines_of(it.line, &it.text), it.text));
        given.push(Given { finding: row.finding.0, passage });
    }
    Ok(given)
}

/// How many more threads the room has space for.
pub async fn space(connection: &mut PgConnection, room: &RoomId) -> Result<usize> {
    let store::Counts { comments, open_threads } = store::counts(connection, room).await?;
    let left =
        (limits::ROOM_COMMENTS as i64 - comments).min(limits::OPEN_THREADS as i64 - open_threads);
    Ok(usize::try_from(left).unwrap_or_default())
}

/// Under the room's lock. Its words mention nobody, and ask the Planner nothing. False if it is
/// stored already.
pub async fn insert(
    transaction: &mut PgConnection,
    room: &RoomId,
    author: &Handle,
    NewFinding { request, finding, text, quoted }: &NewFinding,
) -> Result<bool> {
    if store::stub(transaction, room, None, Some(*request)).await?.is_some() {
        return Ok(false);
    }
    let place = Place::Passage { quoted, suggestion: None };
    let remark = Remark { request: *request, author, text, place, by_agent: false };
    let number = store::insert(transaction, room, &remark, &[]).await?;
    let query = sqlx::query(
        "UPDATE comments SET finding = $3, quote_hash = $4 WHERE room_id = $1 AND number = $2",
    );
    let query = query.bind(room).bind(number).bind(Json(finding)).bind(hash(&quoted.quote));
    query.execute(transaction).await?;
    Ok(true)
}

fn hash(quote: &str) -> Vec<u8> {
    Sha256::digest(quote).to_vec()
}
