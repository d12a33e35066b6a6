//! Adds to a plan and takes from it by section, in the form that the section already has.

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use planroom_text::{outline, outline::Section, splice};
use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::Regex;

use super::QUOTE_CHARS;

/// A list item's opening: a bullet, or a number and its mark, and perhaps a task's box.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?:([-*+])|(\d{1,9})([.)])) +)?(\[[ xX]\] +)?").expect("a valid pattern")
});

/// The sections to choose from. A title over the whole plan is none.
pub fn titles(plan: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    let titles = parts(plan).into_iter().map(|section| section.title);
    titles.filter(|title| seen.insert(title.clone())).collect()
}

fn parts(plan: &str) -> Vec<Section> {
    let mut sections = outline::sections(plan);
    if let [first, _, ..] = &sections[..]
        && first.last_line == plan.lines().count()
    {
        sections.remove(0);
    }
    sections
}

fn find(plan: &str, title: &str) -> Result<Section, String> {
    outline::find(plan, title).map_err(|problem| {
        format!("{problem}. The plan has:\n{}", outline::describe(plan, 10 * QUOTE_CHARS))
    })
}

/// Where a line starts. Lines count from 1.
fn start_of(plan: &str, line: usize) -> usize {
    splice::lines(plan).iter().take(line - 1).map(|line| line.len()).sum()
}

/// Adds `text` under a heading, before any heading beneath that.
pub fn extend(plan: &str, title: &str, text: &str) -> Result<String, String> {
    let section = find(plan, title)?;
    let next = outline::sections(plan).into_iter().find(|it| it.first_line > section.first_line);
    let start = start_of(plan, section.first_line);
    let end = next.map_or(plan.len(), |next| start_of(plan, next.first_line));
    let (body, text) = (plan[start..end].trim_end(), without_heading(text, &section.title));
    let blocks = blocks(body);
    let is_list = |(tag, _): &&(Tag, Range<usize>)| matches!(tag, Tag::List(_));
    let is_item = !opening(text).is_empty();
    let is_sentence = !text.contains('\n') && !text.starts_with(['#', '|', '>', '`']);
    let list = match is_item {
        true => blocks.iter().rfind(is_list),
        false => blocks.last().filter(is_list).filter(|_| is_sentence),
    };
    let (at, added) = match (list, blocks.last()) {
        (Some((_, list)), _) => {
            (body[..list.end].trim_end().len(), items(&body[list.clone()], text))
        }
        (_, Some((Tag::Table(_), _))) if text.starts_with('|') => (body.len(), format!("\n{text}")),
        _ => (body.len(), format!("\n\n{text}")),
    };
    let (before, after) = plan.split_at(start + at);
    let (margin, after) = after.split_at(after.find('\n').unwrap_or(after.len()));
    Ok([before, margin, &added, if after.is_empty() { "\n" } else { after }].concat())
}

/// The blocks of the top level.
fn blocks(text: &str) -> Vec<(Tag<'_>, Range<usize>)> {
    let mut blocks: Vec<(Tag, Range<usize>)> = Vec::new();
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        if let Event::Start(tag) = event
            && blocks.last().is_none_or(|(_, last)| range.start >= last.end)
        {
            blocks.push((tag, range));
        }
    }
    blocks
}

pub fn opening(line: &str) -> &str {
    MARKER.find(line).map_or("", |found| found.as_str())
}

/// `text` as further items of `list`, each after a line break. One that the list has is left out.
fn items(list: &str, text: &str) -> String {
    let words = |line: &'_ str| line[opening(line).len()..].trim().to_owned();
    let known: HashSet<_> = list.lines().map(words).collect();
    let last = list.lines().rfind(|line| !opening(line).is_empty()).unwrap_or("- ");
    let Some(marker) = MARKER.captures(last) else { return format!("\n{text}") };
    let mut number = marker.get(2).and_then(|number| number.as_str().parse::<u64>().ok());
    let mut added = String::new();
    let mut is_code = false;
    for (index, line) in text.lines().enumerate() {
        is_code ^= line.trim_start().starts_with("```");
        if index > 0 && (is_code || opening(line).is_empty()) {
            added += &format!("\n{line}");
        } else if !known.contains(&words(line)) {
            number = number.map(|number| number + 1);
            let bullet = match number.zip(marker.get(3)) {
                Some((number, mark)) => format!("{number}{}", mark.as_str()),
                None => marker.get(1).map_or("-", |bullet| bullet.as_str()).to_owned(),
            };
            let own_box = MARKER.captures(line).and_then(|it| it.get(4)).map(|it| it.as_str());
            let task_box = own_box.or(marker.get(4).map(|_| "[ ] ")).unwrap_or_default();
            added += &format!("\n{bullet} {task_box}{}", words(line));
        }
    }
    added
}

/// Models often repeat a section's heading in its text.
fn without_heading<'text>(text: &'text str, title: &str) -> &'text str {
    let text = text.trim();
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let is_heading = first.starts_with('#') && outline::bare_title(first) == title;
    if is_heading { rest.trim() } else { text }
}

