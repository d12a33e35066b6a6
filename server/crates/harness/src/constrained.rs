//! Replies that are held to a JSON schema, for a model that does not call tools well.
//!
//! A reply looks one thing up, or answers, or lists its edits and then answers.
//! Servers enforce the schema token by token, so the model cannot misspell a name in an enum.

use std::sync::LazyLock;

use planroom_protocol::json;
use regex::Regex;
use serde_json::{Map, Value, json};

use super::{Message, ToolCall, ToolResult, ToolSpec, reply::WrittenCall};

/// Edits in one reply. It also stops a model that would repeat one for ever.
const EDITS: usize = 6;
/// Lines of a search's result that an answer may choose its source from.
const SOURCES: usize = 200;
const NO_SOURCE: &str = "none";
/// Starts the ids of the calls that are read from such a reply.
const ID: &str = "held";

/// What a reply holds.
pub struct Reply {
    pub calls: Vec<WrittenCall>,
    /// Unset after a look-up.
    pub words: Option<String>,
}

/// Fields are written in this order, so the model says what it means to do before it does it.
/// With `unsettled`, it must say whether the matter is settled, and has only that edit if not.
pub fn schema(lookups: &[ToolSpec], edits: &[ToolSpec], unsettled: Option<&ToolSpec>) -> Value {
    let text = || json!({"type": "string"});
    let one_of = |tools: &[ToolSpec]| json!({"anyOf": Vec::from_iter(tools.iter().map(action))});
    let form = |wants: &str, fields: Vec<(&'static str, Value)>| {
        object([("wants", json!({"enum": [wants]})), ("thought", text())].into_iter().chain(fields))
    };
    // Naming the request's language keeps the reply in it.
    let words = || vec![("language", text()), ("reply", text())];
    let mut forms = Vec::new();
    if !lookups.is_empty() {
        forms.push(form("search", vec![("look", one_of(lookups))]));
    }
    forms.push(form("answer", words()));
    let mut change = |edits: &[ToolSpec], is_settled: bool| {
        // A lone choice, such as the first draft, is made once.
        let most = if edits.len() == 1 { 1 } else { EDITS };
        let list =
            json!({"type": "array", "items": one_of(edits), "minItems": 1, "maxItems": most});
        let settled = unsettled.map(|_| ("settled", json!({"enum": [is_settled]})));
        forms.push(form(
            "change",
            settled.into_iter().chain([("edits", list)]).chain(words()).collect(),
        ));
    };
    if !edits.is_empty() {
        change(edits, true);
    }
    if let Some(edit) = unsettled {
        change(std::slice::from_ref(edit), false);
    }
    json!({"anyOf": forms})
}

