//! Reads tool calls as models really write them: under a damaged name, in a wrapper, or as text.

use std::{collections::HashSet, sync::LazyLock};

use planroom_base::secret::Scrubber;
use planroom_protocol::json;
use regex::Regex;
use serde_json::{Map, Value};

use super::{ToolCall, ToolSpec, limits, reply::WrittenCall};

/// The fields that models put a call's arguments in.
const ARGUMENT_FIELDS: [&str; 4] = ["arguments", "parameters", "args", "input"];
/// What chat templates put around calls.
static WRAPPING: LazyLock<Regex> = LazyLock::new(|| {
    let marks = r"</?tool_call>|\[TOOL_CALLS\]|<\|[a-z_]+\|>|```[a-z_]*|[,;]";
    Regex::new(&format!(r"^(?:\s|{marks})*")).expect("a valid pattern")
});

/// The calls of one turn.
#[derive(Default)]
pub struct CallReader {
    ids: HashSet<String>,
}

impl CallReader {
    /// Keeps the provider's id where it can, since some providers accept no other.
    pub fn read(&mut self, call: &WrittenCall, tools: &[ToolSpec], scrub: &Scrubber) -> ToolCall {
        let mut id = scrub.text(&call.id);
        let mut number = self.ids.len();
        while id.is_empty() || id.len() > limits::NAME_BYTES || !self.ids.insert(id.clone()) {
            number += 1;
            // Mistral takes nine letters or digits, and nothing else.
            id = format!("call{number:05}");
        }
        let tool = named(&call.name, tools);
        let mut name = tool.map_or_else(|| scrub.text(call.name.trim()), |it| it.name.clone());
        name.truncate(name.floor_char_boundary(limits::NAME_BYTES));
        let arguments = arguments(&call.arguments).map(|it| scrub.json(unwrapped(it, tool)));
        ToolCall { id, name, arguments }
    }
}

/// The one tool that a name such as `functions.editPlan<|channel|>` can mean.
fn named<'a>(written: &str, tools: &'a [ToolSpec]) -> Option<&'a ToolSpec> {
    let plain = |name: &str| name.replace(['_', '-'], "").to_ascii_lowercase();
    let words = written.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    let words: Vec<_> = words.map(plain).collect();
    let mut meant = tools.iter().filter(|tool| words.contains(&plain(&tool.name)));
    let exact = tools.iter().find(|tool| tool.name == written);
    exact.or_else(|| meant.next().filter(|_| meant.next().is_none()))
}

fn arguments(written: &str) -> Result<Value, String> {
    if matches!(written.trim(), "" | "null") {
        return Ok(Value::Object(Map::new()));
    }
    match json::parse(written) {
        // Small models encode their arguments twice.
        Ok(Value::String(inner)) => Ok(json::parse(&inner).unwrap_or(Value::String(inner))),
        Ok(arguments) => Ok(arguments),
        Err(error) => Err(format!("The arguments are not valid JSON: {error}.")),
    }
}

/// Takes arguments out of `{"arguments": …}`, unless the tool has a parameter of that name.
fn unwrapped(mut given: Value, tool: Option<&ToolSpec>) -> Value {
    let Some((fields, tool)) = given.as_object().zip(tool) else { return given };
    let is_known = |name: &String| tool.parameters["properties"].get(name).is_some();
    let wrapper = ARGUMENT_FIELDS.into_iter().find(|&name| given[name].is_object());
    match wrapper.filter(|_| !fields.keys().any(is_known)) {
        Some(name) => given[name].take(),
        None => given,
    }
}

/// What the text that a [`Voice`](super::voice::Voice) held back turns out to be.
#[derive(Debug, PartialEq)]
pub enum Held {
    Words,
    /// Nothing but calls.
    Calls(Vec<WrittenCall>),
    /// It may be a call or a quotation of one, or it is a call that cannot be read.
    Doubtful,
}

pub fn judge(shown: &str, held: &str, tools: &[ToolSpec]) -> Held {
    let is_alone = shown.trim().is_empty() && !held.trim_start().starts_with("```");
    match calls_in(held, tools) {
        Some(calls) if is_alone => Held::Calls(calls),
        Some(_) => Held::Doubtful,
        None if held.trim_start().starts_with(['<', '[']) && names_a_tool(held, tools) => {
            Held::Doubtful
        }
        None if shown.trim().is_empty() && names_a_tool(held, tools) => Held::Doubtful,
        None => Held::Words,
    }
}

