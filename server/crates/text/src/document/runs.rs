//! The ids of the text's characters, by their place in it.

use std::sync::Arc;

use yrs::{Any, ID, Out, ReadTxn, Snapshot, Text, Transact};

use super::{Document, block::Span, units};

/// The text in runs of consecutive ids.
pub(super) struct Runs(Vec<(ID, Arc<str>)>);

/// Goes through the text once, from its start.
pub(super) struct Walk<'runs> {
    ahead: std::slice::Iter<'runs, (ID, Arc<str>)>,
    /// What is left of the run that it is in.
    run: Option<(ID, &'runs str)>,
    byte: usize,
}

impl Document {
    pub(super) fn runs(&self) -> Runs {
        let mut transaction = self.doc.transact_mut();
        let (now, start) = (transaction.snapshot(), Snapshot::default());
        // Against the empty document every block is an addition, which yrs reports with its id.
        let added = self.text.diff_range(&mut transaction, Some(&now), Some(&start), |it| it.id);
        let runs = added.into_iter().filter_map(|block| match block.insert {
            Out::Any(Any::String(text)) => Some((block.ychange?, text)),
            _ => None,
        });
        Runs(runs.collect())
    }
}

impl Runs {
    pub fn walk(&self) -> Walk<'_> {
        Walk { ahead: self.0.iter(), run: None, byte: 0 }
    }

    /// The id of the character that ends at this byte.
    pub fn before(&self, byte: usize) -> Option<ID> {
        self.walk().until(byte).pop().map(Span::last)
    }

    pub fn within(&self, from: usize, to: usize) -> Vec<Span> {
        let mut walk = self.walk();
        walk.until(from);
        walk.until(to)
    }
}

impl Walk<'_> {
    /// The ids that it passes on its way to this byte.
    pub fn until(&mut self, byte: usize) -> Vec<Span> {
        let mut spans = Vec::new();
        while self.byte < byte {
            let next = || self.ahead.next().map(|(first, text)| (*first, &**text));
            let Some((first, text)) = self.run.take().or_else(next) else { break };
            let (passed, rest) = text.split_at(text.len().min(byte - self.byte));
            let span = Span { first, length: units(passed) };
            self.run = (!rest.is_empty()).then(|| (ID::new(first.client, span.end()), rest));
            self.byte += passed.len();
            spans.push(span);
        }
        spans
    }
}
