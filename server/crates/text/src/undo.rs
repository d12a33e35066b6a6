//! Takes a revision's changes out of a later text. Each goes whole, or stays and is reported.
//!
//! It needs only three texts, so it costs the same however much was undone before, and it finds a
//! change that was restored or uploaded again as well as one that was never touched.

use std::ops::Range;

use planroom_base::clipping::clip;
use planroom_protocol::{LeftAlone, LeftChange, limits};

use crate::{
    splice,
    splice::{Splice, are_apart, has_word},
};

/// A text from which changes are being taken back.
pub struct Undoing {
    pub text: String,
    pub left: Option<LeftAlone>,
}

impl Undoing {
    pub fn new(text: String) -> Self {
        Self { text, left: None }
    }

    /// Takes back what turned `before` into `after`. Call it for the newest revision first.
    pub fn take_back(&mut self, before: &str, after: &str) {
        let now = std::mem::take(&mut self.text);
        let since = Since::new(after, &now);
        let mut copied = 0;
        for change in whole_changes(after, before) {
            let place = match since.fate_of(&change) {
                Fate::TakenBack => continue,
                Fate::Changed(place) => place,
                Fate::Stands(place) => {
                    self.text += &now[copied..place.start];
                    let fits = self.put(&change.text, &now[place.end..]);
                    copied = if fits { place.end } else { place.start };
                    if fits {
                        continue;
                    }
                    place
                }
            };
            let left = self.left.get_or_insert_default();
            left.count += 1;
            if left.changes.len() < limits::LEFT_CHANGES {
                let above = [self.text.as_str(), &now[copied..place.start.max(copied)]];
                left.changes.push(LeftChange {
                    line: 1 + above.iter().map(|it| it.matches('\n').count() as u32).sum::<u32>(),
                    before: excerpt(&change.text),
                    after: excerpt(&after[change.start..change.end]),
                    now: excerpt(&now[place]),
                });
            }
        }
        self.text += &now[copied..];
    }

    /// Adds `old` to the text, unless it would run into a word before it or in `rest`.
    fn put(&mut self, old: &str, rest: &str) -> bool {
        let length = self.text.len();
        let following = String::from_iter(old.chars().chain(rest.chars()).take(2));
        let starts_apart = are_apart(&self.text, &following);
        self.text += old;
        let fits = starts_apart && are_apart(&self.text, rest);
        if !fits {
            self.text.truncate(length);
        }
        fits
    }
}

/// The splices that undo each change. A rewritten phrase is one change, whatever words it kept.
fn whole_changes(after: &str, before: &str) -> Vec<Splice> {
    let size = |splice: &Splice| splice.text.len().max(splice.end - splice.start);
    let are_one = |first: &Splice, second: &Splice| {
        let kept = &after[first.end..second.start];
        let adds_lines = second.text.is_empty() && after[second.start..].starts_with('\n');
        !adds_lines
            && !kept.contains('\n')
            && (!has_word(kept) || kept.len() <= size(first).min(size(second)))
    };
    let mut changes: Vec<Splice> = Vec::new();
    for splice in splice::between_clauses(after, before) {
        match changes.last_mut() {
            Some(last) if are_one(last, &splice) => last.extend(after, &splice),
            _ => changes.push(splice),
        }
    }
    changes
}

/// What has become of a change, and where it is now.
enum Fate {
    Stands(Range<usize>),
    Changed(Range<usize>),
    /// Someone has done what the undo would do.
    TakenBack,
}

/// All that was done to the text after the revision.
struct Since<'text> {
    after: &'text str,
    now: &'text str,
    edits: Vec<Splice>,
    /// By how many bytes the text has grown before each edit, and after the last.
    growth: Vec<isize>,
}

impl<'text> Since<'text> {
    fn new(after: &'text str, now: &'text str) -> Self {
        let edits = splice::between_clauses(after, now);
        let growth = edits.iter().scan(0, |growth, edit| {
            *growth += edit.text.len() as isize - (edit.end - edit.start) as isize;
            Some(*growth)
        });
        Self { after, now, growth: std::iter::once(0).chain(growth).collect(), edits }
    }

