//! The sockets that have one plan open on this server, and what each is told.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use planroom_protocol::{Code, Handle, Refusal, RoomId, close};
use planroom_rooms::{gate::Access, outbox::Batch};
use planroom_store::cluster::{Bus, News};
use planroom_text::{awareness, awareness::State};
use yrs::{ID, StateVector};

use super::{Peer, SocketId, cursors::Cursors, wire};

/// Markers that may wait on one socket for its answer.
const HELD_MARKERS: usize = 256;

pub struct Audience {
    room: RoomId,
    bus: Bus,
    seats: HashMap<SocketId, Seat>,
    cursors: Cursors,
}

struct Seat {
    peer: Peer,
    /// The server has asked for what it lacks, and has no answer yet.
    asked: bool,
    /// Set from an update that came too early until the answer, which repeats it.
    held_markers: Option<Vec<Batch>>,
}

impl Audience {
    pub fn new(room: RoomId, bus: Bus) -> Self {
        Self { room, bus, seats: HashMap::new(), cursors: Cursors::default() }
    }

    pub fn peer(&self, socket: SocketId) -> Option<&Peer> {
        self.seats.get(&socket).map(|seat| &seat.peer)
    }

    pub fn join(&mut self, peer: Peer, state: &StateVector) {
        if self.seats.is_empty() {
            // No states at all asks the other servers for theirs.
            self.publish(&[]);
        }
        peer.outbox.push(&wire::question(state));
        let socket = peer.id;
        self.seats.insert(socket, Seat { peer, asked: true, held_markers: None });
        self.send_cursors(socket);
    }

    pub fn leave(&mut self, socket: SocketId) {
        self.seats.remove(&socket);
        let gone = self.cursors.leave(socket);
        self.share(&gone);
    }

    pub fn send(&self, socket: SocketId, batch: &Batch) {
        if let Some(peer) = self.peer(socket) {
            peer.outbox.push(batch);
        }
    }

    /// Passes on a committed update to everyone but the socket that it came from.
    pub fn relay(&self, update: &[u8], from: Option<SocketId>) {
        self.broadcast(from, || wire::update(update));
    }

    /// Asks a socket whose update came too early for all that the server lacks.
    pub fn ask(&mut self, socket: SocketId, state: &StateVector) {
        let Some(seat) = self.seats.get_mut(&socket) else { return };
        seat.held_markers.get_or_insert_default();
        if !std::mem::replace(&mut seat.asked, true) {
            seat.peer.outbox.push(&wire::question(state));
        }
    }

    /// The socket's answer is committed.
    pub fn answered(&mut self, socket: SocketId) {
        let Some(seat) = self.seats.get_mut(&socket) else { return };
        seat.asked = false;
        for marker in seat.held_markers.take().into_iter().flatten() {
            seat.peer.outbox.push(&marker);
        }
    }

    /// Call it once every update that the socket sent before the marker has been dealt with.
    pub fn echo(&mut self, socket: SocketId, marker: Batch) {
        match self.seats.get_mut(&socket).and_then(|seat| seat.held_markers.as_mut()) {
            Some(held) if held.len() < HELD_MARKERS => held.push(marker),
            Some(_) => self.close(socket, close::TRY_AGAIN, "Connect again, and sync first."),
            None => self.send(socket, &marker),
        }
    }

    pub fn refuse(&mut self, socket: SocketId, refusal: &Refusal) {
        let too_large = refusal.code == Code::TooLarge;
        let code = if too_large { close::UPDATE_TOO_LARGE } else { close::UPDATE_REFUSED };
        self.close(socket, code, &refusal.message);
    }

    /// Closes the sockets of those who are no longer members.
    pub fn admit_only(&mut self, access: &Access) {
        let is_member = |handle: &Handle| access.members.contains_key(handle);
        let removed: Vec<_> =
            self.seats.extract_if(|_, seat| !is_member(&seat.peer.handle)).collect();
        for (socket, seat) in removed {
            seat.peer.turn_away();
            self.leave(socket);
        }
    }

    pub fn close_all(&mut self, code: u16, reason: &str) {
        for (socket, seat) in std::mem::take(&mut self.seats) {
            seat.peer.outbox.close(code, reason);
            self.leave(socket);
        }
    }

    pub fn send_cursors(&self, socket: SocketId) {
        self.send(socket, &wire::awareness(&self.cursors.all()));
    }

    pub fn hear_socket(&mut self, socket: SocketId, states: Vec<State>) {
        let Some(seat) = self.seats.get(&socket) else { return };
        match self.cursors.hear_socket(socket, &seat.peer.handle, states) {
            Ok(changed) => self.share(&changed),
            Err(refusal) => self.refuse(socket, &refusal),
        }
    }

    pub fn hear_server(&mut self, news: &str) {
        let Ok(bytes) = BASE64_STANDARD.decode(news) else { return };
        let Ok(states) = awareness::decode(&bytes) else { return };
        if states.is_empty() {
            self.cursors.own().chunks(1).for_each(|state| self.publish(state));
        }
        let changed = self.cursors.hear_server(states);
        self.show(&changed);
    }

    pub fn show_planner(&mut self, after: Option<ID>) {
        let planner = self.cursors.show_planner(after);
        self.share(&planner);
    }

    /// Whether a member's caret, on any server, is at the very end of the text.
    pub fn has_caret_at_end(&self) -> bool {
        self.cursors.all().iter().any(State::is_at_end)
    }

    pub fn expire_cursors(&mut self) {
        let gone = self.cursors.expire();
        self.share(&gone);
    }

    fn close(&mut self, socket: SocketId, code: u16, reason: &str) {
        if let Some(peer) = self.peer(socket) {
            peer.outbox.close(code, reason);
        }
        self.leave(socket);
    }

    fn share(&self, states: &[State]) {
        if !states.is_empty() {
            self.show(states);
            self.publish(states);
        }
    }

    fn show(&self, states: &[State]) {
        if !states.is_empty() {
            self.broadcast(None, || wire::awareness(states));
        }
    }

    fn publish(&self, states: &[State]) {
        let news = BASE64_STANDARD.encode(awareness::encode(states));
        self.bus.publish(&self.room, News::Cursors(news));
    }

    fn broadcast(&self, except: Option<SocketId>, batch: impl Fn() -> Batch) {
        let mut shared = None;
        for seat in self.seats.values().filter(|seat| Some(seat.peer.id) != except) {
            // A socket that this overruns ends itself, and then leaves.
            seat.peer.outbox.push(shared.get_or_insert_with(&batch));
        }
    }
}
