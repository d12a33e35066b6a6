//! The new ids of characters whose old ones a renewal gave up.

use std::collections::BTreeMap;

use planroom_base::error::Result;
use yrs::{ClientID, ID, IdSet, encoding::write::Write};

use super::{
    block::{Span, write_id},
    screen::read_id,
};
use crate::encoding::Reader;

/// More than any id is forwarded while the forwards are kept.
const HOPS: usize = 32;

#[derive(Default)]
pub struct Forwards {
    /// By their first old id.
    all: BTreeMap<ID, Forward>,
    /// Those that were added, as they are stored, and the renewal that they belong to.
    unsaved: Option<(ClientID, Vec<u8>)>,
}

#[derive(Clone, Copy)]
pub(super) struct Forward {
    pub old: Span,
    pub new: ID,
    /// The mark of the renewal that took the old ids away.
    pub mark: ID,
}

impl Forwards {
    /// From all that [`Self::unsaved`] has given.
    pub fn load(rows: &[(i64, Vec<u8>)]) -> Result<Self> {
        let mut all = Vec::new();
        for (renewal, bytes) in rows {
            let (mark, mut reader) = (ID::new(ClientID::new(*renewal as u64), 0), Reader(bytes));
            while !reader.0.is_empty() {
                let old = Span { first: read_id(&mut reader)?, length: reader.number()? };
                all.push((old.first, Forward { old, new: read_id(&mut reader)?, mark }));
            }
        }
        Ok(Self { all: BTreeMap::from_iter(all), unsaved: None })
    }

    /// What is to be stored, under the number of its renewal. Each renewal's is one higher.
    pub fn unsaved(&self) -> Option<(i64, &[u8])> {
        self.unsaved.as_ref().map(|(renewal, bytes)| (renewal.get() as i64, bytes.as_slice()))
    }

    pub(super) fn add(&mut self, old: Span, new: ID, mark: ID) {
        let (_, bytes) = self.unsaved.get_or_insert((mark.client, Vec::new()));
        write_id(bytes, old.first);
        bytes.write_var(old.length);
        write_id(bytes, new);
        self.all.insert(old.first, Forward { old, new, mark });
    }

    /// The present id of a character that was in the text when its id was collected.
    pub(super) fn follow(&self, id: ID, collected: &IdSet) -> Option<ID> {
        let hop = |&id: &ID| Some(self.within(Span { first: id, length: 1 }).pop()?.new);
        std::iter::successors(Some(id), hop).take(HOPS).find(|id| !collected.contains(id))
    }

    /// For a character that was deleted by then, the last surviving one that its author wrote
    /// before it. That is nearly always its neighbour.
    pub(super) fn follow_near(&self, id: ID, collected: &IdSet) -> Option<ID> {
        let hop = |id: &ID| {
            let (_, Forward { old, new, .. }) = self.all.range(..=*id).next_back()?;
            let offset = || (id.clock - old.first.clock).min(old.length - 1);
            (old.first.client == id.client).then(|| ID::new(new.client, new.clock + offset()))
        };
        std::iter::successors(Some(id), hop).take(HOPS).find(|id| !collected.contains(id))
    }

    /// The forwards of these ids, each cut to the part that they cover.
    pub(super) fn within(&self, span: Span) -> Vec<Forward> {
        let earlier = self.all.range(..=span.last()).rev().map(|(_, forward)| forward);
        let overlapping = earlier.take_while(|it| {
            it.old.first.client == span.first.client && it.old.end() > span.first.clock
        });
        let cut = |&Forward { old, new, mark }: &Forward| {
            let first = old.first.max(span.first);
            let new = ID::new(new.client, new.clock + (first.clock - old.first.clock));
            Forward {
                old: Span { first, length: old.end().min(span.end()) - first.clock },
                new,
                mark,
            }
        };
        overlapping.map(cut).collect()
    }
}
