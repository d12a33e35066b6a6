//! Turns a server's list of tools into what every provider takes, within limits.

use std::sync::Arc;

use planroom_harness::{ToolSpec, context::shorten};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{config::ServerConfig, secrets::Secrets};

pub(super) const ALIAS_PREFIX: &str = "mcp_";
/// Providers take 64, and an outside agent puts a prefix of its own before it.
const ALIAS_BYTES: usize = 48;
const NAME_BYTES: usize = 128;
const DESCRIPTION_BYTES: usize = 1_024;
const SCHEMA_BYTES: usize = 16 << 10;
const SERVER_TOOLS: usize = 64;
/// Tools that are named as left out. One line counts the rest.
const LEFT_OUT_NAMED: usize = 10;

#[derive(Default)]
pub(super) struct Catalog {
    pub tools: Vec<Arc<Listed>>,
    pub left_out: Vec<String>,
}

pub(super) struct Listed {
    /// Its name on its server.
    pub name: String,
    pub spec: ToolSpec,
    pub needs_approval: bool,
    /// By its server's word.
    pub only_reads: bool,
}

impl Catalog {
    pub fn new(
        server: &str,
        config: &ServerConfig,
        secrets: &Secrets,
        mut tools: Vec<rmcp::model::Tool>,
    ) -> Self {
        tools.retain(|tool| !config.hide.is_match(&*tool.name));
        // A steady order lets providers cache the prompt.
        tools.sort_by(|one, other| one.name.cmp(&other.name));
        let mut catalog = Self::default();
        for tool in tools {
            let name = secrets.text(&tool.name);
            let description = secrets.text(tool.description.as_deref().unwrap_or_default());
            let spec = ToolSpec {
                name: alias(server, &name),
                description: shorten(&description, DESCRIPTION_BYTES).into_owned(),
                parameters: secrets
                    .json(parameters(Arc::unwrap_or_clone(tool.input_schema)))
                    .into(),
            };
            match catalog.obstacle(&name, &spec) {
                Some(why) => catalog.left_out.push(format!("{}: {why}.", spec.name)),
                None => catalog.tools.push(Arc::new(Listed {
                    needs_approval: !config.allow.is_match(&name),
                    only_reads: tool.annotations.and_then(|it| it.read_only_hint) == Some(true),
                    name,
                    spec,
                })),
            }
        }
        if let more @ 1.. = catalog.left_out.len().saturating_sub(LEFT_OUT_NAMED) {
            catalog.left_out.truncate(LEFT_OUT_NAMED);
            catalog.left_out.push(format!("And {more} more."));
        }
        catalog
    }

    fn obstacle(&self, name: &str, spec: &ToolSpec) -> Option<String> {
        if self.tools.len() >= SERVER_TOOLS {
            Some(format!("a server offers at most {SERVER_TOOLS} tools"))
        } else if name.len() > NAME_BYTES {
            Some(format!("its name has more than {NAME_BYTES} bytes"))
        } else if spec.parameters.to_string().len() > SCHEMA_BYTES {
            Some(format!("its schema has more than {SCHEMA_BYTES} bytes"))
        } else if self.tools.iter().any(|known| known.spec.name == spec.name) {
            Some("another tool has its name".to_owned())
        } else {
            None
        }
    }
}

/// It depends on the two names alone, so a grant never passes from one tool to another.
fn alias(server: &str, tool: &str) -> String {
    let exact = format!("{ALIAS_PREFIX}{server}_{tool}");
    let mut safe = exact.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if safe != exact || safe.len() > ALIAS_BYTES {
        let mark = format!("_{}", hex::encode(&Sha256::digest(tool)[..4]));
        safe.truncate(ALIAS_BYTES - mark.len());
        safe.push_str(&mark);
    }
    safe
}

/// Providers refuse a whole request over one schema that is not a plain object at its top. The
/// server checks the arguments itself, so a looser one loses nothing.
fn parameters(mut schema: Map<String, Value>) -> Value {
    let mut properties = Map::new();
    for choice in ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema.remove(key)) {
        let branches = choice.as_array().into_iter().flatten();
        properties
            .extend(branches.filter_map(|it| it["properties"].as_object().cloned()).flatten());
    }
    if let Some(Value::Object(own)) = schema.remove("properties") {
        properties.extend(own);
    }
    schema.retain(|key, _| !matches!(key.as_str(), "$schema" | "not" | "enum"));
    schema.extend([("type".into(), json!("object")), ("properties".into(), properties.into())]);
    schema.values_mut().for_each(give_arrays_items);
    schema.into()
}

/// JSON Schema lets an array leave its items open. OpenAI refuses every request that does.
fn give_arrays_items(part: &mut Value) {
    match part {
        Value::Object(fields) => {
            let names_array = |kind: &Value| match kind {
                Value::Array(kinds) => kinds.iter().any(|kind| kind == "array"),
                kind => kind == "array",
            };
            if fields.get("type").is_some_and(names_array) {
                fields.entry("items").or_insert_with(|| json!({}));
            }
            fields.values_mut().for_each(give_arrays_items);
        }
        Value::Array(parts) => parts.iter_mut().for_each(give_arrays_items),
        _ => {}
    }
}
