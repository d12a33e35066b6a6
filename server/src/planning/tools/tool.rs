//! What a tool is: one value with its name, its schema, what it may do and its function.

use futures_util::future::BoxFuture;
use planroom_base::error::Result;
use planroom_harness::{ToolResult, ToolSpec};
use planroom_protocol::{Proposal, RoomId};
use planroom_rooms::TurnScope;
use serde_json::{Map, Value, json};

use crate::{outside::workspace::Workspace, planning::Planning};

#[derive(Clone)]
pub struct Tool {
    pub spec: ToolSpec,
    pub(super) function: Function,
    pub(super) is_offered: fn(&Facts) -> bool,
    /// Its arguments and result stay out of the transcript, since they can quote another room's
    /// plan, or a message or a file that is deleted later.
    pub is_private: bool,
    /// The same call twice would double its effect, so a turn makes it once.
    pub is_once_only: bool,
    pub edits_plan: bool,
}

/// The outer error ends the turn. The inner one is for the model to read and mend.
type Answer<'a> = BoxFuture<'a, Result<ToolResult>>;

#[derive(Clone, Copy)]
pub(super) enum Function {
    /// Ask-only turns get only these.
    Reads(for<'a> fn(Call<'a>) -> Answer<'a>),
    /// It writes, or acts outside, through the scope alone.
    Writes(for<'a> fn(Call<'a>, &'a TurnScope) -> Answer<'a>),
    /// It says what it would do. A refusal is for the model.
    NeedsApproval(for<'a> fn(Call<'a>) -> BoxFuture<'a, Result<Deed<'a>>>),
}

/// `act` is started only once the room has allowed `proposal`, and the fence still stands.
pub(super) struct Deed<'a> {
    pub proposal: Proposal,
    pub act: Answer<'a>,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub planning: &'a Planning,
    pub room: &'a RoomId,
    pub name: &'a str,
    pub arguments: &'a Value,
    /// The longest result.
    pub most_chars: usize,
}

/// What decides whether a turn has use for a tool.
#[derive(Default)]
pub(super) struct Facts {
    pub context_tokens: Option<u32>,
    pub has_references: bool,
    pub has_files: bool,
    pub has_research: bool,
    pub workspace: Option<Workspace>,
}

impl Tool {
    /// One that every turn is offered, and that the room sees.
    pub(super) fn new(spec: ToolSpec, function: Function) -> Self {
        let (is_private, is_once_only, edits_plan) = (false, false, false);
        Self { spec, function, is_offered: |_| true, is_private, is_once_only, edits_plan }
    }
}

pub(super) fn spec(name: &str, description: &str, parameters: &[(&str, &str)]) -> ToolSpec {
    ToolSpec {
        name: name.into(),
        description: description.into(),
        parameters: object(parameters).into(),
    }
}

/// A parameter is a name and a JSON type. One whose name ends in `?` is optional.
pub(super) fn object(parameters: &[(&str, &str)]) -> Value {
    let property = |&(name, kind): &(&str, &str)| {
        (name.trim_end_matches('?').to_owned(), json!({ "type": kind }))
    };
    let properties: Map<_, _> = parameters.iter().map(property).collect();
    let mut schema = json!({ "type": "object", "properties": properties });
    let required = parameters.iter().map(|&(name, _)| name).filter(|name| !name.ends_with('?'));
    if required.clone().next().is_some() {
        schema["required"] = required.collect();
    }
    schema
}
