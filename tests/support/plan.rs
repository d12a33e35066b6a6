//! A member's editor: a Yjs document that speaks y-websocket as the stock client does.
//!
//! It reads its socket only while a test waits on it, so a test decides what it has heard.

use std::collections::BTreeMap;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio_tungstenite::tungstenite::Message;
use yrs::{
    Doc, GetString, OffsetKind, Options, ReadTxn, StateVector, Text, TextRef, Transact, Update,
    encoding::{
        read::{Cursor, Read},
        write::Write,
    },
    updates::{decoder::Decode, encoder::Encode},
};

use super::{
    client::{Socket, open_socket},
    server::Server,
    wait::within,
};

pub const QUESTION: [u8; 2] = [0, 0];
pub const ANSWER: [u8; 2] = [0, 1];
pub const UPDATE: [u8; 2] = [0, 2];
pub const AWARENESS: [u8; 1] = [1];
pub const MARKER: [u8; 1] = [102];

pub struct PlanEditor {
    /// The awareness state of each Yjs client that is there.
    pub cursors: BTreeMap<u32, Value>,
    /// The payload of the last marker that came back.
    pub echoed: Vec<u8>,
    /// The code and reason, once the socket has closed. 1006 if it just broke.
    pub closed: Option<(u16, String)>,
    doc: Doc,
    text: TextRef,
    socket: Option<Socket>,
    synced: bool,
    markers: u32,
}

impl PlanEditor {
    pub fn offline() -> Self {
        let doc =
            Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..Options::default() });
        Self {
            cursors: BTreeMap::new(),
            echoed: Vec::new(),
            closed: None,
            text: doc.get_or_insert_text("plan"),
            doc,
            socket: None,
            synced: false,
            markers: 0,
        }
    }

    pub async fn open(server: &Server, token: &str, room: &str) -> Self {
        let mut editor = Self::offline();
        editor.connect(server, token, room).await;
        editor
    }

    /// Drops any socket that it has, and syncs over a new one.
    pub async fn connect(&mut self, server: &Server, token: &str, room: &str) {
        self.dial(server, token, room).await;
        self.until("the plan to sync", |editor| editor.synced).await;
    }

    /// Opens the socket and asks for the plan, without yet reading anything.
    pub async fn dial(&mut self, server: &Server, token: &str, room: &str) {
        self.socket = Some(open_socket(server, token, &format!("/plans/{room}")).await.unwrap());
        (self.synced, self.closed) = (false, None);
        self.cursors.clear();
        let state = self.doc.transact().state_vector().encode_v1();
        self.send(&QUESTION, &state).await;
    }

    pub fn disconnect(&mut self) {
        self.socket = None;
    }

    pub fn is_connected(&self) -> bool {
        self.socket.is_some()
    }

    pub fn text(&self) -> String {
        self.text.get_string(&self.doc.transact())
    }

    /// Replaces a range of bytes without telling the server, and returns the update.
    pub fn splice(&mut self, start: usize, end: usize, typed: &str) -> Vec<u8> {
        let units = |text: &str| text.encode_utf16().count() as u32;
        let text = self.text();
        let (at, removed) = (units(&text[..start]), units(&text[start..end]));
        let mut transaction = self.doc.transact_mut();
        if removed > 0 {
            self.text.remove_range(&mut transaction, at, removed);
        }
        self.text.insert(&mut transaction, at, typed);
        transaction.encode_update_v1()
    }

    pub async fn type_at(&mut self, byte: usize, typed: &str) {
        let update = self.splice(byte, byte, typed);
        self.send(&UPDATE, &update).await;
    }

    pub async fn append(&mut self, typed: &str) {
        self.type_at(self.text().len(), typed).await;
    }

    pub async fn type_after(&mut self, words: &str, typed: &str) {
        self.type_at(self.text().find(words).unwrap() + words.len(), typed).await;
    }

    pub async fn announce(&mut self, client: u32, clock: u32, state: Value) {
        let mut payload = vec![1];
        payload.write_var(client);
        payload.write_var(clock);
        payload.write_string(&state.to_string());
        self.send(&AWARENESS, &payload).await;
    }

    pub async fn send(&mut self, kind: &[u8], payload: &[u8]) {
        let mut message = kind.to_vec();
        message.write_buf(payload);
        self.send_raw(Message::binary(message)).await;
    }

    /// As in a browser, what is sent to a socket that has gone is lost without a word.
    pub async fn send_raw(&mut self, message: Message) {
        if let Some(socket) = &mut self.socket {
            let _ = within("the server to read", socket.send(message)).await;
        }
    }

    /// Returns once all that it has sent is committed.
    pub async fn saved(&mut self) {
        self.markers += 1;
        let marker = self.markers.to_be_bytes();
        self.send(&MARKER, &marker).await;
        self.until("the marker", |editor| editor.echoed == marker).await;
    }

    pub async fn sees(&mut self, text: &str) {
        self.until("the text", |editor| editor.text() == text).await;
    }

    pub async fn close_code(&mut self) -> u16 {
        self.until("the socket to close", |editor| editor.closed.is_some()).await;
        self.closed.as_ref().unwrap().0
    }

    pub async fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        within(what, async {
            while !holds(self) {
                assert!(self.is_connected(), "waited for {what}, but got {:?}", self.closed);
                self.read().await;
            }
        })
        .await;
    }

    async fn read(&mut self) {
        let closed = match self.socket.as_mut().unwrap().next().await {
            Some(Ok(Message::Binary(message))) => return self.hear(&message).await,
            Some(Ok(Message::Close(Some(frame)))) => (frame.code.into(), frame.reason.to_string()),
            Some(Ok(_)) => return,
            Some(Err(_)) | None => (1006, String::new()),
        };
        (self.socket, self.closed) = (None, Some(closed));
    }

    async fn hear(&mut self, message: &[u8]) {
        let (kind, rest) = message.split_at(if message[0] == 0 { 2 } else { 1 });
        let payload = Cursor::new(rest).read_buf().unwrap().to_vec();
        if kind == QUESTION {
            let state = StateVector::decode_v1(&payload).unwrap();
            let answer = self.doc.transact().encode_state_as_update_v1(&state);
            self.send(&ANSWER, &answer).await;
        } else if kind == ANSWER || kind == UPDATE {
            self.doc.transact_mut().apply_update(Update::decode_v1(&payload).unwrap()).unwrap();
            self.synced |= kind == ANSWER;
        } else if kind == MARKER {
            self.echoed = payload;
        } else {
            assert_eq!(kind, AWARENESS);
            self.hear_cursors(Cursor::new(&payload));
        }
    }

    fn hear_cursors(&mut self, mut states: Cursor) {
        for _ in 0..states.read_var::<u32>().unwrap() {
            let [client, _clock] = [(); 2].map(|()| states.read_var::<u32>().unwrap());
            match serde_json::from_str(states.read_string().unwrap()).unwrap() {
                Value::Null => self.cursors.remove(&client),
                state => self.cursors.insert(client, state),
            };
        }
    }
}
