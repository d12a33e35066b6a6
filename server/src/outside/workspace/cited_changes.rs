//! The cited places that refreshes have changed, until an editor has seen them.

use std::collections::{BTreeMap, BTreeSet};

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{
    CitedChange, Code, Handle, Refusal, Role, RoomId, SignOff, Timestamp, Topic, Verdict,
};
use planroom_rooms::Rooms;
use planroom_text::diff::diff;
use serde::Serialize;
use sqlx::{PgConnection, types::Json};

use super::{
    citation,
    following::Fates,
    store::{self, Binding},
};
use crate::content::{Content, sign_off};

#[derive(Serialize, sqlx::FromRow)]
struct Row {
    label: String,
    old_commit: String,
    old_line: i32,
    old_text: String,
    new_commit: String,
    new_line: i32,
    new_text: Option<String>,
    signed_at: Option<Timestamp>,
}

/// When the last reviewer approved, if all have. An edit since then does not take that back.
pub(super) fn signed_at(status: &SignOff) -> Option<Timestamp> {
    let present = status.reviewers.iter().filter(|reviewer| !reviewer.left);
    let reviews = present.map(|it| it.review.as_ref().filter(|it| it.verdict == Verdict::Approve));
    let times: Option<Vec<_>> = reviews.map(|review| review.map(|it| it.ts)).collect();
    times?.into_iter().max()
}

async fn read(connection: &mut PgConnection, room: &RoomId) -> Result<BTreeMap<String, Row>> {
    let query = sqlx::query_as(
        "SELECT label, old_commit, old_line, old_text, new_commit, new_line, new_text, signed_at
         FROM cited_changes WHERE room_id = $1",
    );
    let rows: Vec<Row> = query.bind(room).fetch_all(connection).await?;
    Ok(rows.into_iter().map(|row| (row.label.clone(), row)).collect())
}

/// Those that the plan still cites. It checks nobody's access.
pub async fn list(content: &Content, room: &RoomId) -> Result<Vec<CitedChange>> {
    let mut rows = content.database.run(async |from| read(from, room).await).await?;
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let plan = content.plans.text(room).await?;
    let signed = signed_at(&sign_off::status_of(content, room, plan.clone()).await?);
    aside(move || {
        let cited = citation::in_plan(&plan).into_iter().filter_map(|it| rows.remove(&it.label));
        cited.map(|row| row.shown(signed)).collect()
    })
    .await
}

impl Row {
    fn shown(self, signed: Option<Timestamp>) -> CitedChange {
        let mut diff = diff(&self.old_text, self.new_text.as_deref().unwrap_or_default());
        // Then the change lies past what was kept of a long place.
        diff.truncated |= diff.hunks.is_empty();
        for hunk in &mut diff.hunks {
            hunk.old_start += self.old_line.unsigned_abs() - 1;
            hunk.new_start += self.new_line.unsigned_abs() - 1;
        }
        CitedChange {
            citation: self.label,
            gone: self.new_text.is_none(),
            since_sign_off: signed.is_some() && self.signed_at == signed,
            from: self.old_commit,
            to: self.new_commit,
            diff,
        }
    }
}

/// One refresh, as far as it bears on citations.
pub(super) struct Step<'a> {
    pub before: &'a Binding,
    pub after: &'a Binding,
    pub fates: &'a Fates,
    /// The labels in the plan after it.
    pub cited: &'a BTreeSet<String>,
    pub signed_at: Option<Timestamp>,
}

/// Returns how many places it changed. The caller holds the room's lock.
pub(super) async fn record(transaction: &mut PgConnection, step: Step<'_>) -> Result<usize> {
    let Step { before, after, fates, cited, signed_at } = step;
    let commit = |binding: &Binding| binding.commit_id.clone().unwrap_or_default();
    let mut earlier = read(transaction, &after.room_id).await?;
    let (mut rows, mut changed) = (BTreeMap::new(), 0);
    for (label, fate) in &fates.of {
        let earlier = earlier.remove(label);
        if !cited.contains(&fate.label) || (earlier.is_none() && !fate.has_changed) {
            continue;
        }
        // A diff goes on from an earlier change, unless there has been a sign-off since.
        let goes_on =
            |row: &Row| !fate.has_changed || signed_at.is_none() || row.signed_at == signed_at;
        let earlier = earlier.filter(goes_on);
        let new_text = fate.new.as_ref().map(|it| it.text.clone());
        let is_back = |row: &Row| fate.has_changed && new_text.as_ref() == Some(&row.old_text);
        if earlier.as_ref().is_some_and(|row| is_back(row) && row.new_text != new_text) {
            continue;
        }
        let (old_commit, old_line, old_text, signed_at) = match earlier {
            Some(row) => (row.old_commit, row.old_line, row.old_text, row.signed_at),
            None => (commit(before), fate.old.line, fate.old.text.clone(), signed_at),
        };
        let (label, new_commit) = (fate.label.clone(), commit(after));
        let new_line = fate.new.as_ref().map_or(old_line, |it| it.line);
        let row = Row {
            label,
            old_commit,
            old_line,
            old_text,
            new_commit,
            new_line,
            new_text,
            signed_at,
        };
        changed += usize::from(rows.insert(fate.label.clone(), row).is_none() && fate.has_changed);
    }
    // What is left has gone earlier, or could not be followed.
    for (label, row) in earlier.into_iter().filter(|(label, _)| cited.contains(label)) {
        rows.entry(label).or_insert(row);
    }
    delete(transaction, &after.room_id).await?;
    let query = sqlx::query(
        "INSERT INTO cited_changes
         SELECT $1::text, $2::text, label, old_commit, old_line, old_text, new_commit, new_line,
            new_text, signed_at
         FROM jsonb_populate_recordset(NULL::cited_changes, $3)",
    );
    let rows = Json(Vec::from_iter(rows.into_values()));
    query.bind(&after.room_id).bind(&after.id).bind(rows).execute(transaction).await?;
    Ok(changed)
}

/// With `commit`, only if the room is still at that.
pub async fn clear(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    commit: Option<String>,
) -> Result<()> {
    let work = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        draft.room().access.require_open(by, Role::Editor)?;
        let now = store::get(transaction, room).await?.and_then(|binding| binding.commit_id);
        if commit.is_some() && commit != now {
            let cause = "The workspace has been refreshed since. Look at the changes again.";
            return Err(Refusal::new(Code::Stale, cause).into());
        }
        if delete(transaction, room).await? {
            draft.announce(format!("@{by} marked the changes to cited code as seen."));
            draft.signal(Topic::Workspace);
        }
        writer.write(transaction, draft).await
    });
    work.await
}

pub(super) async fn delete(transaction: &mut PgConnection, room: &RoomId) -> Result<bool> {
    let query = sqlx::query("DELETE FROM cited_changes WHERE room_id = $1");
    Ok(query.bind(room).execute(transaction).await?.rows_affected() > 0)
}
