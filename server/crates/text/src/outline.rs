//! A plan's headings, and the lines under each.

use planroom_base::clipping::clip;
use pulldown_cmark::{Event, Options, Parser, Tag};

/// Characters of a heading that an outline shows.
const TITLE_CHARS: usize = 100;

/// A heading, and all up to the next one of its level or above.
pub struct Section {
    pub level: usize,
    pub title: String,
    /// Lines count from 1, and both ends are included.
    pub first_line: usize,
    pub last_line: usize,
}

pub fn sections(text: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut unfinished: Vec<usize> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    let last_line = text.lines().count();
    let parser = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let mut depth = 0;
    for (event, range) in parser.into_offset_iter() {
        depth += i32::from(matches!(event, Event::Start(_)));
        depth -= i32::from(matches!(event, Event::End(_)));
        // A heading inside a quotation or a list belongs to that, and ends no section.
        let (Event::Start(Tag::Heading { level, .. }), 1) = (event, depth) else { continue };
        let level = level as usize;
        line += text[counted..range.start].matches('\n').count();
        counted = range.start;
        while let Some(index) = unfinished.pop_if(|index| sections[*index].level >= level) {
            sections[index].last_line = line - 1;
        }
        let title = bare_title(text[range].lines().next().unwrap_or_default());
        unfinished.push(sections.len());
        sections.push(Section { level, title, first_line: line, last_line });
    }
    sections
}

/// The one section that has this title, or else this in its title.
pub fn find(text: &str, title: &str) -> Result<Section, &'static str> {
    let wanted = bare_title(title).to_lowercase();
    let mut found = sections(text);
    found.retain(|section| section.title.to_lowercase().contains(&wanted));
    if found.iter().any(|section| section.title.to_lowercase() == wanted) {
        found.retain(|section| section.title.to_lowercase() == wanted);
    }
    match (found.pop(), found.is_empty()) {
        (Some(section), true) => Ok(section),
        (Some(_), false) => Err("Several headings match"),
        (None, _) => Err("No heading matches"),
    }
}

/// A heading's words, without its marks.
pub fn bare_title(heading: &str) -> String {
    heading.trim().trim_start_matches('#').trim().chars().take(TITLE_CHARS).collect()
}

/// One line a heading, in at most `most_chars`. The deepest headings are the first to go.
pub fn describe(text: &str, most_chars: usize) -> String {
    let sections = sections(text);
    let line = |Section { level, title, first_line, last_line }: &Section| {
        format!("{} {title} (lines {first_line}-{last_line})\n", "#".repeat(*level))
    };
    let down_to = |depth| sections.iter().filter(|it| it.level <= depth).map(line).collect();
    let mut outlines = (1..=6).rev().map(down_to).filter(|it: &String| !it.is_empty());
    let mut outline = outlines.next().unwrap_or_default();
    while outline.chars().count() > most_chars {
        match outlines.next() {
            Some(shallower) => outline = shallower,
            None => return clip(&outline, most_chars),
        }
    }
    outline
}
