//! Awareness states as they travel, and what the server lets one say.

use planroom_protocol::{Handle, Refusal, limits};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use yrs::{ID, encoding::write::Write};

use crate::{document::ROOT, encoding::Reader};

/// States in one message, and in one plan.
pub const STATES: usize = 1_000;

/// What one Yjs client says about itself.
#[derive(Debug, Clone)]
pub struct State {
    pub client: u32,
    /// Rises with each change.
    pub clock: u32,
    /// `None` once the client has gone.
    pub fields: Option<Map<String, Value>>,
}

/// A selection as y-codemirror.next reads it.
#[derive(Serialize, Deserialize)]
struct Selection {
    anchor: Position,
    head: Position,
}

/// A Yjs relative position. Yjs tells `null` from a missing field, so all four are written.
#[derive(Clone, Serialize, Deserialize)]
struct Position {
    #[serde(skip_deserializing)]
    r#type: (),
    #[serde(skip_deserializing, default = "root")]
    tname: String,
    item: Option<ID>,
    #[serde(default)]
    assoc: i8,
}

fn root() -> String {
    ROOT.into()
}

impl State {
    /// The rule by which Yjs clients take a state in place of the one that they have.
    pub fn follows(&self, known: &Self) -> bool {
        self.clock > known.clock
            || (self.clock == known.clock && self.fields.is_none() && known.fields.is_some())
    }

    /// The Planner, with its caret just after a character, or at the plan's start.
    pub fn planner(client: u32, clock: u32, after: Option<ID>) -> Self {
        let caret = Position { r#type: (), tname: root(), item: after, assoc: -1 };
        let user = json!({ "name": "Planner", "planner": true });
        let cursor = json!(Selection { anchor: caret.clone(), head: caret });
        let fields = Map::from_iter([("user".into(), user), ("cursor".into(), cursor)]);
        Self { client, clock, fields: Some(fields) }
    }

    /// Yjs ties a caret to the character after it, unless it is told to take the one before.
    pub fn is_at_end(&self) -> bool {
        let cursor = self.fields.as_ref().and_then(|fields| fields.get("cursor"));
        let selection = cursor.and_then(|cursor| Selection::deserialize(cursor).ok());
        selection.is_some_and(|Selection { head, .. }| head.item.is_none() && head.assoc >= 0)
    }

    /// Puts the member's real name on it, and drops what would break other people's editors.
    pub fn sign(&mut self, handle: &Handle) {
        let Some(fields) = &mut self.fields else { return };
        let mut user = match fields.remove("user") {
            Some(Value::Object(user)) => user,
            _ => Map::new(),
        };
        user.remove("planner");
        // Editors write colours into a `style` attribute.
        user.retain(|key, value| {
            !key.starts_with("color") || value.as_str().is_some_and(|color| !color.contains(';'))
        });
        user.insert("name".into(), handle.as_str().into());
        fields.insert("user".into(), user.into());
        if let Some(cursor) = fields.get_mut("cursor") {
            *cursor = json!(Selection::deserialize(&*cursor).ok());
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.fields.as_ref()?.get("user")?.get("name")?.as_str()
    }

    pub fn gone(&self) -> Self {
        Self { fields: None, ..*self }
    }

    pub fn check_size(&self) -> Result<(), Refusal> {
        let most = limits::CURSOR_BYTES;
        if json!(self.fields).to_string().len() > most { Err(too_large()) } else { Ok(()) }
    }
}

pub fn decode(bytes: &[u8]) -> Result<Vec<State>, Refusal> {
    let mut reader = Reader(bytes);
    let count = reader.number()? as usize;
    if count > STATES {
        return Err(Refusal::too_large(format!("A message has at most {STATES} states.")));
    }
    let read = |_| {
        let (client, clock, json) = (reader.number()?, reader.number()?, reader.text()?);
        if json.len() > limits::CURSOR_BYTES {
            return Err(too_large());
        }
        let fields = planroom_protocol::json::parse(json)
            .map_err(|_| Refusal::invalid("An awareness state is a JSON object, or null."))?;
        Ok(State { client, clock, fields })
    };
    (0..count).map(read).collect()
}

pub fn encode(states: &[State]) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.write_var(states.len());
    for state in states {
        bytes.write_var(state.client);
        bytes.write_var(state.clock);
        bytes.write_string(&json!(state.fields).to_string());
    }
    bytes
}

fn too_large() -> Refusal {
    Refusal::too_large(format!("An awareness state has at most {} bytes.", limits::CURSOR_BYTES))
}
