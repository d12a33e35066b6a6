//! The changes that turn one text into another.

mod align;
mod words;

use serde::{Deserialize, Serialize};
pub use words::{are_apart, has_word};

/// Replaces the bytes from `start` to `end` of the old text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Splice {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl Splice {
    /// Takes in a later splice, and the text of `old` between the two.
    pub fn extend(&mut self, old: &str, later: &Self) {
        self.text += &old[self.end..later.start];
        self.text += &later.text;
        self.end = later.end;
    }
}

/// The words that differ, in order. Changed words that stand side by side are one splice.
///
/// It never replaces part of a word: from "5000" to "2000" by one digit, a later merge could spell
/// a number that nobody wrote.
pub fn between(old: &str, new: &str) -> Vec<Splice> {
    by_words(old, new, words::short_words)
}

/// As [`between`], but where a script has no spaces, it replaces all up to the next punctuation.
pub fn between_clauses(old: &str, new: &str) -> Vec<Splice> {
    by_words(old, new, words::words)
}

fn by_words(old: &str, new: &str, words: fn(&str) -> Vec<&str>) -> Vec<Splice> {
    if let Some(added) = new.strip_prefix(old).filter(|it| !it.is_empty() && are_apart(old, it)) {
        return vec![Splice { start: old.len(), end: old.len(), text: added.to_owned() }];
    }
    let mut splices: Vec<Splice> = Vec::new();
    for (line_start, old_lines, new_lines) in changes(old, new, lines, align::between_landmarks) {
        for (at, removed, added) in changes(old_lines, new_lines, words, align::closely) {
            let start = line_start + at;
            let splice = Splice { start, end: start + removed.len(), text: added.to_owned() };
            match splices.last_mut() {
                Some(last) if matches!(&old[last.end..start], "" | " ") => {
                    last.extend(old, &splice)
                }
                _ => splices.push(splice),
            }
        }
    }
    splices
}

/// Quicker than [`between`], and good enough for storing one text in terms of another.
pub fn roughly(old: &str, new: &str) -> Vec<Splice> {
    let changes = changes(old, new, lines, align::between_landmarks).into_iter();
    changes.map(|(start, old, new)| trimmed(start, old, new)).collect()
}

/// `None` if the splices were not made for this text.
pub fn apply(old: &str, splices: &[Splice]) -> Option<String> {
    let mut text = String::with_capacity(old.len());
    let mut done = 0;
    for splice in splices {
        text += old.get(done..splice.start)?;
        text += &splice.text;
        done = splice.end;
    }
    Some(text + old.get(done..)?)
}

pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Each run of differing tokens: where it starts in `old`, and what it is in each text.
fn changes<'text>(
    old: &'text str,
    new: &'text str,
    tokens: fn(&str) -> Vec<&str>,
    gaps: fn(&[&str], &[&str]) -> Vec<align::Gap>,
) -> Vec<(usize, &'text str, &'text str)> {
    if old.is_empty() != new.is_empty() {
        return vec![(0, old, new)];
    }
    let (old_tokens, new_tokens) = (tokens(old), tokens(new));
    let (old_starts, new_starts) = (starts(&old_tokens), starts(&new_tokens));
    let change = |(olds, news): align::Gap| {
        let start = old_starts[olds.start];
        (
            start,
            &old[start..old_starts[olds.end]],
            &new[new_starts[news.start]..new_starts[news.end]],
        )
    };
    gaps(&old_tokens, &new_tokens).into_iter().map(change).collect()
}

/// The byte at which each token starts, and then their end.
fn starts(tokens: &[&str]) -> Vec<usize> {
    let ends = tokens.iter().scan(0, |end, token| {
        *end += token.len();
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}

fn trimmed(start: usize, old: &str, new: &str) -> Splice {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(same, _)| same.len_utf8()).sum()
    }
    let head = shared(old.chars().zip(new.chars()));
    let tail = shared(old[head..].chars().rev().zip(new[head..].chars().rev()));
    let text = new[head..new.len() - tail].to_owned();
    Splice { start: start + head, end: start + old.len() - tail, text }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn replaced(old: &str, new: &str) -> Vec<String> {
        let shown = |it: Splice| format!("{}>{}", &old[it.start..it.end], it.text);
        between(old, new).into_iter().map(shown).collect()
    }

    #[test]
    fn whole_words_change_and_nothing_else() {
        assert_eq!(
            replaced("Ship 🦊 on Monday.\nTest 5,000.\n", "Ship 🦊 on Friday.\nTest 2,000 now.\n"),
            ["Monday>Friday", "5,000>2,000 now"]
        );
        assert_eq!(
            replaced("月曜日に5000行を移す", "金曜日に2000行を移す"),
            ["月>金", "5000>2000"]
        );
    }

    #[test]
    fn a_replace_all_changes_only_its_word_even_where_no_row_is_like_no_other() {
        let numbered = String::from_iter((0..5_000).map(|n| format!("| host-{n} | Q3 | due |\n")));
        for table in [numbered, "| Q3 | due | Q4 |\n".repeat(5_000), "Q3 Q4 ".repeat(5_000)] {
            assert_eq!(replaced(&table, &table.replace("Q3", "Q4")), ["Q3>Q4"; 5_000]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn splices_give_the_new_text_and_split_no_word(
            old in "[ab1., 🦊計\n]{0,200}",
            new in "[ab1., 🦊計\n]{0,200}",
        ) {
            prop_assert_eq!(apply(&old, &between(&old, &new)), Some(new.clone()));
            let splices = between_clauses(&old, &new);
            prop_assert!(splices.windows(2).all(|pair| pair[0].end < pair[1].start));
            let mut ends = splices.iter().flat_map(|it| [it.start, it.end]);
            prop_assert!(ends.all(|end| are_apart(&old[..end], &old[end..])));
            prop_assert_eq!(apply(&old, &splices), Some(new.clone()));
            prop_assert_eq!(apply(&old, &roughly(&old, &new)), Some(new));
        }
    }
}
