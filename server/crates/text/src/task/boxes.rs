//! A plan's task boxes: finding them, and ticking one by its words.

use planroom_base::clipping::clip;
use planroom_protocol::Refusal;
use pulldown_cmark::{Event, Options, Parser};

/// Tasks that a refusal lists, and the characters of each.
const LISTED_TASKS: usize = 20;
const LISTED_CHARS: usize = 100;

#[derive(Clone, Copy)]
pub struct Task<'plan> {
    /// The byte between its brackets.
    pub mark: usize,
    pub done: bool,
    /// The rest of its first line.
    pub words: &'plan str,
}

/// Only real task boxes: `[x]` in code or in a sentence is content.
pub fn list(text: &str) -> Vec<Task<'_>> {
    let parser = Parser::new_ext(text, Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES);
    let tasks = parser.into_offset_iter().filter_map(|(event, range)| {
        let Event::TaskListMarker(done) = event else { return None };
        let words = text.get(range.end..)?.lines().next().unwrap_or_default().trim();
        Some(Task { mark: range.end.checked_sub("x]".len())?, done, words })
    });
    tasks.collect()
}

/// The task that reads `words`, or else starts with them: someone may be typing at its end.
/// `occurrence` counts from 1, and is needed if there are several.
pub fn find<'plan>(
    tasks: &[Task<'plan>],
    words: &str,
    occurrence: Option<usize>,
) -> Result<Task<'plan>, Refusal> {
    let words = list(words).first().map_or(words.trim(), |with_its_box| with_its_box.words);
    if words.is_empty() {
        return Err(Refusal::invalid("Give the words of the task."));
    }
    let mut found: Vec<_> = tasks.iter().copied().filter(|task| task.words == words).collect();
    if found.is_empty() {
        found.extend(tasks.iter().filter(|task| task.words.starts_with(words)));
    }
    let count = found.len();
    let place = occurrence.or((count == 1).then_some(1));
    match place.and_then(|place| found.get(place.checked_sub(1)?)) {
        Some(task) => Ok(*task),
        None if tasks.is_empty() => Err(Refusal::not_found("The plan has no tasks.")),
        None if count == 0 => Err(Refusal::not_found(format!(
            "No task starts with those words. The plan's first tasks are:{}",
            name(tasks)
        ))),
        None => Err(Refusal::invalid(format!(
            "Give an `occurrence` from 1 to {count}, to choose among the tasks that match:{}",
            name(&found)
        ))),
    }
}

impl Task<'_> {
    /// Its plan with at most one character changed.
    pub fn set(&self, text: &str, done: bool) -> String {
        let mut text = text.to_owned();
        if done != self.done && text.get(self.mark..=self.mark).is_some() {
            text.replace_range(self.mark..=self.mark, if done { "x" } else { " " });
        }
        text
    }
}

fn name(tasks: &[Task]) -> String {
    let line = |task: &Task| {
        format!("\n- [{}] {}", if task.done { 'x' } else { ' ' }, clip(task.words, LISTED_CHARS))
    };
    tasks.iter().take(LISTED_TASKS).map(line).collect()
}
