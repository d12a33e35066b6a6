//! Moves a room to its ref's latest commit, and the plan's citations with it.
//!
//! The commit, the plan's text, the reviewers' answers and the list of changed places are stored in
//! one transaction. So a citation is always one of the room's commit, unless it names another.

use std::{collections::BTreeSet, sync::Arc};

use planroom_base::{
    error::{Error, Result},
    task::aside,
};
use planroom_protocol::{Handle, Refusal, Role, RoomId, SignOff, Topic};
use planroom_rooms::RoomWriter;
use sqlx::PgConnection;

use super::{
    Workspace,
    binding::{reach_at, require},
    citation,
    cited_changes::{self, Step},
    following::{self, Fates},
    open,
    store::{self, Binding},
    unbound,
};
use crate::{
    content::{
        Content,
        event::{self, Event},
        forgetting,
        plan::{Change, JointRewrite, Sequel},
        sign_off::{self, Carried},
    },
    outside::workspace::Workspaces,
};

struct Refresh {
    by: Handle,
    before: Binding,
    after: Binding,
    fates: Fates,
}

/// What a refresh comes to for the plan as it is while it is held.
struct Rewritten {
    cited: BTreeSet<String>,
    carried: Carried,
    status: SignOff,
}

pub async fn refresh(
    workspaces: &Workspaces,
    content: &Content,
    room: &RoomId,
    by: &Handle,
) -> Result<()> {
    require(workspaces, room, by, Role::Editor).await?;
    let _permit = workspaces.requests.admit(by)?;
    let (old, new) = fetch(workspaces, room, None).await?;
    if new.binding.commit_id == old.binding.commit_id {
        return unless_overtaken(store_alone(by, &old, &new.binding).await);
    }
    let fates = following::follow(&old, &new, content.plans.text(room).await?).await?;
    let refresh = Refresh { by: by.clone(), before: old.binding, after: new.binding, fates };
    let held = content.clone();
    let rewrite: JointRewrite =
        Box::new(move |text| Box::pin(rewrite(Arc::new(refresh), held, text)));
    let stored = content.plans.change(room, Change::Joint { by: by.clone(), rewrite }).await;
    unless_overtaken(stored.map(drop))
}

/// For a plan that was written for `commit`, so that its citations have nothing to follow. The
/// caller has checked that `by` may choose one.
pub(super) async fn move_to(
    workspaces: &Workspaces,
    room: &RoomId,
    by: &Handle,
    commit: Option<&str>,
) -> Result<()> {
    let _permit = workspaces.requests.admit(by)?;
    let (old, new) = fetch(workspaces, room, commit).await?;
    store_alone(by, &old, &new.binding).await
}

/// The workspace as it is, and as it will be.
async fn fetch(
    workspaces: &Workspaces,
    room: &RoomId,
    commit: Option<&str>,
) -> Result<(Workspace, Workspace)> {
    let old = open(workspaces, room).await?.ok_or_else(unbound)?;
    if old.binding.commit_id.is_none() {
        return Err(Refusal::conflict("Only a repository is refreshed: this is read live.").into());
    }
    let new = reach_at(workspaces, old.binding.clone(), commit).await?;
    Ok((old, Workspace::new(workspaces, new)?))
}

/// Leaves the plan as it is.
async fn store_alone(by: &Handle, old: &Workspace, after: &Binding) -> Result<()> {
    let work = old.workspaces.rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, &after.room_id).await?;
        draft.room().access.require_open(by, Role::Editor)?;
        require_still(transaction, &old.binding).await?;
        store::put(transaction, after).await?;
        if after.commit_id != old.binding.commit_id {
            forgetting::session(transaction, &after.room_id).await?;
            cited_changes::delete(transaction, &after.room_id).await?;
            draft.announce(notice(by, after));
        }
        draft.signal(Topic::Workspace);
        writer.write(transaction, draft).await
    });
    work.await
}

fn notice(by: &Handle, after: &Binding) -> String {
    format!("@{by} refreshed the workspace to {}.", after.describe())
}

async fn rewrite(refresh: Arc<Refresh>, content: Content, old: String) -> Result<(String, Sequel)> {
    let before = &refresh.before;
    content.database.run(async |from| require_still(from, before).await).await?;
    let (shared, text) = (refresh.clone(), old.clone());
    let (new, cited) = aside(move || {
        let new = shared.fates.applied_to(&text);
        let cited = BTreeSet::from_iter(citation::in_plan(&new).into_iter().map(|it| it.label));
        (new, cited)
    })
    .await?;
    let status = sign_off::status_of(&content, &before.room_id, old.clone()).await?;
    let carried = Carried::between(&content, &before.room_id, old, new.clone()).await?;
    let rewritten = Rewritten { cited, carried, status };
    let sequel: Sequel = Box::new(move |transaction, writer| {
        Box::pin(conclude(transaction, writer, refresh, rewritten))
    });
    Ok((new, sequel))
}

async fn conclude(
    transaction: &mut PgConnection,
    writer: &mut RoomWriter,
    refresh: Arc<Refresh>,
    Rewritten { cited, carried, status }: Rewritten,
) -> Result<()> {
    let Refresh { by, before, after, fates } = &*refresh;
    let (room, signed_at) = (&after.room_id, cited_changes::signed_at(&status));
    let mut draft = writer.lock(transaction, room).await?;
    require_still(transaction, before).await?;
    store::put(transaction, after).await?;
    forgetting::session(transaction, room).await?;
    carried.store(transaction, room).await?;
    let step = Step { before, after, fates, cited: &cited, signed_at };
    let places = cited_changes::record(transaction, step).await?;
    let news = news(fates, places, signed_at.is_some());
    draft.announce(notice(by, after) + &news);
    draft.signal(Topic::Workspace);
    draft.signal(Topic::SignOff);
    writer.write(transaction, draft).await?;
    if places > 0 {
        let told = status.reviewers.into_iter().filter(|it| signed_at.is_some() && !it.left);
        let event = Event::CitationsChanged { places, tell: told.map(|it| it.handle).collect() };
        event::record(transaction, room, Some(by), event).await?;
    }
    Ok(())
}

fn news(fates: &Fates, changed: usize, is_signed: bool) -> String {
    let moved = fates.of.iter().filter(|(label, fate)| !fate.has_changed && fate.label != **label);
    let changes = if is_signed { "changed since sign-off" } else { "changed" };
    let counts =
        [(changed, changes), (moved.count(), "moved"), (fates.missed, "could not be compared")];
    let sentence = |(count, deed): (usize, &str)| match count {
        0 => String::new(),
        1 => format!(" 1 cited place {deed}."),
        _ => format!(" {count} cited places {deed}."),
    };
    counts.map(sentence).concat()
}

/// Of two refreshes at once, the slower must not move the room back, nor its citations twice.
async fn require_still(connection: &mut PgConnection, before: &Binding) -> Result<()> {
    match store::get(connection, &before.room_id).await?.filter(|now| now.id == before.id) {
        None => Err(Refusal::conflict("The room's workspace was changed meanwhile.").into()),
        Some(now) if now.commit_id != before.commit_id => Err(overtaken().into()),
        Some(_) => Ok(()),
    }
}

fn overtaken() -> Refusal {
    Refusal::conflict("Another refresh was quicker.")
}

fn unless_overtaken(stored: Result<()>) -> Result<()> {
    match stored {
        Err(Error::Refused(refusal)) if refusal == overtaken() => Ok(()),
        other => other,
    }
}
