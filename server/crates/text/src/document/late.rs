//! Merges edits that were made before a renewal, and arrive after it.
//!
//! Yjs would drop text that was typed between ids which are gone. So the server types it again,
//! where those characters now are, and its author's copy of it is deleted like all the old text.

use planroom_base::error::Result;
use yrs::{Assoc, ID, IdSet, ReadTxn, StickyIndex, Text, Transact, TransactionMut};

use super::{
    Document, Forwards, Screened, apply,
    block::{Block, Content, Cuts, Span, encode, spans},
    ranges,
};

impl Document {
    /// Whether the update types beside, or deletes, characters under ids that are collected.
    pub fn is_late(&self, update: &Screened) -> bool {
        if self.collected.is_empty() {
            return false;
        }
        let Some(mark) = self.renewal_mark() else { return false };
        let state = self.state();
        let mut new =
            update.blocks().filter_map(|it| it.starting_at(state.get(&it.span.first.client)));
        new.any(|block| builds_on(&block, &self.collected))
            || !update.deletions.contains(&mark)
                && ranges(&update.deletions.intersect(&self.collected)) > 0
    }

    /// Returns an update that the sender needs too. A refusal changes nothing.
    pub(super) fn merge_late(
        &mut self,
        update: &Screened,
        ordered: Vec<&Block>,
        forwards: &mut Forwards,
    ) -> Result<Option<Vec<u8>>> {
        let (before, Some(mark)) = (self.snapshot(), self.renewal_mark()) else { return Ok(None) };
        let known = |id: ID| before.state_map.get(&id.client);
        let mut collected = self.collected.clone();
        let (mut blocks, mut typed) = (Vec::new(), Vec::new());
        for block in ordered.into_iter().filter_map(|it| it.starting_at(known(it.span.first))) {
            if !builds_on(&block, &collected) {
                blocks.push(block);
                continue;
            }
            collected.insert(block.span.first, block.span.length);
            blocks.push(Block::collected(block.span));
            if let Content::Text(text) = block.content {
                typed.push((block.span, block.origins, text));
            }
        }
        let rest = Screened::own(&encode(blocks, &update.deletions))?;
        let mut copy = self.copy_with(&[rest], Cuts::default(), |_, _| {})?;
        copy.measure().after(typed.iter().map(|(.., text)| text.len()).sum(), 0).check()?;

        let client = copy.doc.client_id();
        let mut transaction = copy.doc.transact_mut();
        for (span, origins, text) in typed {
            let at = place(&transaction, origins, forwards, &collected);
            let at = at.unwrap_or_else(|| copy.text.len(&transaction));
            forwards.add(span, ID::new(client, transaction.state_vector().get(&client)), mark);
            copy.text.insert(&mut transaction, at, &text);
        }
        // Whoever has seen a renewal has deleted all that it took away, and means nothing by that.
        let deleted = spans(&update.deletions).into_iter().flat_map(|span| forwards.within(span));
        let mut meant = Vec::from_iter(deleted.filter(|it| {
            !update.deletions.contains(&it.mark) || it.old.first.clock >= known(it.old.first)
        }));
        let mut deletions = IdSet::new();
        while let Some(forward) = meant.pop() {
            deletions.insert(forward.new, forward.old.length);
            meant.extend(forwards.within(Span { first: forward.new, length: forward.old.length }));
        }
        apply(&mut transaction, &encode([], &deletions))?;
        drop(transaction);

        let is_changed = copy.news_since(&before)?.is_some();
        *self = copy;
        // With every deletion, so that nobody has those of the late text without the mark's.
        Ok(is_changed.then(|| self.since(&before.state_map)))
    }
}

fn builds_on(block: &Block, ids: &IdSet) -> bool {
    block.origins.iter().flatten().any(|origin| ids.contains(origin))
}

/// Where text that was typed between two characters belongs now. `None` is the end.
fn place(
    transaction: &TransactionMut,
    [left, right]: [Option<ID>; 2],
    forwards: &Forwards,
    collected: &IdSet,
) -> Option<u32> {
    let offset =
        |id: Option<ID>, side| Some(StickyIndex::from_id(id?, side).get_offset(transaction)?.index);
    let Some(left) = left else { return Some(0) };
    offset(forwards.follow(left, collected), Assoc::Before).or_else(|| {
        offset(forwards.follow(right?, collected), Assoc::After)
            .or_else(|| offset(forwards.follow_near(left, collected), Assoc::Before))
    })
}
