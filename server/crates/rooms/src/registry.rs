//! The rooms that this server has loaded.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use planroom_base::{clock, task};
use planroom_protocol::{EntryId, RoomId, TurnId};
use planroom_rules::{Context, Locked};
use planroom_store::{cluster::Bus, database::Database};
use tokio::{
    sync::{Semaphore, mpsc},
    time::Instant,
};
use tokio_util::sync::CancellationToken;
use ulid::Ulid;

use super::{RoomHandle, actor::Actor, appender::Appender, handle::WAITING_BYTES, sweep};

/// How long a room stays loaded with no socket, turn or request. It outlasts a lease, so that a
/// turn started by a commit whose answer was lost is still found and run.
const IDLE: Duration = Duration::from_secs(30);

/// A turn that is leased to this server, which must now run it.
pub struct Started {
    pub room: RoomId,
    pub turn: TurnId,
    /// Cancelled when the turn is seen to be over. That is for speed: the fence is for safety.
    pub over: CancellationToken,
}

/// What every actor needs.
pub(super) struct Services {
    pub database: Database,
    pub appender: Appender,
    /// What is left of [`WAITING_BYTES`].
    space: Arc<Semaphore>,
    pub bus: Bus,
    pub draining: CancellationToken,
    /// Unbounded, but a room sends one for each turn that it has committed.
    pub turns: mpsc::UnboundedSender<Started>,
}

impl Services {
    pub fn context(&self, live: Option<(EntryId, String)>, locked: Option<Locked>) -> Context {
        Context {
            now_millis: clock::now_millis(),
            server: (!self.draining.is_cancelled()).then(|| self.bus.server()),
            next_id: Ulid::generate(),
            live,
            locked,
        }
    }
}

#[derive(Clone)]
pub struct Rooms {
    pub(super) services: Arc<Services>,
    loaded: Arc<Mutex<HashMap<RoomId, (RoomHandle, Instant)>>>,
}

impl Rooms {
    /// Once `draining` is cancelled this server starts no turn. The receiver yields those it does.
    pub fn start(
        database: Database,
        bus: Bus,
        draining: CancellationToken,
        closing: &CancellationToken,
    ) -> (Self, mpsc::UnboundedReceiver<Started>) {
        let (turns, started) = mpsc::unbounded_channel();
        let (appender, space) = (Appender::start(&database), Semaphore::new(WAITING_BYTES).into());
        let services = Arc::new(Services { database, appender, space, bus, draining, turns });
        let rooms = Self { services, loaded: Arc::default() };
        task::spawn(sweep::run(rooms.clone(), closing.clone()));
        (rooms, started)
    }

    /// The room's actor. Whether the room exists comes out with the first thing asked of it.
    pub fn open(&self, id: &RoomId) -> RoomHandle {
        let mut loaded = self.loaded.lock();
        if let Some((handle, used)) = loaded.get_mut(id).filter(|(handle, _)| !handle.is_dead()) {
            *used = Instant::now();
            return handle.clone();
        }
        let (handle, mailbox) = RoomHandle::new(self.services.space.clone());
        let actor = Actor::new(id.clone(), self.services.clone(), mailbox, handle.replica.clone());
        task::spawn(actor.run());
        loaded.insert(id.clone(), (handle.clone(), Instant::now()));
        handle
    }

    pub fn database(&self) -> &Database {
        &self.services.database
    }

    pub(super) fn if_loaded(&self, id: &RoomId) -> Option<RoomHandle> {
        self.loaded.lock().get(id).map(|(handle, _)| handle.clone())
    }

    /// Unloads the idle rooms, whose actors end with their last handle, and lists the rest.
    pub(super) fn unload_idle(&self) -> Vec<RoomId> {
        let mut loaded = self.loaded.lock();
        let now = Instant::now();
        loaded.retain(|_, (handle, used)| {
            if handle.is_shared() {
                *used = now;
            }
            now.duration_since(*used) < IDLE
        });
        metrics::gauge!("planroom_rooms_loaded").set(loaded.len() as f64);
        loaded.keys().cloned().collect()
    }
}
