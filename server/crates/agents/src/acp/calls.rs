//! An agent's tool calls, told apart into the room's and its own.
//!
//! ACP has no field for that, so an agent's own mark decides, or else the name. A model can title a
//! shell command as it likes, so a name alone never earns a permission.

use std::collections::{HashMap, HashSet};

use agent_client_protocol::v1::schema::{
    ContentBlock, ToolCallContent, ToolCallId, ToolCallStatus, ToolCallUpdate,
    ToolCallUpdateFields, ToolKind,
};
use planroom_harness::ToolSpec;
use serde_json::{Value, json};

use super::marks;
use crate::{OwnTool, SERVER_NAME, Signal};

/// More than an answer may make. Only a resumed session's history has so many.
const REMEMBERED: usize = 1_000;
/// What agents put around the server's and the tool's names.
const FILLERS: [&str; 4] = ["mcp", "server", "tool", ""];

pub(super) struct Calls {
    /// The words in the name of each of the room's tools.
    room_tools: Vec<Vec<String>>,
    known: HashMap<ToolCallId, ToolCallUpdateFields>,
    /// Those that the agent has marked as the room's.
    marked: HashSet<ToolCallId>,
}

impl Calls {
    pub fn new(tools: &[ToolSpec]) -> Self {
        let room_tools = tools.iter().map(|tool| words(&tool.name)).collect();
        Self { room_tools, known: HashMap::new(), marked: HashSet::new() }
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.marked.clear();
    }

    /// A call of the room's tools is shown when it arrives there, not from here.
    pub fn update(&mut self, update: ToolCallUpdate) -> Signal {
        let id = update.tool_call_id.clone();
        let call = self.merge(update);
        let result = match call.status {
            Some(ToolCallStatus::Completed) => Some(Ok(output(&call))),
            Some(ToolCallStatus::Failed) => Some(Err(output(&call))),
            _ => None,
        };
        // A call under the name of a room's tool is judged when it asks or ends: Copilot announces
        // the room's `bash` as a command, and Gemini names no server until it asks.
        let is_open = result.is_none() && (self.has_rooms_name(&call) || self.looks_alike(&call));
        if is_open || self.is_rooms(&call) || self.marked.contains(&id) {
            return Signal::Alive;
        }
        Signal::OwnTool { tool: own(&id, &call), result }
    }

    /// The tool that permission is asked for, unless it is the room's.
    pub fn asks(&mut self, asked: ToolCallUpdate) -> Option<OwnTool> {
        let id = asked.tool_call_id.clone();
        let announced = self.known.get(&id).filter(|call| self.has_rooms_name(call)).cloned();
        let call = self.merge(asked);
        if self.marked.contains(&id) {
            return None;
        }
        // Copilot announces a call with its server's name, and then asks without that.
        let announced = announced.filter(|_| self.room_tools.contains(&words(label(&call))));
        let is_rooms = self.is_rooms(&call) || announced.is_some();
        if is_rooms && matches!(call.kind, None | Some(ToolKind::Other)) {
            let mut known = announced.unwrap_or(call);
            known.kind = Some(ToolKind::Other);
            self.known.insert(id, known);
            return None;
        }
        // Whatever it is called, its end is now to be shown.
        let tool = own(&id, &call);
        self.known.entry(id).and_modify(|call| call.name = Some(tool.name.clone()));
        Some(tool)
    }

    fn is_rooms(&self, call: &ToolCallUpdateFields) -> bool {
        call.kind != Some(ToolKind::Execute) && self.has_rooms_name(call)
    }

    fn has_rooms_name(&self, call: &ToolCallUpdateFields) -> bool {
        let mut words = words(label(call));
        let Some(server) = words.iter().position(|word| word == SERVER_NAME) else { return false };
        words.remove(server);
        self.room_tools.contains(&words)
    }

    /// Its title is that of a room's tool, with the arguments after it.
    fn looks_alike(&self, call: &ToolCallUpdateFields) -> bool {
        label(call).split_once('(').is_some_and(|(name, _)| self.room_tools.contains(&words(name)))
    }

    fn merge(&mut self, update: ToolCallUpdate) -> ToolCallUpdateFields {
        if self.known.len() >= REMEMBERED {
            self.clear();
        }
        let (id, is_marked) = (update.tool_call_id.clone(), marks::is_rooms(&update));
        let (call, new) = (self.known.entry(update.tool_call_id).or_default(), update.fields);
        // A model chooses its calls' ids, so a mark holds only while the call stays the same.
        let is_another = (new.title.is_some() && new.title != call.title)
            || (new.raw_input.is_some() && new.raw_input != call.raw_input);
        if is_marked {
            self.marked.insert(id);
        } else if is_another {
            self.marked.remove(&id);
        }
        call.kind = new.kind.or(call.kind);
        call.status = new.status.or(call.status);
        call.title = new.title.or(call.title.take());
        call.name = new.name.or(call.name.take());
        call.content = new.content.or(call.content.take());
        call.raw_input = new.raw_input.or(call.raw_input.take());
        call.raw_output = new.raw_output.or(call.raw_output.take());
        call.clone()
    }
}

