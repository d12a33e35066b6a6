//! Hints as they travel: gathered into batches, and cut into pieces that a transport can carry.
//!
//! A batch is one JSON hint a line. A piece is `SERVER BATCH INDEX COUNT TEXT`.

use std::{collections::VecDeque, sync::Arc};

use tokio::sync::{broadcast, mpsc};

use super::{Hint, ServerId, count_loss};

/// A batch takes no further hint once it is this long.
const BATCH_BYTES: usize = 256 << 10;
/// The longest hint, as JSON.
const HINT_BYTES: usize = 8 << 20;
/// Room in a piece for all but its text.
const HEADER_BYTES: usize = 96;
/// The least text in a piece, whatever the transport claims to carry.
const LEAST_TEXT_BYTES: usize = 32;
/// Batches that may be in part at once. A server sends one at a time.
const UNFINISHED_BATCHES: usize = 32;

pub struct Outbox {
    server: ServerId,
    hints: mpsc::Receiver<Hint>,
    batches: u64,
}

pub struct Batch {
    server: ServerId,
    number: u64,
    text: String,
}

impl Outbox {
    pub fn new(server: ServerId, hints: mpsc::Receiver<Hint>) -> Self {
        Self { server, hints, batches: 0 }
    }

    /// Waits for one hint, and adds those that are waiting already. `None` once the bus is gone.
    pub async fn next(&mut self) -> Option<Batch> {
        let mut text = String::new();
        let mut next = Some(self.hints.recv().await?);
        while let Some(hint) = next {
            match serde_json::to_string(&hint) {
                Ok(line) if line.len() <= HINT_BYTES => text.extend([&line, "\n"]),
                _ => count_loss(),
            }
            next = if text.len() < BATCH_BYTES { self.hints.try_recv().ok() } else { None };
        }
        self.batches += 1;
        Some(Batch { server: self.server, number: self.batches, text })
    }
}

impl Batch {
    /// Pieces of at most `limit` bytes, each valid UTF-8.
    pub fn pieces(&self, limit: usize) -> Vec<String> {
        let room = limit.saturating_sub(HEADER_BYTES).max(LEAST_TEXT_BYTES);
        let mut texts = Vec::new();
        let mut rest = self.text.as_str();
        while !rest.is_empty() {
            let text;
            (text, rest) = rest.split_at(rest.floor_char_boundary(room));
            texts.push(text);
        }
        let (server, number, count) = (self.server.0.simple(), self.number, texts.len());
        let piece = |(index, text)| format!("{server} {number} {index} {count} {text}");
        texts.into_iter().enumerate().map(piece).collect()
    }
}

pub struct Inbox {
    server: ServerId,
    subscribers: broadcast::Sender<Arc<Hint>>,
    /// The one that waited longest for its next piece is first.
    unfinished: VecDeque<Unfinished>,
}

struct Unfinished {
    batch: Batch,
    pieces: usize,
}

struct Piece<'text> {
    server: ServerId,
    number: u64,
    index: usize,
    count: usize,
    text: &'text str,
}

impl Inbox {
    pub fn new(server: ServerId, subscribers: broadcast::Sender<Arc<Hint>>) -> Self {
        Self { server, subscribers, unfinished: VecDeque::new() }
    }

    /// Passes on the hints of a batch that `piece` completes.
    pub fn receive(&mut self, piece: &str) {
        let piece = Piece::parse(piece).filter(|piece| piece.server != self.server);
        let Some(batch) = piece.and_then(|piece| self.assemble(&piece)) else { return };
        // What does not parse is news of a kind that only a newer server knows.
        for hint in batch.text.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            let _ = self.subscribers.send(Arc::new(hint));
        }
    }

    /// Both transports keep one sender's order, so a piece out of turn means that one was lost.
    fn assemble(&mut self, piece: &Piece) -> Option<Batch> {
        let Piece { server, number, index, count, text } = *piece;
        let place = self.unfinished.iter().position(|earlier| earlier.batch.server == server);
        let mut batch = match place.and_then(|place| self.unfinished.remove(place)) {
            _ if index == 0 => Batch { server, number, text: String::new() },
            Some(Unfinished { batch, pieces }) if (batch.number, pieces) == (number, index) => {
                batch
            }
            _ => return None,
        };
        if batch.text.len() + text.len() > BATCH_BYTES + HINT_BYTES {
            return None;
        }
        batch.text.push_str(text);
        if index + 1 == count {
            return Some(batch);
        }
        if self.unfinished.len() == UNFINISHED_BATCHES {
            self.unfinished.pop_front();
        }
        self.unfinished.push_back(Unfinished { batch, pieces: index + 1 });
        None
    }
}

impl<'text> Piece<'text> {
    fn parse(piece: &'text str) -> Option<Self> {
        let mut fields = piece.splitn(5, ' ');
        Some(Self {
            server: ServerId(fields.next()?.parse().ok()?),
            number: fields.next()?.parse().ok()?,
            index: fields.next()?.parse().ok()?,
            count: fields.next()?.parse().ok()?,
            text: fields.next()?,
        })
    }
}
