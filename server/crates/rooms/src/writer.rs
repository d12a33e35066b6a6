//! Changes rooms inside a larger transaction, so that a withdrawal and its fence commit together.
//!
//! Locks are taken in one order everywhere: accounts, providers, credentials, then rooms by id.

use futures_util::{
    FutureExt,
    future::{BoxFuture, join_all},
};
use planroom_base::error::Result;
use planroom_protocol::{Receipt, Refusal, RoomId, Seq};
use planroom_rules::Draft;
use planroom_store::cluster::News;
use sqlx::PgConnection;

use super::{Rooms, gate, store};
use crate::measure;

/// Remembers the rooms that a transaction changed, to tell their sockets once it has committed.
pub struct RoomWriter {
    rooms: Rooms,
    changes: Vec<Change>,
    ended: Vec<(RoomId, Vec<Receipt>)>,
}

struct Change {
    room: RoomId,
    seq: Seq,
    access: bool,
}

impl Rooms {
    /// Runs `work` in a transaction. When it returns, this server's sockets have been sent what it
    /// changed, and any turn that it ended on this server has been cancelled.
    pub async fn transaction<T>(
        &self,
        work: impl AsyncFnOnce(&mut PgConnection, &mut RoomWriter) -> Result<T>,
    ) -> Result<T> {
        let mut writer = RoomWriter { rooms: self.clone(), changes: Vec::new(), ended: Vec::new() };
        let database = &self.services.database;
        let value = database.transaction(async |connection| work(connection, &mut writer).await);
        let value = value.await?;
        writer.announce().await;
        Ok(value)
    }
}

impl RoomWriter {
    /// Boxed, so that it is compiled once and not for every transaction.
    fn announce(self) -> BoxFuture<'static, ()> {
        for (room, receipts) in &self.ended {
            measure::turns_ended(room, receipts);
        }
        let bus = &self.rooms.services.bus;
        let catch_up = |change: &Change| {
            bus.publish(&change.room, News::Changed(change.seq));
            if change.access {
                bus.announce(&change.room, News::Access);
            }
            self.rooms.if_loaded(&change.room).map(|room| room.catch_up())
        };
        // The change stands whatever comes of this: the poll makes up for a failure.
        join_all(self.changes.iter().filter_map(catch_up)).map(drop).boxed()
    }

    /// Takes the room's lock, applies `change` and writes the outcome, unless it refuses.
    pub async fn change<T>(
        &mut self,
        transaction: &mut PgConnection,
        room: &RoomId,
        change: impl FnOnce(&mut Draft) -> Result<T, Refusal>,
    ) -> Result<T> {
        let mut draft = self.lock(transaction, room).await?;
        let value = change(&mut draft)?;
        self.write(transaction, draft).await?;
        Ok(value)
    }

    /// Applies a change that cannot be refused to several rooms, in the order of their ids.
    pub async fn change_each(
        &mut self,
        transaction: &mut PgConnection,
        mut rooms: Vec<RoomId>,
        change: impl Fn(&mut Draft),
    ) -> Result<()> {
        rooms.sort();
        rooms.dedup();
        for room in rooms {
            // A room that was deleted meanwhile has nothing left to change.
            if gate::try_lock(transaction, &room).await? {
                let mut draft = self.draft(transaction, &room).await?;
                change(&mut draft);
                self.write(transaction, draft).await?;
            }
        }
        Ok(())
    }

    /// Takes the room's lock, for a change that needs queries of its own before it is written.
    pub async fn lock(&self, transaction: &mut PgConnection, room: &RoomId) -> Result<Draft> {
        gate::lock(transaction, room).await?;
        self.draft(transaction, room).await
    }

    pub async fn write(&mut self, transaction: &mut PgConnection, draft: Draft) -> Result<()> {
        let commit = draft.finish();
        store::write_locked(transaction, &commit).await?;
        let room = &commit.room;
        if commit.renews_lease {
            // Its actor must be there to start the turn, even if this commit's answer is lost.
            self.rooms.open(&room.id);
        }
        if commit.changes_room() {
            self.touch(&room.id, room.seq, room.changed.info > commit.guard.seq);
        }
        if !commit.receipts.is_empty() {
            self.ended.push((room.id.clone(), commit.receipts));
        }
        Ok(())
    }

    pub fn touch(&mut self, room: &RoomId, seq: Seq, access: bool) {
        self.changes.push(Change { room: room.clone(), seq, access });
    }

    async fn draft(&self, transaction: &mut PgConnection, id: &RoomId) -> Result<Draft> {
        let (room, facts) = store::load(transaction, id).await?;
        let live = self.rooms.if_loaded(id).and_then(|room| room.replica.live());
        Ok(Draft::new(room, self.rooms.services.context(live, Some(facts))))
    }
}
