//! The Planner's tools for reading comments, and for saying what its edits have dealt with.

use planroom_base::{
    clipping::clip,
    error::{Error, Result},
};
use planroom_harness::ToolResult;
use planroom_protocol::{Code, CommentNumber, Handle, Refusal, RoomId, Thread, Topic, limits};
use planroom_rooms::TurnScope;
use serde_json::{Value, json};
use sqlx::PgConnection;

use super::{
    arguments::lenient,
    paging::{FROM, first_wanted, page},
    tool::{Call, Function, Tool, spec},
};
use crate::content::{
    comment,
    comment::{asking::conversation, store},
    decision,
    decision::wording::quoted,
};

pub const READ_COMMENTS: &str = "read_comments";

/// Characters of a passage that a result quotes. `read_plan` has the rest.
const PASSAGE_CHARS: usize = 400;
/// Members' latest comments and replies that a prompt holds.
const NOTED_COMMENTS: i64 = 10;

pub(super) fn tools() -> Vec<Tool> {
    let description = "Read members' open comments on the plan, from comment number `from` on.";
    let reading = spec(READ_COMMENTS, description, &[FROM]);
    let description =
        "After editing, name the other decisions and comments that your edits fully carried out.";
    let mut marking = spec("mark_applied", description, &[]);
    let numbers = json!({ "type": "array", "items": { "type": "integer" } });
    marking.parameters_mut()["properties"] = json!({ "decisions": numbers, "comments": numbers });
    vec![
        Tool::new(reading, Function::Reads(|call| Box::pin(read(call)))),
        Tool::new(marking, Function::Writes(|call, scope| Box::pin(mark(scope, call.arguments)))),
    ]
}

/// Says that there is something to read, and gives the latest of it: a request such as "do as Bob
/// says" may be about a comment, and a model may not think to look.
pub async fn note(connection: &mut PgConnection, room: &RoomId) -> Result<Option<String>> {
    let open = store::counts(connection, room).await?.open_threads;
    if open == 0 {
        return Ok(None);
    }
    let latest = sqlx::query_as(
        "SELECT said.thread, opener.quote, said.author, said.body FROM comments AS said
         JOIN comments AS opener ON opener.room_id = $1 AND opener.number = said.thread
         WHERE said.room_id = $1 AND said.body <> '' AND said.finding IS NULL
            AND opener.body IS NOT NULL AND opener.resolved IS NULL
         ORDER BY said.number DESC LIMIT $2",
    );
    let latest: Vec<(CommentNumber, String, Handle, String)> =
        latest.bind(room).bind(NOTED_COMMENTS).fetch_all(connection).await?;
    let mut note = format!("Open comments on the plan: {open}. See {READ_COMMENTS}.");
    for (thread, quote, author, text) in latest.iter().rev() {
        let (quote, text) = (cite(quote), cite(text));
        note += &format!("\n  In comment {thread}, on {quote}, @{author} wrote {text}");
    }
    Ok(Some(note))
}

/// The open threads, and the one that `from` names even if it is closed: a decision may cite it.
async fn read(Call { planning, room, arguments, most_chars, .. }: Call<'_>) -> Result<ToolResult> {
    let from = first_wanted(arguments);
    let threads = comment::list(&planning.database, &planning.content.plans, room).await?;
    let wanted = threads.iter().filter(|it| it.resolved.is_none() || it.comment.number == from);
    let page = page(wanted.map(|it| (it.comment.number, describe(it))), from, most_chars);
    Ok(Ok(page.unwrap_or_else(|| "There are no open comments.".to_owned())))
}

async fn mark(scope: &TurnScope, arguments: &Value) -> Result<ToolResult> {
    let TurnScope { room, turn, .. } = scope;
    let marked = scope.change(async |transaction, draft| {
        let mut decisions = numbers(arguments, "decisions")?;
        let comments = numbers(arguments, "comments")?;
        let edit = sqlx::query("SELECT FROM plan_turns WHERE room_id = $1 AND turn_id = $2");
        if edit.bind(room).bind(turn).fetch_optional(&mut *transaction).await?.is_none() {
            return Err(Refusal::invalid("You have not edited the plan in this turn.").into());
        }
        for &number in &comments {
            // It may have been accepted since the Planner read it, in the words that it read.
            let thread = store::thread(transaction, room, number).await?;
            if let Some(made) = thread.resolved.and_then(|resolution| resolution.decision)
                && decision::read(transaction, room, made).await?.text == thread.comment.text
            {
                decisions.push(made);
            }
        }
        store::set_addressed(transaction, room, &comments, Some(turn)).await?;
        draft.signal(Topic::Comments);
        decision::mark_applied(transaction, draft, turn, &decisions).await
    });
    match marked.await {
        Ok(()) => Ok(Ok("Marked as applied.".to_owned())),
        Err(Error::Refused(refusal)) if matches!(refusal.code, Code::Invalid | Code::NotFound) => {
            Ok(Err(format!("{refusal} Nothing was marked.")))
        }
        Err(error) => Err(error),
    }
}

fn numbers(arguments: &Value, name: &str) -> Result<Vec<i64>, Refusal> {
    let most = limits::OPEN_THREADS;
    let numbers = lenient::<Option<Vec<i64>>>(&arguments[name]).map(Option::unwrap_or_default);
    numbers
        .ok()
        .filter(|numbers| numbers.len() <= most)
        .ok_or_else(|| Refusal::invalid(format!("`{name}` must list up to {most} numbers.")))
}

fn cite(text: &str) -> String {
    quoted(&clip(text, PASSAGE_CHARS))
}

fn describe(thread: &Thread) -> String {
    let place = match (&thread.passage, &thread.resolved) {
        (Some(passage), _) => format!("on line {}, {}", passage.line, cite(&passage.text)),
        (None, Some(_)) => format!("closed, on {}", cite(&thread.quote)),
        (None, None) => format!("on text that is gone, {}", cite(&thread.quote)),
    };
    format!("Comment {}, {place}{}", thread.comment.number, conversation(thread))
}
