//! The plan's Yjs document, and every way to change it. No I/O.

mod block;
mod forwards;
mod late;
mod passage;
mod renewal;
mod rewrite;
mod runs;
mod screen;
#[cfg(test)]
mod tests;

use anyhow::{Context, ensure};
pub use forwards::Forwards;
pub use passage::Quoted;
use planroom_base::error::Result;
use planroom_protocol::{Refusal, limits};
pub use renewal::Renewal;
pub use screen::Screened;
use yrs::{
    ClientID, Doc, GetString, ID, IdSet, OffsetKind, Options, ReadTxn, Snapshot, StateVector,
    TextRef, Transact, TransactionMut, Update, updates::decoder::Decode,
};

use self::block::{Content, Cuts, encode, spans};

/// The name of the `Y.Text` that holds the Markdown.
pub const ROOT: &str = "plan";

/// The most that one insertion or deletion adds to the encoded document by splitting blocks.
const PIECE_BYTES: usize = 64;
/// The most that it adds to the text: a split surrogate pair becomes two U+FFFD, at either end.
const PIECE_TEXT_BYTES: usize = 4;
/// More insertions and deletions than this are quicker to make by loading the document anew.
const FEW_PIECES: usize = 512;
/// yrs copies a block to cut it. Up to this many characters, that is quicker than our own cutting.
const FEW_COPIED: u64 = 16 << 20;

/// Of two insertions at one place, Yjs puts that of the higher client second. So the server writes
/// as one of the highest, and its text comes after what a member is typing there, not in between.
/// Servers take turns at writing, so it does no harm when two draw the same number.
const FIRST_SERVER_CLIENT: u32 = 0xfff0_0000;
/// A renewal is higher still, which puts its text after every trace of the old.
const FIRST_RENEWAL_CLIENT: u32 = 0xffff_0000;

pub struct Document {
    doc: Doc,
    text: TextRef,
    /// The ids that have lost their place in the text to a renewal.
    collected: IdSet,
    /// Upper bounds, so that a keystroke far from the limits measures nothing. `None` is unknown.
    size: Option<Size>,
}

#[derive(Clone, Copy)]
struct Size {
    text: usize,
    encoded: usize,
}

/// What became of a client's update.
#[derive(Debug, PartialEq)]
pub enum Merged {
    /// The part of it that was new.
    Changed(Vec<u8>),
    Known,
    /// It builds on something that the document lacks, and was not applied.
    Early,
}

/// How much work it is to merge some updates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weight {
    Nothing,
    Light,
    Heavy,
    /// Heavy, and it needs the [`Forwards`].
    Late,
}

/// A change of the server's own making.
pub struct Edit {
    /// A copy that has the change, to take the document's place once that is committed.
    pub document: Document,
    pub update: Vec<u8>,
    /// The character just before the end of the last change, unless that is the plan's start.
    pub cursor: Option<ID>,
    pub renewal: Option<Renewal>,
}

impl Default for Document {
    fn default() -> Self {
        let drawn =
            ClientID::random().get() % u64::from(FIRST_RENEWAL_CLIENT - FIRST_SERVER_CLIENT);
        Self::with_client(ClientID::new(u64::from(FIRST_SERVER_CLIENT) + drawn))
    }
}

impl Document {
    fn with_client(client: ClientID) -> Self {
        // Browsers count in UTF-16 units.
        let options = Options { offset_kind: OffsetKind::Utf16, ..Options::with_client_id(client) };
        let doc = Doc::with_options(options);
        Self { text: doc.get_or_insert_text(ROOT), doc, collected: IdSet::new(), size: None }
    }

    pub fn text(&self) -> String {
        self.text.get_string(&self.doc.transact())
    }

    pub fn state(&self) -> StateVector {
        self.doc.transact().state_vector()
    }

    /// All that a document in `state` lacks, as one update.
    pub fn since(&self, state: &StateVector) -> Vec<u8> {
        self.doc.transact().encode_state_as_update_v1(state)
    }

    pub fn whole(&self) -> Vec<u8> {
        self.since(&StateVector::default())
    }

    /// The document that stored updates make.
    pub fn load(updates: &[Vec<u8>]) -> Result<Self> {
        let updates = read_stored(updates)?;
        let mut document = Self::default();
        let loaded = apply_cut(&mut document.doc.transact_mut(), updates.iter(), Cuts::default());
        loaded.context("a stored update of a plan is damaged")?;
        updates.iter().for_each(|update| document.note_collected(update));
        Ok(document)
    }

