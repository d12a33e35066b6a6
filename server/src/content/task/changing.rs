//! Gives a task an owner, a note or a link, and ticks or clears its box.

use planroom_base::error::Result;
use planroom_protocol::{
    Handle, Refusal, Role, RoomId, Task, TaskChange, TaskNumber, TaskState, limits, pasted,
    text_file,
};
use planroom_rooms::gate;
use planroom_text::task::{boxes, written};
use sqlx::PgConnection;
use url::Url;

use super::{board, board::Card, following::follow, identity, identity::Known, store};
use crate::content::{
    Content,
    event::{self, Event},
};

/// A task that is being finished stays claimed at least this long, until its box is ticked.
const FINISHING_SECONDS: i64 = 60;

/// Safe to repeat. The box comes last, so a task is never done without its note and link.
pub async fn change(
    content: &Content,
    room: &RoomId,
    by: &Handle,
    number: TaskNumber,
    change: TaskChange,
) -> Result<Task> {
    board::prepare(content, room, by).await?;
    let owner = change.owner.as_deref().map(parse_owner).transpose()?;
    let note = change.note.as_deref().map(|it| checked(it, "A note", limits::TASK_NOTE_CHARS));
    let (note, link) = (note.transpose()?, change.link.as_deref().map(parse_link).transpose()?);
    let work = content.rooms.transaction(async |transaction, writer| {
        gate::lock(transaction, room).await?;
        let access = gate::access(transaction, room).await?;
        access.require_open(by, Role::Editor)?;
        let card = board::card(transaction, room, number).await?;
        require_claim(&card, by, &change)?;
        let old = card.task;
        let owner = owner.unwrap_or_else(|| old.owner.clone());
        let note = note.unwrap_or_else(|| old.note.clone());
        let link = link.unwrap_or_else(|| old.link.clone());
        let assigned = owner.clone().filter(|_| owner != old.owner);
        if let Some(owner) =
            assigned.as_ref().filter(|it| access.require(it, Role::Editor).is_err())
        {
            let message = format!("@{owner} is not an editor of this room, so cannot own a task.");
            return Err(Refusal::conflict(message).into());
        }
        let finishes = change.done == Some(true) && old.state != TaskState::Done;
        let differs = (&owner, &note, &link) != (&old.owner, &old.note, &old.link);
        let write = sqlx::query(
            "UPDATE tasks SET owner = $4, note = $5, link = $6,
                assigned_by = CASE WHEN owner IS DISTINCT FROM $4 THEN $3 ELSE assigned_by END,
                noted_by = CASE WHEN note IS DISTINCT FROM $5 THEN $3 ELSE noted_by END,
                linked_by = CASE WHEN link IS DISTINCT FROM $6 THEN $3 ELSE linked_by END,
                finished_by = CASE WHEN $7 THEN $3 ELSE finished_by END
             WHERE room_id = $1 AND number = $2",
        );
        let write = write.bind(room).bind(number).bind(by).bind(&owner).bind(&note).bind(&link);
        write.bind(finishes).execute(&mut *transaction).await?;
        if finishes {
            let has_claim = old.claim.is_some() || change.claim.is_some();
            keep_claimed(transaction, room, by, number, has_claim).await?;
        }
        if differs {
            store::tell(transaction, writer, room).await?;
        }
        if let Some(owner) = assigned {
            let event = Event::TaskAssigned { task: number, owner };
            event::record(transaction, room, Some(by), event).await?;
        }
        Ok(old.claim.is_some_and(|claim| claim.by == *by && claim.agent.is_some()))
    });
    let by_agent = work.await? && change.claim.is_some();
    if let Some(done) = change.done {
        let known = content.database.run(async |from| store::known(from, room).await).await?;
        let rewrite = Box::new(move |text: &str| ticked(text, &known, number, done));
        if by_agent {
            content.plans.rewrite_as_agent(room, by.clone(), rewrite, None).await?;
        } else {
            content.plans.rewrite(room, by.clone(), rewrite).await?;
        }
        follow(content, room).await?;
    }
    Ok(content.database.run(async |from| board::card(from, room, number).await).await?.task)
}

