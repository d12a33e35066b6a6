//! Tells which task of a new text is which of the known ones, by their words and their order.
//!
//! It reads nothing but texts, so typing, a turn, an upload and a restore all count the same.

use std::{
    cmp::Reverse,
    collections::{HashMap, VecDeque},
};

use planroom_protocol::TaskNumber;
use planroom_text::task::{
    words::{Stems, key, print},
    written::Written,
};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

/// The likeness from which a task is the same one anywhere in the plan, and in its old place.
const ALIKE: u32 = 50;
const ALIKE_IN_PLACE: u32 = 20;
/// About as many pairs are compared. Past that, only tasks near each other are.
const COMPARISONS: usize = 40_000;

/// A task as the last text that had it read.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Known {
    pub number: TaskNumber,
    pub words: String,
    pub done: bool,
    pub gone: bool,
    pub shape: Json<Shape>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Shape {
    pub section: Option<String>,
    pub parent: Option<TaskNumber>,
    /// Each name in its `After:` lines, and the task that it means.
    pub after: Vec<(String, Option<TaskNumber>)>,
    pub done_when: String,
    /// See [`setting`].
    pub setting: u64,
    /// The prints of its earlier wordings, the latest first.
    pub former: Vec<u64>,
}

/// Stands for a task's heading and parent, which tell tasks with the same words apart.
pub fn setting(tasks: &[Written], task: &Written) -> u64 {
    let parent = task.parent.map_or("", |parent| tasks[parent].words.as_str());
    print(&format!("{} {parent}", task.section.as_deref().unwrap_or_default()))
}

/// For each written task, its place among `known`. Those are in the order of their text, and then
/// come the gone ones, the latest first.
pub fn identify(known: &[Known], written: &[Written]) -> Vec<Option<usize>> {
    let prints = written.iter().map(|task| (print(&task.words), setting(written, task))).collect();
    let (matches, is_taken) = (vec![None; written.len()], vec![false; known.len()]);
    let mut matching = Matching { known, written, prints, matches, is_taken };
    matching.by_print(false, |task| vec![print(&task.words)]);
    matching.by_print(true, |task| vec![print(&task.words)]);
    matching.by_print(false, |task| task.shape.former.clone());
    matching.by_likeness();
    matching.by_place();
    matching.by_print(true, |task| task.shape.former.clone());
    matching.matches
}

struct Matching<'tasks> {
    known: &'tasks [Known],
    written: &'tasks [Written],
    /// Of each written task's words and setting.
    prints: Vec<(u64, u64)>,
    matches: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matching<'_> {
    fn pair(&mut self, new: usize, old: usize) {
        if self.matches[new].is_none() && !self.is_taken[old] {
            (self.matches[new], self.is_taken[old]) = (Some(old), true);
        }
    }

    fn unmatched(&self) -> Vec<usize> {
        (0..self.written.len()).filter(|&new| self.matches[new].is_none()).collect()
    }

    fn free(&self, gone: bool) -> Vec<usize> {
        let is_free = |&old: &usize| !self.is_taken[old] && self.known[old].gone == gone;
        (0..self.known.len()).filter(is_free).collect()
    }

    /// An open task with other words than a done one is new work, however alike the two read.
    fn may_be_reworded(&self, new: usize, old: usize) -> bool {
        self.written[new].done || !self.known[old].done
    }

    /// The same words: in the same setting first, and then anywhere.
    fn by_print(&mut self, gone: bool, prints_of: fn(&Known) -> Vec<u64>) {
        for in_setting in [true, false] {
            let unmatched = self.unmatched();
            if unmatched.is_empty() {
                return;
            }
            let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
            for old in self.free(gone) {
                let setting = in_setting.then_some(self.known[old].shape.setting);
                for print in prints_of(&self.known[old]) {
                    waiting.entry((print, setting)).or_default().push_back(old);
                }
            }
            for new in unmatched {
                let (print, setting) = self.prints[new];
                let Some(queue) = waiting.get_mut(&(print, in_setting.then_some(setting))) else {
                    continue;
                };
                while self.matches[new].is_none()
                    && let Some(old) = queue.pop_front()
                {
                    self.pair(new, old);
                }
            }
        }
    }

    /// The most alike pairs first.
    fn by_likeness(&mut self) {
        let (unmatched, free) = (self.unmatched(), self.free(false));
        let old_stems: Vec<_> = free.iter().map(|&old| Stems::of(&self.known[old].words)).collect();
        let reach = COMPARISONS / (2 * unmatched.len()).max(1);
        let mut pairs = Vec::new();
        for (rank, &new) in unmatched.iter().enumerate() {
            let stems = Stems::of(&self.written[new].words);
            let first = (rank * free.len() / unmatched.len()).saturating_sub(reach);
            for (&old, other) in free.iter().zip(&old_stems).skip(first).take(2 * reach + 1) {
                let likeness = stems.likeness(other);
                if likeness >= ALIKE && self.may_be_reworded(new, old) {
                    let has_moved = self.prints[new].1 != self.known[old].shape.setting;
                    pairs.push((Reverse(likeness), has_moved, new.abs_diff(old), new, old));
                }
            }
        }
        pairs.sort_unstable();
        pairs.into_iter().for_each(|(.., new, old)| self.pair(new, old));
    }

    /// A task that follows the same one as before needs less in common, or is still being typed.
    fn by_place(&mut self) {
        for new in self.unmatched() {
            let before = new.checked_sub(1).map(|before| self.matches[before]);
            let Some(old) = before.map_or(Some(0), |it| it.map(|before| before + 1)) else {
                continue;
            };
            let Some(task) = self.known.get(old).filter(|task| !task.gone) else { continue };
            let (was, is) = (key(&task.words), key(&self.written[new].words));
            let is_typed = is.starts_with(was.trim_end()) || was.starts_with(is.trim_end());
            let is_alike = Stems::of(&was).likeness(&Stems::of(&is)) >= ALIKE_IN_PLACE;
            if (is_typed || is_alike) && self.may_be_reworded(new, old) {
                self.pair(new, old);
            }
        }
    }
}
