//! One tool for each everyday edit, so that a model need not copy the text around it.

use planroom_harness::ToolSpec;
use planroom_text::task::boxes;
use serde_json::{Value, json};

use super::{cleaned, draft, edit, items, lenient, sections};
use crate::planning::tools::tool;

const REPLACE_TEXT: &str = "replace_text";
const ADD_TO_SECTION: &str = "add_to_section";
const ADD_SECTION: &str = "add_section";
const REMOVE_SECTION: &str = "remove_section";
const REMOVE_ITEM: &str = "remove_item";
pub const SET_TASK: &str = "set_task";
const LEAVE_OPEN: &str = "leave_open";
const WRITE_PLAN: &str = "write_plan";

/// With more sections or tasks than this, a model writes their names freely.
const CHOICES: usize = 100;
/// What the heading of open questions has in it, in some widely used languages.
const QUESTIONS: [&str; 7] =
    ["question", "frage", "pregunta", "pergunta", "domand", "vrag", "вопрос"];

/// A name, what it does, and its parameters. One whose name ends in `?` is optional.
const INTENTS: [(&str, &str, &[&str]); 7] = [
    (
        REPLACE_TEXT,
        "Replace `old`, copied from the plan, with `new`: in one place, or `everywhere`.",
        &["old", "new", "everywhere?"],
    ),
    (
        ADD_TO_SECTION,
        "Add a list item, a table row or a paragraph to the end of a section of the plan.",
        &["section", "text"],
    ),
    (
        ADD_SECTION,
        "Add a section to the plan, at its end or `after` another.",
        &["heading", "text", "after?"],
    ),
    (REMOVE_ITEM, "Remove the plan's list item that starts with these words.", &["item"]),
    (REMOVE_SECTION, "Remove a section of the plan, with all under it.", &["section"]),
    (SET_TASK, "Tick or untick the plan's task that starts with these words.", &["task", "done"]),
    (WRITE_PLAN, "Write the first draft of an empty plan, in Markdown.", &["text"]),
];

/// The same whatever the plan holds, so that a provider's cache of them lasts.
pub fn specs() -> Vec<ToolSpec> {
    let spec = |&(name, description, parameters): &(&str, &str, &[&'static str])| {
        let typed = |&name: &&'static str| {
            (name, if matches!(name, "everywhere?" | "done") { "boolean" } else { "string" })
        };
        tool::spec(name, description, &Vec::from_iter(parameters.iter().map(typed)))
    };
    INTENTS.iter().map(spec).collect()
}

/// For a constrained reply, which would otherwise write down one side of a disagreement.
pub fn leave_open_spec() -> ToolSpec {
    let parameters = [("question", "string"), ("options", "array")];
    let mut spec = tool::spec(LEAVE_OPEN, "Add an open question to the plan.", &parameters);
    spec.parameters_mut()["properties"]["options"] =
        json!({ "type": "array", "items": { "type": "string" }, "minItems": 2, "maxItems": 4 });
    spec
}

/// Those that can work on this plan, with its sections, items and tasks as the only names to choose from.
pub fn specs_for(plan: &str) -> Vec<ToolSpec> {
    let titles = sections::titles(plan);
    let tasks = Vec::from_iter(boxes::list(plan).iter().map(|task| task.words.to_owned()));
    let items = Vec::from_iter(items::list(plan).iter().map(|item| item.words.to_owned()));
    let mut specs = specs();
    specs.retain(|spec| match spec.name.as_str() {
        name if plan.trim().is_empty() => name == WRITE_PLAN,
        ADD_TO_SECTION | REMOVE_SECTION => !titles.is_empty(),
        REMOVE_ITEM => !items.is_empty(),
        SET_TASK => !tasks.is_empty(),
        name => name != WRITE_PLAN,
    });
    for properties in specs.iter_mut().map(|spec| &mut spec.parameters_mut()["properties"]) {
        for (name, choices) in
            [("section", &titles), ("after", &titles), ("task", &tasks), ("item", &items)]
        {
            if let Some(property) = properties.get_mut(name)
                && (1..=CHOICES).contains(&choices.len())
            {
                *property = json!({ "enum": choices });
            }
        }
    }
    if let Some(write) = specs.iter_mut().find(|spec| spec.name == WRITE_PLAN) {
        write.parameters = draft::parameters().into();
    }
    specs
}

