//! The plans that are open on this server, and the way to each.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use planroom_base::{
    error::{Error, Result},
    task,
};
use planroom_protocol::{Anchor, Code, Handle, Passage, Refusal, Revised, RoomId};
use planroom_rooms::{Rooms, TurnScope};
use planroom_store::{
    cluster::{Bus, Hint, News},
    database::Database,
};
use planroom_text::document::{Document, Quoted};
use tokio::{
    sync::oneshot,
    time::{MissedTickBehavior, interval, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use uuid::Uuid;

use super::{
    actor::{Actor, Command, Mailbox, Reply},
    change::{Change, Rewrite},
    socket::{Link, Peer},
    store,
};

const POLL: Duration = Duration::from_secs(1);
/// How long a request waits for room in a plan's mailbox.
const MAILBOX_WAIT: Duration = Duration::from_secs(2);
/// The longest log that a pin loads under the room's lock.
const PINNED_LOG_BYTES: i64 = 256 << 10;

/// Cheap to clone.
#[derive(Clone)]
pub struct Plans {
    pub(super) database: Database,
    pub(super) bus: Bus,
    pub(super) rooms: Rooms,
    pub(super) closing: CancellationToken,
    /// Names this server in its holds on plans.
    pub(super) holder: Uuid,
    tasks: TaskTracker,
    open: Arc<Mutex<HashMap<RoomId, Mailbox>>>,
}

impl Plans {
    pub fn start(
        database: &Database,
        bus: &Bus,
        rooms: &Rooms,
        closing: &CancellationToken,
        tasks: &TaskTracker,
    ) -> Self {
        let plans = Self {
            database: database.clone(),
            bus: bus.clone(),
            rooms: rooms.clone(),
            closing: closing.clone(),
            holder: Uuid::new_v4(),
            tasks: tasks.clone(),
            open: Arc::default(),
        };
        task::spawn(closing.clone().run_until_cancelled_owned(plans.clone().listen()));
        task::spawn(closing.clone().run_until_cancelled_owned(plans.clone().poll()));
        plans
    }

    /// The Markdown, with all that any server has committed. It checks nobody's access.
    pub async fn text(&self, room: &RoomId) -> Result<String> {
        self.read(room, Document::text).await
    }

    /// Ties a quote to the plan, by its words unless it has an `anchor`. That is not checked: the
    /// text that it names may still be on its way here.
    pub async fn quote(
        &self,
        room: &RoomId,
        quote: String,
        anchor: Option<Anchor>,
        occurrence: Option<usize>,
    ) -> Result<Quoted> {
        let tie = move |document: &Document| {
            let anchor = anchor.map_or_else(|| document.anchor(&quote, occurrence), Ok);
            anchor.map(|anchor| document.quoted(quote, anchor))
        };
        Ok(self.read(room, tie).await??)
    }

    /// What has become of each passage.
    pub async fn passages(
        &self,
        room: &RoomId,
        quoted: Vec<Quoted>,
    ) -> Result<Vec<Option<Passage>>> {
        self.read(room, move |document| document.passages(&quoted)).await
    }

    /// Changes the text on a member's behalf, touching only the words that differ.
    pub async fn rewrite(&self, room: &RoomId, by: Handle, rewrite: Rewrite) -> Result<()> {
        self.change(room, Change::Upload { by, rewrite }).await.map(drop)
    }

    /// The same, for the member's coding agent.
    pub async fn rewrite_as_agent(
        &self,
        room: &RoomId,
        by: Handle,
        rewrite: Rewrite,
        submitted: Option<super::Submitted>,
    ) -> Result<()> {
        self.change(room, Change::Agent { by, rewrite, submitted }).await.map(drop)
    }

    /// The Planner's edit.
    pub async fn edit(&self, scope: &TurnScope, rewrite: Rewrite) -> Result<()> {
        self.change(&scope.room, Change::Turn { scope: scope.clone(), rewrite }).await.map(drop)
    }

    /// Call it ahead of the transaction that [pins](super::history::pin) the plan. It does the work
    /// that a large plan would otherwise need under the room's lock.
    pub async fn prepare_pin(&self, room: &RoomId) -> Result<()> {
        let is_needed =
            self.database.run(async |it| store::has_burst_past(it, room, PINNED_LOG_BYTES).await);
        if is_needed.await? { self.ask(room, Command::EndBurst).await } else { Ok(()) }
    }

    /// From here on the plan writes to the peer's outbox, and closes it when it must.
    pub async fn join(&self, room: &RoomId, peer: Peer, paced: bool) -> Link {
        Link::open(self.load(room), peer, paced).await
    }

    pub async fn change(&self, room: &RoomId, change: Change) -> Result<Revised> {
        self.ask(room, |reply| Command::Change(change, reply)).await
    }

    pub(super) fn unload(&self, room: &RoomId) {
        self.open.lock().remove(room);
    }

    pub(super) fn unload_if_unused(&self, room: &RoomId) -> bool {
        let mut open = self.open.lock();
        !open.get(room).is_some_and(Mailbox::is_in_use) && open.remove(room).is_some()
    }

    async fn read<T: Send + 'static>(
        &self,
        room: &RoomId,
        look: impl FnOnce(&Document) -> T + Send + 'static,
    ) -> Result<T> {
        let command = |reply: Reply<T>| {
            Command::Read(Box::new(move |document| drop(reply.send(document.map(look)))))
        };
        self.ask(room, command).await
    }

    async fn ask<T>(&self, room: &RoomId, command: impl FnOnce(Reply<T>) -> Command) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        timeout(MAILBOX_WAIT, self.load(room).send(command(reply)))
            .await
            .map_err(|_| Refusal::new(Code::Overloaded, "The plan is busy. Try again shortly."))?;
        let stopped = |_| Refusal::new(Code::Unavailable, "The plan is reloading. Try again.");
        answer.await.map_err(stopped)?
    }

    fn load(&self, room: &RoomId) -> Mailbox {
        let mut open = self.open.lock();
        // A closed mailbox is that of an actor that panicked.
        if let Some(mailbox) = open.get(room).filter(|mailbox| !mailbox.is_closed()) {
            return mailbox.clone();
        }
        let (mailbox, commands) = Mailbox::new();
        self.tasks.spawn(Actor::new(self.clone(), room.clone()).run(commands));
        open.insert(room.clone(), mailbox.clone());
        mailbox
    }

    fn hint(&self, room: &RoomId, command: Command) {
        if let Some(mailbox) = self.open.lock().get(room) {
            mailbox.hint(command);
        }
    }

    async fn listen(self) {
        let heard = self.bus.listen(|Hint { room, news }| match news {
            News::PlanChanged(head) => self.hint(room, Command::Committed(*head)),
            News::Cursors(states) => self.hint(room, Command::Cursors(states.clone())),
            News::Access => self.hint(room, Command::Recheck),
            _ => {}
        });
        heard.await;
    }

    /// Makes up for lost hints, with one query a second for all open plans.
    async fn poll(self) {
        let mut ticks = interval(POLL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            ticks.tick().await;
            let rooms: Vec<_> = self.open.lock().keys().cloned().collect();
            if rooms.is_empty() {
                continue;
            }
            let pulses = self.database.run(async |it| store::pulses(it, &rooms).await).await;
            match pulses {
                Ok(pulses) => rooms.iter().for_each(|room| {
                    let pulse = pulses.get(room).copied();
                    self.hint(room, pulse.map_or(Command::Recheck, Command::Polled));
                }),
                // An outage is reported by those whom it stops.
                Err(Error::Unavailable(_)) => {}
                Err(error) => tracing::error!("could not poll the open plans: {error}"),
            }
        }
    }
}
