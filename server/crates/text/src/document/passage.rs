//! Ties a passage to its characters' ids, and finds it again after any edits.
//!
//! The browser's `comments/anchor.ts` finds a passage by the same rules.

use std::ops::Range;

use planroom_protocol::{Anchor, CharacterId, Passage, Refusal, Surroundings, limits};
use yrs::{Assoc, ClientID, ID, StickyIndex, Transact};

use super::Document;

/// Characters that are kept from each side of a quote.
const SURROUNDING_CHARS: usize = 80;

/// A passage as it was when someone pointed at it.
#[derive(Debug, Clone)]
pub struct Quoted {
    pub quote: String,
    pub anchor: Anchor,
    pub surroundings: Vec<Surroundings>,
}

impl Quoted {
    /// Without known surroundings, a quote is looked for by its own words.
    pub fn new(quote: String, anchor: Anchor, surroundings: Option<Vec<Surroundings>>) -> Self {
        let surroundings = surroundings.unwrap_or_else(|| vec![Surroundings::default()]);
        Self { quote, anchor, surroundings }
    }
}

impl Document {
    /// The anchor of `quote`, which must be in the text. Occurrences count from 1.
    pub fn anchor(&self, quote: &str, occurrence: Option<usize>) -> Result<Anchor, Refusal> {
        let text = self.text();
        let starts: Vec<_> = text.match_indices(quote).map(|(start, _)| start).collect();
        let chosen = match occurrence {
            None => starts.first().filter(|_| starts.len() == 1),
            Some(occurrence) => occurrence.checked_sub(1).and_then(|index| starts.get(index)),
        };
        let runs = self.runs();
        let anchor = chosen.and_then(|&start| {
            let covered = runs.within(start, start + quote.len());
            let (first, last) = (covered.first()?.first, runs.before(start + quote.len())?);
            Some(Anchor { first: character(first), last: character(last) })
        });
        anchor.ok_or_else(|| {
            Refusal::invalid(match starts.len() {
                0 => "The quote is not in the plan. Copy it exactly, with its Markdown.".to_owned(),
                1 => "The quote occurs once, so leave out `occurrence`.".to_owned(),
                count => format!(
                    "The quote occurs {count} times. Quote more, or give `occurrence`, from 1 to \
                     {count}."
                ),
            })
        })
    }

    /// Notes what tells the anchored quote from others like it.
    pub fn quoted(&self, quote: String, anchor: Anchor) -> Quoted {
        let text = self.text();
        let start = self.anchored(&text, &anchor).map(|range| range.start);
        let start = start.filter(|&start| text[start..].starts_with(&quote));
        let surroundings = start.map(|start| surroundings(&text, start..start + quote.len()));
        Quoted::new(quote, anchor, surroundings)
    }

    /// What has become of each passage.
    pub fn passages(&self, quoted: &[Quoted]) -> Vec<Option<Passage>> {
        let text = self.text();
        let passage = |range: Range<usize>| Passage {
            line: 1 + text[..range.start].matches('\n').count(),
            text: text[range].chars().take(limits::QUOTE_CHARS).collect(),
        };
        quoted.iter().map(|quoted| self.locate(&text, quoted).map(passage)).collect()
    }

    /// The text with `replacement` in the passage's place, if that still reads as it was quoted.
    pub fn with_replaced(&self, quoted: &Quoted, replacement: &str) -> Option<String> {
        let mut text = self.text();
        let range = self.locate(&text, quoted).filter(|it| text[it.clone()] == quoted.quote)?;
        // "5000" that has since become part of "50000" is no longer what was quoted.
        let mut known = quoted.surroundings.clone();
        known.push(Surroundings::default());
        known.iter().any(|around| stands_in(&text, &range, around)).then(|| {
            text.replace_range(range, replacement);
            text
        })
    }

