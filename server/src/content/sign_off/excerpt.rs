//! The part of a plan that a reviewer of some sections answers for.

use std::{collections::HashMap, ops::Range};

use planroom_text::outline;
use pulldown_cmark::{Event, Options, Parser, Tag};

/// A plan, parsed once for any number of reviewers.
pub struct Sections<'plan> {
    text: &'plan str,
    titled: Vec<(String, Range<usize>)>,
    /// Where each reference link or footnote is used, and its definition.
    references: Vec<(usize, Range<usize>)>,
}

impl<'plan> Sections<'plan> {
    pub fn of(text: &'plan str) -> Self {
        let ends = text.match_indices('\n').map(|(at, _)| at + 1);
        let starts: Vec<usize> = [0].into_iter().chain(ends).collect();
        let start = |line: usize| starts.get(line - 1).copied().unwrap_or(text.len());
        let titled = outline::sections(text).into_iter().map(|section| {
            (
                section.title.trim().to_owned(),
                start(section.first_line)..start(section.last_line + 1),
            )
        });
        Self { text, titled: titled.collect(), references: references(text) }
    }

    /// Those of `titles` that no heading has.
    pub fn missing(&self, titles: &[String]) -> Vec<String> {
        let is_missing = |title: &&String| self.titled.iter().all(|(own, _)| own != *title);
        titles.iter().filter(is_missing).cloned().collect()
    }

    /// Every section with one of these titles, and the links and footnotes that they use.
    ///
    /// `None` stands for the whole plan: no title is given, or one has gone. Its text may have
    /// moved under another heading, where later changes would pass unnoticed.
    pub fn excerpt(&self, titles: &[String]) -> Option<String> {
        if titles.is_empty() || !self.missing(titles).is_empty() {
            return None;
        }
        let named = self.titled.iter().filter(|(title, _)| titles.contains(title));
        let sections = merged(named.map(|(_, range)| range.clone()).collect());
        // Twice, since a footnote can use a link.
        let parts = self.with_definitions(self.with_definitions(sections));
        let texts = parts.into_iter().filter_map(|part| self.text.get(part)).map(str::trim_end);
        Some(texts.collect::<Vec<_>>().join("\n\n"))
    }

    fn with_definitions(&self, parts: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let holds = |at: usize| {
            let next = parts.partition_point(|part| part.end <= at);
            parts.get(next).is_some_and(|part| part.contains(&at))
        };
        let used = self.references.iter().filter(|(at, _)| holds(*at)).map(|(_, part)| part);
        merged(used.chain(&parts).cloned().collect())
    }
}

/// In order, with no overlap.
fn merged(mut parts: Vec<Range<usize>>) -> Vec<Range<usize>> {
    parts.sort_by_key(|part| part.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for part in parts {
        match merged.last_mut() {
            Some(last) if part.start < last.end => last.end = last.end.max(part.end),
            _ => merged.push(part),
        }
    }
    merged
}

fn references(text: &str) -> Vec<(usize, Range<usize>)> {
    let options = Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    let (mut links, mut marks, mut footnotes) = (Vec::new(), Vec::new(), HashMap::new());
    for (event, range) in events.by_ref() {
        match event {
            Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) if !id.is_empty() => {
                links.push((range.start, id.into_string()));
            }
            Event::FootnoteReference(label) => marks.push((range.start, label.to_lowercase())),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                footnotes.entry(label.to_lowercase()).or_insert(range);
            }
            _ => {}
        }
    }
    let definitions = events.reference_definitions();
    let links = links.iter().filter_map(|(at, id)| Some((*at, definitions.get(id)?.span.clone())));
    let marks = marks.iter().filter_map(|(at, label)| Some((*at, footnotes.get(label)?.clone())));
    links.chain(marks).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excerpt(text: &str, title: &str) -> Option<String> {
        Sections::of(text).excerpt(&[title.to_owned()])
    }

    #[test]
    fn a_section_runs_past_its_subsections_and_quoted_headings_to_the_next_of_its_rank() {
        let costs = "## 費用\n\nLow.\n\n> # Quoted\n\n### Later\n\n```\n## Code\n```";
        for after in ["", "\n", "\n\n## Risks\n\nNone.\n"] {
            assert_eq!(excerpt(&format!("# Plan\n\n{costs}{after}"), "費用").unwrap(), costs);
        }
    }

    #[test]
    fn a_title_names_every_section_that_has_it_and_a_lost_one_names_the_whole_plan() {
        let text = "# A\n\n## Risks\n\nOne.\n\n# B\n\n## Risks\n\nTwo.\n";
        assert_eq!(excerpt(text, "Risks").unwrap(), "## Risks\n\nOne.\n\n## Risks\n\nTwo.");
        assert_eq!(excerpt(text, "Risk"), None);
    }

    #[test]
    fn the_links_and_footnotes_that_a_section_uses_belong_to_it() {
        let text = "# A\n\nSee [it][Doc].[^n]\n\n# B\n\n[other]\n\n[^n]: Or [this].\n\n\
            [doc]: /one\n[other]: /two\n[this]: /three\n";
        let own = "# A\n\nSee [it][Doc].[^n]\n\n[^n]: Or [this].\n\n[doc]: /one\n\n[this]: /three";
        assert_eq!(excerpt(text, "A").unwrap(), own);
    }
}
