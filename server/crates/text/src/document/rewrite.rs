//! Turns the document's text into another, touching only the words that differ.

use anyhow::Context;
use planroom_base::error::Result;
use planroom_protocol::limits;
use yrs::{ID, Text, types::Delta};

use super::{Document, Edit, PIECE_BYTES, block::Cuts, too_long, units};
use crate::{splice, splice::Splice};

/// yrs moves its whole list of blocks for each two that a deletion joins. Past this many, a
/// renewal is quicker.
const JOINED_BLOCKS: usize = 50_000;

impl Document {
    /// `None` if the text is `new` already.
    pub fn rewritten(&self, new: &str) -> Result<Option<Edit>> {
        if new.len() > limits::PLAN_BYTES {
            return Err(too_long().into());
        }
        let old = self.text();
        let mut splices = splice::between(&old, new);
        let Some(last) = splices.len().checked_sub(1) else { return Ok(None) };
        let done = last.checked_sub(1).map_or(0, |earlier| splices[earlier].end);
        spare_the_last_line(&old, done, &mut splices[last]);

        let runs = self.runs();
        let mut walk = runs.walk();
        let (mut cuts, mut delta) = (Cuts::default(), Vec::new());
        let (mut done, mut growth, mut joined) = (0, 0, 0);
        for Splice { start, end, text } in &splices {
            // The new words go just inside the old ones. What someone types before or after those
            // meanwhile then stays before or after the new ones, and a comment on them moves over.
            let first = old[*start..*end].chars().next().map_or(0, char::len_utf8);
            let inside = if start + first < *end { start + first } else { *start };
            for (byte, is_kept) in [(*start, true), (inside, false), (*end, false)] {
                let spans = walk.until(byte);
                spans.last().into_iter().for_each(|&span| cuts.around(span));
                joined += if is_kept { 0 } else { spans.len().saturating_sub(1) };
            }
            delta.push(Delta::Retain(units(&old[done..*start]), None));
            delta.push(Delta::Deleted(units(&old[*start..inside])));
            delta.extend((!text.is_empty()).then_some(Delta::Inserted(text.as_str(), None)));
            delta.push(Delta::Deleted(units(&old[inside..*end])));
            (done, growth) = (*end, growth + PIECE_BYTES + text.len());
        }
        let bytes = self.whole().len() + growth;
        if joined > JOINED_BLOCKS || self.wear(bytes) > limits::PLAN_DOCUMENT_BYTES {
            return self.renewed_with(&old, &splices).map(Some);
        }

        let mut document = self.copy_with(&[], cuts, |text, on| text.apply_delta(on, delta))?;
        let update = document.news_since(&self.snapshot())?.context("an edit changed nothing")?;
        let client = document.doc.client_id();
        let cursor = match &splices[last] {
            Splice { start, text, .. } if text.is_empty() => runs.before(*start),
            _ => Some(ID::new(client, document.state().get(&client) - 1)),
        };
        Ok(Some(Edit { document, update, cursor, renewal: None }))
    }
}

/// Puts appended lines in front of the final line end. The text comes out the same, but someone who
/// has begun to type on the empty last line keeps that line to themselves.
fn spare_the_last_line(old: &str, done: usize, last: &mut Splice) {
    if last.start == old.len()
        && old[done..].ends_with('\n')
        && let Some(lines) = last.text.strip_suffix('\n')
    {
        *last = Splice { start: old.len() - 1, end: old.len() - 1, text: format!("\n{lines}") };
    }
}
