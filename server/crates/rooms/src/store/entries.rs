//! Reads parts of a transcript, each bounded in entries and in bytes.

use planroom_base::error::Result;
use planroom_protocol::{Entry, EntryPage, Pos, Refusal, RoomId, Seq, limits};
use planroom_rules::Stamped;
use sqlx::{PgConnection, types::Json};

/// How much to read. The first entry is always read, however long it is.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub entries: usize,
    pub bytes: usize,
}

impl Budget {
    pub const PAGE: Self = Self { entries: limits::PAGE_ENTRIES, bytes: limits::PAGE_BYTES };
}

#[derive(Debug, Clone, Copy)]
pub enum Span {
    Latest,
    Before(Pos),
    After(Pos),
    /// As `Before`, for a prompt: reasoning takes none of the budget.
    SaidBefore(Pos),
}

impl Span {
    /// The page that a caller asks for with `before`, `after` or neither.
    pub fn asked(before: Option<Pos>, after: Option<Pos>) -> Result<Self, Refusal> {
        match (before, after) {
            (None, None) => Ok(Self::Latest),
            (Some(pos), None) => Ok(Self::Before(pos)),
            (None, Some(pos)) => Ok(Self::After(pos)),
            _ => Err(Refusal::invalid("Give `before` or `after`, not both.")),
        }
    }
}

/// Reads one entry past the budget to learn whether there is more, but not its JSON.
macro_rules! entries_within_budget {
    ($entries:literal, $condition:literal, $order:literal) => {
        concat!(
            "SELECT seq, CASE WHEN row_number() OVER run <= $3 AND sum(bytes) OVER run - bytes < $4
                THEN entry END
             FROM ",
            $entries,
            " WHERE room_id = $1 AND ",
            $condition,
            " WINDOW run AS (ORDER BY ",
            $order,
            " ROWS UNBOUNDED PRECEDING) ORDER BY ",
            $order,
            " LIMIT $3 + 1"
        )
    };
}

pub async fn page(
    connection: &mut PgConnection,
    room: &RoomId,
    span: Span,
    budget: Budget,
) -> Result<EntryPage> {
    const BACKWARD: &str = entries_within_budget!("entries", "pos < $2", "pos DESC");
    const FORWARD: &str = entries_within_budget!("entries", "pos > $2", "pos");
    const SAID: &str = entries_within_budget!(
        "(SELECT room_id, pos, seq, entry, bytes - coalesce(reasoning_bytes, 0) AS bytes
          FROM entries) AS said",
        "pos < $2",
        "pos DESC"
    );
    let (sql, from) = match span {
        Span::Latest => (BACKWARD, Pos::MAX),
        Span::Before(pos) => (BACKWARD, pos),
        Span::After(pos) => (FORWARD, pos),
        Span::SaidBefore(pos) => (SAID, pos),
    };
    let (found, more) = read(connection, sql, room, from, budget).await?;
    let mut entries: Vec<_> = found.into_iter().map(|stamped| stamped.entry).collect();
    entries.sort_by_key(|entry| entry.pos);
    Ok(EntryPage { entries, more })
}

/// Every entry changed after `seq`, in the order of the changes, or `None` if they are too many.
pub async fn changed_after(
    connection: &mut PgConnection,
    room: &RoomId,
    seq: Seq,
    budget: Budget,
) -> Result<Option<Vec<Stamped>>> {
    let sql = entries_within_budget!("entries", "seq > $2", "seq");
    let (found, more) = read(connection, sql, room, seq, budget).await?;
    Ok((!more).then_some(found))
}

async fn read(
    connection: &mut PgConnection,
    sql: &'static str,
    room: &RoomId,
    from: i64,
    budget: Budget,
) -> Result<(Vec<Stamped>, bool)> {
    let rows: Vec<(Seq, Option<Json<Entry>>)> = sqlx::query_as(sql)
        .bind(room)
        .bind(from)
        .bind(budget.entries as i64)
        .bind(budget.bytes as i64)
        .fetch_all(connection)
        .await?;
    let more = rows.last().is_some_and(|(_, entry)| entry.is_none());
    let found = rows.into_iter().map_while(|(seq, entry)| Some(Stamped { seq, entry: entry?.0 }));
    Ok((found.collect(), more))
}
