//! A task's words without their marks, so that two wordings can be compared.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// From here on lie the scripts that put no spaces between words.
const UNSPACED: char = '\u{2e80}';
/// Letters that the forms of one word are taken to share, as in "cache" and "caching".
const STEM_CHARS: usize = 4;
/// How much more a long word or a number says of a task than "the" or "add" does.
const TELLING_WEIGHT: u32 = 3;

/// In lower case, with a space after each word. "1.2" is one word.
pub fn key(text: &str) -> String {
    let mut key = String::new();
    let mut characters = text.nfkc().flat_map(char::to_lowercase).peekable();
    while let Some(character) = characters.next() {
        let joins_digits = character == '.'
            && key.ends_with(|it: char| it.is_ascii_digit())
            && characters.peek().is_some_and(char::is_ascii_digit);
        let is_part = character.is_alphanumeric() || joins_digits;
        if is_part {
            key.push(character);
        }
        let ends_word = !is_part || character >= UNSPACED || characters.peek().is_none();
        if ends_word && !key.is_empty() && !key.ends_with(' ') {
            key.push(' ');
        }
    }
    if key.is_empty() { format!("{} ", text.trim()) } else { key }
}

/// Stands for a wording without holding it.
pub fn print(text: &str) -> u64 {
    let hash = Sha256::digest(key(text));
    // Six bytes, which any reader of JSON keeps exactly.
    hash.iter().take(6).fold(0, |print, &byte| (print << 8) | u64::from(byte))
}

/// The stems of a wording, each with its weight.
pub struct Stems(BTreeMap<String, u32>);

impl Stems {
    pub fn of(text: &str) -> Self {
        let stem = |word: &str| -> (String, u32) {
            if word.contains(|it: char| it.is_ascii_digit()) {
                return (word.to_owned(), TELLING_WEIGHT);
            }
            let stem: String = word.chars().take(STEM_CHARS).collect();
            let weight = if stem.chars().count() == STEM_CHARS { TELLING_WEIGHT } else { 1 };
            (stem, weight)
        };
        Self(key(text).split_whitespace().map(stem).collect())
    }

    /// How much the two have in common, from 0 to 100.
    pub fn likeness(&self, other: &Self) -> u32 {
        let shared = self.0.iter().filter(|(stem, _)| other.0.contains_key(*stem));
        let shared: u32 = shared.map(|(_, weight)| weight).sum();
        let all: u32 = self.0.values().chain(other.0.values()).sum();
        200 * shared / all.max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_keeps_the_words_and_drops_case_and_marks() {
        assert_eq!(key("**T1.2:** Add `Limits`."), "t1.2 add limits ");
        assert_eq!(key("Cafe\u{301} 計画"), "café 計 画 ");
        assert_ne!(key("🦊"), key("🐻"));
    }
}
