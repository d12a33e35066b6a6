//! A job's row. Whoever writes one holds its room's lock.

use planroom_base::error::Result;
use planroom_protocol::{
    Ending, Handle, Receipt, Refusal, RequestId, Research, ResearchDocument, ResearchNumber,
    ResearchSource, ResearchState, RoomId, Timestamp, TurnId, limits,
};
use sqlx::{PgConnection, types::Json};

use super::Findings;
use crate::planning::job::{KEY_WITHDRAWN, SERVER_LOST};

const TITLE_CHARS: usize = 100;

/// What a run starts from.
#[derive(sqlx::FromRow)]
pub(super) struct Stored {
    pub number: ResearchNumber,
    pub started_by: Handle,
    pub brief: String,
    pub run: TurnId,
    pub restarts: i32,
    pub web: Option<Json<Findings>>,
    pub done: bool,
}

#[derive(sqlx::FromRow)]
struct Summary {
    number: ResearchNumber,
    title: String,
    started_by: Handle,
    created_at: Timestamp,
    step: Option<String>,
    cause: Option<String>,
    receipt: Option<Json<Receipt>>,
}

#[derive(sqlx::FromRow)]
struct Whole {
    #[sqlx(flatten)]
    summary: Summary,
    brief: String,
    steps: Vec<String>,
    body: Option<String>,
    sources: Json<Vec<ResearchSource>>,
}

macro_rules! select_summary {
    ($more:literal, $rest:literal) => {
        concat!(
            "SELECT number, title, started_by, created_at, steps[cardinality(steps)] AS step,
                cause, receipt",
            $more,
            " FROM research LEFT JOIN receipts ON turn_id = run
             WHERE research.room_id = $1 AND NOT deleted ",
            $rest
        )
    };
}

macro_rules! select_stored {
    ($rest:literal) => {
        concat!(
            "SELECT number, started_by, brief, run, restarts, web, body IS NOT NULL AS done
             FROM research WHERE room_id = $1 AND ",
            $rest
        )
    };
}

impl From<Summary> for Research {
    fn from(row: Summary) -> Self {
        let receipt = row.receipt.map(|receipt| receipt.0);
        let failed = |why: &str| (ResearchState::Failed, Some(why.to_owned()));
        let (state, detail) = match receipt.as_ref().map(|receipt| receipt.ending) {
            None => (ResearchState::Running, row.step),
            Some(Ending::Done) => (ResearchState::Done, None),
            Some(Ending::Stopped) => (ResearchState::Cancelled, None),
            Some(Ending::Failed | Ending::Unknown) => (ResearchState::Failed, row.cause),
            Some(Ending::Fenced) => failed(KEY_WITHDRAWN),
            Some(Ending::Interrupted) => failed(SERVER_LOST),
        };
        let Summary { number, title, started_by, created_at, .. } = row;
        Self { number, title, started_by, created_at, state, detail, receipt }
    }
}

pub async fn list(from: &mut PgConnection, room: &RoomId) -> Result<Vec<Research>> {
    let query = sqlx::query_as(select_summary!("", "ORDER BY number DESC"));
    let rows: Vec<Summary> = query.bind(room).fetch_all(from).await?;
    Ok(rows.into_iter().map(Research::from).collect())
}

pub async fn document(
    from: &mut PgConnection,
    room: &RoomId,
    number: ResearchNumber,
) -> Result<ResearchDocument> {
    let query = sqlx::query_as(select_summary!(", brief, steps, body, sources", "AND number = $2"));
    let row: Option<Whole> = query.bind(room).bind(number).fetch_optional(from).await?;
    let Whole { summary, brief, steps, body, sources } = row.ok_or_else(missing)?;
    Ok(ResearchDocument { research: summary.into(), brief, steps, body, sources: sources.0 })
}

pub(super) async fn get(
    from: &mut PgConnection,
    room: &RoomId,
    number: ResearchNumber,
) -> Result<Stored> {
    let query = sqlx::query_as(select_stored!("number = $2 AND NOT deleted"));
    Ok(query.bind(room).bind(number).fetch_optional(from).await?.ok_or_else(missing)?)
}

pub(super) async fn by_request(
    from: &mut PgConnection,
    room: &RoomId,
    request: RequestId,
) -> Result<Option<Stored>> {
    let query = sqlx::query_as(select_stored!("request_id = $2"));
    Ok(query.bind(room).bind(request).fetch_optional(from).await?)
}

pub(super) async fn next_number(from: &mut PgConnection, room: &RoomId) -> Result<ResearchNumber> {
    let query = sqlx::query_as(
        "SELECT coalesce(max(number), 0) + 1, count(*) FILTER (WHERE NOT deleted)
         FROM research WHERE room_id = $1",
    );
    let (number, kept): (ResearchNumber, i64) = query.bind(room).fetch_one(from).await?;
    let limit = limits::ROOM_RESEARCH;
    if kept >= limit as i64 {
        let message = format!("A room keeps at most {limit} research jobs. Delete some first.");
        return Err(Refusal::conflict(message).into());
    }
    Ok(number)
}

pub(super) async fn erase(
    transaction: &mut PgConnection,
    room: &RoomId,
    number: ResearchNumber,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE research SET deleted = true, title = '', brief = '', steps = '{}', web = NULL,
            body = NULL, sources = '[]', cause = NULL, lease_until = NULL
         WHERE room_id = $1 AND number = $2",
    );
    query.bind(room).bind(number).execute(transaction).await?;
    Ok(())
}

/// The start of `text`, on one line.
pub fn title(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(TITLE_CHARS) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}

fn missing() -> Refusal {
    Refusal::not_found("This room has no research of that number. It may have been deleted.")
}
