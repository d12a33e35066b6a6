//! Who is asked to sign off.

use planroom_base::{clipping::clip, error::Result};
use planroom_protocol::{
    Handle, NewReviewers, Refusal, RevisionNumber, Role, RoomId, SignOff, Topic, Verdict, limits,
};
use planroom_rooms::{
    RoomWriter,
    gate::{self, Access},
};
use planroom_rules::Draft;
use sqlx::PgConnection;

use super::{copy, status::Roll, telling};
use crate::content::{
    Content,
    decision::wording::quoted,
    event,
    event::Event,
    plan::{history, history::revisions},
};

/// The caller has checked that `by` may read the plan.
pub async fn ask(content: &Content, room: &RoomId, by: &Handle, new: &NewReviewers) -> Result<()> {
    let sections = match &new.sections {
        Some(titles) => Some(checked_sections(content, room, titles).await?),
        None => None,
    };
    let work = content.rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        draft.room().access.require_open(by, Role::Editor)?;
        if new.handles.is_empty() {
            return Err(Refusal::invalid("Name at least one reviewer.").into());
        }
        add_reviewers(transaction, &mut draft, by, &new.handles, sections.as_deref()).await?;
        writer.write(transaction, draft).await
    });
    work.await
}

/// The titles in the plan's order, if the plan has them all.
async fn checked_sections(
    content: &Content,
    room: &RoomId,
    titles: &[String],
) -> Result<Vec<String>> {
    if titles.len() > limits::REVIEW_SECTIONS {
        let most = limits::REVIEW_SECTIONS;
        return Err(Refusal::too_large(format!("A reviewer has at most {most} sections.")).into());
    }
    let wanted: Vec<&str> = titles.iter().map(|title| title.trim()).collect();
    let all = copy::sections(content, room).await?.into_iter().map(|section| section.title);
    let found: Vec<String> = all.filter(|title| wanted.contains(&title.as_str())).collect();
    match wanted.iter().find(|&&title| found.iter().all(|it| it != title)) {
        Some(title) => {
            let title = quoted(&clip(title, limits::TITLE_CHARS));
            Err(Refusal::invalid(format!("The plan has no heading {title}.")).into())
        }
        None => Ok(found),
    }
}

/// The caller holds the room's lock, has checked that `by` may edit, and writes the draft.
///
/// Someone who gets other `sections`, or was overruled, must answer anew. An objection stays until
/// they do, so that asking again cannot be used to hide one.
pub async fn add_reviewers(
    transaction: &mut PgConnection,
    draft: &mut Draft,
    by: &Handle,
    handles: &[Handle],
    sections: Option<&[String]>,
) -> Result<()> {
    let room = draft.room().id.clone();
    require_members(&draft.room().access, handles)?;
    require_places(transaction, &room, handles).await?;
    let insert = sqlx::query_scalar(
        "INSERT INTO reviewers AS old (room_id, handle, asked_by, sections)
         SELECT $1, handle, $3, coalesce($4::text[], '{}')
         FROM (SELECT DISTINCT unnest($2::text[]) AS handle) AS asked ORDER BY handle
         ON CONFLICT (room_id, handle) DO UPDATE
         SET asked_by = excluded.asked_by, asked_at = excluded.asked_at,
            sections = excluded.sections, listed = true, removed_by = NULL,
            text_changed = false, outdated = false,
            digest = '', decisions = NULL, verdict = nullif(old.verdict, 'approve'),
            note = CASE WHEN old.verdict = 'changes' THEN old.note ELSE '' END,
            revision = CASE WHEN old.verdict = 'changes' THEN old.revision ELSE 0 END
         WHERE NOT old.listed OR NOT (old.sections @> $4 AND old.sections <@ $4)
         RETURNING handle",
    );
    let insert = insert.bind(&room).bind(handles).bind(by).bind(sections);
    let added: Vec<Handle> = insert.fetch_all(&mut *transaction).await?;
    if !added.is_empty() {
        let extent = match sections.map_or(0, <[String]>::len) {
            0 => String::new(),
            1 => " one section of".to_owned(),
            count => format!(" {count} sections of"),
        };
        let names = Vec::from_iter(added.iter().map(|handle| format!("@{handle}"))).join(", ");
        draft.announce(format!("@{by} asked {names} to sign off{extent} the plan."));
        draft.signal(Topic::SignOff);
        event::record(transaction, &room, Some(by), Event::ReviewAsked { reviewers: added })
            .await?;
    }
    Ok(())
}