/// A section that is there already gains the text.
pub fn add(plan: &str, heading: &str, text: &str, after: Option<&str>) -> Result<String, String> {
    let title = heading.trim().trim_start_matches('#').split_whitespace();
    let title = Vec::from_iter(title).join(" ");
    let (parts, text) = (parts(plan), without_heading(text, &title));
    let after = after.map(|after| find(plan, after)).transpose()?;
    let top = parts.iter().map(|part| part.level).min().unwrap_or(2);
    let level = after.as_ref().map_or(top, |after| after.level.max(top));
    let is_same = |part: &Section| part.title.to_lowercase() == title.to_lowercase();
    if level == top && parts.iter().any(|part| part.level == top && is_same(part)) {
        return if text.is_empty() { Ok(plan.to_owned()) } else { extend(plan, &title, text) };
    }
    let at = match after {
        Some(after) if after.level >= top => start_of(plan, after.last_line + 1),
        Some(_) => parts.first().map_or(plan.len(), |first| start_of(plan, first.first_line)),
        None => plan.len(),
    };
    // A lone heading of the first level is the plan's title.
    let level = if parts.len() == 1 && level == 1 { 2 } else { level };
    let (before, after) = plan.split_at(at);
    let gap = match before.len() - before.trim_end_matches('\n').len() {
        _ if before.is_empty() => "",
        0 => "\n\n",
        1 => "\n",
        _ => "",
    };
    let section = format!("{} {title}\n\n{text}", "#".repeat(level));
    Ok([before, gap, section.trim_end(), if after.is_empty() { "\n" } else { "\n\n" }, after]
        .concat())
}

pub fn remove(plan: &str, title: &str) -> Result<String, String> {
    let section = find(plan, title)?;
    let letters = |it: &str| String::from_iter(it.to_lowercase().matches(char::is_alphabetic));
    if letters(&section.title) != letters(&outline::bare_title(title)) {
        return Err(format!(
            "No heading reads so. If you mean {:?}, give it whole.",
            section.title
        ));
    }
    let before = &plan[..start_of(plan, section.first_line)];
    match &plan[start_of(plan, section.last_line + 1)..] {
        "" if before.trim().is_empty() => Err("That heading holds the whole plan.".into()),
        "" => Ok(format!("{}\n", before.trim_end_matches('\n'))),
        after => Ok([before, after].concat()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = "# Move\n\n## Steps\n\n1. Pack\n2. Drive\n\nBy noon.\n\n### Later\n\n\
        * [x] Rest\n\n## Costs\n\n| What | Sum |\n| --- | --- |\n| Van | 90 |";

    fn added(edited: Result<String, String>) -> String {
        let edited = edited.unwrap();
        let splices = splice::between(&format!("{PLAN}\n"), &format!("{}\n", edited.trim_end()));
        assert!(splices.iter().all(|it| it.start == it.end), "something went from {edited}");
        edited
    }

    #[test]
    fn an_addition_takes_the_form_of_its_section() {
        for (section, text, expected) in [
            ("Steps", "- Unload\n- Pack\n- Eat", "2. Drive\n3. Unload\n4. Eat\n\nBy noon."),
            ("steps", "## Steps\nOr at one.", "By noon.\n\nOr at one.\n\n### Later"),
            ("Later", "Unpack", "* [x] Rest\n* [ ] Unpack\n\n## Costs"),
            ("Later", "- Set\n```\n- name: a\n```", "* [ ] Set\n```\n- name: a\n```\n"),
            ("## Costs", "| Fuel | 30 |", "| Van | 90 |\n| Fuel | 30 |\n"),
        ] {
            let edited = added(extend(PLAN, section, text));
            assert!(edited.contains(expected), "{edited}");
        }
        assert!(extend(PLAN, "Risks", "x").unwrap_err().contains("## Costs"));
    }

    #[test]
    fn a_new_section_stands_level_with_its_neighbour_and_is_never_doubled() {
        assert!(added(add(PLAN, "Risks", "Rain.", None)).ends_with("90 |\n\n## Risks\n\nRain.\n"));
        let after = added(add(PLAN, "# Risks", "Rain.", Some("Steps")));
        assert!(after.contains("Rest\n\n## Risks\n\nRain.\n\n## Costs"));
        assert!(added(add(PLAN, "Goal", "", Some("Move"))).contains("Move\n\n## Goal\n\n## Steps"));
        assert_eq!(added(add(PLAN, "Steps", "- Eat", None)).matches("## Steps").count(), 1);
        assert_eq!(add("# Move\n", "Goal", "Go.", None).unwrap(), "# Move\n\n## Goal\n\nGo.\n");
    }

    #[test]
    fn a_section_goes_with_all_under_it_but_the_whole_plan_does_not() {
        assert!(remove(PLAN, "Steps").unwrap().starts_with("# Move\n\n## Costs\n"));
        assert!(remove(PLAN, "Costs").unwrap().ends_with("Rest\n"));
        assert!(remove(PLAN, "Move").unwrap_err().contains("whole plan"));
        assert!(remove(PLAN, "Late").unwrap_err().contains("give it whole"));
    }
}
