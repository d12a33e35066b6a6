//! The tools for working through a plan's tasks.

use anyhow::Context;
use planroom_base::error::Result;
use planroom_protocol::{NewClaim, RequestId, Role, RoomId, TaskChange, TaskNumber};
use planroom_text::task::boxes;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::{McpRequest, feedback::Cursor, page};
use crate::content::{sign_off, task};

const UNNAMED: &str = "coding agent";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListTasks {
    room: RoomId,
    from: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TakeTask {
    room: RoomId,
    request_id: RequestId,
    task: Option<TaskNumber>,
    agent: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FinishTask {
    room: RoomId,
    task: TaskNumber,
    claim: RequestId,
    note: Option<String>,
    link: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReleaseTask {
    room: RoomId,
    task: TaskNumber,
    claim: RequestId,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TickTask {
    room: RoomId,
    task: String,
    done: Option<bool>,
    occurrence: Option<usize>,
}

impl McpRequest {
    pub(super) async fn list_tasks(&self, ListTasks { room, from }: ListTasks) -> Result<Value> {
        let list = task::list(&self.content, &room, self.member()?).await?;
        let wanted = (0..).zip(&list.tasks).filter(|(place, _)| *place >= from.unwrap_or(0));
        let (tasks, next) = page(wanted.map(|(place, task)| (place, json!(task))));
        Ok(json!({ "tasks": tasks, "next": next }))
    }

    pub(super) async fn take_task(&self, take: TakeTask) -> Result<Value> {
        let TakeTask { room, request_id, task, agent } = take;
        self.require(&room, Role::Editor).await?;
        // First, so that an agent which finds no task misses none that is finished meanwhile.
        let cursor = self.content.database.run(async |from| Cursor::now(from, &room).await).await?;
        let agent = agent.filter(|name| !name.trim().is_empty()).or(Some(UNNAMED.to_owned()));
        let new = NewClaim { request_id, task, agent, seconds: None };
        let claimed = task::claim(&self.content, &room, self.member()?, new).await?;
        let mut answer = json!(claimed);
        if claimed.held {
            answer["claim"] = json!(request_id);
        }
        answer["cursor"] = json!(cursor.to_string());
        self.with_sign_off(&room, answer).await
    }

    pub(super) async fn finish_task(&self, finish: FinishTask) -> Result<Value> {
        let FinishTask { room, task, claim, note, link } = finish;
        let (done, claim) = (Some(true), Some(claim));
        let change = TaskChange { done, note, link, claim, ..TaskChange::default() };
        let task = task::change(&self.content, &room, self.member()?, task, change).await?;
        self.with_sign_off(&room, json!({ "task": task })).await
    }

    pub(super) async fn release_task(&self, release: ReleaseTask) -> Result<Value> {
        let ReleaseTask { room, task, claim } = release;
        let task = task::release(&self.content, &room, self.member()?, task, Some(claim)).await?;
        Ok(json!({ "task": task }))
    }

    /// The task is looked up in the text that stands under the room's lock, so no typing can move
    /// it in between. It is set, not toggled, so a repeat changes nothing.
    pub(super) async fn tick_task(&self, tick: TickTask) -> Result<Value> {
        let TickTask { room, task, done, occurrence } = tick;
        self.require(&room, Role::Editor).await?;
        let done = done.unwrap_or(true);
        let (report, reported) = oneshot::channel();
        let rewrite = move |text: &str| -> Result<String> {
            let all = boxes::list(text);
            let found = boxes::find(&all, &task, occurrence)?;
            let others = all.iter().filter(|other| other.mark != found.mark && !other.done).count();
            let _ = report.send(json!({
                "task": found.words,
                "done": done,
                "changed": found.done != done,
                "openTasks": others + usize::from(!done),
            }));
            Ok(found.set(text, done))
        };
        self.content
            .plans
            .rewrite_as_agent(&room, self.member()?.clone(), Box::new(rewrite), None)
            .await?;
        let answer = reported.await.context("a tick was made without a report")?;
        self.with_sign_off(&room, answer).await
    }

    /// An agent at work learns here that the plan has moved on from what was approved.
    async fn with_sign_off(&self, room: &RoomId, mut answer: Value) -> Result<Value> {
        answer["signedOff"] = json!(sign_off::status(&self.content, room).await?.is_complete());
        Ok(answer)
    }
}
