//! The Planner's tools for the plan. A failure tells the model how to mend its call.

mod draft;
mod edit;
pub mod intents;
mod items;
mod matching;
mod read;
mod sections;

use planroom_base::{
    clipping::clip,
    error::{Error, Result},
    task::aside,
};
use planroom_harness::{ToolResult, ToolSpec};
use planroom_protocol::{Code, Hunk, LineKind, Refusal, limits, text_file::with_line_feeds};
use planroom_rooms::TurnScope;
use planroom_text::{diff::diff, document::too_long};
use serde_json::Value;
use tokio::sync::oneshot;

use super::{
    arguments::lenient,
    tool::{Call, Facts, Function, Tool},
};

pub const READ_PLAN: &str = "read_plan";
pub const EDIT_PLAN: &str = "edit_plan";
/// Characters of the plan or of the call that a failure quotes.
const QUOTE_CHARS: usize = 200;
/// Characters of the plan that an edit's result shows.
const SHOWN_CHARS: usize = 1_500;
/// A smaller context has no room for more than the one tool that can make any edit.
const INTENTS_TOKENS: u32 = 4_096;
const UNCHANGED: &str = "That left the plan as it was.";

pub(super) fn tools() -> Vec<Tool> {
    let read = Tool::new(read::spec(), Function::Reads(|call| Box::pin(read(call))));
    let function = Function::Writes(|call, scope| Box::pin(edit(call, scope)));
    let editing = |spec: ToolSpec| Tool {
        edits_plan: true,
        is_once_only: spec.name != intents::SET_TASK,
        ..Tool::new(spec, function)
    };
    let intents = intents::specs().into_iter().map(|spec| Tool {
        is_offered: |facts| facts.context_tokens.is_none_or(|tokens| tokens >= INTENTS_TOKENS),
        ..editing(spec)
    });
    let leave_open = Tool { is_offered: |_| false, ..editing(intents::leave_open_spec()) };
    [read, editing(edit::spec()), leave_open].into_iter().chain(intents).collect()
}

/// Those that a model with this context is offered.
pub fn specs(context_tokens: Option<u32>) -> Vec<ToolSpec> {
    let facts = Facts { context_tokens, ..Facts::default() };
    tools().into_iter().filter(|tool| (tool.is_offered)(&facts)).map(|tool| tool.spec).collect()
}

async fn read(Call { planning, room, arguments, most_chars, .. }: Call<'_>) -> Result<ToolResult> {
    excerpt(planning.content.plans.text(room).await?, arguments.clone(), most_chars).await
}

async fn edit(call: Call<'_>, scope: &TurnScope) -> Result<ToolResult> {
    let (Call { planning, arguments, most_chars, .. }, name) = (call, call.name.to_owned());
    let (arguments, (tell, told)) = (arguments.clone(), oneshot::channel());
    let rewrite = Box::new(move |text: &str| {
        let new = edited(text, &name, &arguments).map_err(Refusal::invalid)?;
        let _ = tell.send((text.to_owned(), new.clone()));
        Ok(new)
    });
    match planning.content.plans.edit(scope, rewrite).await {
        Ok(()) => {
            let (old, new) = told.await.unwrap_or_default();
            aside(move || Ok(outcome(&old, &new, most_chars))).await
        }
        Err(Error::Refused(refusal)) if matches!(refusal.code, Code::Invalid | Code::TooLarge) => {
            Ok(Err(format!("{refusal} Nothing was changed.")))
        }
        Err(error) => Err(error),
    }
}

/// Any of these tools, on a plan that is only a text.
pub fn call_on(plan: &mut String, name: &str, arguments: &Value, most_chars: usize) -> ToolResult {
    if name == READ_PLAN {
        return read::read(plan, arguments, most_chars);
    }
    if !tools().iter().any(|tool| tool.spec.name == name) {
        return Err(format!("There is no tool named {name}."));
    }
    let old = std::mem::replace(plan, edited(plan, name, arguments)?);
    Ok(outcome(&old, plan, most_chars))
}

fn edited(plan: &str, name: &str, arguments: &Value) -> Result<String, String> {
    let new = intents::apply(plan, name, arguments)?;
    if new.len() > limits::PLAN_BYTES { Err(too_long().message) } else { Ok(new) }
}

/// The changed lines as they now are. A diff's marks would find their way into the next edit.
fn outcome(old: &str, new: &str, most_chars: usize) -> String {
    if old == new {
        return UNCHANGED.to_owned();
    }
    let passage = |Hunk { new_start, lines, .. }: &Hunk| {
        let kept = lines.iter().filter(|line| line.kind != LineKind::Removed);
        let kept = Vec::from_iter(kept.map(|line| line.text.as_str()));
        format!("\n[From line {new_start}, it now reads]\n{}", kept.join("\n"))
    };
    let passages: String = diff(old, new).hunks.iter().map(passage).collect();
    format!("The plan was changed.{}", clip(&passages, most_chars.min(SHOWN_CHARS)))
}

/// Whether the result of an editing tool tells of a change.
pub fn changed(result: &ToolResult) -> bool {
    result.as_ref().is_ok_and(|text| text != UNCHANGED)
}

/// Whether an edit failed for how it was called. A full plan is not the model's doing.
pub fn is_mistake(result: &ToolResult) -> bool {
    result.as_ref().is_err_and(|cause| !cause.starts_with(&too_long().message))
}

/// The part of a plan's text that the arguments of `read_plan` ask for.
pub async fn excerpt(text: String, arguments: Value, most_chars: usize) -> Result<ToolResult> {
    aside(move || read::read(&text, &arguments, most_chars)).await
}

/// The lines of any text that `from_line`, `to_line` and `from_column` ask for, or else its first.
pub async fn lines(text: String, arguments: Value, most_chars: usize) -> Result<ToolResult> {
    aside(move || read::range(&text, &arguments, most_chars)).await
}

fn cleaned(text: &str) -> String {
    with_line_feeds(text).replace('\0', "\u{fffd}")
}
