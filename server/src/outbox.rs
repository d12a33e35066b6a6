//! What waits to be written to one socket. A slow reader is dropped, never waited for.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::extract::ws::{CloseFrame, Message};
use bytes::Bytes;
use futures_util::{Sink, SinkExt};
use planroom_protocol::limits::SOCKET_BACKLOG_BYTES;
use tokio::{
    sync::{Notify, mpsc},
    time::{Instant, interval_at, sleep},
};

const PING_EVERY: Duration = Duration::from_secs(20);
/// A peer that has answered no ping for this long is gone.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(60);
/// How long a closing socket has to take what was queued before its close frame.
const CLOSE_WAIT: Duration = Duration::from_secs(2);
const REASON_BYTES: usize = 123;

/// Frames that are serialised once and shared by every socket that gets them.
#[derive(Clone)]
pub struct Batch {
    frames: Arc<[Message]>,
    bytes: usize,
}

impl FromIterator<Message> for Batch {
    fn from_iter<I: IntoIterator<Item = Message>>(frames: I) -> Self {
        let frames: Arc<[Message]> = frames.into_iter().collect();
        let bytes = frames.iter().map(|frame| frame.clone().into_data().len()).sum();
        Self { frames, bytes }
    }
}

impl From<Message> for Batch {
    fn from(frame: Message) -> Self {
        Self::from_iter([frame])
    }
}

#[derive(Default)]
struct Shared {
    backlog: AtomicUsize,
    overrun: Notify,
    closing: Notify,
}

/// The sending end. Nothing on it waits.
#[derive(Clone)]
pub struct Outbox {
    sender: mpsc::UnboundedSender<Batch>,
    shared: Arc<Shared>,
}

/// The end that the socket's own task drives.
pub struct Writer {
    batches: mpsc::UnboundedReceiver<Batch>,
    shared: Arc<Shared>,
}

pub fn channel() -> (Outbox, Writer) {
    let (sender, batches) = mpsc::unbounded_channel();
    let shared = Arc::<Shared>::default();
    (Outbox { sender, shared: shared.clone() }, Writer { batches, shared })
}

impl Outbox {
    /// Returns false when the socket is gone, or is so far behind that this drops it.
    pub fn push(&self, batch: &Batch) -> bool {
        if self.shared.backlog.fetch_add(batch.bytes, Ordering::Relaxed) > SOCKET_BACKLOG_BYTES {
            self.shared.overrun.notify_one();
            return false;
        }
        self.sender.send(batch.clone()).is_ok()
    }

    /// Closes the socket after what is already queued. A long `reason` is cut to fit the frame.
    pub fn close(&self, code: u16, reason: &str) {
        let reason = &reason[..reason.floor_char_boundary(REASON_BYTES)];
        self.push(&Message::Close(Some(CloseFrame { code, reason: reason.into() })).into());
        self.shared.closing.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }
}

impl Writer {
    /// Writes batches and pings until the socket is closed, fails or falls too far behind.
    pub async fn run(self, sink: impl Sink<Message> + Unpin) {
        let shared = self.shared.clone();
        let close_overdue = async {
            shared.closing.notified().await;
            sleep(CLOSE_WAIT).await;
        };
        tokio::select! {
            _ = self.write(sink) => {}
            () = close_overdue => {}
            () = shared.overrun.notified() => {
                metrics::counter!("planroom_dropped_readers_total").increment(1);
            }
        }
    }

    async fn write<S: Sink<Message> + Unpin>(mut self, mut sink: S) -> Result<(), S::Error> {
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        loop {
            let mut ready = tokio::select! {
                Some(batch) = self.batches.recv() => Some(batch),
                _ = pings.tick() => {
                    sink.feed(Message::Ping(Bytes::new())).await?;
                    None
                }
            };
            while let Some(batch) = ready {
                for frame in batch.frames.iter() {
                    if matches!(frame, Message::Close(_)) {
                        sink.send(frame.clone()).await?;
                        // Hanging up with input unread would reset the connection, and the peer
                        // could lose the close code. Its answer, or `CLOSE_WAIT`, ends the socket.
                        return std::future::pending().await;
                    }
                    sink.feed(frame.clone()).await?;
                }
                self.shared.backlog.fetch_sub(batch.bytes, Ordering::Relaxed);
                ready = self.batches.try_recv().ok();
            }
            sink.flush().await?;
        }
    }
}
