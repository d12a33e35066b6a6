//! Asks the Planner in a comment, and reads its answer.
//!
//! The request holds only the passage and the asker's own words. The rest of the thread is read
//! when the turn starts, and the answer is read from the transcript. So the answer appears with the
//! turn's last commit, behind its fence, and nobody else's words are copied.

use std::collections::BTreeMap;

use planroom_base::{clipping::clip, error::Result};
use planroom_harness::context::shorten_lines;
use planroom_protocol::{
    Comment, CommentNumber, Ending, Entry, Handle, PlannerAnswer, RequestId, Role, RoomId, Thread,
    Timestamp, TurnId, limits, mention,
};
use planroom_rules::{Draft, Room};
use sqlx::{PgConnection, types::Json};
use uuid::Uuid;

use super::store;
use crate::content::{decision::wording::quoted, forgetting};

const FOR_EDITORS: &str =
    "Only an editor's comment starts the Planner. An editor can ask it in a reply.";

#[derive(sqlx::FromRow)]
struct Asked {
    number: CommentNumber,
    refusal: Option<String>,
    waits: bool,
    turn: Option<TurnId>,
    ending: Option<Ending>,
    ts: Option<Timestamp>,
    words: Option<String>,
}

/// Queues the request of a comment that was just stored. If the room refuses it, the comment
/// stands and says why.
pub(super) async fn request(
    transaction: &mut PgConnection,
    draft: &mut Draft,
    by: &Handle,
    (thread, number): (CommentNumber, CommentNumber),
    words: &str,
    by_agent: bool,
) -> Result<()> {
    let room = draft.room().id.clone();
    let refusal = if draft.room().access.require(by, Role::Editor).is_err() {
        Some(FOR_EDITORS.to_owned())
    } else {
        let text = request_text(&store::thread(transaction, &room, thread).await?.quote, words);
        let refused =
            draft.request_answer(RequestId(Uuid::new_v4()), by, number, text, by_agent).err();
        refused.map(|refusal| match draft.room().lending.excludes(by) {
            Some(owner) => format!("The terms of @{owner}'s key leave @{by} out."),
            None => format!("{refusal} Ask again in a reply."),
        })
    };
    let query = "UPDATE comments SET asks = true, refusal = $3 WHERE room_id = $1 AND number = $2";
    sqlx::query(query).bind(&room).bind(number).bind(refusal).execute(transaction).await?;
    Ok(())
}

fn request_text(quote: &str, words: &str) -> String {
    let quote: Vec<_> = quote.trim().split(['\n', '\r']).map(|line| format!("> {line}")).collect();
    let asked = mention::without_leading_mention(words).trim_start_matches([',', ':', ' ']);
    format!("{}\n\n{}", quote.join("\n"), if asked.is_empty() { words } else { asked })
}

/// Takes the requests of deleted comments out of the queue and the transcript.
pub(super) async fn retract(
    transaction: &mut PgConnection,
    draft: &mut Draft,
    by: &Handle,
    comments: &[CommentNumber],
) -> Result<()> {
    let room = draft.room().id.clone();
    let query = sqlx::query_scalar(
        "SELECT entry FROM entries WHERE room_id = $1 AND entry->>'comment' IS NOT NULL
            AND (entry->>'comment')::bigint = ANY($2) AND entry->'deleted' IS NULL
            AND entry->'author'->>'kind' = 'member'",
    );
    let entries: Vec<Json<Entry>> =
        query.bind(&room).bind(comments).fetch_all(&mut *transaction).await?;
    let first = entries.iter().map(|entry| entry.pos).min();
    draft.retract_comments(by, comments, entries.into_iter().map(|entry| entry.0).collect());
    if let Some(first) = first {
        forgetting::entry(transaction, draft, first).await?;
    }
    Ok(())
}

/// Gives the Planner the thread, if the running turn was asked for in one.
pub async fn note(
    connection: &mut PgConnection,
    room: &Room,
    most_bytes: usize,
) -> Result<Option<String>> {
    let asked = room.turn.as_ref().and_then(|turn| turn.request.comment);
    let Some(number) = asked else { return Ok(None) };
    let Some(stub) = store::stub(connection, &room.id, Some(number), None).await? else {
        return Ok(None);
    };
    let thread = store::threads(connection, &room.id, Some(stub.thread)).await?.pop();
    Ok(thread.map(|thread| {
        format!(
            "This request was made in comment {}, on the passage that it quotes. Your last words \
             are posted there as your reply. The thread:{}",
            stub.thread,
            shorten_lines(&conversation(&thread), most_bytes)
        )
    }))
}