    /// Applies stored updates, and returns what was new in them.
    pub fn absorb(&mut self, updates: &[Vec<u8>]) -> Result<Option<Vec<u8>>> {
        let updates = read_stored(updates)?;
        let pieces = updates.iter().map(|update| self.new_pieces(update)).sum();
        if pieces > FEW_PIECES {
            let copy = self.copy_with(&updates, Cuts::default(), |_, _| {})?;
            return self.become_copy(copy);
        }
        let text_bytes = updates.iter().map(|update| update.text_bytes).sum();
        self.size = self.size.map(|size| size.after(text_bytes, pieces));
        self.apply_in_place(&updates)
    }

    /// Whether the update would change nothing.
    pub fn knows(&self, update: &Screened) -> bool {
        let snapshot = self.snapshot();
        update.new_blocks(&snapshot.state_map) == 0
            && ranges(&update.deletions.diff(&snapshot.delete_set)) == 0
    }

    /// Whether `updates` are at most [`Weight::Light`], as far as shows without a look at the text.
    pub fn is_surely_light<'a>(&self, updates: impl Iterator<Item = &'a Screened>) -> bool {
        let Some(mut size) = self.size.filter(|_| self.collected.is_empty()) else { return false };
        let mut all = 0;
        for update in updates {
            let pieces = update.blocks().take(FEW_PIECES + 1).count() + ranges(&update.deletions);
            (size, all) = (size.after(update.text_bytes, pieces), all + pieces);
        }
        (1..=FEW_PIECES).contains(&all) && size.check().is_ok()
    }

    pub fn weigh(&mut self, updates: &[&Screened]) -> Weight {
        if updates.iter().any(|update| self.is_late(update)) {
            return Weight::Late;
        }
        let pieces = updates.iter().map(|update| self.new_pieces(update)).sum();
        let text_bytes = updates.iter().map(|update| update.text_bytes).sum();
        match pieces {
            0 => Weight::Nothing,
            1..=FEW_PIECES if self.size().after(text_bytes, pieces).check().is_ok() => {
                Weight::Light
            }
            _ => Weight::Heavy,
        }
    }

    /// Applies a client's update. A refusal leaves the document as it was.
    pub fn merge(&mut self, update: &Screened, forwards: &mut Forwards) -> Result<Merged> {
        let Some(ordered) = update.in_order(self.state()) else { return Ok(Merged::Early) };
        let (pieces, most) = (self.new_pieces(update), limits::PLAN_UPDATE_PIECES);
        if pieces > most {
            let limit = format!("One update can hold {most} separate changes.");
            return Err(Refusal::too_large(limit).into());
        }
        let bound = self.size().after(update.text_bytes, pieces);
        let new = if self.is_late(update) {
            self.merge_late(update, ordered, forwards)?
        } else if pieces <= FEW_PIECES && bound.check().is_ok() {
            self.size = Some(bound);
            self.apply_in_place(std::slice::from_ref(update))?
        } else {
            let mut copy =
                self.copy_with(std::slice::from_ref(update), Cuts::default(), |_, _| {})?;
            copy.size().check()?;
            self.become_copy(copy)?
        };
        Ok(new.map_or(Merged::Known, Merged::Changed))
    }

    /// At most how many insertions and deletions the update adds.
    fn new_pieces(&self, update: &Screened) -> usize {
        let (blocks, deletions) = (update.new_blocks(&self.state()), ranges(&update.deletions));
        // A client that connects repeats every deletion. A keystroke is not worth the look.
        if deletions <= 1 {
            return blocks + deletions;
        }
        blocks + ranges(&update.deletions.diff(&self.snapshot().delete_set))
    }

    fn apply_in_place(&mut self, updates: &[Screened]) -> Result<Option<Vec<u8>>> {
        let mut transaction = self.doc.transact_mut();
        updates.iter().try_for_each(|update| apply(&mut transaction, &update.bytes))?;
        let new = transaction.has_changes().then(|| transaction.encode_update_v1());
        drop(transaction);
        let mut blocks = updates.iter().flat_map(Screened::blocks);
        if let Some(new) =
            new.as_ref().filter(|_| blocks.any(|it| it.content == Content::Collected))
        {
            self.note_collected(&Screened::own(new)?);
        }
        Ok(new)
    }

    /// A copy that has `updates` too. `cuts` are where `change` will split its blocks.
    fn copy_with(
        &self,
        updates: &[Screened],
        cuts: Cuts,
        change: impl FnOnce(&TextRef, &mut TransactionMut),
    ) -> Result<Self> {
        let whole = Screened::own(&self.whole())?;
        let mut copy = Self::with_client(self.doc.client_id());
        copy.collected = self.collected.clone();
        let mut transaction = copy.doc.transact_mut();
        apply_cut(&mut transaction, [&whole].into_iter().chain(updates), cuts)?;
        change(&copy.text, &mut transaction);
        drop(transaction);
        Ok(copy)
    }

    /// Returns what the copy had that this document lacked.
    fn become_copy(&mut self, mut copy: Self) -> Result<Option<Vec<u8>>> {
        let new = copy.news_since(&self.snapshot())?;
        *self = copy;
        Ok(new)
    }

    /// For a copy: what it has gained on its original.
    fn news_since(&mut self, original: &Snapshot) -> Result<Option<Vec<u8>>> {
        let new = Screened::own(&self.since(&original.state_map))?;
        self.note_collected(&new);
        let deletions = new.deletions.diff(&original.delete_set);
        let has_news = new.blocks().next().is_some() || ranges(&deletions) > 0;
        Ok(has_news.then(|| encode(new.blocks().cloned(), &deletions)))
    }

    fn note_collected(&mut self, update: &Screened) {
        for block in update.blocks().filter(|block| block.content == Content::Collected) {
            self.collected.insert(block.span.first, block.span.length);
        }
    }

    fn snapshot(&self) -> Snapshot {
        self.doc.transact().snapshot()
    }

    fn size(&mut self) -> Size {
        let size = self.size.unwrap_or_else(|| self.measure());
        *self.size.insert(size)
    }

    fn measure(&self) -> Size {
        Size { text: self.text().len(), encoded: self.whole().len() }
    }
}

