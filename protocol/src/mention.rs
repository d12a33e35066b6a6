//! When a message mentions the Planner, or a member.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::Handle;

/// The Planner's name, wherever a handle could stand. No account can have it.
pub const PLANNER: &str = "planner";

/// Whether `text` says `@planner`, in any letter case, outside addresses, longer names, code and
/// block quotes.
pub fn mentions_planner(text: &str) -> bool {
    if !signs(text).any(|at| spells(text, at, PLANNER)) {
        return false;
    }
    let words = with_starred_emphasis(text);
    let inert = ranges(text, |it| is_code(it) || matches!(it, Event::Start(Tag::BlockQuote(_))));
    signs(text).any(|at| stands_at(&words, at, PLANNER) && !is_within(&inert, at))
}

/// Those of `handles` that `text` mentions, each with its first mention's bytes. The rule is the
/// Planner's, but a member is told of a quoted mention too.
pub fn find<'a>(text: &str, handles: &'a [Handle]) -> Vec<(&'a Handle, Range<usize>)> {
    let code = ranges(text, is_code);
    let words = with_starred_emphasis(text);
    let signs: Vec<usize> = signs(text).filter(|&at| !is_within(&code, at)).collect();
    let first = |handle: &'a Handle| {
        let at = *signs.iter().find(|&&at| stands_at(&words, at, handle.as_str()))?;
        Some((handle, at..at + 1 + handle.as_str().len()))
    };
    handles.iter().filter_map(first).collect()
}

/// `text` without a mention at its start and the spaces after it.
pub fn without_leading_mention(text: &str) -> &str {
    if text.starts_with('@') && stands_at(text, 0, PLANNER) {
        text[1 + PLANNER.len()..].trim_start_matches(' ')
    } else {
        text
    }
}

fn signs(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('@').map(|(at, _)| at)
}

fn is_within(ranges: &[Range<usize>], at: usize) -> bool {
    let next = ranges.partition_point(|range| range.end <= at);
    ranges.get(next).is_some_and(|range| range.contains(&at))
}

/// `text` with `*` for each `_` that marks emphasis, and so is no part of a name.
fn with_starred_emphasis(text: &str) -> String {
    let mut starred = text.to_owned();
    if !text.contains('_') {
        return starred;
    }
    for (event, Range { start, end }) in Parser::new(text).into_offset_iter() {
        let stars = match event {
            Event::Start(Tag::Emphasis) => "*",
            Event::Start(Tag::Strong) => "**",
            _ => continue,
        };
        for mark in [start..start + stars.len(), end.saturating_sub(stars.len())..end] {
            if text.get(mark.clone()).is_some_and(|mark| mark.bytes().all(|it| it == b'_')) {
                starred.replace_range(mark, stars);
            }
        }
    }
    starred
}

fn spells(text: &str, at: usize, name: &str) -> bool {
    text.get(at + 1..at + 1 + name.len()).is_some_and(|word| word.eq_ignore_ascii_case(name))
}

/// Whether a slash after `before` is one of a host or a path, and not as in "@alice/@bob" or "w/".
fn is_path(before: &str) -> bool {
    let rest = before.trim_end_matches(|c| is_name_part(c) || ".-".contains(c));
    !rest.ends_with('@') && (rest.ends_with(['/', ':']) || before[rest.len()..].contains('.'))
}

/// Whether the `@` at `at` starts a mention of `name`.
fn stands_at(text: &str, at: usize, name: &str) -> bool {
    if !spells(text, at, name) {
        return false;
    }
    let before = &text[..at];
    let in_address = before.ends_with(|c| is_name_part(c) || "@=+".contains(c))
        || before.strip_suffix('/').is_some_and(is_path);
    // Punctuation ends the name unless more of a name follows: "@planner." but not "@planner.io".
    let rest = &text[at + 1 + name.len()..];
    let goes_on = rest.strip_prefix(['.', '-', '/', '@']).unwrap_or(rest).starts_with(is_name_part);
    !in_address && !goes_on
}

/// Scripts from U+2E80 up (Chinese, Japanese, Korean) put no space around a mention.
fn is_name_part(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && c < '\u{2E80}')
}

fn is_code(event: &Event) -> bool {
    matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)))
}

/// Where `text` has the `wanted` parts, in order, without those that lie inside another.
fn ranges(text: &str, wanted: impl Fn(&Event) -> bool) -> Vec<Range<usize>> {
    let parts = Parser::new(text).into_offset_iter().filter(|(event, _)| wanted(event));
    let mut ranges: Vec<_> = parts.map(|(_, range)| range).collect();
    ranges.dedup_by(|inner, outer| inner.end <= outer.end);
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The browser's copy of the rule is tested on the same cases.
    #[test]
    fn the_shared_cases_hold() {
        let cases: Vec<(String, bool)> =
            serde_json::from_str(include_str!("../tests/mentions.json")).unwrap();
        for (text, expected) in cases {
            assert_eq!(mentions_planner(&text), expected, "{text:?}");
        }
    }

    #[test]
    fn a_handle_keeps_its_own_underscores_inside_emphasis() {
        let handles = ["ann", "ann_lee", "bob"].map(|name| name.parse::<Handle>().unwrap());
        let found = find("_ask @ann_lee_, or __@bob__", &handles);
        assert_eq!(found, [(&handles[1], 5..13), (&handles[2], 21..25)]);
    }

    #[test]
    fn only_a_leading_mention_and_its_spaces_are_removed() {
        assert_eq!(without_leading_mention("@Planner   a  b\n\tc"), "a  b\n\tc");
        assert_eq!(without_leading_mention("@planner\n    code"), "\n    code");
        assert_eq!(without_leading_mention("@planners unite"), "@planners unite");
        assert_eq!(without_leading_mention("ask @planner"), "ask @planner");
    }
}
