//! A client's socket, to whichever server will have it. It gives up on one that falls silent.

use futures_util::{SinkExt, StreamExt};
use rand::prelude::*;
use reqwest::StatusCode;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_tungstenite::{
    connect_async_with_config,
    tungstenite::{Error, Message, client::IntoClientRequest},
};

use super::{Patience, RETRY_PAUSE};
use crate::support::client::Socket;

/// Close codes from here on tell a client not to come back as it is.
const FINAL_CLOSES: u16 = 4_000;

pub struct Connection {
    /// How many sockets it has opened.
    pub opened: u32,
    /// Answers that no fault excuses.
    pub surprises: Vec<String>,
    doors: Vec<u16>,
    token: String,
    socket: Option<Socket>,
    heard: Instant,
    patience: Patience,
}

impl Connection {
    pub fn new(doors: &[u16], token: &str) -> Self {
        Self {
            opened: 0,
            surprises: Vec::new(),
            doors: doors.to_vec(),
            token: token.to_owned(),
            socket: None,
            heard: Instant::now(),
            patience: Patience::SHORTEST,
        }
    }

    pub fn is_open(&self) -> bool {
        self.socket.is_some()
    }

    /// Drops the socket with no goodbye, whatever is on its way.
    pub fn hang_up(&mut self) {
        self.socket = None;
    }

    /// The server did what was asked, so the machine is not too slow for the shortest wait.
    pub fn served(&mut self) {
        self.patience = Patience::SHORTEST;
    }

    /// Returns once a server has taken the socket at `path`, which is under `/api/v1`.
    pub async fn open(&mut self, path: &str, random: &mut SmallRng) {
        while self.socket.is_none() {
            sleep(RETRY_PAUSE).await;
            let door = self.doors.choose(random).unwrap();
            let url = format!("ws://127.0.0.1:{door}/api/v1{path}");
            let mut request = url.into_client_request().unwrap();
            let bearer = format!("Bearer {}", self.token).parse().unwrap();
            request.headers_mut().insert("authorization", bearer);
            match timeout(self.patience.0, connect_async_with_config(request, None, true)).await {
                Ok(Ok((socket, _))) => self.socket = Some(socket),
                Ok(Err(Error::Http(no))) if no.status() != StatusCode::SERVICE_UNAVAILABLE => {
                    self.surprises.push(format!("{path} answered {}", no.status()));
                }
                Ok(Err(_)) => {}
                Err(_) => self.patience = self.patience.doubled(),
            }
        }
        self.opened += 1;
        self.heard = Instant::now();
    }

    pub async fn send(&mut self, messages: impl IntoIterator<Item = Message>) {
        let Some(socket) = &mut self.socket else { return };
        let sending = async {
            for message in messages {
                socket.feed(message).await?;
            }
            socket.flush().await
        };
        if !matches!(timeout(self.patience.0, sending).await, Ok(Ok(()))) {
            self.hang_up();
        }
    }

    /// The next message, if one comes by `deadline`. The caller keeps a live server talking.
    pub async fn receive(&mut self, deadline: Instant) -> Option<Message> {
        match timeout_at(deadline, self.socket.as_mut()?.next()).await {
            Ok(Some(Ok(Message::Close(frame)))) => {
                let last = frame.filter(|frame| u16::from(frame.code) >= FINAL_CLOSES);
                self.surprises.extend(last.map(|frame| format!("a socket closed with {frame}")));
            }
            Ok(Some(Ok(message))) => {
                self.heard = Instant::now();
                return Some(message);
            }
            Ok(_) => {}
            Err(_) if self.heard.elapsed() < self.patience.0 => return None,
            Err(_) => self.patience = self.patience.doubled(),
        }
        self.hang_up();
        None
    }
}
