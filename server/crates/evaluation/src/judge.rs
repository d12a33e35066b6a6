//! Judges what came of a request. It asks no model.

use planroom_text::outline;
use regex::Regex;

use crate::cases::Case;

/// Headings under which an option is not yet a choice.
const OPEN: &str = "open|question|option|undecided|unresolved|disagree|alternative|discussion";

fn matches(pattern: &str, text: &str) -> bool {
    Regex::new(&format!("(?im){pattern}")).expect("a valid pattern").is_match(text)
}

impl Case {
    /// The first thing that is wrong with the plan, or with what the Planner said, if anything is.
    pub fn judge(&self, plan: &str, said: &str) -> Result<(), String> {
        self.judge_plan(plan)?;
        if said.trim().is_empty() {
            return Err("the Planner said nothing".into());
        }
        let lacking = self.reply.iter().find(|pattern| !matches(pattern, said));
        lacking.map_or(Ok(()), |pattern| Err(format!("the reply lacks /{pattern}/")))
    }

    pub fn judge_plan(&self, plan: &str) -> Result<(), String> {
        let new = self.new_lines_in(plan)?;
        let (count, most) = (new.len(), self.new_lines);
        if count > most {
            return Err(format!("{count} lines are new, and at most {most} may be"));
        }
        let wrong = |what: String| match plan == self.plan() {
            true => Err("the plan was not changed".to_owned()),
            false => Err(what),
        };
        if let Some(pattern) = self.has.iter().chain(&self.undecided).find(|it| !matches(it, plan))
        {
            return wrong(format!("the plan lacks /{pattern}/"));
        }
        if let Some(pattern) = self.lacks.iter().find(|pattern| matches(pattern, plan)) {
            return wrong(format!("the plan still has /{pattern}/"));
        }
        let lines = Vec::from_iter(plan.lines());
        for (title, pattern) in &self.under {
            let section = outline::find(plan, title);
            let text = section.map(|it| lines[it.first_line - 1..it.last_line].join("\n"));
            if !text.is_ok_and(|text| matches(pattern, &text)) {
                return wrong(format!("no section \"{title}\" has /{pattern}/"));
            }
        }
        let sections = outline::sections(plan);
        for (at, line) in new {
            let section = sections.iter().rfind(|section| section.first_line <= at + 1);
            let title = section.map_or("", |section| &section.title);
            if self.undecided.iter().any(|option| matches(option, line)) && !matches(OPEN, title) {
                return Err(format!("the plan settles it: {line:?}"));
            }
        }
        Ok(())
    }

    /// The lines that the plan did not have, with their places. It fails if one that must stay went.
    fn new_lines_in<'plan>(&self, plan: &'plan str) -> Result<Vec<(usize, &'plan str)>, String> {
        let may_change = |line: &str| self.may_change.as_ref().is_some_and(|it| matches(it, line));
        let old = || self.plan().lines().filter(|line| !line.is_empty());
        let mut staying = old().filter(|line| !may_change(line)).peekable();
        let mut changeable = Vec::from_iter(old().filter(|line| may_change(line)));
        let mut new = Vec::new();
        for (at, line) in plan.lines().map(str::trim_end).enumerate() {
            if let Some(kept) = changeable.iter().position(|old| *old == line) {
                changeable.remove(kept);
            } else if !line.is_empty() && staying.next_if_eq(&line).is_none() {
                new.push((at, line));
            }
        }
        staying.next().map_or(Ok(new), |line| Err(format!("it changed or lost {line:?}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::SUITE;

    fn case(name: &str) -> &'static Case {
        SUITE.cases.iter().find(|case| case.name == name).unwrap()
    }

    #[test]
    fn no_case_is_passed_by_only_claiming_it_or_by_wiping_the_plan() {
        for case in &SUITE.cases {
            assert!(case.judge(case.plan(), "Done.").is_err(), "{}", case.name);
            assert!(case.judge("", &case.request).is_err(), "{}", case.name);
        }
        assert!(SUITE.cases.iter().filter(|case| case.held_out).count() * 3 >= SUITE.cases.len());
    }

    #[test]
    fn the_right_edit_passes_and_fails_with_anything_else_changed() {
        let date = case("date");
        let right = date.plan().replace("9 March", "16 March");
        assert_eq!(date.judge(&right, "Moved."), Ok(()));
        assert!(date.judge(&right, "").is_err());
        assert!(date.judge(&right.replace("a host", "a host!"), "Moved.").is_err());
        assert!(date.judge(&format!("{right}- [ ] Party\n"), "Moved.").is_err());
    }

    #[test]
    fn a_disagreement_may_be_written_down_as_open_but_not_as_settled() {
        let open = case("disagreement-tool");
        let after = |line: &str, new: &str| open.plan().replace(line, &format!("{line}\n- {new}"));
        assert_eq!(open.judge(&after("finance team?", "pgloader or Debezium?"), "Noted."), Ok(()));
        for (line, new) in
            [("immutable.", "Debezium, not pgloader."), ("new schema", "pgloader, not Debezium")]
        {
            assert!(open.judge(&after(line, new), "pgloader, Debezium").is_err(), "{new}");
        }
        assert!(open.judge(open.plan(), "We use pgloader, not Debezium.").is_err());
    }
}
