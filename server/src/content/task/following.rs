//! Brings a room's rows of tasks up to date with its plan's text.

use std::collections::{HashMap, HashSet};

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{RoomId, TaskNumber, limits};
use planroom_rooms::gate;
use planroom_text::task::{
    waits,
    waits::{Found, Wait},
    words::print,
    written,
    written::Written,
};
use sqlx::types::Json;

use super::{
    identity,
    identity::{Known, Shape},
    store,
    store::Tally,
};
use crate::content::{
    Content,
    event::{self, Event},
};

/// Earlier wordings by which a task is still known.
const FORMER_WORDINGS: usize = 20;
/// An upload that ticks more tasks than this at once reports only the first.
const REPORTED_TICKS: usize = 100;

/// Afterwards the rows hold every edit that was committed before the call. It checks no access.
pub async fn follow(content: &Content, room: &RoomId) -> Result<()> {
    let mut wanted = None;
    loop {
        let seen = content.database.run(async |from| store::progress(from, room).await).await?;
        if seen.followed >= *wanted.get_or_insert(seen.head) {
            return Ok(());
        }
        let known = content.database.run(async |from| store::known(from, room).await).await?;
        // Read after the rows, which are replaced only if they still stand: none ever goes back.
        let text = content.plans.text(room).await?;
        let last_number = seen.last_number;
        let (tasks, tally, differs) = aside(move || {
            let (tasks, tally) = advance(&known, last_number, &text);
            let differs = !tasks.iter().eq(known.iter().filter(|task| !task.gone));
            (tasks, tally, differs)
        })
        .await?;
        let work = content.rooms.transaction(async |transaction, writer| {
            gate::lock(transaction, room).await?;
            if store::progress(transaction, room).await?.followed != seen.followed {
                return Ok(false);
            }
            store::write_tally(transaction, room, seen.head, &tally).await?;
            if !differs {
                return Ok(true);
            }
            let mut finished = store::write(transaction, room, seen.head, &tasks).await?;
            // Finding the tasks of an old plan is no news, and must not make its room look active.
            if seen.followed > 0 || seen.is_recent {
                store::tell(transaction, writer, room).await?;
            }
            finished.truncate(REPORTED_TICKS);
            for (task, by) in finished {
                event::record(transaction, room, by.as_ref(), Event::TaskFinished { task }).await?;
            }
            Ok(true)
        });
        if work.await? {
            return Ok(());
        }
    }
}

/// The tasks of `text`, each under the number that it had, or else a new one.
fn advance(known: &[Known], mut last_number: TaskNumber, text: &str) -> (Vec<Known>, Tally) {
    let mut written = written::read(text);
    let (total, done) = (written.len(), written.iter().filter(|task| task.done).count());
    written.truncate(limits::PLAN_TASKS);
    let matches = identity::identify(known, &written);
    let mut numbers = Vec::new();
    for old in &matches {
        last_number += TaskNumber::from(old.is_none());
        numbers.push(old.map_or(last_number, |old| known[old].number));
    }
    let present: HashSet<_> = numbers.iter().copied().collect();
    let task = |(place, waits): (usize, Vec<Wait>)| {
        let (new, old) = (&written[place], matches[place].map(|old| &known[old]));
        // A name still means the task that it once fitted, after that was reworded.
        let meant: HashMap<_, _> = old.iter().flat_map(|old| old.shape.after.clone()).collect();
        let link = |Wait { name, found, .. }: Wait| {
            let number = match found {
                Found::One(other) => Some(numbers[other]),
                _ => meant.get(&name).copied().flatten().filter(|it| present.contains(it)),
            };
            (name, number)
        };
        let shape = Shape {
            section: new.section.clone(),
            parent: new.parent.map(|parent| numbers[parent]),
            after: waits.into_iter().map(link).collect(),
            done_when: new.done_when.clone(),
            setting: identity::setting(&written, new),
            former: old.map(|old| former(old, new)).unwrap_or_default(),
        };
        let (number, words) = (numbers[place], new.words.clone());
        Known { number, words, done: new.done, gone: false, shape: Json(shape) }
    };
    let tasks = waits::resolve(&written).into_iter().enumerate().map(task).collect();
    (tasks, Tally { last_number, total, done })
}