pub fn apply(plan: &str, name: &str, arguments: &Value) -> Result<String, String> {
    let given = |names: &[&str]| {
        let text = names.iter().find_map(|name| arguments[name].as_str()).map(cleaned);
        text.filter(|text| !text.trim().is_empty())
    };
    let needed = |names: &[&str]| given(names).ok_or_else(|| format!("Give `{}`.", names[0]));
    let text = || needed(&["text", "content", "body", "markdown"]);
    let section = || needed(&["section", "heading", "title"]);
    match name {
        ADD_TO_SECTION => sections::extend(plan, &section()?, &text()?),
        ADD_SECTION => {
            let heading = needed(&["heading", "section", "title"])?;
            sections::add(plan, &heading, &text().unwrap_or_default(), given(&["after"]).as_deref())
        }
        REMOVE_ITEM => items::remove(plan, &needed(&["item", "task", "text"])?),
        LEAVE_OPEN => {
            let options =
                lenient(&arguments["options"]).map_err(|_| "Give `options` as a list.")?;
            leave_open(plan, &needed(&["question"])?, options)
        }
        REMOVE_SECTION => sections::remove(plan, &section()?),
        SET_TASK => {
            let done = lenient(&arguments["done"]).map_err(|_| "Give `done`: true or false.")?;
            let occurrence = lenient(&arguments["occurrence"]).ok();
            let task = boxes::find(&boxes::list(plan), &needed(&["task"])?, occurrence);
            Ok(task.map_err(|refusal| refusal.message)?.set(plan, done))
        }
        WRITE_PLAN if plan.trim().is_empty() => {
            Ok(format!("{}\n", draft::read(arguments).map_or_else(text, Ok)?.trim()))
        }
        WRITE_PLAN => Err("The plan is not empty. Change only the parts that need it.".into()),
        _ => edit::apply(plan, arguments),
    }
}

fn leave_open(plan: &str, question: &str, options: Vec<String>) -> Result<String, String> {
    let is_named = |option: &String| question.to_lowercase().contains(&option.to_lowercase());
    let item = match options.iter().all(is_named) {
        true => format!("- {question}"),
        false => format!("- {question} ({})", cleaned(&options.join(" / "))),
    };
    let asks = |title: &&String| QUESTIONS.iter().any(|word| title.to_lowercase().contains(word));
    match sections::titles(plan).iter().find(asks) {
        Some(title) => sections::extend(plan, title, &item),
        None => sections::add(plan, "Open questions", &item, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(plan: &str) -> Vec<String> {
        specs_for(plan).into_iter().map(|spec| spec.name).collect()
    }

    #[test]
    fn only_what_can_work_is_offered_and_names_are_the_plans_own() {
        assert_eq!(offered("\n"), [WRITE_PLAN]);
        assert_eq!(offered("Words."), [REPLACE_TEXT, ADD_SECTION]);
        let specs = specs_for("# Plan\n\n## Steps\n\n- [ ] Go\n\n## Risks\n");
        assert_eq!(specs[1].parameters["properties"]["section"]["enum"], json!(["Steps", "Risks"]));
        assert_eq!(specs[5].parameters["properties"]["task"]["enum"], json!(["Go"]));
    }

    #[test]
    fn a_draft_never_replaces_what_someone_wrote() {
        let draft = json!({ "text": "# New" });
        assert_eq!(apply(" \n", WRITE_PLAN, &draft).as_deref(), Ok("# New\n"));
        assert!(apply("Mine", WRITE_PLAN, &draft).unwrap_err().contains("not empty"));
    }

    #[test]
    fn an_open_question_names_each_option_once() {
        let open = |question| json!({ "question": question, "options": ["Tea", "coffee"] });
        let plan = apply("# P\n", LEAVE_OPEN, &open("Which?")).unwrap();
        let plan = apply(&plan, LEAVE_OPEN, &open("tea or coffee?")).unwrap();
        assert_eq!(plan, "# P\n\n## Open questions\n\n- Which? (Tea / coffee)\n- tea or coffee?\n");
    }

    #[test]
    fn a_task_is_ticked_by_its_first_words() {
        let tick = json!({ "task": "Back", "done": "true" });
        assert_eq!(apply("- [ ] Backfill\n", SET_TASK, &tick).as_deref(), Ok("- [x] Backfill\n"));
    }
}