/// The box is ticked in a later transaction, and nobody may take the task in between. So its claim
/// is prolonged, and whoever finishes without one gets a short one.
async fn keep_claimed(
    transaction: &mut PgConnection,
    room: &RoomId,
    by: &Handle,
    number: TaskNumber,
    has_claim: bool,
) -> Result<()> {
    let query = sqlx::query(
        "WITH taken AS (
            INSERT INTO task_claims (room_id, request_id, task, handle)
            SELECT $1, gen_random_uuid(), $2, $3 WHERE NOT $4 RETURNING request_id
         )
         UPDATE tasks SET claim = coalesce((SELECT request_id FROM taken), claim),
            claim_until = greatest(CASE WHEN $4 THEN claim_until END, unix_now() + $5)
         WHERE room_id = $1 AND number = $2",
    );
    let query = query.bind(room).bind(number).bind(by).bind(has_claim).bind(FINISHING_SECONDS);
    query.execute(transaction).await?;
    Ok(())
}

/// The task is looked for in the text as it stands, which may be newer than the rows.
fn ticked(text: &str, known: &[Known], number: TaskNumber, done: bool) -> Result<String> {
    let mut tasks = written::read(text);
    tasks.truncate(limits::PLAN_TASKS);
    let is_it = |old: &Option<usize>| old.is_some_and(|old| known[old].number == number);
    let place = identity::identify(known, &tasks).iter().position(is_it);
    let task = &tasks[place.ok_or_else(|| board::no_task(number))?];
    Ok(boxes::Task { mark: task.mark, done: task.done, words: "" }.set(text, done))
}

/// Keeps one worker from finishing, or writing over, the work of another.
fn require_claim(card: &Card, by: &Handle, change: &TaskChange) -> Result<(), Refusal> {
    let number = card.task.number;
    let holder = card.task.claim.as_ref().map(|claim| &claim.by);
    if change.claim.is_some() && change.claim != card.claim {
        return Err(Refusal::conflict(format!(
            "That is not the latest claim on task {number}, so nothing was changed. Another may \
             have taken the task after yours lapsed."
        )));
    }
    if change.claim.is_some() && !card.claim_stands && card.task.state != TaskState::Done {
        return Err(Refusal::conflict(format!(
            "That claim on task {number} has ended, so nothing was changed. Claim the task again."
        )));
    }
    match holder.filter(|holder| *holder != by && change.done == Some(true)) {
        Some(holder) => Err(Refusal::conflict(format!(
            "Task {number} is claimed by @{holder}. It must be released first."
        ))),
        None => Ok(()),
    }
}

/// The text as it is stored, or nothing if it is blank.
pub(super) fn checked(text: &str, what: &str, most: usize) -> Result<Option<String>, Refusal> {
    let text = written::tidy(&text_file::with_line_feeds(text));
    if text.chars().count() > most {
        return Err(Refusal::too_large(format!("{what} has at most {most} characters.")));
    }
    Ok((!text.is_empty()).then_some(text))
}

fn parse_owner(text: &str) -> Result<Option<Handle>, Refusal> {
    if text.trim().is_empty() { Ok(None) } else { text.parse().map(Some) }
}

fn parse_link(text: &str) -> Result<Option<String>, Refusal> {
    let Some(text) = checked(pasted::bare(text), "A link", limits::TASK_LINK_CHARS)? else {
        return Ok(None);
    };
    let url = Url::parse(&text).ok().filter(|url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
    });
    let form = "A link starts with https:// or http://, and has no name or password in it.";
    checked(url.ok_or_else(|| Refusal::invalid(form))?.as_str(), "A link", limits::TASK_LINK_CHARS)
}
