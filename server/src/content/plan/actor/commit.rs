//! Commits what sockets have sent. They hear of nothing before it is committed.

use std::collections::{BTreeSet, HashSet};

use planroom_base::{
    error::{Error, Result},
    task::aside,
};
use planroom_protocol::{Code, Handle, Refusal};
use planroom_rooms::{RoomWriter, gate::Access, outbox::Batch};
use planroom_store::cluster::News;
use planroom_text::document::{Document, Forwards, Merged, Screened, Weight};
use sqlx::PgConnection;

use super::{
    Actor,
    hold::{Locked, holding},
};
use crate::content::plan::{
    history,
    socket::{Peer, SocketId, wire::Submission},
    store,
};

pub struct Pending {
    pub peer: Peer,
    pub submission: Submission,
}

/// What a submission came to. It is acted on after the commit.
enum Outcome {
    /// A late edit comes out differently from how its sender has it.
    Changed {
        update: Vec<u8>,
        by: Handle,
        is_late: bool,
    },
    Answered,
    Early,
    Marker(Batch),
    Refused(Refusal),
}

type Outcomes = Vec<(SocketId, Outcome)>;

impl Actor {
    /// Commits all that sockets have sent, in one transaction.
    pub(super) async fn commit_pending(&mut self) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let head = self.replica.head;
        let outcomes = loop {
            match self.weigh().await? {
                // Markers, and the answer of a socket that brings nothing new, need no lock.
                Weight::Nothing => break self.merge(Forwards::default()).await?.0,
                Weight::Light => {
                    if let Some(outcomes) = self.commit_light().await? {
                        break outcomes;
                    }
                }
                Weight::Heavy | Weight::Late => break self.commit_heavy().await?,
            }
        };
        let is_changed = outcomes.iter().any(|(_, it)| matches!(it, Outcome::Changed { .. }));
        for (socket, outcome) in outcomes {
            match outcome {
                Outcome::Changed { update, is_late, .. } => {
                    self.audience.relay(&update, (!is_late).then_some(socket));
                }
                Outcome::Answered => self.audience.answered(socket),
                Outcome::Early => self.audience.ask(socket, &self.replica.state()?),
                Outcome::Marker(marker) => self.audience.echo(socket, marker),
                Outcome::Refused(refusal) => self.audience.refuse(socket, &refusal),
            }
        }
        if !is_changed {
            return Ok(());
        }
        self.tell_other_servers(head);
        self.renew_if_worn().await
    }

    /// Merges under the room's lock. `None` if something came first, and it must be tried again.
    async fn commit_light(&mut self) -> Result<Option<Outcomes>> {
        let (rooms, head) = (self.plans.rooms.clone(), self.replica.head);
        let attempt = rooms.transaction(async |connection, writer| {
            let locked = self.lock(connection).await?;
            // What another server wrote may have made these edits late.
            let is_late = self.replica.head != head && self.weigh().await? == Weight::Late;
            if locked != Locked::Ready || is_late {
                return Ok(Err(locked));
            }
            let (outcomes, _) = self.merge(Forwards::default()).await?;
            self.append(connection, writer, &outcomes).await?;
            Ok(Ok(outcomes))
        });
        match attempt.await? {
            Ok(outcomes) => return Ok(Some(outcomes)),
            Err(Locked::Ready) => {}
            Err(Locked::BurstOver) => self.tidy(false).await?,
            Err(Locked::Busy) => self.wait().await?,
        }
        Ok(None)
    }

    /// Merges while it holds the plan, and takes the room's lock only to store the result.
    async fn commit_heavy(&mut self) -> Result<Outcomes> {
        while self.hold().await? {
            self.tidy(false).await?;
        }
        let (plans, room) = (self.plans.clone(), self.replica.room.clone());
        let (outcomes, forwards) = holding(&plans, &room, self.merge_held()).await?;
        let access = self.access.clone();
        let commit = plans.rooms.transaction(async |connection, writer| {
            self.lock_held(connection).await?;
            if (access.archived, &access.members) != (self.access.archived, &self.access.members) {
                let again = "The room's members have changed. Connect again.";
                return Err(Refusal::new(Code::Unavailable, again).into());
            }
            self.append(connection, writer, &outcomes).await?;
            store::add_forwards(connection, &room, self.replica.head, &forwards).await
        });
        commit.await?;
        Ok(outcomes)
    }

    async fn merge_held(&mut self) -> Result<(Outcomes, Forwards)> {
        let mut rows = Vec::new();
        if self.weigh().await? == Weight::Late {
            let room = &self.replica.room;
            rows = self.plans.database.run(async |it| store::forwards(it, room).await).await?;
        }
        let forwards = aside(move || Forwards::load(&rows)).await??;
        self.merge(forwards).await
    }

    async fn append(
        &mut self,
        connection: &mut PgConnection,
        writer: &mut RoomWriter,
        outcomes: &Outcomes,
    ) -> Result<()> {
        let (mut updates, mut editors) = (Vec::new(), BTreeSet::new());
        for (_, outcome) in outcomes {
            if let Outcome::Changed { update, by, .. } = outcome {
                updates.push(update.as_slice());
                editors.insert(by.clone());
            }
        }
        if !updates.is_empty() {
            history::warn_queue(connection, writer, &self.replica.room).await?;
            self.replica.append(connection, &updates, &Vec::from_iter(editors)).await?;
        }
        Ok(())
    }

    async fn weigh(&mut self) -> Result<Weight> {
        let has_typing =
            self.pending.iter().any(|it| matches!(it.submission, Submission::Update(_)));
        // Plain typing is spared the trip to another thread.
        if has_typing && self.replica.is_surely_light(updates_in(&self.pending)) {
            return Ok(Weight::Light);
        }
        let lent = std::mem::take(&mut self.pending);
        let weigh = move |document: &mut Document| {
            let updates = Vec::from_iter(updates_in(&lent));
            let weight = match document.weigh(&updates) {
                Weight::Light if !has_typing && updates.iter().all(|it| document.knows(it)) => {
                    Weight::Nothing
                }
                weight => weight,
            };
            Ok((weight, lent))
        };
        let weight;
        (weight, self.pending) = self.replica.with(weigh).await?;
        Ok(weight)
    }

    async fn merge(&mut self, mut forwards: Forwards) -> Result<(Outcomes, Forwards)> {
        let (access, pending) = (self.access.clone(), std::mem::take(&mut self.pending));
        let merge = move |document: &mut Document| {
            Ok((merge_all(document, &mut forwards, &access, pending)?, forwards))
        };
        self.replica.with(merge).await
    }

    pub(super) fn tell_other_servers(&self, old_head: i64) {
        if self.replica.head > old_head {
            self.plans.bus.publish(&self.replica.room, News::PlanChanged(self.replica.head));
        }
    }
}

