//! What a member's coding agent can do, as MCP tools. Each runs the commands of the other doors,
//! as that member.

mod catalog;
mod comments;
mod feedback;
mod parameters;
mod reading;
mod submission;
mod tasks;
mod writing;

use std::sync::Arc;

use async_trait::async_trait;
use planroom_base::{clipping::clip, error::Result};
use planroom_mcp::serving::Tools;
use planroom_protocol::{Handle, Refusal, Role, RoomId, limits, pasted};
use planroom_rooms::gate;
use rmcp::{
    ErrorData,
    model::{CallToolResult, Implementation, ServerCapabilities, ServerConfig, Tool},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::catalog::Verb;
use crate::{
    accounts::access::{Caller, Limits, Watch},
    content::Content,
    outside::workspace::Workspaces,
};

/// A parser's message can quote the input.
const CAUSE_CHARS: usize = 300;

/// One request of a coding agent. Nothing is kept for the next, so any server can answer that.
#[derive(Clone)]
pub struct McpRequest {
    pub content: Content,
    pub limits: Arc<Limits>,
    pub workspaces: Workspaces,
    pub watch: Watch,
    /// Ends a wait, so that the server can stop.
    pub draining: CancellationToken,
    pub caller: Caller,
    /// What a room's id follows in its address for browsers.
    pub rooms_url: String,
}

impl McpRequest {
    async fn run(&self, verb: Verb, mut arguments: Value) -> Result<Value> {
        if verb.writes() {
            self.caller.require_writable()?;
            self.limits.write(self.member()?)?;
        }
        // Here, so that no tool can forget it.
        if let Some(named) = arguments.get_mut("room").filter(|named| !named.is_null()) {
            let room = room_of(named.as_str().unwrap_or_default())?;
            self.caller.require_reach(&room)?;
            *named = json!(room);
        }
        match verb {
            Verb::ListRooms => self.list_rooms(parse(arguments)?).await,
            Verb::ReadPlan => self.read_plan(parse(arguments)?).await,
            Verb::ReadMessages => self.read_messages(parse(arguments)?).await,
            Verb::SubmitPlan => Box::pin(self.submit_plan(parse(arguments)?)).await,
            Verb::PostMessage => Box::pin(self.post_message(parse(arguments)?)).await,
            Verb::AskRoom => Box::pin(self.ask_room(parse(arguments)?)).await,
            Verb::WaitForFeedback => Box::pin(self.wait_for_feedback(parse(arguments)?)).await,
            Verb::ReadComments => self.read_comments(parse(arguments)?).await,
            Verb::Comment => Box::pin(self.comment(parse(arguments)?)).await,
            Verb::SuggestEdit => Box::pin(self.suggest_edit(parse(arguments)?)).await,
            Verb::ReplyToComment => Box::pin(self.reply_to_comment(parse(arguments)?)).await,
            Verb::ResolveComment => Box::pin(self.resolve_comment(parse(arguments)?)).await,
            Verb::ListTasks => Box::pin(self.list_tasks(parse(arguments)?)).await,
            Verb::TakeTask => Box::pin(self.take_task(parse(arguments)?)).await,
            Verb::FinishTask => Box::pin(self.finish_task(parse(arguments)?)).await,
            Verb::ReleaseTask => Box::pin(self.release_task(parse(arguments)?)).await,
            Verb::TickTask => self.tick_task(parse(arguments)?).await,
        }
    }

    fn member(&self) -> Result<&Handle, Refusal> {
        self.caller.handle()
    }

    /// Keeps strangers from loading a plan. A change checks again, under the room's lock.
    async fn require(&self, room: &RoomId, role: Role) -> Result<gate::Access> {
        let access = self.content.database.run(async |from| gate::access(from, room).await).await?;
        access.require(self.member()?, role)?;
        Ok(access)
    }

    fn link(&self, room: &RoomId) -> String {
        format!("{}{room}", self.rooms_url)
    }
}

/// From its id, or from any link into it. The link's host is not looked at, nor visited.
fn room_of(text: &str) -> Result<RoomId, Refusal> {
    let text = pasted::bare(text);
    let path = text.split(['?', '#']).next().unwrap_or_default();
    let id = path.rsplit_once("/rooms/").and_then(|(_, rest)| rest.split('/').next());
    let id = id.unwrap_or(text).parse();
    id.map_err(|_| Refusal::invalid("`room` is a room's id or link. `list_rooms` has yours."))
}

/// As many of `items` as fit an answer, and the number of the first that does not.
fn page(items: impl Iterator<Item = (i64, Value)>) -> (Vec<Value>, Option<i64>) {
    let (mut page, mut bytes) = (Vec::new(), 0);
    for (number, item) in items {
        bytes += item.to_string().len();
        if bytes > limits::AGENT_PAGE_BYTES && !page.is_empty() {
            return (page, Some(number));
        }
        page.push(item);
    }
    (page, None)
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T, Refusal> {
    serde_json::from_value(arguments).map_err(|error| {
        Refusal::invalid(clip(&format!("The arguments are not valid: {error}"), CAUSE_CHARS))
    })
}

#[async_trait]
impl Tools for McpRequest {
    fn describe(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("planroom", env!("CARGO_PKG_VERSION")))
            .with_instructions(catalog::INSTRUCTIONS)
    }

    fn list(&self) -> Vec<Tool> {
        let offered =
            Verb::ALL.into_iter().filter(|verb| !(verb.writes() && self.caller.read_only));
        offered.map(Verb::tool).collect()
    }

    async fn call(
        &self,
        name: &str,
        arguments: Value,
        _: CancellationToken,
    ) -> Result<CallToolResult, ErrorData> {
        let Some(verb) = Verb::named(name) else {
            return Err(ErrorData::invalid_params("There is no tool of that name.", None));
        };
        // A refusal is a result, so that the model reads it and can mend its call.
        Ok(match self.run(verb, arguments).await {
            Ok(answer) => CallToolResult::structured(answer),
            Err(error) => CallToolResult::structured_error(json!(error.into_refusal())),
        })
    }
}
