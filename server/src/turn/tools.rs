//! The Planner's tools, gathered from the features that own them.

use planroom_protocol::TurnId;

use crate::{
    app::App,
    credential::funding::Funded,
    error::Result,
    harness::{ToolCall, ToolResult, ToolSpec, context},
    plan,
};

/// The longest result of a tool, however large the model's context is.
const RESULT_CHARS: usize = 60_000;

pub(super) fn specs() -> Vec<ToolSpec> {
    plan::tools::specs()
}

/// The outer error ends the turn. The inner one is for the model to read and mend.
pub(super) async fn call(
    app: &App,
    funded: &Funded,
    turn: &TurnId,
    call: ToolCall,
) -> Result<ToolResult> {
    let arguments = match call.arguments {
        Ok(arguments) => arguments,
        Err(mistake) => return Ok(Err(mistake)),
    };
    let most_chars =
        (context::prompt_bytes(funded.provider.context_tokens()) / 3).min(RESULT_CHARS);
    plan::tools::call(&app.plans, &funded.room.id, turn, &call.name, &arguments, most_chars).await
}
