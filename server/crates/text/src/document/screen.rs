//! Screens a client's update before yrs sees it, since applying one cannot be taken back.
//!
//! A plan needs little of Yjs: plain text in one root, and deletions. All else is refused.

use std::collections::{BTreeMap, HashMap, VecDeque};

use planroom_protocol::Refusal;
use yrs::{ClientID, ID, IdSet, StateVector};

use super::{
    ROOT,
    block::{
        Block, COLLECTED, Content, DELETED, HAS_ORIGIN, HAS_RIGHT_ORIGIN, SKIPPED, STRING, Span,
    },
};
use crate::encoding::{Reader, malformed};

/// yrs does signed 32-bit arithmetic on clocks.
const CLOCK_MAX: u32 = 1 << 30;

/// A well-formed update that holds only the plan's text.
#[derive(Debug)]
pub struct Screened {
    pub bytes: Vec<u8>,
    /// UTF-8 bytes of the text that it carries.
    pub text_bytes: usize,
    pub deletions: IdSet,
    blocks: BTreeMap<ClientID, Vec<Block>>,
}

impl Screened {
    pub fn new(bytes: &[u8]) -> Result<Self, Refusal> {
        let update = Self::read(bytes)?;
        let is_unfit =
            |it: &Block| matches!(&it.content, Content::Text(text) if text.contains(['\0', '\r']));
        if update.blocks().any(is_unfit) {
            return Err(Refusal::invalid("A plan cannot hold NUL or a carriage return."));
        }
        Ok(update)
    }

    /// An update that the server wrote or stored, whose faults are nobody else's.
    pub(super) fn own(bytes: &[u8]) -> anyhow::Result<Self> {
        Self::read(bytes).map_err(|_| anyhow::anyhow!("an update of a plan is damaged"))
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.values().flatten()
    }

    fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        let mut reader = Reader(bytes);
        let mut update = Self {
            bytes: bytes.to_vec(),
            text_bytes: 0,
            deletions: IdSet::new(),
            blocks: BTreeMap::new(),
        };
        for _ in 0..reader.number()? {
            update.read_blocks(&mut reader)?;
        }
        for _ in 0..reader.number()? {
            update.read_deletions(&mut reader)?;
        }
        reader.finish()?;
        Ok(update)
    }

    /// How many of its blocks a document in this state lacks.
    pub fn new_blocks(&self, state: &StateVector) -> usize {
        self.blocks().filter(|it| it.span.end() > state.get(&it.span.first.client)).count()
    }

    /// The blocks that a document in this state lacks, each after all that it builds on. `None` if
    /// something that the update builds on is neither in the document nor in itself.
    pub(super) fn in_order(&self, mut state: StateVector) -> Option<Vec<&Block>> {
        let mut ordered = Vec::new();
        let mut queues: HashMap<_, VecDeque<_>> =
            self.blocks.iter().map(|(&client, blocks)| (client, blocks.iter().collect())).collect();
        // The clocks that must be reached, the most urgent last.
        let mut goals: Vec<(ClientID, u32)> = (self.blocks.iter())
            .filter_map(|(&client, blocks)| Some((client, blocks.last()?.span.end())))
            .collect();
        // Blocks that wait for each other in a circle would pile up goals for ever.
        let most_goals = 2 * goals.len();
        while let Some(&(client, goal)) = goals.last() {
            if state.get(&client) >= goal {
                goals.pop();
                continue;
            }
            let queue = queues.get_mut(&client)?;
            let block = *queue.front()?;
            if block.span.first.clock > state.get(&client) || goals.len() > most_goals {
                return None;
            }
            match block.origins.iter().flatten().find(|id| id.clock >= state.get(&id.client)) {
                Some(missing) => goals.push((missing.client, missing.clock + 1)),
                None => {
                    if block.span.end() > state.get(&client) {
                        ordered.push(block);
                    }
                    state.set_max(client, block.span.end());
                    queue.pop_front();
                }
            }
        }
        (self.deletions.iter())
            .all(|(client, ranges)| ranges.iter().all(|range| range.end <= state.get(client)))
            .then_some(ordered)
    }

    fn read_blocks(&mut self, reader: &mut Reader) -> Result<(), Refusal> {
        let count = reader.number()?;
        let ID { client, mut clock } = read_id(reader)?;
        let mut blocks = Vec::new();
        for _ in 0..count {
            let kind = reader.byte()?;
            let (length, origins, content) = match kind {
                COLLECTED | SKIPPED => (reader.number()?, [None, None], Content::Collected),
                _ => self.read_item(kind, reader)?,
            };
            let end = advance(clock, length)?;
            if kind != SKIPPED {
                let span = Span { first: ID::new(client, clock), length };
                blocks.push(Block { span, origins, content });
            }
            clock = end;
        }
        if blocks.is_empty() || self.blocks.insert(client, blocks).is_some() {
            return Err(malformed());
        }
        Ok(())
    }

    fn read_item(
        &mut self,
        kind: u8,
        reader: &mut Reader,
    ) -> Result<(u32, [Option<ID>; 2], Content), Refusal> {
        let not_text = || Refusal::invalid("A plan holds only plain text, in the Y.Text `plan`.");
        let mut origin = |flag: u8| (kind & flag != 0).then(|| read_id(reader)).transpose();
        let origins = [origin(HAS_ORIGIN)?, origin(HAS_RIGHT_ORIGIN)?];
        let content = kind & !(HAS_ORIGIN | HAS_RIGHT_ORIGIN);
        // Without a neighbour, an item names its parent: 1, then a root's name.
        if origins == [None, None] && (reader.number()? != 1 || reader.text()? != ROOT) {
            return Err(not_text());
        }
        match content {
            DELETED => Ok((reader.number()?, origins, Content::Deleted)),
            STRING => {
                let text = reader.text()?;
                self.text_bytes += text.len();
                Ok((super::units(text), origins, Content::Text(text.to_owned())))
            }
            _ => Err(not_text()),
        }
    }

    fn read_deletions(&mut self, reader: &mut Reader) -> Result<(), Refusal> {
        let client = ClientID::new(reader.number()?.into());
        if self.deletions.get(&client).is_some() {
            return Err(malformed());
        }
        let mut done = 0;
        for _ in 0..reader.number()? {
            let (clock, length) = (reader.number()?, reader.number()?);
            if clock < done {
                return Err(malformed());
            }
            done = advance(clock, length)?;
            self.deletions.insert(ID::new(client, clock), length);
        }
        Ok(())
    }
}

pub(super) fn read_id(reader: &mut Reader) -> Result<ID, Refusal> {
    let id = ID::new(ClientID::new(reader.number()?.into()), reader.number()?);
    if id.clock < CLOCK_MAX { Ok(id) } else { Err(malformed()) }
}

fn advance(clock: u32, length: u32) -> Result<u32, Refusal> {
    clock.checked_add(length).filter(|&end| length > 0 && end <= CLOCK_MAX).ok_or_else(malformed)
}