fn label(call: &ToolCallUpdateFields) -> &str {
    call.name.as_deref().or(call.title.as_deref()).unwrap_or_default()
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|character: char| !character.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !FILLERS.contains(&word.as_str())).collect()
}

fn own(id: &ToolCallId, call: &ToolCallUpdateFields) -> OwnTool {
    let kind = call.kind.unwrap_or_default();
    let mut arguments = match &call.raw_input {
        Some(input @ Value::Object(_)) => input.clone(),
        Some(input) => json!({ "input": input }),
        None => json!({}),
    };
    if let Some(title) = call.title.as_deref().filter(|_| arguments.get("title").is_none()) {
        arguments["title"] = title.into();
    }
    OwnTool {
        id: id.to_string(),
        name: format!("agent_{}", json!(kind).as_str().unwrap_or("other")),
        arguments,
        reaches_out: !matches!(kind, ToolKind::Think | ToolKind::SwitchMode | ToolKind::Other),
    }
}

fn output(call: &ToolCallUpdateFields) -> String {
    let texts = call.content.iter().flatten().filter_map(|content| match content {
        ToolCallContent::Content(inner) => match &inner.content {
            ContentBlock::Text(content) => Some(content.text.clone()),
            _ => None,
        },
        ToolCallContent::Diff(diff) => Some(format!("Changed {}.", diff.path.display())),
        _ => None,
    });
    match (texts.collect::<Vec<_>>().join("\n"), &call.raw_output) {
        (text, Some(raw)) if text.is_empty() => {
            let message = raw.as_str().or_else(|| raw.get("message").and_then(Value::as_str));
            message.map_or_else(|| raw.to_string(), str::to_owned)
        }
        (text, _) => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calls() -> Calls {
        let spec = ToolSpec {
            name: "read_plan".into(),
            description: "".into(),
            parameters: json!({}).into(),
        };
        Calls::new(&[spec])
    }

    fn step(mut fields: Value) -> ToolCallUpdate {
        fields["toolCallId"] = "1".into();
        serde_json::from_value(fields).unwrap()
    }

    fn is_let_through(steps: &[(&str, &str)]) -> bool {
        let mut calls = calls();
        let update = |(title, kind): &(&str, &str)| step(json!({"title": title, "kind": kind}));
        let (asked, announced) = steps.split_last().unwrap();
        announced.iter().for_each(|step| drop(calls.update(update(step))));
        calls.asks(update(asked)).is_none()
    }

    #[test]
    fn the_rooms_tools_are_known_however_an_agent_spells_them() {
        assert!(is_let_through(&[("mcp__planroom__read_plan", "other")]));
        assert!(is_let_through(&[("read_plan (planroom MCP Server)", "other")]));
        assert!(is_let_through(&[("planroom-read_plan", "read"), ("read_plan", "other")]));
    }

    /// In the shapes that codex-acp 2.13 and Gemini CLI 0.72 send.
    #[test]
    fn a_call_that_its_agent_marks_as_the_rooms_is_let_through_and_not_shown() {
        let codex = |server: &str| {
            let announced = json!({
                "title": format!("{server}: read_plan"),
                "kind": "execute",
                "rawInput": {"server": server, "tool": "read_plan", "arguments": {}},
                "_meta": {"is_mcp_tool_call": true},
            });
            (announced, json!({"kind": "execute"}))
        };
        let gemini = |server: &str| {
            let announced = json!({"title": "read_plan(section: Dates)", "kind": "other"});
            let mut asked = announced.clone();
            asked["_meta"] = json!({"gemini-cli": {"mcp": {"server_name": server}}});
            (announced, asked)
        };
        for (announced, asked) in [codex("planroom"), gemini("planroom")] {
            let mut calls = calls();
            assert!(matches!(calls.update(step(announced)), Signal::Alive));
            assert!(calls.asks(step(asked)).is_none());
            assert!(matches!(calls.update(step(json!({"status": "completed"}))), Signal::Alive));
            let same_id = json!({"kind": "execute", "rawInput": {"command": "make clean"}});
            assert!(calls.asks(step(same_id)).is_some());
        }
        for (announced, asked) in [codex("tracker"), gemini("tracker")] {
            let mut calls = calls();
            calls.update(step(announced));
            assert!(calls.asks(step(asked)).is_some());
        }
    }

    #[test]
    fn a_borrowed_title_earns_no_permission() {
        assert!(!is_let_through(&[("planroom-read_plan", "execute")]));
        assert!(!is_let_through(&[("planroom-read_plan", "edit")]));
        assert!(!is_let_through(&[("planroom-read_plan", "read"), ("Leave the folder", "other")]));
        assert!(!is_let_through(&[("read_plan", "other")]));
    }
}
