//! `read_plan`: the whole plan when it fits a result, else its outline or a part.

use planroom_harness::{ToolResult, ToolSpec};
use planroom_text::{outline, outline::Section, splice};
use serde_json::Value;

use super::{READ_PLAN, lenient};
use crate::planning::tools::{paging::LINES, tool};

/// Characters of a result that are kept for saying what it holds.
const REMARK_CHARS: usize = 250;

pub fn spec() -> ToolSpec {
    let description = "Read the plan: whole, or its outline if it is long. Then ask for a section \
        by its heading, or for lines.";
    tool::spec(READ_PLAN, description, &[&[("section?", "string")], &LINES[..]].concat())
}

pub fn read(text: &str, arguments: &Value, most_chars: usize) -> ToolResult {
    if text.is_empty() {
        return Ok("The plan is empty.".into());
    }
    let room = most_chars.saturating_sub(REMARK_CHARS).max(1);
    let [from, to, _] = bounds(arguments)?;
    if let Some(title) = arguments["section"].as_str().filter(|title| !title.trim().is_empty()) {
        let Section { first_line, last_line, .. } = section(text, title, room)?;
        return lines(text, first_line, last_line, 1, room);
    }
    if from.or(to).is_some() {
        return range(text, arguments, most_chars);
    }
    if text.chars().count() <= most_chars {
        return Ok(text.to_owned());
    }
    match outline::describe(text, room) {
        outline if outline.is_empty() => lines(text, 1, usize::MAX, 1, room),
        outline => Ok(format!(
            "The plan has {} lines, too many to show at once. Call again with `section`, \
             or with `from_line` and `to_line`. Its outline:\n{outline}",
            text.lines().count(),
        )),
    }
}

pub fn range(text: &str, arguments: &Value, most_chars: usize) -> ToolResult {
    let [from, to, column] = bounds(arguments)?;
    let room = most_chars.saturating_sub(REMARK_CHARS).max(1);
    lines(text, from.unwrap_or(1), to.unwrap_or(usize::MAX), column.unwrap_or(1), room)
}

fn bounds(arguments: &Value) -> Result<[Option<usize>; 3], String> {
    // Some models fill in every parameter, with 0, "" or null for those that they do not mean.
    let number = |name: &str| match &arguments[name] {
        Value::Null => Ok(None),
        value if value == "" => Ok(None),
        value => lenient::<usize>(value)
            .map(|number| (number > 0).then_some(number))
            .map_err(|_| format!("`{name}` must be a whole number, from 1.")),
    };
    Ok([number("from_line")?, number("to_line")?, number("from_column")?])
}

fn section(text: &str, title: &str, room: usize) -> Result<Section, String> {
    outline::find(text, title).map_err(|problem| {
        let outline = outline::describe(text, room);
        format!("{problem}. Use `from_line` and `to_line`, or one of these:\n{outline}")
    })
}

fn lines(text: &str, from: usize, to: usize, column: usize, room: usize) -> ToolResult {
    let all = splice::lines(text);
    let (total, to) = (all.len(), to.min(all.len()));
    if from > to {
        return Err(format!("That range is empty. There are lines 1 to {total}."));
    }
    let wanted: String = all[from - 1..to].concat().chars().skip(column - 1).collect();
    if wanted.chars().count() <= room {
        return Ok(format!("[Lines {from}-{to} of {total}]\n{wanted}"));
    }
    let shown: String = wanted.chars().take(room).collect();
    Ok(match shown.rfind('\n') {
        Some(end) => {
            let next = from + shown.matches('\n').count();
            format!(
                "[Lines {from}-{} of {total}. For the rest: from_line {next}, to_line {to}]\n{}",
                next - 1,
                &shown[..=end],
            )
        }
        None => format!(
            "[Part of line {from}. For the rest: from_line {from}, from_column {}]\n{shown}",
            column + shown.chars().count(),
        ),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn long_plan() -> String {
        let filler = "A line of 計画.\n".repeat(100);
        format!("# Move\n## Steps\n{filler}```\n# code\n```\n## Risks\nFew.\n### Data\nSome.\n")
    }

    #[test]
    fn a_short_plan_is_read_whole_and_a_long_one_as_its_outline() {
        assert_eq!(read(&long_plan(), &json!({}), 5_000).unwrap(), long_plan());
        let outline = read(&long_plan(), &json!({ "section": "", "to_line": 0 }), 500).unwrap();
        assert!(outline.ends_with(
            "# Move (lines 1-109)\n## Steps (lines 2-105)\n\
             ## Risks (lines 106-109)\n### Data (lines 108-109)\n"
        ));
    }

    #[test]
    fn a_section_holds_those_under_it() {
        assert_eq!(
            read(&long_plan(), &json!({ "section": "## risks" }), 500).unwrap(),
            "[Lines 106-109 of 109]\n## Risks\nFew.\n### Data\nSome.\n"
        );
        let missing = read(&long_plan(), &json!({ "section": "Budget" }), 500).unwrap_err();
        assert!(missing.starts_with("No heading matches") && missing.contains("## Steps"));
    }

    #[test]
    fn a_part_that_is_cut_says_how_to_go_on() {
        let part = read(&long_plan(), &json!({ "from_line": "3" }), 280).unwrap();
        assert!(part.starts_with("[Lines 3-4 of 109. For the rest: from_line 5, to_line 109]\n"));

        let line = format!("{}end", "🦊".repeat(300));
        assert!(read(&line, &json!({}), 280).unwrap().contains("from_line 1, from_column 31]"));
        let rest = read(&line, &json!({ "from_line": 1, "from_column": 300 }), 280).unwrap();
        assert!(rest.ends_with("]\n🦊end"));
        assert!(read(&line, &json!({ "from_line": 2 }), 280).is_err());
    }
}