/// The lines that a search found, each as `path:line`.
pub fn sources(calls: &[(ToolCall, ToolResult)]) -> Vec<String> {
    static FOUND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^([^\s:`]+:\d+): ").expect("a valid pattern"));
    let results = calls.iter().filter_map(|(_, result)| result.as_deref().ok());
    let found = results.flat_map(|text| FOUND.captures_iter(text)).map(|it| it[1].to_owned());
    found.take(SOURCES).collect()
}

/// Makes an answer name one of `sources`, or none. Asked in words to cite, a model often does not.
pub fn require_source(schema: &mut Value, sources: &[String]) {
    let forms = schema["anyOf"].as_array_mut().into_iter().flatten();
    for form in forms.filter(|form| form["properties"]["wants"]["enum"][0] == "answer") {
        let choices = Vec::from_iter(sources.iter().map(String::as_str).chain([NO_SOURCE]));
        form["properties"]["source"] = json!({ "enum": choices });
        if let Some(required) = form["required"].as_array_mut() {
            required.push("source".into());
        }
    }
}

/// The schema of an object that has all of `fields`, in their order, and no other.
pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let fields: Map<_, _> = fields.into_iter().map(|(name, it)| (name.to_owned(), it)).collect();
    let required: Vec<_> = fields.keys().collect();
    json!({"type": "object", "properties": fields, "required": required, "additionalProperties": false})
}

fn action(tool: &ToolSpec) -> Value {
    let parameters = tool.parameters["properties"].as_object().into_iter().flatten();
    let parameters = parameters.map(|(name, schema)| (name.as_str(), schema.clone()));
    let mut action = object([("do", json!({"enum": [tool.name]}))].into_iter().chain(parameters));
    let required = tool.parameters["required"].as_array().into_iter().flatten().cloned();
    action["required"] = [json!("do")].into_iter().chain(required).collect();
    action
}

/// `None` if the text is no such reply, as from a server that ignores the schema.
/// `step` keeps the calls' ids apart. A source is cited only if it is one of `sources`.
pub fn read(text: &str, step: usize, sources: &[String]) -> Option<Reply> {
    let bare = text.trim().trim_start_matches("```json").trim_matches('`');
    let reply = json::parse::<Value>(bare).ok()?;
    let actions =
        reply.get("look").into_iter().chain(reply["edits"].as_array().into_iter().flatten());
    let call = |(index, action): (usize, &Value)| {
        let mut arguments = action.as_object()?.clone();
        let name = arguments.shift_remove("do")?.as_str()?.to_owned();
        let id = format!("{ID}{step:03}{index:02}");
        Some(WrittenCall { id, name, arguments: Value::Object(arguments).to_string() })
    };
    let calls: Vec<_> = actions.take(EDITS).enumerate().map(call).collect::<Option<_>>()?;
    let source = sources.iter().find(|source| reply["source"] == source.as_str());
    let words = reply["reply"].as_str().map(|words| match source {
        Some(source) if !words.contains(source) => format!("{words} (`{source}`)"),
        _ => words.to_owned(),
    });
    (words.is_some() || !calls.is_empty()).then_some(Reply { calls, words })
}

/// Whether a call was read from such a reply.
pub fn wrote(call: &ToolCall) -> bool {
    call.id.starts_with(ID)
}

/// What the model is told of its calls.
pub fn results(calls: &[(ToolCall, ToolResult)]) -> String {
    let result = |(call, result): &(ToolCall, ToolResult)| match result {
        Ok(text) => format!("Planroom: {} gave:\n{text}", call.name),
        Err(cause) => format!("Planroom: {} failed: {cause}", call.name),
    };
    Vec::from_iter(calls.iter().map(result)).join("\n\n")
}

/// Rewrites earlier turns in this form, which the model will imitate. Each keeps its words, and
/// those of its edits that worked.
pub fn recall(messages: Vec<Message>, is_edit: impl Fn(&str) -> bool) -> Vec<Message> {
    let mut recalled = Vec::new();
    let mut turn: Option<(Vec<Value>, String)> = None;
    for message in messages {
        let Message::Assistant { text, tools } = message else {
            recalled.extend(turn.take().map(|(edits, reply)| Message::Assistant {
                text: match edits[..] {
                    [] => json!({"wants": "answer", "reply": reply}).to_string(),
                    _ => json!({"wants": "change", "edits": edits, "reply": reply}).to_string(),
                },
                tools: Vec::new(),
            }));
            recalled.push(message);
            continue;
        };
        let (done, reply) = turn.get_or_insert_default();
        if !text.is_empty() {
            *reply = text;
        }
        for (call, result) in tools {
            if let (Ok(Value::Object(arguments)), Ok(_)) = (call.arguments, result)
                && is_edit(&call.name)
            {
                let action = [("do".to_owned(), Value::from(call.name))];
                done.push(Value::Object(action.into_iter().chain(arguments).collect()));
            }
        }
    }
    recalled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_after_a_search_cites_a_line_that_was_found_and_no_other() {
        let call = ToolCall { id: "1".into(), name: "grep".into(), arguments: Ok(json!({})) };
        let found = sources(&[(call, Ok("a.py:10: TRIES = 7\nb.py:3: at 12:30: go".into()))]);
        let mut whole = schema(&[], &[], None);
        require_source(&mut whole, &found);
        let choices = &whole["anyOf"][0]["properties"]["source"]["enum"];
        assert_eq!(*choices, json!(["a.py:10", "b.py:3", "none"]));

        let said = |reply: &str, source: &str| {
            let text = json!({ "reply": reply, "source": source }).to_string();
            read(&text, 1, &found).unwrap().words.unwrap()
        };
        assert_eq!(said("Seven.", "a.py:10"), "Seven. (`a.py:10`)");
        assert_eq!(said("Seven, in a.py:10.", "a.py:10"), "Seven, in a.py:10.");
        assert_eq!(said("Seven.", "c.py:1"), "Seven.");
    }
}