pub fn require_members(access: &Access, handles: &[Handle]) -> Result<(), Refusal> {
    match handles.iter().find(|&it| !access.members.contains_key(it)) {
        Some(stranger) => {
            Err(Refusal::invalid(format!("@{stranger} is not a member of this room.")))
        }
        None => Ok(()),
    }
}

/// Refuses if `handles` and those who are asked already would be too many.
pub async fn require_places(
    from: &mut PgConnection,
    room: &RoomId,
    handles: &[Handle],
) -> Result<()> {
    let count = sqlx::query_scalar(
        "SELECT count(*) FROM
            (SELECT handle FROM reviewers WHERE room_id = $1 AND listed
             UNION SELECT unnest($2::text[])) AS _",
    );
    let count: i64 = count.bind(room).bind(handles).fetch_one(from).await?;
    if count > limits::REVIEWERS as i64 { Err(too_many_reviewers().into()) } else { Ok(()) }
}

pub fn too_many_reviewers() -> Refusal {
    Refusal::conflict(format!("A plan has at most {} reviewers.", limits::REVIEWERS))
}

/// Takes a reviewer off the list. Their answer goes too, unless it is another member's objection:
/// that stays on record as overruled.
pub async fn excuse(content: &Content, room: &RoomId, by: &Handle, handle: &Handle) -> Result<()> {
    content.plans.prepare_pin(room).await?;
    let work = content.rooms.transaction(async |transaction, writer| {
        gate::lock(transaction, room).await?;
        gate::access(transaction, room).await?.require_open(by, Role::Editor)?;
        let before = Roll::read(transaction, room).await?;
        let Some(reviewer) = before.reviewer(handle) else { return Ok(()) };
        let objects = reviewer.verdict == Some(Verdict::Changes);
        let overrules = objects && by != handle;
        let removal = if overrules {
            let keep = sqlx::query(
                "UPDATE reviewers SET listed = false, removed_by = $3
                 WHERE room_id = $1 AND handle = $2",
            );
            keep.bind(room).bind(handle).bind(by)
        } else {
            let delete = sqlx::query("DELETE FROM reviewers WHERE room_id = $1 AND handle = $2");
            delete.bind(room).bind(handle)
        };
        removal.execute(&mut *transaction).await?;
        let completed = completed_if_last(transaction, writer, room, &before).await?;
        let outcome = completed
            .as_ref()
            .map(|(_, it)| format!(" {}", telling::outcome(it)))
            .unwrap_or_default();
        let objection = if objects { ", who had asked for changes," } else { "" };
        // Only now, since pinning a revision changes the room too.
        let mut draft = writer.lock(transaction, room).await?;
        draft.announce(format!(
            "@{by} took @{handle}{objection} off the plan's reviewers.{outcome}"
        ));
        draft.signal(Topic::SignOff);
        writer.write(transaction, draft).await?;
        let Some((revision, standing)) = completed else { return Ok(()) };
        event::record(transaction, room, Some(by), telling::completion(revision, &standing)).await
    });
    work.await
}

/// Excusing the only reviewer who had not approved completes the sign-off. Returns it if it did.
async fn completed_if_last(
    transaction: &mut PgConnection,
    writer: &mut RoomWriter,
    room: &RoomId,
    before: &Roll,
) -> Result<Option<(RevisionNumber, SignOff)>> {
    let after = Roll::read(transaction, room).await?;
    if !after.rows.iter().any(|row| row.verdict == Some(Verdict::Approve)) {
        return Ok(None);
    }
    let revision = history::pin(transaction, writer, room).await?;
    let plan = before.digests(revisions::text(transaction, room, revision).await?).await?;
    let standing = after.tally(&plan);
    if !standing.is_complete() || before.tally(&plan).is_complete() {
        return Ok(None);
    }
    Ok(Some((revision, standing)))
}

/// Call it with each change of a membership. Removing a member overrules their objection too, so
/// `by` is whoever else removed them, if anyone did.
pub async fn record_removal(
    transaction: &mut PgConnection,
    room: &RoomId,
    handle: &Handle,
    by: Option<&Handle>,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE reviewers SET removed_by = $3 WHERE room_id = $1 AND handle = $2 AND listed",
    );
    query.bind(room).bind(handle).bind(by).execute(transaction).await?;
    Ok(())
}