    fn fate_of(&self, change: &Splice) -> Fate {
        let moved = |byte: usize, edits: usize| byte.saturating_add_signed(self.growth[edits]);
        let first = self.edits.partition_point(|edit| edit.end < change.start);
        let past = self.edits.partition_point(|edit| edit.start <= change.end);
        let touching = &self.edits[first..past];
        if !touching.iter().any(|edit| self.alters(edit, change)) {
            let earlier = first + touching.partition_point(|edit| edit.end <= change.start);
            return Fate::Stands(moved(change.start, earlier)..moved(change.end, earlier));
        }
        let start = change.start.min(self.edits[first].start);
        let end = change.end.max(self.edits[past - 1].end);
        let place = moved(start, first)..moved(end, past);
        let undone = [&self.after[start..change.start], &change.text, &self.after[change.end..end]];
        let reads_as_before = undone.iter().map(|it| it.len()).sum::<usize>() == place.len()
            && undone.concat() == self.now[place.clone()];
        let deletes_it = |edit: &Splice| {
            edit.text.is_empty() && edit.start <= change.start && change.end <= edit.end
        };
        if reads_as_before || (change.text.is_empty() && touching.iter().any(deletes_it)) {
            Fate::TakenBack
        } else {
            Fate::Changed(place)
        }
    }

    /// `edit` overlaps the change, or borders on it.
    fn alters(&self, edit: &Splice, change: &Splice) -> bool {
        if edit.start < change.end && change.start < edit.end {
            return true;
        }
        let written = &self.after[change.start..change.end];
        let is_insertion = edit.start == edit.end;
        if written.is_empty() {
            // What the revision deleted has a successor, or is back among other words.
            return is_insertion || (has_word(&change.text) && edit.text.contains(&change.text));
        }
        // Words that were added to one of its own lines would be left on someone else's.
        let shares_a_line = if edit.start == change.end {
            !written.ends_with('\n') && !edit.text.starts_with('\n')
        } else {
            !written.starts_with('\n') && !edit.text.ends_with('\n')
        };
        is_insertion && written.contains('\n') && shares_a_line
    }
}

fn excerpt(text: &str) -> String {
    clip(text.trim(), limits::LEFT_CHANGE_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text after the undo, and what each change that it left reads now.
    fn undo(before: &str, after: &str, now: &str) -> (String, Vec<String>) {
        let mut undoing = Undoing::new(now.to_owned());
        undoing.take_back(before, after);
        let left = undoing.left.into_iter().flat_map(|left| left.changes);
        (undoing.text, left.map(|it| format!("{}: {}", it.line, it.now)).collect())
    }

    #[test]
    fn a_change_goes_and_what_was_typed_beside_it_stays() {
        for [before, after, now, expected] in [
            ["On Monday\n", "On 金曜\n", "On next 金曜!\n", "On next Monday!\n"],
            ["A", "A\nStep", "A\nStep\nMine", "A\nMine"],
            ["a\nb\nc\n", "a\nc\n", "a\nsee\n", "a\nb\nsee\n"],
            // Someone has taken it back by hand.
            ["a\nb\nc\n", "a\nc\n", "a\nb\nc\nd\n", "a\nb\nc\nd\n"],
            ["a\nb\nc\n", "a\nb\nnew\nc\n", "a\nc\n", "a\nc\n"],
        ] {
            assert_eq!(undo(before, after, now), (expected.to_owned(), vec![]));
        }
    }

    #[test]
    fn a_change_that_was_changed_since_stays_whole_and_is_named() {
        for [before, after, now, left] in [
            ["Of 5000 rows", "Of 2000 rows", "Of 1000 rows", "1: 1000"],
            ["Of 5,000 rows", "Of 2,000 rows", "Of 2,500 rows", "1: 2,500"],
            ["\nOn Monday", "\nOn Friday", "\nOn Tuesday", "2: Tuesday"],
            ["月曜日", "金曜日", "金曜夜", "1: 金曜夜"],
            ["We ship it", "They sell it", "They buy it", "1: They buy"],
            ["A\n", "A\nOne\nTwo\n", "A\nOne more\nTwo\n", "2: One more\nTwo"],
            ["A", "A\nStep", "A\nStep two", "1: Step two"],
            ["Use MySQL.", "Use .", "Use Redis.", "1: Redis"],
            ["a b", "a (", "a (c", "1: ("],
        ] {
            assert_eq!(undo(before, after, now), (now.to_owned(), vec![left.to_owned()]));
        }
    }

    #[test]
    fn the_other_changes_of_the_revision_still_go() {
        let plan = |rows, day| format!("Move {rows} rows at a time, starting on {day}.\n");
        let undone = undo(&plan(5000, "Monday"), &plan(2000, "Friday"), &plan(1000, "Friday"));
        let with_steps =
            undo("Friday.\n\nEnd", "Monday.\n\n- Step\n\nEnd", "Sunday.\n\n- Step\n\nEnd");
        assert_eq!(with_steps.0, "Sunday.\n\nEnd");
        assert_eq!(undone, (plan(1000, "Monday"), vec!["1: 1000".to_owned()]));
    }
}
