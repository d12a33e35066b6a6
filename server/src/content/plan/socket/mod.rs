//! A plan's sockets: the y-websocket protocol, cursors, and the way from a socket to its plan.

mod audience;
mod cursors;
mod link;
pub mod wire;

use std::sync::atomic::{AtomicU64, Ordering};

pub use audience::Audience;
pub use link::Link;
use planroom_protocol::{Handle, Refusal, Role, close};
use planroom_rooms::{gate::Access, outbox::Outbox};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SocketId(u64);

/// The member at the other end of a socket.
#[derive(Clone)]
pub struct Peer {
    pub id: SocketId,
    pub handle: Handle,
    /// The socket was opened with a read-only token.
    read_only: bool,
    outbox: Outbox,
}

impl Peer {
    pub fn new(handle: Handle, read_only: bool, outbox: Outbox) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: SocketId(NEXT.fetch_add(1, Ordering::Relaxed)), handle, read_only, outbox }
    }

    pub(super) fn may_edit(&self, access: &Access) -> Result<(), Refusal> {
        if self.read_only {
            return Err(Refusal::forbidden("This token can only read."));
        }
        access.require_open(&self.handle, Role::Editor)
    }

    pub(super) fn turn_away(&self) {
        self.outbox.close(close::ACCESS_WITHDRAWN, "You are no longer a member of this room.");
    }

    pub(super) fn close(&self, code: u16, reason: &str) {
        self.outbox.close(code, reason);
    }
}
