//! Finds open tasks that can never start: they wait for a task that is missing, or for each other.

use std::ops::Range;

use planroom_base::clipping::clip;
use planroom_protocol::limits;

use super::{
    waits::{self, Found, Wait},
    written::{self, Written},
};

/// Tasks that a circle's message names, and the characters of each.
const NAMED_TASKS: usize = 6;
const NAMED_CHARS: usize = 60;

#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    /// From 1.
    pub line: usize,
    /// The bytes of the `After:` line.
    pub range: Range<usize>,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    Missing,
    Ambiguous,
    Circular,
}

/// In the order of the text.
pub fn faults(text: &str) -> Vec<Fault> {
    let mut tasks = written::read(text);
    tasks.truncate(limits::PLAN_TASKS);
    let waits = waits::resolve(&tasks);
    let mut faults = circles(&tasks, &waits);
    let open = tasks.iter().zip(&waits).filter(|(task, _)| !task.done);
    for Wait { name, found, range } in open.flat_map(|(_, waits)| waits) {
        let (kind, but) = match found {
            Found::One(_) => continue,
            Found::Nothing => (FaultKind::Missing, "no task starts"),
            Found::Several => (FaultKind::Ambiguous, "several tasks start"),
        };
        let message = format!("This task waits for “{name}”, but {but} with those words.");
        faults.push(Fault { kind, line: 0, range: range.clone(), message });
    }
    faults.sort_by_key(|fault| fault.range.start);
    let (mut line, mut counted) = (1, 0);
    for fault in &mut faults {
        line += text[counted..fault.range.start].matches('\n').count();
        (fault.line, counted) = (line, fault.range.start);
    }
    faults
}

/// A task's end waits for its start and for its subtasks' ends. Its start waits for its parent's
/// start, and for the ends of what it names.
fn start_of(place: usize) -> usize {
    2 * place
}

fn end_of(place: usize) -> usize {
    2 * place + 1
}

fn edges(tasks: &[Written], waits: &[Vec<Wait>]) -> Vec<Vec<usize>> {
    let mut edges = vec![Vec::new(); 2 * tasks.len()];
    for (place, task) in tasks.iter().enumerate() {
        if !task.done {
            edges[end_of(place)].push(start_of(place));
        }
        if let Some(parent) = task.parent {
            edges[start_of(place)].push(start_of(parent));
            if !tasks[parent].done {
                edges[end_of(parent)].push(end_of(place));
            }
        }
        for wait in &waits[place] {
            if let Found::One(other) = wait.found {
                edges[start_of(place)].push(end_of(other));
            }
        }
    }
    edges
}

/// Of circles that share a task, it may report only the first.
fn circles(tasks: &[Written], waits: &[Vec<Wait>]) -> Vec<Fault> {
    let mut edges = edges(tasks, waits);
    let mut faults = Vec::new();
    let mut is_told = vec![false; edges.len()];
    let mut place_on_path: Vec<Option<usize>> = vec![None; edges.len()];
    for root in 0..edges.len() {
        let mut path = vec![root];
        place_on_path[root] = Some(0);
        while let Some(&node) = path.last() {
            // Each edge is taken once, so a node that is met again has nothing left to follow.
            let Some(next) = edges[node].pop() else {
                place_on_path[node] = None;
                path.pop();
                continue;
            };
            match place_on_path[next] {
                None => {
                    place_on_path[next] = Some(path.len());
                    path.push(next);
                }
                Some(first) if !is_told[node] && !is_told[next] => {
                    path[first..].iter().for_each(|&node| is_told[node] = true);
                    faults.extend(describe(&path[first..], tasks, waits));
                }
                Some(_) => {}
            }
        }
    }
    faults
}

fn describe(circle: &[usize], tasks: &[Written], waits: &[Vec<Wait>]) -> Option<Fault> {
    let mut steps = circle.iter().zip(circle.iter().cycle().skip(1));
    let wait = steps.find_map(|(&from, &to)| {
        let is_named = from == start_of(from / 2) && to == end_of(to / 2);
        waits[from / 2].iter().find(|wait| is_named && wait.found == Found::One(to / 2))
    })?;
    let mut places: Vec<usize> = circle.iter().map(|node| node / 2).collect();
    places.sort_unstable();
    places.dedup();
    let name = |place: &usize| format!("“{}”", clip(&tasks[*place].words, NAMED_CHARS));
    let names = Vec::from_iter(places.iter().take(NAMED_TASKS).map(name)).join(", ");
    let message = match places.len() {
        1 => format!("The task {names} waits for itself, so it can never start."),
        2..=NAMED_TASKS => format!("These tasks wait for each other, so none can start: {names}."),
        count => format!("{count} tasks wait for each other, so none can start. Some are {names}."),
    };
    Some(Fault { kind: FaultKind::Circular, line: 0, range: wait.range.clone(), message })
}

#[cfg(test)]
mod tests {
    use super::{FaultKind::*, *};

    fn found(text: &str) -> Vec<(FaultKind, usize, &str)> {
        faults(text).into_iter().map(|it| (it.kind, it.line, &text[it.range])).collect()
    }

    #[test]
    fn each_fault_names_its_line() {
        let text = "- [ ] Ship A\n  - After: Ship B\n- [ ] Ship B\n  - After: Ship A\n\
                    - [ ] Café\n  - After: Ship\n  - After: Tea\n";
        let expected = [
            (Circular, 2, "After: Ship B"),
            (Ambiguous, 6, "After: Ship"),
            (Missing, 7, "After: Tea"),
        ];
        assert_eq!(found(text), expected);
    }

    #[test]
    fn a_circle_may_run_through_a_subtask_or_one_task() {
        assert_eq!(found("- [ ] A\n  - [ ] B\n    - After: A\n"), [(Circular, 3, "After: A")]);
        assert_eq!(found("- [ ] A\n  - After: C\n  - [ ] B\n- [ ] C\n  - After: B\n").len(), 1);
        assert!(faults("- [ ] A\n  - After: A\n")[0].message.contains("waits for itself"));
    }

    #[test]
    fn two_ways_to_one_task_are_no_circle_and_a_done_task_waits_for_nothing() {
        let text = "- [x] A\n  - After: D; Gone\n- [ ] B\n  - After: A\n- [ ] C\n  - After: A\n\
                    - [ ] D\n  - After: B, C\n";
        assert!(found(text).is_empty());
    }
}
