//! A member who adds numbered lines to the plan, and asks after each whether it is saved.

use std::time::Duration;

use planroom_protocol::RoomId;
use rand::prelude::*;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;
use yrs::{
    Doc, GetString, ReadTxn, StateVector, Text, Transact, Update,
    encoding::{
        read::{Cursor, Read},
        write::Write,
    },
    updates::{decoder::Decode, encoder::Encode},
};

use super::connection::Connection;
use crate::{
    progress::Progress,
    support::plan::{ANSWER, MARKER, QUESTION, UPDATE},
};

const TICK: Duration = Duration::from_millis(500);
/// An edit costs as much as many sends, so it types a line for each so many of the run's.
const SENDS_PER_LINE: u64 = 200;

pub struct Editor {
    pub name: String,
    /// A server has said that its lines up to this number are committed.
    pub saved: u32,
    pub connection: Connection,
    room: RoomId,
    random: SmallRng,
    doc: Doc,
    typed: u32,
    /// This socket has carried whatever the server lacked.
    level: bool,
}

impl Editor {
    pub fn new(name: String, room: RoomId, connection: Connection, random: SmallRng) -> Self {
        Self { name, saved: 0, connection, room, random, doc: Doc::new(), typed: 0, level: false }
    }

    pub fn line(&self, number: u32) -> String {
        format!("{}-{number}", self.name)
    }

    pub fn text(&self) -> String {
        self.doc.get_or_insert_text("plan").get_string(&self.doc.transact())
    }

    /// Returns once the load is over and every line is saved.
    pub async fn work(&mut self, progress: &Progress) {
        self.go_on(progress, |own| progress.settling.get() && own.saved == own.typed).await;
    }

    pub async fn go_on(&mut self, progress: &Progress, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            if !self.connection.is_open() {
                self.reconnect().await;
            }
            if self.level {
                let due = u64::from(self.typed) <= progress.sends.get() / SENDS_PER_LINE;
                let update = (due && !progress.settling.get()).then(|| self.type_line());
                let marker = message(&MARKER, &self.typed.to_be_bytes());
                self.connection.send(update.into_iter().chain([marker])).await;
            }
            let next = Instant::now() + TICK;
            while Instant::now() < next && self.connection.is_open() {
                if let Some(Message::Binary(bytes)) = self.connection.receive(next).await {
                    self.take(&bytes).await;
                }
            }
        }
    }

    async fn reconnect(&mut self) {
        // As a closed tab does. Syncing would otherwise put back a saved line that was lost.
        if self.saved == self.typed {
            self.doc = Doc::new();
        }
        self.level = false;
        self.connection.open(&format!("/plans/{}", self.room), &mut self.random).await;
        let state = self.doc.transact().state_vector().encode_v1();
        self.connection.send([message(&QUESTION, &state)]).await;
    }

    /// At either end, where the other editor and the Planner write too.
    fn type_line(&mut self) -> Message {
        self.typed += 1;
        let (plan, line) = (self.doc.get_or_insert_text("plan"), self.line(self.typed) + "\n");
        let mut transaction = self.doc.transact_mut();
        let at = if self.random.random_bool(0.5) { 0 } else { plan.len(&transaction) };
        plan.insert(&mut transaction, at, &line);
        message(&UPDATE, &transaction.encode_update_v1())
    }

    async fn take(&mut self, bytes: &[u8]) {
        if let Some(state) = payload(bytes, &QUESTION) {
            let state = StateVector::decode_v1(&state).unwrap();
            let answer = self.doc.transact().encode_state_as_update_v1(&state);
            self.connection.send([message(&ANSWER, &answer)]).await;
            self.level = true;
        } else if let Some(update) = payload(bytes, &ANSWER).or_else(|| payload(bytes, &UPDATE)) {
            self.doc.transact_mut().apply_update(Update::decode_v1(&update).unwrap()).unwrap();
        } else if let Some(marker) = payload(bytes, &MARKER) {
            self.saved = u32::from_be_bytes(marker.try_into().unwrap());
            self.connection.served();
        }
    }
}

fn message(kind: &[u8], payload: &[u8]) -> Message {
    let mut bytes = kind.to_vec();
    bytes.write_buf(payload);
    Message::binary(bytes)
}

fn payload(message: &[u8], kind: &[u8]) -> Option<Vec<u8>> {
    Some(Cursor::new(message.strip_prefix(kind)?).read_buf().unwrap().to_vec())
}