    /// The passage's bytes in `text`, which is this document's.
    fn locate(&self, text: &str, quoted: &Quoted) -> Option<Range<usize>> {
        let Quoted { quote, anchor, surroundings } = quoted;
        let left = self.anchored(text, anchor).filter(|it| !text[it.clone()].trim().is_empty());
        if left.as_ref().is_some_and(|left| text[left.clone()] == *quote) {
            return left;
        }
        // Text that is cut and pasted, undone or restored comes back under new ids, all or in part.
        let found = surroundings.iter().find_map(|around| only_place(text, quote, around));
        let takes_in = |found: &Range<usize>| {
            left.as_ref().is_none_or(|left| found.start <= left.start && left.end <= found.end)
        };
        found.filter(takes_in).or(left)
    }

    fn anchored(&self, text: &str, anchor: &Anchor) -> Option<Range<usize>> {
        let transaction = self.doc.transact();
        let offset = |CharacterId { client, clock }, side| {
            let id = ID::new(ClientID::new(u64::from(client)), clock);
            Some(StickyIndex::from_id(id, side).get_offset(&transaction)?.index as usize)
        };
        let (from, to) = (offset(anchor.first, Assoc::After)?, offset(anchor.last, Assoc::Before)?);
        let start = bytes(text, from);
        Some(start..start + bytes(&text[start..], to.checked_sub(from)?))
    }
}

/// The bytes that the first `units` UTF-16 units of `text` take.
fn bytes(text: &str, units: usize) -> usize {
    let mut counted = 0;
    let past = text.char_indices().find(|(_, character)| {
        let reached = counted >= units;
        counted += character.len_utf16();
        reached
    });
    past.map_or(text.len(), |(byte, _)| byte)
}

/// Of the text around it, the rest of its line, and nothing: those that single the passage out.
fn surroundings(text: &str, passage: Range<usize>) -> Vec<Surroundings> {
    let (before, after) = (&text[..passage.start], &text[passage.end..]);
    let first = before.char_indices().rev().take(SURROUNDING_CHARS).last();
    let before = &before[first.map_or(0, |(byte, _)| byte)..];
    let past = after.char_indices().nth(SURROUNDING_CHARS);
    let after = &after[..past.map_or(after.len(), |(byte, _)| byte)];
    let line_start = before.rsplit_once('\n').map_or(before, |(_, rest)| rest);
    let line_end = after.split_once('\n').map_or(after, |(rest, _)| rest);
    let around = |(before, after): (&str, &str)| Surroundings {
        before: before.to_owned(),
        after: after.to_owned(),
    };
    let mut all = Vec::from([(before, after), (line_start, line_end), ("", "")].map(around));
    all.dedup();
    let quote = &text[passage.clone()];
    all.retain(|around| only_place(text, quote, around).as_ref() == Some(&passage));
    all
}

fn only_place(text: &str, quote: &str, around: &Surroundings) -> Option<Range<usize>> {
    let whole = format!("{}{quote}{}", around.before, around.after);
    let starts = text.match_indices(whole.as_str()).map(|(at, _)| at + around.before.len());
    let mut places =
        starts.map(|start| start..start + quote.len()).filter(|it| stands_in(text, it, around));
    let first = places.next();
    first.filter(|_| places.next().is_none())
}

/// On a side where nothing surrounds it, the passage must not end inside a word.
fn stands_in(text: &str, passage: &Range<usize>, around: &Surroundings) -> bool {
    let (before, after) = (&text[..passage.start], &text[passage.end..]);
    before.ends_with(&around.before)
        && after.starts_with(&around.after)
        && !(around.before.is_empty() && splits_word(text, passage.start))
        && !(around.after.is_empty() && splits_word(text, passage.end))
}

/// Scripts from U+2E80 up (Chinese, Japanese, Korean) put nothing between words.
fn splits_word(text: &str, byte: usize) -> bool {
    let in_word = |character: char| character < '\u{2e80}' && character.is_alphanumeric();
    text[..byte].ends_with(in_word) && text[byte..].starts_with(in_word)
}

fn character(id: ID) -> CharacterId {
    CharacterId { client: id.client.get() as u32, clock: id.clock }
}
