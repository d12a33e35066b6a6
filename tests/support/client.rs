//! A member's socket, folded into what that member sees.

use std::{collections::HashMap, sync::Arc};

use futures_util::{SinkExt, StreamExt, stream::SplitSink};
use planroom_protocol::{Receipt, RoomView, Seq};
use serde_json::{Value, json};
use tokio::{
    net::TcpStream,
    sync::{Mutex, watch},
    task::JoinHandle,
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{self, Message, client::IntoClientRequest},
};
use uuid::Uuid;

use super::{server::Server, wait::within};

pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;
type Sink = SplitSink<Socket, Message>;

/// Opens a socket at a path under `/api/v1`. A refusal is its HTTP status.
pub async fn open_socket(server: &Server, token: &str, path: &str) -> Result<Socket, u16> {
    open_socket_at(server.port(), token, path).await
}

pub async fn open_socket_at(port: u16, token: &str, path: &str) -> Result<Socket, u16> {
    let url = format!("ws://127.0.0.1:{port}/api/v1{path}");
    let mut request = url.into_client_request().unwrap();
    request.headers_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
    match within("the upgrade", connect_async(request)).await {
        Ok((socket, _)) => Ok(socket),
        Err(tungstenite::Error::Http(response)) => Err(response.status().as_u16()),
        Err(error) => panic!("cannot open {path}: {error}"),
    }
}

#[derive(Default)]
struct Seen {
    view: RoomView,
    frames: Vec<Value>,
    replies: HashMap<String, Value>,
    breaches: Vec<String>,
    /// The close code, or 1006 without a close frame.
    closed: Option<u16>,
}

/// Dropping it fails the test if any frame broke the protocol's rules of order.
pub struct Client {
    pub token: String,
    pub room: String,
    seen: Arc<watch::Sender<Seen>>,
    connection: Option<(Mutex<Sink>, JoinHandle<()>)>,
}

impl Client {
    pub async fn join(server: &Server, token: &str, room: &str) -> Self {
        Self::join_at(server.port(), token, room).await
    }

    /// Joins through any loopback port, such as a proxy's.
    pub async fn join_at(port: u16, token: &str, room: &str) -> Self {
        let seen = Arc::new(watch::Sender::default());
        let mut client = Self { token: token.into(), room: room.into(), seen, connection: None };
        client.connect_at(port, None).await;
        client
    }

    /// Connects, and returns the `chat:history` frame.
    pub async fn connect(&mut self, server: &Server, since: Option<Seq>) -> Value {
        self.connect_at(server.port(), since).await
    }

    async fn connect_at(&mut self, port: u16, since: Option<Seq>) -> Value {
        self.disconnect().await;
        let query = since.map(|seq| format!("?since={seq}")).unwrap_or_default();
        let path = format!("/rooms/{}/ws{query}", self.room);
        let (sink, mut stream) = open_socket_at(port, &self.token, &path).await.unwrap().split();
        let known = self.frames().len();
        let seen = self.seen.clone();
        seen.send_modify(|seen| seen.closed = None);
        let reader = tokio::spawn(async move {
            let mut code = 1006;
            while let Some(Ok(message)) = stream.next().await {
                match message {
                    Message::Text(text) => seen.send_modify(|seen| seen.take(&text)),
                    Message::Close(frame) => code = frame.map_or(1005, |frame| frame.code.into()),
                    _ => {}
                }
            }
            seen.send_modify(|seen| seen.closed = Some(code));
        });
        self.connection = Some((Mutex::new(sink), reader));
        self.wait("chat:history", |seen| seen.frames.get(known).cloned()).await
    }

    /// Connects again with the last `seq` that it saw.
    pub async fn resume(&mut self, server: &Server) -> Value {
        self.disconnect().await;
        self.connect(server, Some(self.view().seq)).await
    }

    pub async fn disconnect(&mut self) {
        if let Some((_, reader)) = self.connection.take() {
            reader.abort();
            let _ = reader.await;
        }
    }

