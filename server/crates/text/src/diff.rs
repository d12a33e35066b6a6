//! Compares two texts line by line, for people and the Planner to read.

use std::time::{Duration, Instant};

use planroom_protocol::{DiffLine, Hunk, LineKind, PlanDiff, limits};
use similar::{
    ChangeTag, DiffOp,
    algorithms::{Capture, Compact, IdentifyDistinct, Replace, patience},
};

/// After this long a diff settles for coarser changes. Its result is still exact.
const DIFF_TIME: Duration = Duration::from_millis(250);
const CONTEXT_LINES: usize = 3;

/// What turns `old` into `new`. It names one algorithm, so that no other is compiled.
pub fn steps(old: &[&str], new: &[&str], longest: Duration) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + longest);
    let numbered = IdentifyDistinct::<u32>::new(old, 0..old.len(), new, 0..new.len());
    let (from, to) = (numbered.old_lookup(), numbered.new_lookup());
    let mut steps = Compact::new(Replace::new(Capture::new()), from, to);
    let Ok(()) =
        patience::diff_deadline(&mut steps, from, 0..old.len(), to, 0..new.len(), deadline);
    steps.into_inner().into_inner().into_ops()
}

pub fn diff(old: &str, new: &str) -> PlanDiff {
    // Without their ends, so that adding a line does not also change the one that was last.
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let mut diff = PlanDiff::default();
    let mut room = limits::DIFF_LINES;
    for group in similar::group_diff_ops(steps(&old, &new, DIFF_TIME), CONTEXT_LINES) {
        let Some(first) = group.first() else { continue };
        let mut lines = Vec::new();
        for change in group.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            let kind = match change.tag() {
                ChangeTag::Equal => LineKind::Same,
                ChangeTag::Insert => LineKind::Added,
                ChangeTag::Delete => LineKind::Removed,
            };
            diff.added += u32::from(kind == LineKind::Added);
            diff.removed += u32::from(kind == LineKind::Removed);
            if lines.len() < room {
                lines.push(DiffLine { kind, text: change.value().to_owned() });
            } else {
                diff.truncated = true;
            }
        }
        room -= lines.len();
        if !lines.is_empty() {
            let (old_start, new_start) = (first.old_range().start, first.new_range().start);
            let (old_start, new_start) = (old_start as u32 + 1, new_start as u32 + 1);
            diff.hunks.push(Hunk { old_start, new_start, lines });
        }
    }
    diff
}