fn names_a_tool(text: &str, tools: &[ToolSpec]) -> bool {
    tools.iter().any(|tool| text.contains(&tool.name))
}

/// The calls that `text` consists of, if it holds nothing else.
fn calls_in(mut text: &str, tools: &[ToolSpec]) -> Option<Vec<WrittenCall>> {
    let mut calls = Vec::new();
    loop {
        text = &text[WRAPPING.find(text)?.end()..];
        if text.is_empty() {
            return Some(calls).filter(|it| (1..=limits::STEP_CALLS).contains(&it.len()));
        }
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        let value = values.next()?.ok()?;
        for call in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            let call = call.get("function").filter(|it| it.is_object()).unwrap_or(call);
            let name = ["name", "tool", "function"].iter().find_map(|it| call[it].as_str())?;
            let arguments = ARGUMENT_FIELDS.iter().find_map(|it| call.get(it));
            calls.push(WrittenCall {
                id: String::new(),
                name: named(name, tools)?.name.clone(),
                arguments: arguments
                    .map(Value::to_string)
                    .unwrap_or_default()
                    .replace("\\u0000", "\u{fffd}"),
            });
        }
        text = &text[values.byte_offset()..];
    }
}

/// Whether an answer that came with no call says that it changed something, or, where a first
/// draft is due, is itself the document.
pub fn stands_in_for_a_call(text: &str, drafts: bool) -> bool {
    static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
        let done = "(?:added|changed|updated|removed|deleted|replaced|renamed|marked|recorded)";
        let claims = format!(
            r"(?i)\b(?:I|I['’]ve|I have|has been|have been) (?:now )?{done}\b|\b(?:updated|revised) plan\b"
        );
        Regex::new(&claims).expect("a valid pattern")
    });
    let is_heading =
        |line: &&str| line.trim_start_matches('#').starts_with(' ') && line.starts_with('#');
    CLAIM.is_match(text) || drafts && text.lines().filter(is_heading).count() > 1
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn tools() -> Vec<ToolSpec> {
        let tool = |name: &str, parameter: &str| ToolSpec {
            name: name.into(),
            description: String::new(),
            parameters: json!({"type": "object", "properties": {parameter: {}}}).into(),
        };
        vec![tool("edit_plan", "edits"), tool("read_plan", "section"), tool("run", "input")]
    }

    fn read(name: &str, arguments: Value) -> (String, Value) {
        let (name, arguments) = (name.to_owned(), arguments.to_string());
        let written = WrittenCall { id: String::new(), name, arguments };
        let call = CallReader::default().read(&written, &tools(), &Scrubber::new(None));
        (call.name, call.arguments.unwrap())
    }

    #[test]
    fn a_name_with_debris_on_it_means_its_tool_unless_it_could_mean_two() {
        for name in ["functions.edit_plan", "edit_plan<|channel|>commentary", "EditPlan()"] {
            assert_eq!(read(name, json!({})).0, "edit_plan");
        }
        for name in ["edit_plan or read_plan", "edit_planet", "plan"] {
            assert_eq!(read(name, json!({})).0, name);
        }
    }

    #[test]
    fn arguments_leave_a_wrapper_but_not_a_parameter_of_that_name() {
        let inner = json!({"edits": []});
        assert_eq!(read("edit_plan", json!({"name": "edit_plan", "arguments": inner})).1, inner);
        assert_eq!(read("run", json!({"input": inner})).1, json!({"input": inner}));
    }

    #[test]
    fn only_a_call_that_is_the_whole_answer_is_taken_as_one() {
        let call = r#"{"name": "read_plan", "parameters": {"section": "Risks"}}"#;
        let arguments = r#"{"section":"Risks"}"#.to_owned();
        let read =
            Held::Calls(vec![WrittenCall { name: "read_plan".into(), arguments, id: "".into() }]);
        for whole in
            [call, &format!("<tool_call>\n{call}\n</tool_call>"), &format!("[TOOL_CALLS][{call}]")]
        {
            assert_eq!(judge("\n", whole, &tools()), read, "{whole}");
        }
        for (shown, held) in [
            ("You could send:\n", call),
            ("", &format!("```json\n{call}\n```")),
            ("", &format!("{call} is what I would send.")),
            ("", "<function=read_plan></function>"),
        ] {
            assert_eq!(judge(shown, held, &tools()), Held::Doubtful, "{held}");
        }
        assert_eq!(judge("", r#"{"name": "Ada", "arguments": {}}"#, &tools()), Held::Words);
    }
}
