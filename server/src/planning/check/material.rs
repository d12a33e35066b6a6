//! What a model reads in a check, and how that is cut to fit its context.

use std::ops::Range;

use planroom_base::{clipping::clip, error::Result};
use planroom_harness::context::shorten;
use planroom_protocol::{Author, Decision, Entry, Pos, RoomId, limits};
use planroom_rooms::store::{self, Budget, Span};
use planroom_store::database::Database;

use crate::content::decision::wording::quoted;

/// Characters of each answer of the Planner's. It is there only to show what was answered.
const ANSWER_CHARS: usize = 300;
const PAGE: Budget = Budget { entries: limits::PAGE_ENTRIES_MAX, ..Budget::PAGE };
/// Quote marks, a colon and a line break, and a few escapes.
const FRAMING_BYTES: usize = 12;

/// A decision or a message.
#[derive(Clone)]
pub(super) struct Note {
    /// A decision's number, or a message's place.
    pub number: i64,
    /// Such as `@ann` or `Decision 3`.
    pub label: String,
    pub text: String,
    /// A finding can be about it.
    pub is_subject: bool,
}

impl Note {
    pub fn of_decision(Decision { number, subject, text, .. }: &Decision) -> Self {
        let about = subject.as_ref().map(|it| format!(", on {}", quoted(it))).unwrap_or_default();
        let label = format!("Decision {number}{about}");
        Self { number: *number, label, text: text.clone(), is_subject: true }
    }

    fn of_entry(entry: Entry) -> Option<Self> {
        // Planroom made these requests, from a comment, a decision or an earlier request.
        let is_copy =
            entry.comment.is_some() || !entry.decisions.is_empty() || entry.retry_of.is_some();
        let (label, text, is_subject) = match entry.author {
            _ if is_copy || entry.summary || entry.text.trim().is_empty() => return None,
            Author::Member { handle } => (format!("@{handle}"), entry.text, true),
            Author::Agent => ("Planner".to_owned(), clip(&entry.text, ANSWER_CHARS), false),
            Author::System | Author::Unknown => return None,
        };
        Some(Self { number: entry.pos, label, text, is_subject })
    }

    pub fn bytes(&self) -> usize {
        self.label.len() + self.text.len() + FRAMING_BYTES
    }

    /// With at most `bytes` of its text.
    pub fn line(&self, bytes: usize) -> String {
        format!("{}: {}\n", self.label, quoted(&shorten(&self.text, bytes)))
    }
}

/// What members and the Planner said, oldest first, and whether there is more before that.
pub(super) async fn messages(database: &Database, room: &RoomId) -> Result<(Vec<Note>, bool)> {
    let (mut notes, mut before, mut bytes) = (Vec::new(), Pos::MAX, 0);
    let mut has_more = true;
    while has_more && bytes < limits::CHECK_MESSAGE_BYTES {
        let span = Span::SaidBefore(before);
        let page = database.run(async |from| store::page(from, room, span, PAGE).await).await?;
        (before, has_more) = (page.entries.first().map_or(0, |entry| entry.pos), page.more);
        for entry in page.entries.into_iter().rev() {
            let note = Note::of_entry(entry);
            bytes += note.as_ref().map_or(FRAMING_BYTES, Note::bytes);
            notes.extend(note);
        }
    }
    notes.reverse();
    Ok((notes, has_more))
}

/// How many of the first `notes` go into one call: at least one, if there is any.
pub(super) fn batch_length(notes: &[Note], bytes: usize, most: usize) -> usize {
    let mut taken = 0;
    let fitting = notes.iter().take(most).take_while(|note| {
        taken += note.bytes();
        taken <= bytes
    });
    fitting.count().max(1).min(notes.len())
}

/// Parts of at most `bytes`. Each ends before a heading if it can, or else with a paragraph or line.
pub(super) fn parts(plan: &str, bytes: usize) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    while plan.len() - start > bytes {
        let most = &plan[start..plan.floor_char_boundary(start + bytes)];
        let late = |mark: &&str| most.rfind(*mark).filter(|&at| at > bytes / 2).map(|at| at + 1);
        let length = ["\n#", "\n\n", "\n", " "].iter().find_map(late).unwrap_or(most.len());
        parts.push(start..start + length);
        start += length;
    }
    parts.push(start..plan.len());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_hold_the_whole_plan_and_break_at_headings() {
        let plan = format!("# One\n{0}\n# Two\n{0}\n{1}", "word ".repeat(12), "計".repeat(90));
        let parts = Vec::from_iter(parts(&plan, 100).into_iter().map(|part| &plan[part]));
        assert!(parts.iter().all(|part| part.len() <= 100) && parts[1].starts_with("# Two"));
        assert_eq!(parts.concat(), plan);
    }
}
