//! Reads tasks from a plan's Markdown, each with the `After:` and `Done when:` lines under it.

use std::{ops::Range, sync::LazyLock};

use planroom_base::clipping::clip;
use planroom_protocol::limits;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::outline::bare_title;

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let label = r"(?i)^[*_]*(after|waits for|depends on|(done when))(?:[*_]*:[*_]*\s|[*_]*:)";
    Regex::new(label).expect("a valid pattern")
});

/// A task as the text has it.
#[derive(Debug, Default)]
pub struct Written {
    /// Its first paragraph, on one line.
    pub words: String,
    pub done: bool,
    /// The byte between its brackets.
    pub mark: usize,
    pub section: Option<String>,
    /// The place of the task that it is nested in.
    pub parent: Option<usize>,
    pub after: Vec<AfterLine>,
    pub done_when: String,
}

#[derive(Debug)]
pub struct AfterLine {
    /// What follows the label.
    pub names: String,
    /// From the label to the end of its line.
    pub range: Range<usize>,
}

/// What a wrapped line goes on with.
#[derive(Clone, Copy)]
enum Field {
    Words,
    After,
    DoneWhen,
}

/// Every task that has words, in the order of the text.
pub fn read(text: &str) -> Vec<Written> {
    let mut tasks: Vec<Written> = Vec::new();
    // For each open list item, the task that it is or lies in.
    let mut items: Vec<Option<usize>> = Vec::new();
    let (mut section, mut field, mut starts_line) = (None, None, false);
    let parser = Parser::new_ext(text, Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES);
    for (event, range) in parser.into_offset_iter() {
        let within = items.last().copied().flatten();
        let started_line = std::mem::take(&mut starts_line);
        match event {
            Event::Start(Tag::Heading { .. }) if items.is_empty() => {
                section = Some(tidy(&bare_title(line_at(text, range.start))));
            }
            Event::Start(Tag::Item) => {
                items.push(within);
                (field, starts_line) = (None, true);
            }
            Event::End(TagEnd::Item) => items.truncate(items.len().saturating_sub(1)),
            Event::Start(Tag::Paragraph) => (field, starts_line) = (None, true),
            Event::SoftBreak | Event::HardBreak => starts_line = true,
            Event::TaskListMarker(done) => {
                let words = line_at(text, range.end).trim();
                let Some(item) = items.last_mut().filter(|_| !words.is_empty()) else { continue };
                *item = Some(tasks.len());
                field = Some(Field::Words);
                tasks.push(Written {
                    words: words.to_owned(),
                    done,
                    mark: range.end.saturating_sub("x]".len()),
                    section: section.clone(),
                    parent: within,
                    ..Written::default()
                });
            }
            Event::Text(_)
            | Event::Code(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Strong | Tag::Emphasis | Tag::Link { .. })
                if started_line =>
            {
                if let Some(task) = within {
                    field = tasks[task].take_line(line_at(text, range.start), range.start, field);
                }
            }
            _ => {}
        }
    }
    for task in &mut tasks {
        task.words = clip(&tidy(&task.words), limits::TASK_TEXT_CHARS);
        task.done_when = clip(&tidy(&task.done_when), limits::TASK_TEXT_CHARS);
    }
    tasks
}

impl Written {
    /// Takes in a line under the task, and returns the field that it belonged to.
    fn take_line(&mut self, line: &str, start: usize, open: Option<Field>) -> Option<Field> {
        let line = line.trim_end();
        let Some(label) = LABEL.captures(line) else {
            let wrapped = match open? {
                Field::Words => &mut self.words,
                Field::After => &mut self.after.last_mut()?.names,
                Field::DoneWhen => &mut self.done_when,
            };
            wrapped.extend([" ", line]);
            return open;
        };
        let rest = line[label[0].len()..].trim();
        if label.get(2).is_some() {
            self.done_when.extend(["\n", rest]);
            return Some(Field::DoneWhen);
        }
        self.after.push(AfterLine { names: rest.to_owned(), range: start..start + line.len() });
        Some(Field::After)
    }
}

/// From `start` to the end of its line.
fn line_at(text: &str, start: usize) -> &str {
    text.get(start..).and_then(|rest| rest.lines().next()).unwrap_or_default()
}

/// Postgres stores no NUL.
pub fn tidy(text: &str) -> String {
    text.trim().replace('\0', "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_has_its_wrapped_words_its_section_and_its_labelled_lines() {
        let tasks = read(
            "## Build\n\n- [x] First\n- [ ] Second, which\n  wraps\n  - **After:** First\n  \
             - Done when: `make` passes\n    twice\n  - A remark\n  - [ ] Part\n    \
             depends on: Other\n\n1. [ ] Loose\n\n   **Done when**: *it* ships\n",
        );
        let words: Vec<_> = tasks.iter().map(|it| it.words.as_str()).collect();
        assert_eq!(words, ["First", "Second, which wraps", "Part", "Loose"]);
        assert!(tasks[0].done && !tasks[1].done);
        assert_eq!(tasks[1].section.as_deref(), Some("Build"));
        assert_eq!(tasks[1].after[0].names, "First");
        assert_eq!(tasks[1].done_when, "`make` passes twice");
        assert_eq!((tasks[2].parent, tasks[2].after[0].names.as_str()), (Some(1), "Other"));
        assert_eq!((tasks[3].parent, tasks[3].done_when.as_str()), (None, "*it* ships"));
    }

    #[test]
    fn code_an_empty_box_and_lines_outside_a_task_say_nothing() {
        let tasks =
            read("- [ ] One\n  ```\n  After: code\n  - [ ] code\n  ```\n- [ ] \n- After: no\n");
        assert_eq!(tasks.len(), 1);
        assert!(tasks[0].after.is_empty());
    }
}
