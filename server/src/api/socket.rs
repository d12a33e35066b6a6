//! Upgrades a request to a WebSocket, and reads it. All writing goes through its [`Outbox`].

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    body::{Body, Bytes},
    extract::FromRequestParts,
    http::{Request, request::Parts},
    response::Response,
};
use futures_util::StreamExt;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use planroom_base::{error::Result, task};
use planroom_protocol::Refusal;
use planroom_rooms::outbox::{Batch, Outbox, Pace};
use tokio::{
    io::{self, Join, Sink},
    net::tcp::OwnedReadHalf,
    sync::OwnedSemaphorePermit,
    time::{Instant, timeout_at},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        self, Message, Utf8Bytes,
        handshake::server::create_response_with_body,
        protocol::{Role, WebSocketConfig, frame::coding::CloseCode},
    },
};
use tokio_util::task::TaskTracker;

use super::connection::{Places, Stream};
use crate::app::App;

/// The default is 128 KiB, which would be most of what an idle socket costs.
const READ_BUFFER_BYTES: usize = 1 << 10;
/// A peer that has answered no ping for this long is gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(60);

/// Refuses a plain request only when it is accepted, so that access is checked first.
pub struct Upgrade(Option<(Response, (OnUpgrade, Arc<Places>))>, TaskTracker);

impl FromRequestParts<App> for Upgrade {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        let upgraded = parts.extensions.remove::<OnUpgrade>().zip(parts.extensions.remove());
        let answer =
            create_response_with_body(&Request::from_parts(parts.clone(), ()), Body::empty);
        Ok(Self(answer.ok().zip(upgraded), app.lifetime.tasks.clone()))
    }
}

impl Upgrade {
    pub fn accept<F: Future<Output = ()> + Send + 'static>(
        self,
        message_bytes: usize,
        outbox: Outbox,
        serve: impl FnOnce(Incoming) -> F + Send + 'static,
    ) -> Result<Response> {
        let Self(handshake, tasks) = self;
        let (answer, (upgraded, places)) = handshake.ok_or_else(|| {
            Refusal::invalid("This route is a WebSocket. A proxy must pass the Upgrade header on.")
        })?;
        let place = places.take_for_socket()?;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(Some(message_bytes))
            .max_frame_size(Some(message_bytes));
        task::spawn(async move {
            let Ok(connection) = upgraded.await else { return };
            let Ok(connection) = connection.downcast::<TokioIo<Stream>>() else {
                return tracing::error!("a WebSocket came over something else than plain TCP");
            };
            let (read, write) = connection.io.into_inner().into_inner().into_split();
            outbox.attach(write);
            let (read, early) = (io::join(read, io::sink()), connection.read_buf.to_vec());
            let frames =
                WebSocketStream::from_partially_read(read, early, Role::Server, Some(config)).await;
            let incoming =
                Incoming { frames: Box::new(frames), outbox, heard: Instant::now(), _place: place };
            // A task of its own, so that an open socket does not keep the memory of this one.
            tasks.spawn(serve(incoming));
        });
        Ok(answer)
    }
}

pub enum Heard {
    Text(Utf8Bytes),
    Binary(Bytes),
    /// Nothing can be read after it.
    TooLong,
    /// The peer has closed, failed or fallen silent.
    Gone,
}

pub struct Incoming {
    /// tungstenite's own answers go nowhere: they could land inside a frame of the outbox's.
    frames: Box<WebSocketStream<Join<OwnedReadHalf, Sink>>>,
    outbox: Outbox,
    /// When the peer last spoke.
    heard: Instant,
    _place: OwnedSemaphorePermit,
}

impl Incoming {
    /// Answers pings and a close on the way. It is safe to cancel.
    pub async fn next(&mut self) -> Heard {
        loop {
            let message = match timeout_at(self.heard + SILENCE_LIMIT, self.frames.next()).await {
                Ok(Some(Ok(message))) => message,
                Ok(Some(Err(tungstenite::Error::Capacity(_)))) => return Heard::TooLong,
                _ => return Heard::Gone,
            };
            self.heard = Instant::now();
            match message {
                Message::Text(text) => return Heard::Text(text),
                Message::Binary(bytes) => return Heard::Binary(bytes),
                Message::Ping(ping) => _ = self.outbox.deliver(&Batch::pong(&ping), Pace::AtOnce),
                Message::Close(frame) => {
                    self.outbox.close(frame.map_or(CloseCode::Normal, |it| it.code).into(), "");
                    return Heard::Gone;
                }
                Message::Pong(_) | Message::Frame(_) => {}
            }
        }
    }

    /// Closes the socket, and waits for the peer's answer. With none, the writer ends it.
    pub async fn close(&mut self, code: u16, reason: &str) {
        self.outbox.close(code, reason);
        while matches!(self.next().await, Heard::Text(_) | Heard::Binary(_)) {}
    }
}
