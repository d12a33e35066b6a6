//! The server's own work on a plan: its changes, the ends of bursts, and renewals.
//!
//! All of it is worked out on copies while the plan is held. The room's lock is only for storing it.

use planroom_base::error::{Error, Result};
use planroom_protocol::{Anchor, CommentNumber, Refusal, Revised, Topic, limits};
use planroom_rooms::RoomWriter;
use planroom_text::document::{Document, Edit};
use sqlx::PgConnection;
use yrs::ID;

use super::{Actor, Reply, hold::holding};
use crate::content::plan::{
    change::{Change, Deed},
    history,
    history::{revisions, revisions::Drafts},
    store,
};

/// A renewal is least in the way when nobody types, so a pause brings it forward.
const RENEW_AT_PAUSE_BYTES: usize = limits::PLAN_DOCUMENT_BYTES / 4 * 3;

/// An edit that is ready to be stored.
struct Staged {
    edit: Edit,
    /// The comments' new anchors, if it is a renewal.
    anchors: Vec<(CommentNumber, Anchor)>,
}

struct Prepared {
    deed: Deed,
    drafts: Drafts,
    staged: Option<Staged>,
}

/// What sockets are told once an edit is committed.
struct Stored {
    update: Vec<u8>,
    cursor: Option<ID>,
}

impl Actor {
    pub(super) async fn commit_change(
        &mut self,
        change: Change,
        reply: Reply<Revised>,
    ) -> Result<()> {
        match self.make(change).await.map_err(Error::into_refusal) {
            Ok(made) => {
                let _ = reply.send(made.map_err(Error::from));
                self.renew_if_worn().await
            }
            Err(refusal) => {
                let _ = reply.send(Err(refusal.clone().into()));
                Err(refusal.into())
            }
        }
    }

    pub(super) async fn renew_if_worn(&mut self) -> Result<()> {
        if !self.replica.may_be_past(limits::PLAN_DOCUMENT_BYTES) {
            return Ok(());
        }
        let is_worn = |it: &mut Document| Ok(it.is_worn_past(limits::PLAN_DOCUMENT_BYTES));
        if self.replica.with(is_worn).await? { self.tidy(false).await } else { Ok(()) }
    }

    /// Makes a revision of a burst of editing that is over, and renews a worn document.
    pub(super) async fn tidy(&mut self, ends_burst: bool) -> Result<()> {
        let burst_over = self.hold().await? || ends_burst;
        let (plans, room, head) =
            (self.plans.clone(), self.replica.room.clone(), self.replica.head);
        let (drafts, staged) = holding(&plans, &room, self.prepare_tidying(burst_over)).await?;
        let stored = plans.rooms.transaction(async |connection, writer| {
            self.lock_held(connection).await?;
            if let Some(drafts) = &drafts {
                history::end_burst(connection, writer, &room, drafts).await?;
            }
            match staged {
                Some(staged) => self.store(connection, writer, staged).await.map(Some),
                None => Ok(None),
            }
        });
        if let Some(Stored { update, .. }) = stored.await? {
            self.audience.relay(&update, None);
            self.tell_other_servers(head);
        }
        Ok(())
    }

    async fn prepare_tidying(
        &mut self,
        burst_over: bool,
    ) -> Result<(Option<Drafts>, Option<Staged>)> {
        let mut drafts = None;
        if burst_over {
            let text = self.replica.text().await?;
            let (database, room) = (&self.plans.database, &self.replica.room);
            drafts = Some(Drafts::prepare(database, room, text, None, None).await?);
        }
        let most = if burst_over { RENEW_AT_PAUSE_BYTES } else { limits::PLAN_DOCUMENT_BYTES };
        let renew =
            move |it: &mut Document| it.is_worn_past(most).then(|| it.renewed()).transpose();
        let edit = self.replica.with(renew).await?;
        Ok((drafts, self.stage(edit).await?))
    }