/// What has come of each comment that asks the Planner, in all threads or `only` one.
pub(super) async fn answers(
    connection: &mut PgConnection,
    room: &RoomId,
    only: Option<CommentNumber>,
) -> Result<BTreeMap<CommentNumber, PlannerAnswer>> {
    let query = sqlx::query_as(
        "SELECT number, refusal, asked.turn, closed.ending, said.ts, said.words, EXISTS (
            SELECT FROM queue WHERE room_id = $1 AND (request->>'comment')::bigint = number
         ) AS waits
         FROM comments
         LEFT JOIN LATERAL (
            SELECT pos, entry->>'turn' AS turn FROM entries
            WHERE room_id = $1 AND entry->>'comment' IS NOT NULL
                AND (entry->>'comment')::bigint = number AND entry->'author'->>'kind' = 'member'
            ORDER BY pos DESC LIMIT 1) AS asked ON true
         LEFT JOIN LATERAL (
            SELECT pos, entry->'receipt'->>'ending' AS ending FROM entries
            WHERE room_id = $1 AND pos > asked.pos AND entry->'receipt'->>'turn' = asked.turn
            ORDER BY pos LIMIT 1) AS closed ON true
         LEFT JOIN LATERAL (
            SELECT (entry->>'ts')::bigint AS ts, left(entry->>'text', $3 + 1) AS words FROM entries
            WHERE room_id = $1 AND pos > asked.pos AND pos <= closed.pos
                AND entry->'author'->>'kind' = 'agent' AND entry->>'text' ~ '\\S'
            ORDER BY pos DESC LIMIT 1) AS said ON true
         WHERE room_id = $1 AND asks AND body IS NOT NULL AND ($2::bigint IS NULL OR thread = $2)",
    );
    let query = query.bind(room).bind(only).bind(limits::THREAD_ANSWER_CHARS as i32);
    let rows: Vec<Asked> = query.fetch_all(connection).await?;
    Ok(rows.into_iter().map(|asked| (asked.number, asked.answer())).collect())
}

impl Asked {
    fn answer(self) -> PlannerAnswer {
        if self.waits {
            return PlannerAnswer::Waiting;
        }
        let cause = match (self.turn, self.ending, self.ts.zip(self.words)) {
            (None, ..) => self.refusal.as_deref().unwrap_or("The request was withdrawn."),
            (Some(_), None, _) => return PlannerAnswer::Answering,
            (Some(turn), Some(Ending::Done), Some((ts, words))) => {
                let text = clip(&words, limits::THREAD_ANSWER_CHARS);
                return PlannerAnswer::Answered { turn, ts, text };
            }
            (_, Some(Ending::Done), None) => "The Planner finished without a word.",
            (_, Some(Ending::Stopped), _) => "The Planner was stopped before it had answered.",
            (_, Some(_), _) => "The Planner's turn failed. The conversation says why.",
        };
        PlannerAnswer::Unanswered { cause: cause.to_owned() }
    }
}

/// What was said in a thread, each remark on a new line.
pub fn conversation(thread: &Thread) -> String {
    let said = |Comment { number, author, text, planner, .. }: &Comment| {
        if thread.finding.is_some() && *number == thread.comment.number {
            return format!("\n  A check of the plan found {}", quoted(text));
        }
        let answer = match planner {
            Some(PlannerAnswer::Answered { text, .. }) => format!("\n  You wrote {}", quoted(text)),
            _ => String::new(),
        };
        format!("\n  @{author} wrote {}{answer}", quoted(text))
    };
    let suggested = thread.suggestion.iter().map(|suggestion| {
        let author = &thread.comment.author;
        format!("\n  @{author} suggested replacing it with {}", quoted(&suggestion.text))
    });
    let remarks = [&thread.comment].into_iter().chain(&thread.replies);
    suggested.chain(remarks.filter(|it| !it.text.is_empty()).map(said)).collect()
}