fn updates_in(pending: &[Pending]) -> impl Iterator<Item = &Screened> {
    pending.iter().filter_map(|it| match &it.submission {
        Submission::Update(update) | Submission::Answer(update) => Some(update),
        Submission::Marker(_) => None,
    })
}

fn merge_all(
    document: &mut Document,
    forwards: &mut Forwards,
    access: &Access,
    pending: Vec<Pending>,
) -> Result<Outcomes> {
    let mut outcomes = Vec::new();
    let mut refused = HashSet::new();
    for Pending { peer, submission } in pending {
        if refused.contains(&peer.id) {
            continue;
        }
        let mut note = |outcome| outcomes.push((peer.id, outcome));
        let (update, is_answer) = match submission {
            Submission::Update(update) => (update, false),
            Submission::Answer(update) => (update, true),
            Submission::Marker(marker) => {
                note(Outcome::Marker(marker));
                continue;
            }
        };
        let is_late = document.is_late(&update);
        match merge_one(document, forwards, access, &peer, &update, is_answer) {
            Ok(Merged::Changed(update)) => {
                note(Outcome::Changed { update, by: peer.handle.clone(), is_late })
            }
            Ok(Merged::Early) => note(Outcome::Early),
            Ok(Merged::Known) => {}
            Err(Error::Refused(refusal)) => {
                refused.insert(peer.id);
                note(Outcome::Refused(refusal));
            }
            Err(fault) => return Err(fault),
        }
        if is_answer {
            note(Outcome::Answered);
        }
    }
    Ok(outcomes)
}

fn merge_one(
    document: &mut Document,
    forwards: &mut Forwards,
    access: &Access,
    peer: &Peer,
    update: &Screened,
    is_answer: bool,
) -> Result<Merged> {
    if let Err(refusal) = peer.may_edit(access) {
        return if document.knows(update) { Ok(Merged::Known) } else { Err(refusal.into()) };
    }
    match document.merge(update, forwards)? {
        // Typing can overtake the answer that carries a client's offline edits. Nothing excuses
        // a gap in the answer itself.
        Merged::Early if is_answer => {
            Err(Refusal::invalid("This update builds on edits that the plan lacks.").into())
        }
        merged => Ok(merged),
    }
}
