//! Sheds the traces of old edits, so that a plan can be edited for ever.
//!
//! Yjs keeps a place for each character that was ever deleted. A renewal gives up every id, and
//! writes the text again as one block of a new client. To an editor that is an ordinary update.
//! Comments move to the new ids at once, and edits that were made before it follow the forwards.

use anyhow::Context;
use planroom_base::error::Result;
use planroom_protocol::{Anchor, CharacterId};
use yrs::{Assoc, ClientID, ID, IdSet, StickyIndex, Transact};

use super::{
    Document, Edit, FIRST_RENEWAL_CLIENT, Forwards,
    block::{Block, Content, Span, encode},
    units,
};
use crate::{splice, splice::Splice};

/// What a client's ids still take after a renewal.
const CLIENT_BYTES: usize = 32;

/// Where the characters went.
pub struct Renewal {
    pub forwards: Forwards,
    client: ClientID,
    /// The start and end of each change that came with it, in the old text and in the new.
    changes: Vec<([u32; 2], [u32; 2])>,
}

impl Document {
    /// Whether it takes more than `bytes`, not counting what a renewal could not shed.
    pub fn is_worn_past(&mut self, bytes: usize) -> bool {
        if !self.may_be_past(bytes) {
            return false;
        }
        self.size = None;
        let encoded = self.size().encoded;
        self.wear(encoded) > bytes
    }

    /// Takes no time, and is never wrongly false.
    pub fn may_be_past(&self, bytes: usize) -> bool {
        self.size.is_none_or(|size| size.encoded > bytes)
    }

    pub fn renewed(&self) -> Result<Edit> {
        self.renewed_with(&self.text(), &[])
    }

    /// The anchor in the renewed document of the same passage, unless that is gone.
    pub fn carry(&self, anchor: &Anchor, renewal: &Renewal) -> Option<Anchor> {
        let transaction = self.doc.transact();
        let offset = |CharacterId { client, clock }, side| {
            let id = ID::new(ClientID::new(u64::from(client)), clock);
            Some(StickyIndex::from_id(id, side).get_offset(&transaction)?.index)
        };
        let start = renewal.moved(offset(anchor.first, Assoc::After)?, true);
        let end = renewal.moved(offset(anchor.last, Assoc::Before)?, false);
        let character = |clock| CharacterId { client: renewal.client.get() as u32, clock };
        (start < end).then(|| Anchor { first: character(start + 1), last: character(end) })
    }

    pub(super) fn wear(&self, encoded: usize) -> usize {
        encoded.saturating_sub(self.state().len() * CLIENT_BYTES)
    }

    /// The deleted character with which the latest renewal begins. It keeps those who type at the
    /// start from building on an old id, and whoever has deleted it has seen the renewal.
    pub(super) fn renewal_mark(&self) -> Option<ID> {
        let state = self.state();
        let marks =
            (FIRST_RENEWAL_CLIENT..=u32::MAX).map(|it| ID::new(ClientID::new(it.into()), 0));
        marks.take_while(|mark| state.get(&mark.client) > 0).last()
    }

    /// `old` is the document's text, and `splices` change it on the way.
    pub(super) fn renewed_with(&self, old: &str, splices: &[Splice]) -> Result<Edit> {
        let client = match self.renewal_mark() {
            Some(mark) => {
                (mark.client.get() as u32).checked_add(1).context("no renewal is left")?
            }
            None => FIRST_RENEWAL_CLIENT,
        };
        let client = ClientID::new(client.into());
        let mark = ID::new(client, 0);

        let runs = self.runs();
        let mut walk = runs.walk();
        let mut renewal = Renewal { forwards: Forwards::default(), client, changes: Vec::new() };
        let (mut in_old, mut in_new) = (0, 0);
        let rest = Splice { start: old.len(), end: old.len(), text: String::new() };
        for Splice { start, end, text } in splices.iter().chain([&rest]) {
            for kept in walk.until(*start) {
                renewal.forwards.add(kept, ID::new(client, in_new + 1), mark);
                (in_old, in_new) = (in_old + kept.length, in_new + kept.length);
            }
            walk.until(*end);
            let ends = (in_old + units(&old[*start..*end]), in_new + units(text));
            renewal.changes.push(([in_old, ends.0], [in_new, ends.1]));
            (in_old, in_new) = ends;
        }

        let text = splice::apply(old, splices).context("splices do not fit their text")?;
        let state = self.state();
        let all = state.iter().map(|(&client, &length)| Span { first: ID::new(client, 0), length });
        let mut blocks = Vec::from_iter(all.filter(|span| span.length > 0).map(Block::collected));
        let span = Span { first: mark, length: 1 };
        blocks.push(Block { span, origins: [None, None], content: Content::Deleted });
        if !text.is_empty() {
            let span = Span { first: ID::new(client, 1), length: in_new };
            blocks.push(Block { span, origins: [Some(mark), None], content: Content::Text(text) });
        }
        let document = Self::load(&[encode(blocks, &IdSet::new())])?;
        Ok(Edit { update: document.whole(), document, cursor: None, renewal: Some(renewal) })
    }
}

impl Renewal {
    /// Where a passage's start or end is in the new text. It gives up a change that it is inside.
    fn moved(&self, offset: u32, is_start: bool) -> u32 {
        let passed = (self.changes)
            .partition_point(|&([start, end], _)| end <= offset && (is_start || start < offset));
        match (self.changes.get(passed), self.changes[..passed].last()) {
            (Some((old, new)), _) if old[0] < offset => new[usize::from(is_start)],
            (_, Some((old, new))) => offset - old[1] + new[1],
            _ => offset,
        }
    }
}