impl Size {
    fn after(self, text_bytes: usize, pieces: usize) -> Self {
        Self {
            text: self.text + text_bytes + pieces * PIECE_TEXT_BYTES,
            encoded: self.encoded + text_bytes + pieces * PIECE_BYTES,
        }
    }

    fn check(self) -> Result<(), Refusal> {
        if self.text > limits::PLAN_BYTES {
            Err(too_long())
        } else if self.encoded > 3 * limits::PLAN_DOCUMENT_BYTES {
            // Renewals keep all but forged updates far from this.
            Err(Refusal::too_large("This update would make the plan's document too large."))
        } else {
            Ok(())
        }
    }
}

pub fn too_long() -> Refusal {
    Refusal::too_large(format!("A plan can hold {} KiB of text.", limits::PLAN_BYTES / 1024))
}

fn read_stored(updates: &[Vec<u8>]) -> anyhow::Result<Vec<Screened>> {
    updates.iter().map(|update| Screened::own(update)).collect()
}

/// Applies updates to an empty document, cut at `cuts` and wherever they touch each other. A few
/// cuts are left to yrs.
fn apply_cut<'updates>(
    transaction: &mut TransactionMut,
    mut updates: impl Iterator<Item = &'updates Screened> + Clone,
    mut cuts: Cuts,
) -> anyhow::Result<()> {
    for update in updates.clone() {
        update.blocks().for_each(|block| cuts.for_origins(block));
        spans(&update.deletions).into_iter().for_each(|span| cuts.around(span));
    }
    let cuts = cuts.sorted();
    let (mut needed, mut copied) = (0, 0);
    for block in updates.clone().flat_map(Screened::blocks) {
        let within = cuts.within(block).len();
        needed += within;
        copied += within as u64 * u64::from(block.span.length);
    }
    if needed <= FEW_PIECES && copied <= FEW_COPIED {
        return updates.try_for_each(|update| apply(transaction, &update.bytes));
    }
    updates.try_for_each(|update| {
        let blocks = update.blocks().flat_map(|block| cuts.cut(block));
        apply(transaction, &encode(blocks, &update.deletions))
    })
}

fn apply(transaction: &mut TransactionMut, update: &[u8]) -> anyhow::Result<()> {
    transaction.apply_update(Update::decode_v1(update)?)?;
    ensure!(!transaction.has_missing_updates(), "an update builds on one that is missing");
    Ok(())
}

fn ranges(set: &IdSet) -> usize {
    set.iter().map(|(_, ranges)| ranges.len()).sum()
}

/// The length of a text as Yjs counts it.
fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
