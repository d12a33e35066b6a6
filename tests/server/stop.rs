//! Stopping a server, alone and behind the proxy.

use futures_util::{SinkExt, StreamExt};
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{Message, client::IntoClientRequest},
};
use uuid::Uuid;

use crate::support::{
    daemon::Daemon,
    postgres::TestDatabase,
    server::Server,
    wait::{until, within},
};

/// A room's socket on any port, so that it can go through the proxy.
struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    async fn open(port: u16, token: &str, room: &str) -> Self {
        let url = format!("ws://127.0.0.1:{port}/api/v1/rooms/{room}/ws");
        let mut request = url.into_client_request().unwrap();
        request.headers_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
        let mut socket = Self(connect_async(request).await.unwrap().0);
        socket.frame("chat:history").await;
        socket
    }

    async fn send(&mut self, to: &str, text: &str) {
        let id = Uuid::new_v4();
        let frame = json!({ "kind": "chat:send", "requestId": id, "to": to, "text": text });
        self.0.send(Message::text(frame.to_string())).await.unwrap();
    }

    async fn next(&mut self) -> Message {
        within("a frame", self.0.next()).await.unwrap().unwrap()
    }

    async fn frame(&mut self, kind: &str) -> Value {
        loop {
            let Message::Text(text) = self.next().await else { continue };
            let frame: Value = serde_json::from_str(&text).unwrap();
            if frame["kind"] == kind {
                return frame;
            }
        }
    }

    async fn close_code(&mut self) -> u16 {
        loop {
            if let Message::Close(frame) = self.next().await {
                return frame.unwrap().code.into();
            }
        }
    }
}

/// Alice's token, and a room of hers.
async fn alice_and_room(server: &Server) -> (String, String) {
    let alice = server.add_user("alice").await;
    let room = server.call(&alice, "POST", "/rooms", json!({ "title": "Launch" })).await;
    (alice, room["id"].as_str().unwrap().to_owned())
}

/// A server whose turn waits on a model that never answers, and a socket to watch it.
async fn server_in_mid_turn(drain_seconds: &str) -> (Server, Socket, TcpStream) {
    let model = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", model.local_addr().unwrap());
    let env = [
        ("PLANROOM_MODEL_URL", url.as_str()),
        ("PLANROOM_MODEL", "silent"),
        ("PLANROOM_DRAIN_SECONDS", drain_seconds),
    ];
    let server = Server::start_on(&TestDatabase::create().await, &env).await;
    let (alice, room) = alice_and_room(&server).await;
    let mut socket = Socket::open(server.port(), &alice, &room).await;
    socket.send("planner", "Take your time.").await;
    let (call, _) = within("the call to the model", model.accept()).await.unwrap();
    (server, socket, call)
}

#[tokio::test]
async fn a_draining_server_is_not_ready_and_a_second_signal_hurries_it() {
    let (mut server, mut socket, _call) = server_in_mid_turn("3600").await;
    server.signal(Signal::SIGTERM);
    until("the drain to begin", async || !server.is_ready().await).await;
    assert_eq!(server.page("/readyz").await.1, "draining\n");

    server.signal(Signal::SIGINT);
    assert_eq!(socket.close_code().await, 1012);
    assert!(server.exited().await.success());
}

#[tokio::test]
async fn a_turn_that_outlasts_the_drain_does_not_hold_the_server() {
    let (mut server, mut socket, _call) = server_in_mid_turn("1").await;
    server.signal(Signal::SIGTERM);
    assert_eq!(socket.close_code().await, 1012);
    assert!(server.exited().await.success());
}

#[tokio::test]
#[ignore = "needs caddy"]
async fn the_proxy_spreads_sockets_and_carries_on_when_a_server_stops() {
    let database = TestDatabase::create().await;
    let mut near = Server::start_on(&database, &[]).await;
    let far = Server::start_on(&database, &[]).await;
    let (alice, room) = alice_and_room(&near).await;
    let proxy = Daemon::caddy(&[near.port(), far.port()]).await;
    let mut first = Socket::open(proxy.port, &alice, &room).await;
    let mut second = Socket::open(proxy.port, &alice, &room).await;
    first.send("room", "across").await;
    assert_eq!(second.frame("chat:message").await["entry"]["text"], "across");

    assert!(near.terminate().await.success());
    let (code, mut survivor) = tokio::select! {
        code = first.close_code() => (code, second),
        code = second.close_code() => (code, first),
    };
    assert_eq!(code, 1012);
    Socket::open(proxy.port, &alice, &room).await.send("room", "back again").await;
    // The survivor may have yet to read its own first message.
    while survivor.frame("chat:message").await["entry"]["text"] != "back again" {}

    let metrics = far.http.get(format!("http://127.0.0.1:{}/metrics", proxy.port)).send().await;
    assert_eq!(metrics.unwrap().status(), 404);
}
