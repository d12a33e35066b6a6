//! Reads and writes comments.

use planroom_base::error::Result;
use planroom_protocol::{
    Anchor, Comment, CommentNumber, Finding, Handle, Refusal, RequestId, Resolution,
    RevisionNumber, RoomId, Suggestion, Surroundings, Thread, Timestamp, TurnId,
};
use planroom_text::document::Quoted;
use sqlx::{PgConnection, types::Json};

use super::asking;

/// A comment that is about to be stored.
pub struct Remark<'a> {
    pub request: RequestId,
    pub author: &'a Handle,
    pub text: &'a str,
    pub place: Place<'a>,
    pub by_agent: bool,
}

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Passage { quoted: &'a Quoted, suggestion: Option<&'a str> },
    Thread(CommentNumber),
}

/// What is left of a comment even when it is deleted.
#[derive(sqlx::FromRow)]
pub struct Stub {
    pub number: CommentNumber,
    pub thread: CommentNumber,
    pub author: Handle,
    pub body: Option<String>,
    pub quote: Option<String>,
    pub suggestion: Option<String>,
}

impl Stub {
    pub fn is_on(&self, quote: &str, suggestion: Option<&str>) -> bool {
        self.quote.as_deref() == Some(quote) && self.suggestion.as_deref() == suggestion
    }
}

#[derive(sqlx::FromRow)]
pub struct Counts {
    pub comments: i64,
    pub open_threads: i64,
}

#[derive(sqlx::FromRow)]
struct Row {
    number: CommentNumber,
    author: Handle,
    ts: Timestamp,
    body: String,
    quote: Option<String>,
    anchor: Option<Json<Anchor>>,
    surroundings: Option<Json<Vec<Surroundings>>>,
    suggestion: Option<String>,
    applied_in: Option<RevisionNumber>,
    addressed_in: Option<TurnId>,
    resolved: Option<Json<Resolution>>,
    by_agent: bool,
    finding: Option<Json<Finding>>,
}

pub fn missing(number: CommentNumber) -> Refusal {
    Refusal::not_found(format!("This room has no comment {number}. It may have been deleted."))
}

/// All threads, or `only` one, without their passages.
pub async fn threads(
    connection: &mut PgConnection,
    room: &RoomId,
    only: Option<CommentNumber>,
) -> Result<Vec<Thread>> {
    let query = sqlx::query_as(
        "SELECT number, author, ts, body, quote, anchor, surroundings, suggestion, applied_in,
            resolved, by_agent, finding, edit.turn_id AS addressed_in
         FROM comments LEFT JOIN plan_turns AS edit
            ON edit.room_id = $1 AND edit.turn_id = addressed_in AND undone_by IS NULL
         WHERE comments.room_id = $1 AND body IS NOT NULL AND ($2::bigint IS NULL OR thread = $2)
         ORDER BY thread, number",
    );
    let rows: Vec<Row> = query.bind(room).bind(only).fetch_all(&mut *connection).await?;
    let mut answers = asking::answers(connection, room, only).await?;
    let mut threads: Vec<Thread> = Vec::new();
    for row in rows {
        let Row { number, author, ts, body, applied_in, by_agent, .. } = row;
        let planner = answers.remove(&number);
        let comment = Comment { number, author, ts, text: body, planner, by_agent };
        if let Some((quote, Json(anchor))) = row.quote.zip(row.anchor) {
            let Quoted { quote, anchor, surroundings } =
                Quoted::new(quote, anchor, row.surroundings.map(|it| it.0));
            threads.push(Thread {
                comment,
                quote,
                anchor,
                surroundings,
                passage: None,
                suggestion: row.suggestion.map(|text| Suggestion { text, applied_in }),
                finding: row.finding.map(|it| it.0),
                replies: Vec::new(),
                addressed_in: row.addressed_in,
                resolved: row.resolved.map(|it| it.0),
            });
        } else if let Some(thread) = threads.last_mut() {
            thread.replies.push(comment);
        }
    }
    Ok(threads)
}

