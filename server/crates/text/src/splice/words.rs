//! Where one word ends and the next begins. "5,000", "v1.2" and "don't" are one word each.

/// Each word, and each other character by itself.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let (mut start, mut before, mut last) = (0, None, None);
    let mut characters = text.char_indices().peekable();
    while let Some((at, next)) = characters.next() {
        let after = characters.peek().map(|&(_, after)| after);
        if last.is_some_and(|last| !are_joined(before, last, next, after)) {
            words.push(&text[start..at]);
            start = at;
        }
        (before, last) = (last, Some(next));
    }
    words.extend(last.map(|_| &text[start..]));
    words
}

/// As [`words`], with each Chinese or Japanese character by itself. Those scripts have no spaces,
/// so there a "word" is a whole clause.
pub fn short_words(text: &str) -> Vec<&str> {
    let is_sign = |it| matches!(it, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let mut pieces = Vec::new();
    for word in words(text) {
        if word.is_ascii() {
            pieces.push(word);
            continue;
        }
        let mut done = 0;
        for (at, sign) in word.match_indices(is_sign) {
            pieces.extend([&word[done..at], sign].into_iter().filter(|it| !it.is_empty()));
            done = at + sign.len();
        }
        pieces.extend(Some(&word[done..]).filter(|it| !it.is_empty()));
    }
    pieces
}

/// Whether no word would run from `left` into `right`.
pub fn are_apart(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.chars().rev(), right.chars());
    let (Some(last), Some(next)) = (left.next(), right.next()) else { return true };
    !are_joined(left.next(), last, next, right.next())
}

pub fn has_word(text: &str) -> bool {
    text.contains(is_letter)
}

/// Whether `last` and `next` are in one word, given the character on either side of them.
fn are_joined(before: Option<char>, last: char, next: char, after: Option<char>) -> bool {
    match (is_letter(last), is_letter(next)) {
        (true, true) => true,
        (true, false) => after.is_some_and(|after| links(last, next, after)),
        (false, true) => before.is_some_and(|before| links(before, last, next)),
        (false, false) => false,
    }
}

fn links(before: char, mark: char, after: char) -> bool {
    match mark {
        '.' | '-' | '_' | '\'' | '’' => is_letter(before) && is_letter(after),
        ',' | ':' | '/' => before.is_numeric() && after.is_numeric(),
        _ => false,
    }
}

/// Digits and combining accents count.
fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '\u{300}'..='\u{36f}')
}