    /// Sends text as it is.
    pub async fn write(&self, text: &str) {
        let (sink, _) = self.connection.as_ref().expect("the client is not connected");
        sink.lock().await.send(Message::text(text)).await.unwrap();
    }

    /// Sends a frame, and returns the reply that bears its `rid`.
    pub async fn ask(&self, frame: Value) -> Value {
        let rid = self.post(frame).await;
        self.reply(&rid).await
    }

    /// Sends a frame without waiting, and returns its `rid`.
    pub async fn post(&self, mut frame: Value) -> String {
        let rid = Uuid::new_v4().to_string();
        frame["rid"] = json!(rid);
        self.write(&frame.to_string()).await;
        rid
    }

    pub async fn reply(&self, rid: &str) -> Value {
        self.wait("a reply", |seen| seen.replies.get(rid).cloned()).await
    }

    /// `to` is "room" or "planner".
    pub async fn send(&self, to: &str, text: &str) -> Value {
        self.send_as(&Uuid::new_v4().to_string(), to, text).await
    }

    pub async fn send_as(&self, id: &str, to: &str, text: &str) -> Value {
        self.ask(json!({ "kind": "chat:send", "requestId": id, "to": to, "text": text })).await
    }

    pub async fn stop(&self) -> Value {
        self.ask(json!({ "kind": "chat:abort" })).await
    }

    pub fn view(&self) -> RoomView {
        self.seen.borrow().view.clone()
    }

    /// Every frame so far, replies included.
    pub fn frames(&self) -> Vec<Value> {
        self.seen.borrow().frames.clone()
    }

    /// Waits for a view of which `holds` is true, and returns it.
    pub async fn until(&self, what: &str, holds: impl Fn(&RoomView) -> bool) -> RoomView {
        self.wait(what, |seen| holds(&seen.view).then(|| seen.view.clone())).await
    }

    /// Waits until the room is idle and `count` turns have ended, and returns their receipts.
    pub async fn turns(&self, count: usize) -> Vec<Receipt> {
        self.wait("the turns to end", |seen| {
            let entries = seen.view.entries.values();
            let receipts: Vec<_> = entries.filter_map(|entry| entry.receipt.clone()).collect();
            (receipts.len() >= count && !seen.view.busy).then_some(receipts)
        })
        .await
    }

    /// Waits for a frame of this kind, and returns the latest.
    pub async fn frame(&self, kind: &str) -> Value {
        self.wait(kind, |seen| seen.frames.iter().rfind(|frame| frame["kind"] == kind).cloned())
            .await
    }

    /// Waits for the socket to close, and returns the code.
    pub async fn closed(&self) -> u16 {
        self.wait("the socket to close", |seen| seen.closed).await
    }

    async fn wait<T>(&self, what: &str, find: impl Fn(&Seen) -> Option<T>) -> T {
        let (mut changes, mut found) = (self.seen.subscribe(), None);
        let event = changes.wait_for(|seen| {
            found = find(seen);
            found.is_some() || seen.closed.is_some()
        });
        let closed = within(what, event).await.unwrap().closed;
        found.unwrap_or_else(|| panic!("the socket closed with {closed:?} before {what}"))
    }
}

impl Seen {
    fn take(&mut self, text: &str) {
        let frame: Value = serde_json::from_str(text).unwrap();
        if let Some(rid) = frame["rid"].as_str() {
            if self.replies.insert(rid.into(), frame.clone()).is_some() {
                self.breaches.push(format!("two replies to {rid}"));
            }
        } else if let Ok(broadcast) = serde_json::from_value(frame.clone()) {
            self.breaches.extend(self.view.apply(broadcast).err());
        }
        self.frames.push(frame);
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some((_, reader)) = &self.connection {
            reader.abort();
        }
        let seen = self.seen.borrow();
        if std::thread::panicking() {
            eprintln!("--- a client's last frames ---");
            let frames = seen.frames.iter().skip(seen.frames.len().saturating_sub(12));
            frames.for_each(|frame| eprintln!("{:.400}", frame.to_string()));
        } else {
            assert_eq!(seen.breaches, Vec::<String>::new(), "frames came out of order");
        }
    }
}
