//! Finds the text that a model means to replace: as it is, or else but for how it was typed.
//! Nothing is ever matched by similarity, so an edit cannot land on other words.

use std::{ops::Range, sync::LazyLock};

use planroom_base::clipping::clip;
use regex::Regex;
use serde_json::json;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::QUOTE_CHARS;

/// Marks that stand for each other.
const ALIKE: [&str; 3] = ["'‘’‚‛′", "\"“”„‟″«»", "-‐‑‒–—―−"];
/// A NUL inside a number, or inside a word of a script that puts spaces between its words.
static WITHIN_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r"[\pL\pN--\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]";
    Regex::new(&format!(r"{letter}\x00{letter}|\d(\x00[.,]|[.,]\x00)\d")).expect("a valid pattern")
});
/// A longer text matches only as it is.
const EVENED_BYTES: usize = 32 << 10;

/// Replaces the one place that `old` means, or with `everywhere` each place where it is whole words.
pub fn replace(text: &str, old: &str, new: &str, everywhere: bool) -> Result<String, String> {
    let exact = |from: usize| text[from..].find(old).map(|at| from + at..from + at + old.len());
    let mut places = find_all(text, everywhere, exact);
    let is_exact = !places.is_empty();
    if let Some(pattern) = (!is_exact).then(|| evened(old.trim())).flatten() {
        places = find_all(text, everywhere, |from| Some(pattern.find_at(text, from)?.range()));
    }
    match &places[..] {
        [] => return Err(format!("`old` is not in the plan. {}", advice(text, old))),
        [first, second] if !everywhere => {
            return Err(format!(
                "`old` occurs more than once, first on line {} and again on line {}. \
                 Include more of the text around it, so that it occurs once. To change it in \
                 every place, add \"everywhere\": true.",
                line_of(text, first.start),
                line_of(text, second.start),
            ));
        }
        _ => {}
    }
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for place in places {
        let (place, new) =
            if is_exact { (place, new) } else { with_margins(text, place, old, new) };
        edited.extend([&text[done.min(place.start)..place.start], new]);
        done = place.end;
        if edited.len() > planroom_protocol::limits::PLAN_BYTES {
            break;
        }
    }
    Ok(edited + &text[done..])
}

/// All places that do not overlap, or else the first two, which may.
fn find_all(
    text: &str,
    everywhere: bool,
    find: impl Fn(usize) -> Option<Range<usize>>,
) -> Vec<Range<usize>> {
    let splits_word = |at: usize| WITHIN_WORD.is_match(&around(text, at));
    let (mut places, mut from) = (Vec::new(), 0);
    while let Some(place) = (everywhere || places.len() < 2).then(|| find(from)).flatten() {
        from = text.ceil_char_boundary(place.start + 1);
        let splits_letter = text[place.end..].starts_with(is_combining_mark);
        if !(splits_letter || everywhere && (splits_word(place.start) || splits_word(place.end))) {
            from = if everywhere { place.end } else { from };
            places.push(place);
        }
    }
    places
}

/// Two characters on each side of a place, with a NUL between.
fn around(text: &str, at: usize) -> String {
    let start = text[..at].char_indices().nth_back(1).map_or(0, |(start, _)| start);
    text[start..at].chars().chain(['\0']).chain(text[at..].chars().take(2)).collect()
}

/// Matches `old` in any white space, wrapping, quote marks, dashes and Unicode form.
fn evened(old: &str) -> Option<Regex> {
    if old.is_empty() || old.len() > EVENED_BYTES {
        return None;
    }
    let escaped = |text: String| regex::escape(&text);
    let mark = |c: char| match ALIKE.iter().find(|marks| marks.contains(c)) {
        Some(marks) => format!("[{}]", regex::escape(marks)),
        None if c == '…' => r"(?:…|\.\.\.)".to_owned(),
        None if c.is_ascii() => escaped(c.into()),
        None => format!("(?:{}|{})", escaped(c.into()), escaped([c].into_iter().nfd().collect())),
    };
    let word = |word: &str| word.replace("...", "…").nfc().map(mark).collect::<String>();
    Regex::new(&Vec::from_iter(old.split_whitespace().map(word)).join(r"\s+")).ok()
}

