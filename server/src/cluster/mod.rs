//! How servers on one database tell each other what happened.
//!
//! The bus is only a hint. It may lose, repeat or delay anything: what must not be missed is in
//! Postgres, and each server polls for it.

use std::sync::Arc;

use planroom_protocol::{EntryId, Handle, RoomId, Seq};
use serde::{Deserialize, Serialize};
use tokio::sync::{broadcast, mpsc};
use uuid::Uuid;

/// Names one run of one server process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ServerId(pub Uuid);

/// News of one room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub room: RoomId,
    pub news: News,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum News {
    /// The room has committed up to this `seq`.
    Changed(Seq),
    /// Members or settings have changed, or the room is gone.
    Access,
    /// More text for an entry that was `at` bytes long. An entry belongs to one turn, so this
    /// names its turn too.
    Delta {
        entry: EntryId,
        at: usize,
        text: String,
    },
    /// Everyone who has the room open on `server`.
    Presence {
        server: ServerId,
        online: Vec<Handle>,
    },
    Typing(Handle),
    /// The plan has committed up to this update.
    PlanChanged(i64),
    /// A y-protocols awareness update, in base64.
    Cursors(String),
}

#[derive(Clone)]
pub struct Bus {
    server: ServerId,
    outgoing: mpsc::Sender<Hint>,
    incoming: broadcast::Sender<Arc<Hint>>,
}

impl Bus {
    pub fn server(&self) -> ServerId {
        self.server
    }

    /// Tells the other servers. It never waits: when the bus is behind, the hint is dropped.
    pub fn publish(&self, room: &RoomId, news: News) {
        let _ = self.outgoing.try_send(Hint { room: room.clone(), news });
    }

    /// Tells the other servers, and this one's subscribers too.
    pub fn announce(&self, room: &RoomId, news: News) {
        let _ = self.incoming.send(Arc::new(Hint { room: room.clone(), news: news.clone() }));
        self.publish(room, news);
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Arc<Hint>> {
        self.incoming.subscribe()
    }
}
