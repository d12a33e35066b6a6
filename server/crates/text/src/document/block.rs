//! The blocks of a Yjs update: cutting them, and writing them in version 1 of its format.

use std::collections::BTreeMap;

use yrs::{ClientID, ID, IdSet, encoding::write::Write, updates::encoder::Encode};

use super::ROOT;

// The first byte of a block.
pub const COLLECTED: u8 = 0;
pub const DELETED: u8 = 1;
pub const STRING: u8 = 4;
pub const SKIPPED: u8 = 10;
pub const HAS_RIGHT_ORIGIN: u8 = 0x40;
pub const HAS_ORIGIN: u8 = 0x80;

/// Consecutive ids.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub first: ID,
    pub length: u32,
}

/// A run of one client's clock, and the characters that it was typed between.
#[derive(Debug, Clone)]
pub struct Block {
    pub span: Span,
    pub origins: [Option<ID>; 2],
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Text(String),
    /// It keeps its place in the text.
    Deleted,
    /// Only its ids are left.
    Collected,
}

impl Span {
    pub fn end(self) -> u32 {
        self.first.clock + self.length
    }

    pub fn last(self) -> ID {
        ID::new(self.first.client, self.end() - 1)
    }
}

/// The ranges of a set of ids.
pub fn spans(ids: &IdSet) -> Vec<Span> {
    let mut spans = Vec::new();
    for (&client, ranges) in ids.iter() {
        for range in ranges.iter() {
            spans.push(Span {
                first: ID::new(client, range.start),
                length: range.end - range.start,
            });
        }
    }
    spans
}

impl Block {
    pub fn collected(span: Span) -> Self {
        Self { span, origins: [None, None], content: Content::Collected }
    }

    /// The part of it from `clock` on, if there is one.
    pub fn starting_at(&self, clock: u32) -> Option<Self> {
        if clock >= self.span.end() {
            return None;
        }
        self.cut(if clock > self.span.first.clock { std::slice::from_ref(&clock) } else { &[] })
            .pop()
    }

    /// `clocks` rise, and lie inside it. It makes no cut within a surrogate pair.
    fn cut(&self, clocks: &[u32]) -> Vec<Self> {
        let (mut first, mut origins) = (self.span.first, self.origins);
        let mut done = 0;
        let mut pieces = Vec::new();
        for &clock in clocks.iter().chain([&self.span.end()]) {
            let span = Span { first, length: clock - first.clock };
            let content = match &self.content {
                Content::Text(text) if clock == self.span.end() => {
                    Content::Text(text[done..].into())
                }
                Content::Text(text) => {
                    let Some(piece) = first_units(&text[done..], span.length) else { continue };
                    done += piece.len();
                    Content::Text(piece.to_owned())
                }
                other => other.clone(),
            };
            pieces.push(Self { span, origins, content });
            (first.clock, origins[0]) = (clock, Some(span.last()));
        }
        pieces
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let flag = |side: usize, flag| if self.origins[side].is_some() { flag } else { 0 };
        let kind = match self.content {
            Content::Text(_) => STRING,
            Content::Deleted => DELETED,
            Content::Collected => {
                bytes.push(COLLECTED);
                return bytes.write_var(self.span.length);
            }
        };
        bytes.push(kind | flag(0, HAS_ORIGIN) | flag(1, HAS_RIGHT_ORIGIN));
        self.origins.iter().flatten().for_each(|&origin| write_id(bytes, origin));
        if self.origins == [None, None] {
            bytes.push(1);
            bytes.write_string(ROOT);
        }
        match &self.content {
            Content::Text(text) => bytes.write_string(text),
            _ => bytes.write_var(self.span.length),
        }
    }
}

fn first_units(text: &str, units: u32) -> Option<&str> {
    let mut counted = 0;
    for (byte, character) in text.char_indices() {
        if counted >= units {
            return (counted == units).then(|| &text[..byte]);
        }
        counted += character.len_utf16() as u32;
    }
    None
}

/// The ids at which blocks must begin.
///
/// yrs copies a block's whole text each time that it splits it, so many changes to a long text
/// take their number times its length. Blocks that arrive already cut need no splitting.
#[derive(Default)]
pub struct Cuts(BTreeMap<ClientID, Vec<u32>>);

impl Cuts {
    pub fn around(&mut self, span: Span) {
        self.0.entry(span.first.client).or_default().extend([span.first.clock, span.end()]);
    }

    pub fn for_origins(&mut self, block: &Block) {
        for (origin, past) in block.origins.into_iter().zip([1, 0]) {
            if let Some(ID { client, clock }) = origin {
                self.0.entry(client).or_default().push(clock + past);
            }
        }
    }

    pub fn sorted(mut self) -> SortedCuts {
        for clocks in self.0.values_mut() {
            clocks.sort_unstable();
            clocks.dedup();
        }
        SortedCuts(self.0)
    }
}

pub struct SortedCuts(BTreeMap<ClientID, Vec<u32>>);

impl SortedCuts {
    /// The clocks at which `block` is to be cut.
    pub fn within(&self, block: &Block) -> &[u32] {
        let clocks = self.0.get(&block.span.first.client);
        let Some(clocks) = clocks.filter(|_| block.content != Content::Collected) else {
            return &[];
        };
        let later = &clocks[clocks.partition_point(|&clock| clock <= block.span.first.clock)..];
        &later[..later.iter().take_while(|&&clock| clock < block.span.end()).count()]
    }

    pub fn cut(&self, block: &Block) -> Vec<Block> {
        block.cut(self.within(block))
    }
}

/// An update. Each client's blocks must come in the order of its clock.
pub fn encode(blocks: impl IntoIterator<Item = Block>, deletions: &IdSet) -> Vec<u8> {
    struct Written {
        first: ID,
        end: u32,
        count: u32,
        bytes: Vec<u8>,
    }
    let mut clients = BTreeMap::new();
    for block in blocks {
        let first = block.span.first;
        let start = Written { first, end: first.clock, count: 0, bytes: Vec::new() };
        let written = clients.entry(first.client).or_insert(start);
        if first.clock > written.end {
            written.bytes.push(SKIPPED);
            written.bytes.write_var(first.clock - written.end);
            written.count += 1;
        }
        block.write(&mut written.bytes);
        (written.end, written.count) = (block.span.end(), written.count + 1);
    }
    let mut update = Vec::new();
    update.write_var(clients.len() as u32);
    for Written { first, count, bytes, .. } in clients.into_values().rev() {
        update.write_var(count);
        write_id(&mut update, first);
        update.extend(bytes);
    }
    update.extend(deletions.encode_v1());
    update
}

pub fn write_id(bytes: &mut Vec<u8>, id: ID) {
    bytes.write_var(id.client.get());
    bytes.write_var(id.clock);
}
