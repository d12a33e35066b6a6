//! The Planner's tools, gathered from the features that own them.

use planroom_protocol::TurnId;

use crate::{
    app::App,
    comment,
    credential::funding::Funded,
    decision,
    error::Result,
    harness::{ToolCall, ToolResult, ToolSpec, context},
    plan,
};

/// The longest result of a tool, however large the model's context is.
const RESULT_CHARS: usize = 60_000;

pub(super) fn specs() -> Vec<ToolSpec> {
    let asking = [decision::tools::ask_spec(), decision::tools::read_spec()];
    let reviewing = [comment::tools::read_spec(), comment::tools::mark_spec()];
    plan::tools::specs().into_iter().chain(asking).chain(reviewing).collect()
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
    let (room, arguments) = (&funded.room.id, &arguments);
    match call.name.as_str() {
        decision::tools::ASK_ROOM => decision::tools::ask(&app.rooms, room, turn, arguments).await,
        decision::tools::READ_DECISIONS => {
            decision::tools::read(&app.database, room, arguments, most_chars).await
        }
        comment::tools::READ_COMMENTS => {
            comment::tools::read(app, room, arguments, most_chars).await
        }
        comment::tools::MARK_APPLIED => {
            comment::tools::mark(&app.rooms, room, turn, arguments).await
        }
        name => plan::tools::call(&app.plans, room, turn, name, arguments, most_chars).await,
    }
}
