//! Each saved line is in the plan once, nothing else is, and every editor has that plan.

use std::collections::HashMap;

use super::{Breach, Evidence, Findings};

/// The plan's lines that nobody has accounted for yet, and how often each occurs.
pub struct Lines<'a>(HashMap<&'a str, usize>);

impl<'a> Lines<'a> {
    pub fn of(plan: &'a str) -> Self {
        let mut counts = HashMap::new();
        plan.lines().for_each(|line| *counts.entry(line).or_default() += 1);
        Self(counts)
    }

    pub fn take(&mut self, line: &str) -> usize {
        self.0.remove(line).unwrap_or(0)
    }
}

pub fn check(Evidence { room, fresh, .. }: &Evidence, mut lines: Lines, findings: &mut Findings) {
    for editor in &room.editors {
        for line in (1..=editor.saved).map(|number| editor.line(number)) {
            findings.expect_once(lines.take(&line), &line, "the plan");
        }
        if editor.text() != fresh.plan {
            findings.add(Breach::Diverged, format!("{} has another plan", editor.name));
        }
    }
    for line in lines.0.keys() {
        findings.add(Breach::Unexpected, format!("nobody saved the plan's line {line:?}"));
    }
}
