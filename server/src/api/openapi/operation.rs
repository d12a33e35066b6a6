//! Builds one route's OpenAPI operation. Nothing here is generic, so it is compiled once.

use std::collections::BTreeMap;

use planroom_protocol::Code;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::refusals;
use crate::api::{Who, error::status};

const JSON: &str = "application/json";

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

pub struct Operation<'a> {
    pub(super) generator: &'a mut SchemaGenerator,
    pub(super) writes: bool,
    pub(super) object: Value,
    path: &'a str,
    parameters: Vec<Value>,
    responses: BTreeMap<u16, Value>,
}

impl<'a> Operation<'a> {
    pub(super) fn new(generator: &'a mut SchemaGenerator, path: &'a str, writes: bool) -> Self {
        let object = json!({ "security": [] });
        Self { generator, writes, object, path, parameters: Vec::new(), responses: BTreeMap::new() }
    }

    pub(super) fn finish(mut self) -> Value {
        if !self.parameters.is_empty() {
            self.object["parameters"] = self.parameters.into();
        }
        self.object["responses"] = json!(self.responses);
        self.object
    }

    pub fn set(&mut self, field: &str, value: Value) {
        self.object[field] = value;
    }

    pub fn name(&mut self, id: &str, who: Who, summary: &str) {
        self.set("operationId", id.into());
        self.set("summary", summary.into());
        self.set("x-who", format!("{who:?}").into());
        if self.writes
            && matches!(who, Who::Viewer | Who::Participant | Who::Editor | Who::RoomAdmin)
        {
            // The room's rules, whatever the route's own types.
            self.refusals(&[Code::Invalid, Code::Conflict]);
        }
    }

    pub fn signed(&mut self, required: bool) {
        let mut ways = vec![json!({ "token": [] }), json!({ "session": [] })];
        ways.extend((!required).then(|| json!({})));
        self.set("security", ways.into());
        self.refusals(&[Code::Unauthorized, Code::Forbidden, Code::Unavailable]);
        if self.writes {
            self.refusals(&[Code::RateLimited]);
        }
    }

    /// `schema` is that of the next parameter, or of a tuple of them all.
    pub fn path(&mut self, schema: SchemaOf) {
        let schema = schema(self.generator).to_value();
        let schemas = schema["prefixItems"].as_array().cloned().unwrap_or_else(|| vec![schema]);
        let path = self.path;
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let described = self.parameters.iter().filter(|it| it["in"] == "path").count();
        for (name, schema) in names.skip(described).zip(schemas) {
            self.parameter("path", name, true, schema);
        }
        self.refusals(&[Code::NotFound]);
    }

    /// `schema` is that of a struct, with a field for each parameter.
    pub fn query(&mut self, schema: SchemaOf) {
        let schema = schema(self.generator).to_value();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let required = schema["required"].as_array().into_iter().flatten().any(|it| it == name);
            self.parameter("query", name, required, without_null(field.clone()));
        }
        self.refusals(&[Code::Invalid]);
    }

    pub fn header(&mut self, name: &str, text: &str) {
        self.parameter("header", name, false, json!({ "type": "string", "description": text }));
    }

    pub fn restrict(&mut self, name: &str, values: &[&str]) {
        for parameter in self.parameters.iter_mut().filter(|it| it["name"] == name) {
            parameter["schema"]["enum"] = json!(values);
        }
    }

    /// An empty body reads as `{}`, so one is required only if a field is.
    pub fn json_body(&mut self, schema: SchemaOf) {
        let schema = schema(self.generator).to_value();
        let required = self.resolve(&schema).get("required").is_some();
        let content = json!({ JSON: { "schema": schema } });
        self.set("requestBody", json!({ "required": required, "content": content }));
        self.refusals(&[Code::Invalid, Code::TooLarge]);
    }

    /// It goes beside the reference, since the same type may be part of an answer, which can grow.
    pub fn refuse_other_fields(&mut self) {
        let body = &mut self.object["requestBody"];
        body["description"] = "Any other field is refused.".into();
        body["content"][JSON]["schema"]["unevaluatedProperties"] = false.into();
    }

    pub fn file_body(&mut self, media_type: &str, text: &str) {
        let kind = if media_type == JSON { "object" } else { "string" };
        let content = json!({ media_type: { "schema": { "type": kind } } });
        // No bytes are a text too.
        let required = !media_type.starts_with("text/");
        let body = json!({ "description": text, "required": required, "content": content });
        self.set("requestBody", body);
        self.refusals(&[Code::Invalid, Code::TooLarge]);
    }

    pub fn answer(&mut self, status: u16, media_types: &[&str], text: &str) {
        let mut response = json!({ "description": text });
        for media_type in media_types {
            response["content"][*media_type] = json!({});
        }
        self.responses.insert(status, response);
    }

    pub fn json_answer(&mut self, status: u16, text: &str, schema: SchemaOf) {
        let content = json!({ JSON: { "schema": schema(self.generator) } });
        self.responses.insert(status, json!({ "description": text, "content": content }));
    }

    /// Another media type that an answer can have.
    pub fn other_form(&mut self, status: u16, media_type: &str) {
        self.responses.entry(status).or_default()["content"][media_type] = json!({});
    }

    pub fn answer_header(&mut self, name: &str, text: &str) {
        let header = json!({ "description": text, "schema": { "type": "string" } });
        for (_, response) in self.responses.range_mut(..400) {
            response["headers"][name] = header.clone();
        }
    }

    pub fn narrow_reply(&mut self, kind: &str) {
        let Some(mut response) = self.responses.remove(&200) else { return };
        let schema = &mut response["content"][JSON]["schema"];
        let mut replies = self.resolve(schema)["oneOf"].as_array().into_iter().flatten();
        let found = replies.find(|reply| reply["properties"]["kind"]["const"] == kind).cloned();
        *schema = found.expect("a route names a kind of `Reply`");
        self.responses.insert(200, response);
    }

    pub fn refusals(&mut self, codes: &[Code]) {
        codes.iter().for_each(|&code| self.refusal(code, None));
    }

    /// `when` takes the place of the status's general meaning.
    pub fn refusal(&mut self, code: Code, when: Option<&str>) {
        let status = status(code);
        let response = self.responses.entry(status.as_u16());
        let response = response.or_insert_with(|| refusals::reference(status));
        if let Some(when) = when {
            response["description"] = when.into();
        }
    }

    fn parameter(&mut self, place: &str, name: &str, required: bool, mut schema: Value) {
        let mut parameter = json!({ "name": name, "in": place, "required": required });
        if let Some(text) = schema.as_object_mut().and_then(|it| it.remove("description")) {
            parameter["description"] = text;
        }
        parameter["schema"] = schema;
        self.parameters.push(parameter);
    }

    fn resolve<'b>(&'b self, schema: &'b Value) -> &'b Value {
        let name = schema["$ref"].as_str().and_then(|target| target.rsplit('/').next());
        name.and_then(|name| self.generator.definitions().get(name)).unwrap_or(schema)
    }
}

/// A query can leave a parameter out, but has no way to say `null`.
fn without_null(mut schema: Value) -> Value {
    if let Some(kind) = schema["type"].get(0).cloned() {
        schema["type"] = kind;
    }
    if let Some(choices) = schema.as_object_mut().and_then(|it| it.remove("anyOf")) {
        schema["$ref"] = choices[0]["$ref"].clone();
    }
    schema
}
