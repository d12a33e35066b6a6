//! Finds the tasks that an `After:` line names.

use std::{ops::Range, sync::LazyLock};

use planroom_base::clipping::clip;
use planroom_protocol::limits;
use regex::Regex;

use super::{
    words::key,
    written::{Written, tidy},
};

/// Characters that are kept of a name.
const NAME_CHARS: usize = 100;
/// A name that starts more tasks than this is not narrowed down by its section.
const CANDIDATES: usize = 64;
/// The keys of what people write for "nothing".
const NOTHING: [&str; 7] = [" ", "none ", "nothing ", "n a ", "- ", "– ", "— "];

static SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r",|\band\b").expect("a valid pattern"));

/// One name in an `After:` line.
pub struct Wait {
    pub name: String,
    pub found: Found,
    /// Of its line.
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Found {
    /// The place of the task.
    One(usize),
    Nothing,
    Several,
}

/// For each task, what it says that it waits for. Its own subtasks go without saying.
pub fn resolve(tasks: &[Written]) -> Vec<Vec<Wait>> {
    let mut keys: Vec<_> = tasks.iter().map(|task| key(&task.words)).zip(0..).collect();
    keys.sort();
    let finder = Finder { tasks, keys };
    let mut last_subtask = Vec::from_iter(0..tasks.len());
    for (place, task) in tasks.iter().enumerate().rev() {
        if let Some(parent) = task.parent {
            last_subtask[parent] = last_subtask[parent].max(last_subtask[place]);
        }
    }
    let waits_of = |(place, last): (usize, usize)| {
        let mut waits = finder.waits(place);
        waits.retain(|wait| !matches!(wait.found, Found::One(it) if place < it && it <= last));
        waits
    };
    last_subtask.into_iter().enumerate().map(waits_of).collect()
}

struct Finder<'tasks> {
    tasks: &'tasks [Written],
    /// Sorted, each with its task's place.
    keys: Vec<(String, usize)>,
}

impl Finder<'_> {
    fn waits(&self, place: usize) -> Vec<Wait> {
        let mut waits = Vec::new();
        for line in &self.tasks[place].after {
            let names = self.split(place, &line.names).into_iter();
            waits.extend(names.map(|(name, found)| Wait {
                name: clip(&tidy(name), NAME_CHARS),
                found,
                range: line.range.clone(),
            }));
        }
        waits.truncate(limits::TASK_WAITS);
        waits
    }

    /// A task's own words may hold what separates names, so the longest reading comes first.
    fn split<'names>(&self, asker: usize, names: &'names str) -> Vec<(&'names str, Found)> {
        let look_up = |name: &'names str| {
            let key = key(name);
            (!NOTHING.contains(&key.as_str())).then(|| (name, self.find(asker, &key)))
        };
        let is_found = |(_, found): &(&str, Found)| *found != Found::Nothing;
        if let Some(whole) = look_up(names).filter(is_found) {
            return vec![whole];
        }
        let mut found = Vec::new();
        for piece in names.split(';').filter_map(look_up) {
            let parts: Vec<_> = SEPARATOR.split(piece.0).filter_map(look_up).collect();
            if !is_found(&piece) && parts.iter().any(is_found) {
                found.extend(parts);
            } else {
                found.push(piece);
            }
        }
        found
    }

    /// All of a task's words win over their start, and the asker's section over the others.
    fn find(&self, asker: usize, name: &str) -> Found {
        let first = self.keys.partition_point(|(key, _)| key.as_str() < name);
        let starts = self.keys[first..].iter().take_while(|(key, _)| key.starts_with(name));
        let mut fits: Vec<_> = starts.take(CANDIDATES + 1).collect();
        narrow(&mut fits, |(_, place)| *place != asker);
        narrow(&mut fits, |(key, _)| key == name);
        if fits.len() < CANDIDATES {
            narrow(&mut fits, |(_, place)| self.tasks[*place].section == self.tasks[asker].section);
            narrow(&mut fits, |(_, place)| {
                self.tasks[*place].parent == self.tasks[asker].parent
                    && self.tasks[asker].parent.is_some()
            });
        }
        match fits[..] {
            [] => Found::Nothing,
            [(_, place)] => Found::One(*place),
            _ => Found::Several,
        }
    }
}

/// Keeps the preferred ones, if there are any.
fn narrow(fits: &mut Vec<&(String, usize)>, is_preferred: impl Fn(&(String, usize)) -> bool) {
    if fits.iter().any(|fit| is_preferred(fit)) {
        fits.retain(|fit| is_preferred(fit));
    }
}

#[cfg(test)]
mod tests {
    use super::{Found::*, *};
    use crate::task::written;

    const PLAN: &str = "# One\n- [ ] **T1:** Add the table\n- [ ] T10: Read, sort and write\n\
                        - [ ] Write tests\n# Two\n- [ ] Write tests\n- [ ] Ship it\n- [ ] Ship docs\n";

    fn found(names: &str) -> Vec<Found> {
        let tasks = written::read(&format!("{PLAN}- [ ] Last\n  - After: {names}\n  - [ ] Part\n"));
        resolve(&tasks)[6].iter().map(|wait| wait.found).collect()
    }

    #[test]
    fn a_name_is_the_first_whole_words_of_one_task() {
        assert_eq!(found("t1"), [One(0)]);
        assert_eq!(found("“T10: Read, sort and write”."), [One(1)]);
        assert_eq!(found("T1, T10, and Ship it"), [One(0), One(1), One(4)]);
        assert_eq!(found("Write tests; Ship; Tidy, then rest"), [One(3), Several, Nothing]);
        assert!(found("None.").is_empty() && found("Part").is_empty());
    }
}