pub async fn thread(
    connection: &mut PgConnection,
    room: &RoomId,
    number: CommentNumber,
) -> Result<Thread> {
    Ok(threads(connection, room, Some(number)).await?.pop().ok_or_else(|| missing(number))?)
}

/// The comment with this number, or the one made by this request.
pub async fn stub(
    connection: &mut PgConnection,
    room: &RoomId,
    number: Option<CommentNumber>,
    request: Option<RequestId>,
) -> Result<Option<Stub>> {
    let query = sqlx::query_as(
        "SELECT number, thread, author, body, quote, suggestion FROM comments
         WHERE room_id = $1 AND (number = $2 OR request_id = $3)",
    );
    Ok(query.bind(room).bind(number).bind(request).fetch_optional(connection).await?)
}

pub async fn counts(connection: &mut PgConnection, room: &RoomId) -> Result<Counts> {
    let query = sqlx::query_as(
        "SELECT count(*) AS comments,
            count(*) FILTER (WHERE number = thread AND resolved IS NULL) AS open_threads
         FROM comments WHERE room_id = $1 AND body IS NOT NULL",
    );
    Ok(query.bind(room).fetch_one(connection).await?)
}

pub async fn insert(
    connection: &mut PgConnection,
    room: &RoomId,
    remark: &Remark<'_>,
    mentioned: &[Handle],
) -> Result<CommentNumber> {
    let (thread, quoted, suggestion) = match remark.place {
        Place::Passage { quoted, suggestion } => (None, Some(quoted), suggestion),
        Place::Thread(thread) => (Some(thread), None, None),
    };
    let query = sqlx::query_scalar(
        "INSERT INTO comments
            (room_id, number, thread, request_id, author, body, quote, anchor, mentioned,
             surroundings, suggestion, by_agent)
         SELECT $1, next, coalesce($2, next), $3, $4, $5, $6, $7, $8, $9, $10, $11
         FROM (SELECT coalesce(max(number), 0) + 1 AS next FROM comments WHERE room_id = $1) AS new
         RETURNING number",
    );
    let query = query.bind(room).bind(thread).bind(remark.request).bind(remark.author);
    let query = query.bind(remark.text).bind(quoted.map(|it| it.quote.as_str()));
    let query = query.bind(quoted.map(|it| Json(it.anchor))).bind(mentioned);
    let query = query.bind(quoted.map(|it| Json(&it.surroundings))).bind(suggestion);
    Ok(query.bind(remark.by_agent).fetch_one(connection).await?)
}

/// Erases a reply, or a whole thread, and returns the numbers of what it erased.
pub async fn erase(
    connection: &mut PgConnection,
    room: &RoomId,
    number: CommentNumber,
) -> Result<Vec<CommentNumber>> {
    let query = sqlx::query_scalar(
        "UPDATE comments SET body = NULL, quote = NULL, mentioned = '{}', surroundings = NULL,
            suggestion = NULL
         WHERE room_id = $1 AND $2 IN (number, thread) RETURNING number",
    );
    Ok(query.bind(room).bind(number).fetch_all(connection).await?)
}

pub async fn set_resolution(
    connection: &mut PgConnection,
    room: &RoomId,
    thread: CommentNumber,
    resolution: Option<Resolution>,
) -> Result<()> {
    let query = sqlx::query("UPDATE comments SET resolved = $3 WHERE room_id = $1 AND number = $2");
    query.bind(room).bind(thread).bind(resolution.map(Json)).execute(connection).await?;
    Ok(())
}

pub async fn set_addressed(
    connection: &mut PgConnection,
    room: &RoomId,
    threads: &[CommentNumber],
    turn: Option<&TurnId>,
) -> Result<()> {
    let query = "UPDATE comments SET addressed_in = $3 WHERE room_id = $1 AND number = ANY($2)";
    sqlx::query(query).bind(room).bind(threads).bind(turn).execute(connection).await?;
    Ok(())
}
