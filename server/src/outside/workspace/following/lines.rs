//! Finds a file's lines again in a later version of it.

use std::{collections::HashSet, ops::Range, time::Duration};

use planroom_text::diff;
use similar::{DiffOp, DiffTag};

/// After this long a diff settles for coarser changes.
const DIFF_TIME: Duration = Duration::from_millis(500);
/// Lines with fewer letters and digits than this could be anyone's.
pub const TELLING_CHARS: usize = 12;

/// Lines count from 0.
#[derive(Debug, Clone, PartialEq)]
pub enum Trace {
    Same(Range<usize>),
    Changed(Range<usize>),
    Gone,
}

/// What has become of each of `places`, which lie within `old`.
pub fn trace(old: &str, new: &str, places: &[Range<usize>]) -> Vec<Trace> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let steps = diff::steps(&old, &new, DIFF_TIME);
    let trace = |place: &Range<usize>| {
        let block = &old[place.clone()];
        let mapped = map(&steps, &old, &new, place);
        // A diff may pair a closing brace with that of a new neighbour, and sees no moves.
        let copies = places_of(block, &new);
        let overlaps = |copy: &&Range<usize>| {
            mapped.as_ref().is_some_and(|it| it.start < copy.end && copy.start < it.end)
        };
        let exact = copies.iter().find(|&copy| mapped.as_ref() == Some(copy));
        let is_only = || {
            copies.len() == 1
                && block.iter().map(|line| weight(line)).sum::<usize>() >= TELLING_CHARS
                && places_of(block, &old).len() == 1
        };
        let near = exact.or_else(|| copies.iter().find(overlaps));
        match near.or_else(|| copies.first().filter(|_| is_only())) {
            Some(copy) => Trace::Same(copy.clone()),
            None => mapped.clone().map_or(Trace::Gone, Trace::Changed),
        }
    };
    places.iter().map(trace).collect()
}

pub fn weight(line: &str) -> usize {
    line.chars().filter(|it| it.is_alphanumeric()).count()
}

fn places_of(block: &[&str], lines: &[&str]) -> Vec<Range<usize>> {
    let starts = lines.windows(block.len()).enumerate().filter(|(_, window)| *window == block);
    starts.map(|(start, _)| start..start + block.len()).collect()
}

/// From the first to the last line that stands where one of `place` did. `None` if all that is left
/// of it is such as a brace.
fn map(steps: &[DiffOp], old: &[&str], new: &[&str], place: &Range<usize>) -> Option<Range<usize>> {
    let has_words = |lines: Range<usize>| old[lines].iter().any(|line| weight(line) > 0);
    let (mut mapped, mut survives) = (None::<Range<usize>>, !has_words(place.clone()));
    for (tag, from, to) in steps.iter().map(DiffOp::as_tag_tuple) {
        let shared = from.start.max(place.start)..from.end.min(place.end);
        if shared.is_empty() || tag == DiffTag::Delete {
            continue;
        }
        let start = to.start + (shared.start - from.start);
        let part = if from.len() == to.len() {
            start..start + shared.len()
        } else if shared == from {
            to
        } else {
            let Some(part) = resembling(&old[shared.clone()], new, to) else { continue };
            part
        };
        survives |= has_words(shared);
        mapped = Some(mapped.map_or(part.start, |it| it.start)..part.end);
    }
    let mut mapped = mapped.filter(|_| survives)?;
    // Its closing braces may have been paired with those of a neighbour that went.
    let last = old[place.end - 1];
    if weight(last) == 0 && new[mapped.end - 1] != last {
        let mut wordless = new[mapped.end..].iter().take_while(|line| weight(line) == 0);
        mapped.end += wordless.position(|line| *line == last).map_or(0, |at| at + 1);
    }
    Some(mapped)
}

/// Where an edit spans `lines` and their neighbours: its part that has mostly their words.
fn resembling(lines: &[&str], new: &[&str], within: Range<usize>) -> Option<Range<usize>> {
    let known = HashSet::<_>::from_iter(lines.iter().flat_map(|line| words(line)));
    let mut alike = within.filter(|&at| {
        let common = words(new[at]).filter(|word| known.contains(word)).count();
        common > 0 && 2 * common >= words(new[at]).count()
    });
    let first = alike.next()?;
    Some(first..alike.next_back().unwrap_or(first) + 1)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAX: &str = "fn tax(net: u32) {\n    net * 19 / 100\n}\n";
    const REST: &str = "fn one() {\n    1\n}\nfn two() {\n    2\n}\nfn three() {\n    3\n}\n";

    fn tax_in(new: &str) -> Trace {
        let place = 0..3;
        trace(&format!("{TAX}{REST}"), new, std::slice::from_ref(&place)).remove(0)
    }

    #[test]
    fn lines_are_followed_past_new_neighbours_and_to_the_other_end() {
        assert_eq!(tax_in(&format!("// New\n\n{TAX}fn new() {{\n}}\n{REST}")), Trace::Same(2..5));
        assert_eq!(tax_in(&format!("{REST}{TAX}")), Trace::Same(9..12));
    }

    #[test]
    fn an_edit_inside_changes_them_and_a_brace_is_not_what_is_left_of_them() {
        let edited = TAX.replace("19 / 100\n", "21\n        / 100\n");
        assert_eq!(tax_in(&format!("\n{edited}{REST}")), Trace::Changed(1..5));
        assert_eq!(tax_in(&format!("}}\n{REST}")), Trace::Gone);
        assert_eq!(tax_in(""), Trace::Gone);
    }

    #[test]
    fn an_edit_beside_a_deletion_belongs_to_the_lines_that_it_resembles() {
        let old = format!("{TAX}fn round(cents: u32) {{\n    cents / 100\n}}\n");
        let traces = trace(&old, &TAX.replace("19", "21"), &[0..3, 3..6]);
        assert_eq!(traces, [Trace::Changed(0..3), Trace::Gone]);
    }
}