    /// After the inner refusal the document is as it was, so the actor goes on.
    async fn make(&mut self, change: Change) -> Result<Result<Revised, Refusal>> {
        self.hold().await?;
        let (plans, room, head) =
            (self.plans.clone(), self.replica.room.clone(), self.replica.head);
        let prepared = holding(&plans, &room, self.prepare(change)).await;
        let Prepared { deed, drafts, staged } = match prepared {
            Err(Error::Refused(refusal)) => {
                plans
                    .database
                    .run(async |it| store::release(it, &room, plans.holder).await)
                    .await?;
                return Ok(Err(refusal));
            }
            prepared => prepared?,
        };
        let by_planner = deed.turn().is_some();
        let made = plans.rooms.transaction(async |connection, writer| {
            self.lock_held(connection).await?;
            match deed.check(connection, &room, &self.access).await {
                Err(Error::Refused(refusal)) => return Ok(Err(refusal)),
                checked => checked?,
            }
            history::end_burst(connection, writer, &room, &drafts).await?;
            let (mut stored, mut revision) = (None, None);
            if let Some(staged) = staged {
                history::warn_queue(connection, writer, &room).await?;
                stored = Some(self.store(connection, writer, staged).await?);
                let (cause, authors) = deed.credit();
                let record =
                    revisions::record(connection, writer, &room, &cause, &authors, &drafts.change);
                revision = record.await?;
            }
            Ok(Ok((deed.conclude(connection, writer, &room, revision).await?, stored)))
        });
        let made = made.await?;
        if let Ok((_, Some(Stored { update, cursor }))) = &made {
            self.audience.relay(update, None);
            self.tell_other_servers(head);
            if by_planner {
                self.audience.show_planner(*cursor);
            }
        }
        Ok(made.map(|(revised, _)| revised))
    }

    async fn prepare(&mut self, change: Change) -> Result<Prepared> {
        let (database, room) = (self.plans.database.clone(), self.replica.room.clone());
        let old = self.replica.text().await?;
        let work = change.work_out(&database, &mut self.replica, &self.access, old.clone());
        let (mut new, deed) = work.await?;
        if deed.turn().is_some() && self.audience.has_caret_at_end() {
            let typing = database.run(async |it| history::editors(it, &room).await).await?;
            if !typing.is_empty() {
                make_way(&old, &mut new);
            }
        }
        let rewrite = move |it: &mut Document| Ok((it.rewritten(&new)?, new));
        let (edit, new) = self.replica.with(rewrite).await?;
        let new = edit.is_some().then_some(new);
        let drafts = Drafts::prepare(&database, &room, old, new, deed.turn()).await?;
        Ok(Prepared { deed, drafts, staged: self.stage(edit).await? })
    }

    async fn stage(&mut self, edit: Option<Edit>) -> Result<Option<Staged>> {
        let Some(edit) = edit else { return Ok(None) };
        if edit.renewal.is_none() {
            return Ok(Some(Staged { edit, anchors: Vec::new() }));
        }
        let room = &self.replica.room;
        let anchors = self.plans.database.run(async |it| store::anchors(it, room).await).await?;
        let carry = move |old: &mut Document| {
            let carry =
                |(number, anchor)| Some((number, old.carry(&anchor, edit.renewal.as_ref()?)?));
            let anchors = anchors.into_iter().filter_map(carry).collect();
            Ok(Some(Staged { edit, anchors }))
        };
        self.replica.with(carry).await
    }

    async fn store(
        &mut self,
        connection: &mut PgConnection,
        writer: &mut RoomWriter,
        Staged { edit, anchors }: Staged,
    ) -> Result<Stored> {
        let Edit { document, update, cursor, renewal } = edit;
        self.replica.replace(document);
        self.replica.append(connection, &[&update], &[]).await?;
        if let Some(renewal) = renewal {
            let (room, head) = (&self.replica.room, self.replica.head);
            store::renew(connection, room, head, &anchors).await?;
            store::add_forwards(connection, room, head, &renewal.forwards).await?;
            let mut draft = writer.lock(connection, room).await?;
            draft.signal(Topic::Comments);
            writer.write(connection, draft).await?;
        }
        Ok(Stored { update, cursor })
    }
}

/// Keeps what is appended out of the line, or the paragraph, that someone is typing at the end.
fn make_way(old: &str, new: &mut String) {
    let Some(added) = new.strip_prefix(old).filter(|it| !it.is_empty()) else { return };
    if old.ends_with('\n') {
        // Whole lines can go in above theirs.
        new.extend((!new.ends_with('\n')).then_some('\n'));
    } else if added.strip_prefix('\n').is_some_and(|it| it.starts_with(char::is_alphabetic)) {
        new.insert(old.len(), '\n');
    }
}
