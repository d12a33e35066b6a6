//! How servers on one database tell each other what happened.
//!
//! The bus is only a hint. It may lose, repeat or delay anything: what must not be missed is in
//! Postgres, and each server polls for it.

mod changed;
mod nats;
mod peers;
mod postgres;
mod wire;

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use planroom_base::error::Result;
use planroom_protocol::{EntryId, Handle, RoomId, Seq};
use planroom_rules::ServerId;
use serde::{Deserialize, Serialize};
use tokio::{
    sync::{Notify, broadcast, mpsc},
    time::timeout,
};
use uuid::Uuid;

pub use self::{changed::ChangedRooms, nats::NatsAddress};
use self::{
    peers::Peers,
    wire::{Inbox, Outbox},
};
use crate::database::{Database, installation};

/// Hints that wait to be sent, and hints that wait for a subscriber.
const BACKLOG: usize = 8_192;
/// How long a start waits to hear the bus before it goes on without.
const FIRST_CONTACT: Duration = Duration::from_secs(2);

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
    peers: Arc<Peers>,
    changed: Arc<changed::Sets>,
}

impl Bus {
    /// For a server whose database no other can reach.
    pub fn alone() -> Self {
        Self::unconnected().0
    }

    /// Over Postgres's `LISTEN` and `NOTIFY`.
    pub fn over_postgres(database: &Database) -> BoxFuture<'_, Self> {
        Box::pin(async move {
            let peers = Arc::<Peers>::default();
            let carry = |outbox, inbox, listening| {
                postgres::carry(database.clone(), outbox, inbox, listening, peers.clone())
            };
            Self { peers: peers.clone(), ..Self::over(carry).await }
        })
    }

    /// Over NATS, with the other servers of this `database` only.
    pub fn over_nats(address: NatsAddress, database: &Database) -> BoxFuture<'_, Result<Self>> {
        Box::pin(async move {
            let subject = format!("planroom.{}", installation::name(database).await?).into();
            let carry =
                |outbox, inbox, listening| nats::carry(address, subject, outbox, inbox, listening);
            Ok(Self::over(carry).await)
        })
    }

    /// The transport runs until the last clone of the bus is dropped.
    async fn over<Transport>(carry: impl FnOnce(Outbox, Inbox, Arc<Notify>) -> Transport) -> Self
    where
        Transport: Future<Output = ()> + Send + 'static,
    {
        let (bus, hints) = Self::unconnected();
        let outbox = Outbox::new(bus.server, hints);
        let inbox = Inbox::new(bus.server, bus.incoming.clone());
        let listening = Arc::new(Notify::new());
        tokio::spawn(carry(outbox, inbox, listening.clone()));
        if timeout(FIRST_CONTACT, listening.notified()).await.is_err() {
            tracing::warn!(
                "the bus is out of reach; until it answers, other servers' news is late"
            );
        }
        bus
    }

    fn unconnected() -> (Self, mpsc::Receiver<Hint>) {
        let (outgoing, hints) = mpsc::channel(BACKLOG);
        let incoming = broadcast::Sender::new(BACKLOG);
        let (server, peers) = (ServerId(Uuid::new_v4()), Arc::default());
        (Self { server, outgoing, incoming, peers, changed: Arc::default() }, hints)
    }

    pub fn server(&self) -> ServerId {
        self.server
    }

    /// Whether the bus has found that no other server is on it.
    pub fn is_alone(&self) -> bool {
        self.peers.is_alone()
    }

    /// Tells the other servers. It never waits: when the bus is behind, the hint is dropped.
    pub fn publish(&self, room: &RoomId, news: News) {
        if matches!(news, News::Changed(_) | News::PlanChanged(_)) {
            self.changed.note(room);
        }
        if self.is_alone() {
            return;
        }
        match self.outgoing.try_reserve() {
            Ok(place) => place.send(Hint { room: room.clone(), news }),
            Err(mpsc::error::TrySendError::Full(())) => count_loss(),
            Err(mpsc::error::TrySendError::Closed(())) => {}
        }
    }

    /// Tells the other servers, and this one's subscribers too.
    pub fn announce(&self, room: &RoomId, news: News) {
        let _ = self.incoming.send(Arc::new(Hint { room: room.clone(), news: news.clone() }));
        self.publish(room, news);
    }

    /// A new reader of the rooms whose commits this server publishes.
    pub fn changed_rooms(&self) -> ChangedRooms {
        ChangedRooms::new(self.changed.clone())
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Arc<Hint>> {
        self.incoming.subscribe()
    }

    /// Passes on each hint, and skips those that it fell behind on.
    pub async fn listen(&self, hear: impl Fn(&Hint)) {
        let mut hints = self.subscribe();
        // The channel cannot close, since this bus holds a sender.
        loop {
            if let Ok(hint) = hints.recv().await {
                hear(&hint);
            }
        }
    }
}

fn count_loss() {
    metrics::counter!("planroom_bus_losses_total").increment(1);
}
