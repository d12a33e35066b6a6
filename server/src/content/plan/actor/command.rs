//! What an open plan can be asked, and the bounded way to ask it.

use std::sync::Arc;

use planroom_base::error::Result;
use planroom_protocol::{Code, Refusal, Revised, close, limits};
use planroom_text::document::Document;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

use crate::content::plan::{
    change::Change,
    socket::{Peer, SocketId, wire::Incoming},
    store::Pulse,
};

pub const MAILBOX_COMMANDS: usize = 256;
/// Bytes of sockets' messages that may wait.
const MAILBOX_BYTES: usize = 2 * limits::PLAN_UPDATE_BYTES;

pub type Reply<T> = oneshot::Sender<Result<T>>;

/// Looks at the document and sends its own answer, or passes on why it could not look.
pub type Reader = Box<dyn FnOnce(Result<&Document>) + Send>;

pub enum Command {
    Join(Peer),
    Leave(SocketId),
    Message {
        from: SocketId,
        message: Result<Incoming, Refusal>,
        space: Option<OwnedSemaphorePermit>,
    },
    /// Sees everything that any server had committed when it was asked.
    Read(Reader),
    Change(Change, Reply<Revised>),
    /// Makes a revision of what people have typed, without waiting for them to pause.
    EndBurst(Reply<()>),
    /// Another server has committed up to this update.
    Committed(i64),
    /// The room's access has changed, or the room is gone.
    Recheck,
    Polled(Pulse),
    Cursors(String),
}

impl Command {
    /// Answers a command that the plan will not get to.
    pub fn fail(self, refusal: &Refusal) {
        match self {
            Self::Join(peer) => peer.close(close_code(refusal), &refusal.message),
            Self::Read(reader) => reader(Err(refusal.clone().into())),
            Self::Change(_, reply) => drop(reply.send(Err(refusal.clone().into()))),
            Self::EndBurst(reply) => drop(reply.send(Err(refusal.clone().into()))),
            _ => {}
        }
    }
}

/// How sockets learn that their plan has stopped for this reason.
pub fn close_code(refusal: &Refusal) -> u16 {
    match refusal.code {
        Code::NotFound => close::ROOM_DELETED,
        _ if *refusal == restarting() => close::RESTART,
        _ => close::TRY_AGAIN,
    }
}

pub fn restarting() -> Refusal {
    Refusal::new(Code::Unavailable, "The server is restarting. Try again shortly.")
}

#[derive(Clone)]
pub struct Mailbox {
    commands: mpsc::Sender<Command>,
    space: Arc<Semaphore>,
}

impl Mailbox {
    pub fn new() -> (Self, mpsc::Receiver<Command>) {
        let (commands, receiver) = mpsc::channel(MAILBOX_COMMANDS);
        (Self { commands, space: Arc::new(Semaphore::new(MAILBOX_BYTES)) }, receiver)
    }

    pub async fn space_for(&self, bytes: usize) -> Option<OwnedSemaphorePermit> {
        self.space.clone().acquire_many_owned(bytes.min(MAILBOX_BYTES) as u32).await.ok()
    }

    /// Waits for room. False if the plan has stopped.
    pub async fn send(&self, command: Command) -> bool {
        self.commands.send(command).await.is_ok()
    }

    /// Drops the command if the mailbox is full: the poll makes up for it.
    pub fn hint(&self, command: Command) {
        let _ = self.commands.try_send(command);
    }

    pub fn is_closed(&self) -> bool {
        self.commands.is_closed()
    }

    /// Whether anyone but the registry holds this mailbox, or has left something in it.
    pub fn is_in_use(&self) -> bool {
        self.commands.strong_count() > 1 || self.commands.capacity() < MAILBOX_COMMANDS
    }
}
