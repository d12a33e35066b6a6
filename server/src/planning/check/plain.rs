//! The faults that code can find, with no model.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Arc, LazyLock},
};

use planroom_base::{
    clipping::clip,
    error::{Result, for_model},
    task::aside,
};
use planroom_protocol::{Decision, Finding, FindingKind, Progress, RoomId};
use planroom_text::task::faults;
use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::Regex;

use super::{
    Fault,
    quotes::{self, Source},
};
use crate::{
    outside::{
        workspace,
        workspace::{citation, citation::Extent},
    },
    planning::Planning,
};

/// Faults of one kind that are looked at. A plan's open comments are far fewer.
const CANDIDATES: usize = 1_000;
const DECISION_CHARS: usize = 500;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let marks = r"\b(?:TODO|TBD|TBC|TBA|FIXME|XXX+|tbd)\b|\?{3,}";
    let phrases = r"\b(?:lorem ipsum|to be (?:decided|determined|confirmed|written|filled in))\b";
    let blanks = r"[\[<](?:insert|fill in|placeholder)\b[^\]>\n]{0,80}[\]>]";
    Regex::new(&format!("{marks}|(?i:{phrases}|{blanks})")).expect("a valid pattern")
});

/// Also returns a sentence on what it could not check.
pub(super) async fn faults(
    planning: &Planning,
    room: &RoomId,
    plan: &Arc<str>,
    decisions: &[Decision],
) -> Result<(Vec<Fault>, Vec<String>)> {
    let (text, decisions) = (plan.clone(), decisions.to_vec());
    let (mut faults, cited) = aside(move || {
        let mut faults = placeholders(&text);
        let dependencies = faults::faults(&text).into_iter().take(CANDIDATES);
        faults.extend(dependencies.map(|it| fault(FindingKind::Dependency, it.range, it.message)));
        faults.extend(unapplied(&text, &decisions));
        (faults, citation::in_plan(&text))
    })
    .await?;
    if cited.is_empty() {
        return Ok((faults, Vec::new()));
    }
    let workspace = match for_model(workspace::open(&planning.workspaces, room).await)? {
        Ok(Some(workspace)) => workspace,
        Ok(None) => return Ok((faults, vec![unchecked("the room has no workspace")])),
        Err(_) => return Ok((faults, vec![unchecked("the workspace cannot be used now")])),
    };
    let (files, missed) = citation::by_file(&cited);
    let mut left_out = Vec::from_iter((missed > 0).then(|| unchecked("they are too many")));
    let mut problems = BTreeMap::new();
    for (path, cited) in files {
        let extent = workspace.extent(path).await;
        if matches!(extent, Extent::Unreachable) {
            left_out = vec![unchecked("the workspace could not be read")];
            break;
        }
        for citation in cited {
            let problem = match extent {
                _ if citation.is_pinned => "The lines that were cited here have gone.".to_owned(),
                Extent::Missing => format!("The workspace has no one file named `{path}`."),
                Extent::Lines(lines) if lines < citation.last => {
                    format!("`{path}` ends at line {lines}.")
                }
                _ => continue,
            };
            problems.insert(citation.range.start, (citation.range.clone(), problem));
        }
    }
    let wrong = problems.into_values();
    faults.extend(wrong.map(|(range, problem)| fault(FindingKind::Citation, range, problem)));
    Ok((faults, left_out))
}

fn unchecked(cause: &str) -> String {
    format!("Not all citations were checked: {cause}.")
}

fn fault(kind: FindingKind, range: Range<usize>, text: String) -> Fault {
    Fault { finding: kind.into(), range, text, said: None }
}

/// Marks such as TBD outside code and headings, and headings with nothing under them.
fn placeholders(plan: &str) -> Vec<Fault> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let (mut skipped, mut headings) = (Vec::new(), Vec::new());
    for (event, range) in Parser::new_ext(plan, options).into_offset_iter() {
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => skipped.push(range),
            Event::Start(Tag::Heading { level, .. }) => {
                headings.push((level, range.clone()));
                skipped.push(range);
            }
            _ => {}
        }
    }
    let marks = PLACEHOLDER.find_iter(plan).filter(|mark| {
        let before = skipped.partition_point(|range| range.start <= mark.start());
        let is_link = mark.as_str().ends_with(']') && plan[mark.end()..].starts_with('(');
        let is_file = plan[mark.end()..].starts_with(".md");
        // Code in a heading is listed after it, and may end before the mark.
        let is_skipped =
            skipped[..before].iter().rev().take(2).any(|it| it.contains(&mark.start()));
        !(is_link || is_file || is_skipped)
    });
    let left_in = "This placeholder is still in the plan. Fill it in, or take it out.";
    let marks = marks.map(|mark| fault(FindingKind::Placeholder, mark.range(), left_in.to_owned()));
    let empty = headings.iter().enumerate().filter_map(|(place, (level, range))| {
        let next = headings.get(place + 1);
        let under = plan.get(range.end..next.map_or(plan.len(), |(_, next)| next.start))?;
        let is_empty = under.trim().is_empty() && next.is_none_or(|(next, _)| next <= level);
        let title = range.start..range.start + plan[range.clone()].lines().next()?.trim_end().len();
        is_empty
            .then(|| fault(FindingKind::Placeholder, title, "This section is empty.".to_owned()))
    });
    marks.chain(empty).take(CANDIDATES).collect()
}

fn unapplied(plan: &str, decisions: &[Decision]) -> Vec<Fault> {
    let source = Source::new(plan);
    let waiting = decisions.iter().filter(|decision| {
        matches!(decision.progress, Progress::Noted | Progress::Unapplied | Progress::Undone)
            && source.find(&decision.text).is_none()
    });
    let fault = |Decision { number, subject, text, .. }: &Decision| Fault {
        finding: Finding { decision: Some(*number), ..FindingKind::Unapplied.into() },
        range: (subject.as_ref().and_then(|subject| source.find(subject)))
            .unwrap_or_else(|| quotes::first_line(plan)),
        text: format!(
            "Decision {number} has not been applied to the plan: “{}”\n\nApply it under Decisions, \
             or resolve this if the plan says so already.",
            clip(&quotes::one_line(text), DECISION_CHARS)
        ),
        said: None,
    };
    waiting.take(CANDIDATES).map(fault).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_found_outside_code_headings_and_links() {
        let plan = "# Plan\n\n## TODO\n\nCost: TBD, by [insert name]. To be decided.\n\n\
            The todo app has `TODO` marks, see TODO.md and [insert mode](x).\n\n\
            ```\n// FIXME\n```\n\n## Risks\n\n## Dates\n\n### May\n\nShip.\n";
        let found = Vec::from_iter(placeholders(plan).into_iter().map(|it| &plan[it.range]));
        assert_eq!(found, ["TBD", "[insert name]", "To be decided", "## Risks"]);
    }
}
