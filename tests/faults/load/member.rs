//! A member who talks, asks and stops, and repeats each send until some server acknowledges it.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    time::Duration,
};

use planroom_protocol::{
    Broadcast, Code, Destination, Ending, Entry, Pos, Reply, RequestId, RoomId, RoomView, TurnId,
    limits,
};
use rand::prelude::*;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;
use uuid::Uuid;

use super::{connection::Connection, script};
use crate::progress::Progress;

/// A member acts this often, and each time may do these things by chance.
const TICK: Duration = Duration::from_millis(100);
const STOP_CHANCE: f64 = 0.04;
const MOVE_CHANCE: f64 = 0.005;
/// Nobody asks the Planner while this many requests wait.
const WAITING: usize = 3;
/// More than the server takes from a socket at once, so that some are always on their way.
const PIPELINE: usize = 3 * limits::REQUESTS_IN_FLIGHT;

pub struct Sent {
    pub id: RequestId,
    pub to: Destination,
    pub text: String,
    /// It took effect between these two times.
    pub began: Instant,
    pub acknowledged: Instant,
    /// The socket on which it took effect, unless the answer was a replay.
    pub socket: Option<u32>,
}

#[derive(Default)]
pub struct History {
    /// In the order of their acknowledgements.
    pub sends: Vec<Sent>,
    /// Each turn that it was told it had stopped, and when.
    pub stops: Vec<(TurnId, Instant)>,
    /// Each two requests that it saw wait one behind the other.
    pub queued: BTreeSet<(RequestId, RequestId)>,
    /// What it had each time that it started over from the latest page.
    pub earlier_views: Vec<BTreeMap<Pos, Entry>>,
    /// Frames that broke the protocol's rules of order.
    pub disorder: Vec<String>,
}

pub struct Member {
    pub name: String,
    /// It stops a turn now and then.
    pub stops: bool,
    pub view: RoomView,
    pub history: History,
    pub connection: Connection,
    room: RoomId,
    random: SmallRng,
    written: u64,
    stopping: bool,
    /// Sends with no answer yet, by number, which is their `rid` too.
    pending: BTreeMap<u64, Sent>,
}

#[derive(Deserialize)]
struct Answer {
    rid: String,
    #[serde(flatten)]
    reply: Reply,
}

impl Member {
    pub fn new(name: String, room: RoomId, connection: Connection, random: SmallRng) -> Self {
        let (view, history, pending) = Default::default();
        Self {
            name,
            stops: true,
            stopping: false,
            view,
            history,
            connection,
            room,
            random,
            written: 0,
            pending,
        }
    }

    /// Returns once the load is over and every send is acknowledged.
    pub async fn work(&mut self, progress: &Progress) {
        self.go_on(progress, |member| progress.settling.get() && member.pending.is_empty()).await;
    }

    pub async fn go_on(&mut self, progress: &Progress, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            if !self.connection.is_open() {
                self.reconnect().await;
            }
            self.act(progress).await;
            let next = Instant::now() + TICK;
            while Instant::now() < next && self.connection.is_open() {
                if let Some(Message::Text(text)) = self.connection.receive(next).await {
                    self.take(&text, progress);
                }
            }
        }
    }

    async fn reconnect(&mut self) {
        let since = self.view.room.as_ref().map(|_| format!("?since={}", self.view.seq));
        let path = format!("/rooms/{}/ws{}", self.room, since.unwrap_or_default());
        self.connection.open(&path, &mut self.random).await;
        self.connection.send(self.pending.iter().map(|(&number, sent)| frame(number, sent))).await;
    }

    async fn act(&mut self, progress: &Progress) {
        let mut frames = vec![Message::text(r#"{"kind":"session:ping","rid":"ping"}"#)];
        if progress.settling.get() {
            return self.connection.send(frames).await;
        }
        // A stop waits for an empty socket, so that it takes effect just as the model hurries.
        if self.stopping && self.pending.is_empty() {
            self.stopping = false;
            frames.extend(self.view.turn.as_ref().map(|turn| stop(&turn.id)));
            progress.fence_falls.notify_waiters();
        }
        while !self.stopping && self.pending.len() < PIPELINE {
            frames.push(self.write());
        }
        self.stopping |= self.stops && self.random.random_bool(STOP_CHANCE);
        self.connection.send(frames).await;
        if self.random.random_bool(MOVE_CHANCE) {
            self.connection.hang_up();
        }
    }

    fn write(&mut self) -> Message {
        self.written += 1;
        let text = format!("{}-{}", self.name, self.written);
        let asks = self.view.waiting.len() < WAITING
            && self.pending.values().all(|sent| sent.to == Destination::Room);
        let (to, text) = match asks {
            true => (Destination::Planner, script::request(&text)),
            false => (Destination::Room, text),
        };
        let (id, now) = (RequestId(Uuid::new_v4()), Instant::now());
        let sent = Sent { id, to, text, began: now, acknowledged: now, socket: None };
        frame(self.written, self.pending.entry(self.written).or_insert(sent))
    }

    fn take(&mut self, text: &str, progress: &Progress) {
        if let Ok(broadcast) = serde_json::from_str(text) {
            return self.see(broadcast, progress);
        }
        let Ok(Answer { rid, reply }) = serde_json::from_str(text) else { return };
        let now = Instant::now();
        match reply {
            Reply::Send(answer) => {
                let sent = self.pending.remove(&rid.parse().unwrap());
                let Some(sent) = sent.filter(|sent| sent.id == answer.id) else {
                    return self.connection.surprises.push(format!("nobody asked for {text}"));
                };
                let socket = (!answer.replayed).then_some(self.connection.opened);
                self.history.sends.push(Sent { acknowledged: now, socket, ..sent });
                self.connection.served();
                progress.sends.update(|sends| sends + 1);
            }
            Reply::Abort { stopped: true } => self.history.stops.push((rid.parse().unwrap(), now)),
            Reply::Error(refusal) => {
                if !matches!(refusal.code, Code::Unavailable | Code::Overloaded | Code::QueueFull) {
                    self.connection.surprises.push(format!("a request got {text}"));
                }
                self.connection.hang_up();
            }
            _ => {}
        }
    }

    fn see(&mut self, broadcast: Broadcast, progress: &Progress) {
        match &broadcast {
            Broadcast::History(history) if !history.resumed => {
                self.history.earlier_views.push(mem::take(&mut self.view.entries));
            }
            Broadcast::Queue { waiting, .. } => {
                self.history.queued.extend(waiting.windows(2).map(|pair| (pair[0].id, pair[1].id)));
            }
            Broadcast::Message { entry: Entry { receipt: Some(receipt), .. }, .. } => {
                progress.answered.update(|answered| answered || receipt.ending == Ending::Done);
            }
            _ => {}
        }
        if let Err(disorder) = self.view.apply(broadcast) {
            self.history.disorder.push(disorder);
            self.view = RoomView::default();
            self.connection.hang_up();
        }
    }
}

fn frame(number: u64, Sent { id, to, text, .. }: &Sent) -> Message {
    let rid = number.to_string();
    let send = json!({ "kind": "chat:send", "rid": rid, "requestId": id, "to": to, "text": text });
    Message::text(send.to_string())
}

fn stop(turn: &TurnId) -> Message {
    Message::text(json!({ "kind": "chat:abort", "rid": turn, "turn": turn }).to_string())
}
