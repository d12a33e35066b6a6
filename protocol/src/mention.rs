//! When a message mentions the Planner.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

const MENTION: &str = "@planner";

/// Whether `text` says `@planner`, in any letter case, outside addresses, longer names and code.
pub fn mentions_planner(text: &str) -> bool {
    let mut mentions =
        text.match_indices('@').map(|(at, _)| at).filter(|&at| stands_at(text, at)).peekable();
    if mentions.peek().is_none() {
        return false;
    }
    let code = code_ranges(text);
    mentions.any(|at| {
        let next = code.partition_point(|range| range.end <= at);
        !code.get(next).is_some_and(|range| range.contains(&at))
    })
}

/// `text` without a mention at its start and the spaces after it.
pub fn without_leading_mention(text: &str) -> &str {
    if stands_at(text, 0) { text[MENTION.len()..].trim_start_matches(' ') } else { text }
}

fn stands_at(text: &str, at: usize) -> bool {
    let end = at + MENTION.len();
    if !text.get(at..end).is_some_and(|word| word.eq_ignore_ascii_case(MENTION)) {
        return false;
    }
    let in_address = text[..at].ends_with(|c| is_name_part(c) || "/@=+".contains(c));
    // Punctuation ends the name unless more of a name follows: "@planner." but not "@planner.io".
    let rest = &text[end..];
    let goes_on = rest.strip_prefix(['.', '-', '/', '@']).unwrap_or(rest).starts_with(is_name_part);
    !in_address && !goes_on
}

/// Scripts from U+2E80 up (Chinese, Japanese, Korean) put no space around a mention.
fn is_name_part(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && c < '\u{2E80}')
}

/// Where `text` has inline code and code blocks, in order.
fn code_ranges(text: &str) -> Vec<Range<usize>> {
    Parser::new(text)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| range)
        .collect()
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
    fn only_a_leading_mention_and_its_spaces_are_removed() {
        assert_eq!(without_leading_mention("@Planner   a  b\n\tc"), "a  b\n\tc");
        assert_eq!(without_leading_mention("@planner\n    code"), "\n    code");
        assert_eq!(without_leading_mention("@planners unite"), "@planners unite");
        assert_eq!(without_leading_mention("ask @planner"), "ask @planner");
    }
}