fn former(old: &Known, new: &Written) -> Vec<u64> {
    let prints = [print(&old.words)].into_iter().chain(old.shape.former.iter().copied());
    let now = print(&new.words);
    prints.filter(|it| *it != now).take(FORMER_WORDINGS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rows of a room, as the store keeps them.
    #[derive(Default)]
    struct Rows {
        known: Vec<Known>,
        last_number: TaskNumber,
    }

    impl Rows {
        fn follow(&mut self, text: &str) -> Vec<TaskNumber> {
            let (mut tasks, tally) = advance(&self.known, self.last_number, text);
            let numbers: Vec<_> = tasks.iter().map(|task| task.number).collect();
            let gone = self.known.iter().filter(|old| !numbers.contains(&old.number));
            tasks.extend(gone.map(|old| Known { gone: true, ..old.clone() }));
            (self.known, self.last_number) = (tasks, tally.last_number);
            numbers
        }

        fn open(&mut self, tasks: &[&str]) -> Vec<TaskNumber> {
            self.follow(&tasks.iter().map(|it| format!("- [ ] {it}\n")).collect::<String>())
        }
    }

    #[test]
    fn a_task_keeps_its_number_when_it_is_moved_and_reworded_at_once() {
        let mut rows = Rows::default();
        rows.open(&["Add the limits table", "Add the audit table", "Tell support"]);
        let next =
            ["Tell support and sales", "Hire", "Add an audit table", "Create a limits table"];
        assert_eq!(rows.open(&next), [3, 4, 2, 1]);
    }

    #[test]
    fn a_task_in_its_old_place_needs_less_in_common_but_not_nothing() {
        let mut rows = Rows::default();
        rows.open(&["Plan", "Add caching", "Tell support", "Wr"]);
        assert_eq!(
            rows.open(&["Plan", "Cache responses in Redis", "Tell support", "Write"]),
            [1, 2, 3, 4]
        );
        assert_eq!(rows.open(&["Plan", "Order pizza", "Tell support"]), [1, 5, 3]);
    }

    #[test]
    fn a_restore_finds_a_deleted_task_and_one_that_drifted_far() {
        let mut rows = Rows::default();
        let first = ["Write the schema", "Tell support"];
        rows.open(&first);
        rows.open(&["Write the schema migration"]);
        assert_eq!(rows.open(&["Test the migration"]), [1]);
        assert!(rows.open(&[]).is_empty());
        assert_eq!(rows.open(&first), [1, 2]);
    }

    #[test]
    fn tasks_with_the_same_words_go_by_their_headings() {
        let mut rows = Rows::default();
        rows.follow("# API\n- [ ] Write tests\n# Web\n- [ ] Write tests\n");
        assert_eq!(rows.follow("# Web\n- [ ] Write tests\n# API\n- [ ] Write tests\n"), [2, 1]);
        assert_eq!(rows.follow("# API\n- [ ] Write tests\n"), [1]);
    }

    #[test]
    fn new_work_does_not_take_over_a_finished_task() {
        let mut rows = Rows::default();
        rows.follow("- [x] Migrate the users table\n");
        assert_eq!(rows.open(&["Migrate the orders table"]), [2]);
    }

    #[test]
    fn a_task_still_waits_for_one_that_was_reworded_but_not_for_one_that_went() {
        let (mut rows, waiting) = (Rows::default(), "Ship\n  - After: Add the limits table");
        rows.open(&["Add the limits table", waiting]);
        rows.open(&["Create a limits table", waiting]);
        assert_eq!(rows.known[1].shape.after[0].1, Some(1));
        rows.open(&[waiting]);
        assert_eq!(rows.known[0].shape.after[0].1, None);
    }

    #[test]
    fn the_longest_list_keeps_its_numbers_when_every_task_is_reworded() {
        let plan = |verb: &str| -> String {
            (0..=limits::PLAN_TASKS).map(|it| format!("- [ ] {verb} service {it}\n")).collect()
        };
        let mut rows = Rows::default();
        let numbers = rows.follow(&plan("Move"));
        assert_eq!(numbers.len(), limits::PLAN_TASKS);
        assert_eq!(rows.follow(&plan("Port")), numbers);
    }
}