/// The white space around `old` is replaced too where the plan has it, and is otherwise not added.
fn with_margins<'new>(
    text: &str,
    mut place: Range<usize>,
    old: &str,
    mut new: &'new str,
) -> (Range<usize>, &'new str) {
    let (before, after) =
        (&old[..old.len() - old.trim_start().len()], &old[old.trim_end().len()..]);
    match text[..place.start].ends_with(before) {
        true => place.start -= before.len(),
        false => new = new.strip_prefix(before).unwrap_or(new),
    }
    match text[place.end..].starts_with(after) {
        true => place.end += after.len(),
        false => new = new.strip_suffix(after).unwrap_or(new),
    }
    (place, new)
}

/// Shows where `old` stops matching, if a good part of its start does.
fn advice(text: &str, old: &str) -> String {
    const TELLING_BYTES: usize = 12;
    let ends: Vec<_> = old.char_indices().map(|(end, _)| end).collect();
    let matching = ends.partition_point(|&end| text.contains(&old[..end]));
    let start = &old[..ends[matching - 1]];
    match text.find(start).filter(|_| start.len() >= TELLING_BYTES) {
        Some(found) => {
            let parting = found + start.len();
            let line_start = text[..parting].rfind('\n').map_or(0, |end| end + 1);
            let from = line_start.max(text.floor_char_boundary(parting.saturating_sub(60)));
            format!(
                "It matches up to line {}, where the plan reads {}. Copy the text exactly.",
                line_of(text, parting),
                json!(clip(&text[from..], QUOTE_CHARS)),
            )
        }
        None => "Read the plan again, and copy the text exactly.".into(),
    }
}

fn line_of(text: &str, byte: usize) -> usize {
    1 + text[..byte].matches('\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn how_the_text_was_typed_does_not_matter() {
        for (plan, old) in [
            ("a “b” won’t\n  c z", "\"b\" won't c"),
            ("a 1\u{a0}–\u{a0}2… z", "1 - 2..."),
            ("a cafe\u{301} z", "café"),
            ("a café z", "cafe\u{301}"),
        ] {
            assert_eq!(replace(plan, old, "x", false).as_deref(), Ok("a x z"), "{old}");
        }
    }

    #[test]
    fn other_words_never_match() {
        for old in ["Ship on Fridey", "ship on Friday", "Shipon Friday", "cafe"] {
            assert!(replace("Ship on Friday, cafe\u{301}", old, "x", false).is_err(), "{old}");
        }
    }

    #[test]
    fn an_exact_match_wins_and_two_evened_ones_are_refused() {
        assert_eq!(replace("it's it’s", "it's", "x", false).as_deref(), Ok("x it’s"));
        assert!(replace("it‘s\nit’s", "it's", "x", false).unwrap_err().contains("again on line 2"));
    }

    #[test]
    fn a_line_goes_with_its_break_and_gains_none() {
        assert_eq!(replace("a\n“b”\nc", "\"b\"\n", "", false).as_deref(), Ok("a\nc"));
        assert_eq!(replace("a “b” c", "\"b\"\n", "x\n", false).as_deref(), Ok("a x c"));
    }

    #[test]
    fn everywhere_takes_whole_words() {
        assert_eq!(replace("5, 15, 50, 5", "5", "7", true).as_deref(), Ok("7, 15, 50, 7"));
        assert_eq!(replace("5,000 1.5 5.", "5", "7", true).as_deref(), Ok("5,000 1.5 7."));
        assert_eq!(replace("кот, который", "кот", "пёс", true).as_deref(), Ok("пёс, который"));
        assert_eq!(replace("計画と計画", "計画", "案", true).as_deref(), Ok("案と案"));
    }
}
