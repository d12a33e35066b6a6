//! Puts a case to a server as members would: in a room of its own, over the API.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Context;
use planroom_client::{Client, message};
use planroom_protocol::{
    Author, CreatedToken, Destination, Ending, Handle, Message, QuestionList, Receipt, RoomId,
    Usage,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cases::{ASKER, Case, MEMBERS};

/// The name under which the server must offer the cases' files as a folder.
pub const FOLDER: &str = "courier";

/// The members' accounts on a server that has none yet.
pub struct Team(BTreeMap<&'static str, Client>);

pub struct Outcome {
    /// What was wrong, if anything.
    pub fault: Option<String>,
    pub plan: String,
    pub said: String,
    /// Each call with its arguments, for whoever looks into a failure.
    pub calls: Vec<String>,
    pub usage: Usage,
    pub took: Duration,
}

#[derive(Deserialize)]
struct Made {
    id: RoomId,
}

impl Team {
    pub async fn form(admin: &Client) -> anyhow::Result<Self> {
        let mut members = BTreeMap::new();
        for handle in MEMBERS {
            admin.call::<Value>("POST", "/users", Some(&json!({ "handle": handle }))).await?;
            let (path, named) = (format!("/users/{handle}/tokens"), json!({ "name": "evaluate" }));
            let made: CreatedToken = admin.call("POST", &path, Some(&named)).await?;
            members.insert(handle, Client::new(admin.url(), &made.token)?);
        }
        Ok(Self(members))
    }

    pub async fn try_case(&self, case: &Case) -> anyhow::Result<Outcome> {
        let (asker, room) = (&self.0[ASKER], self.set_up(case).await?);
        let mut joined = asker.join(&room).await?;
        asker
            .send(&room, &Message { to: Some(Destination::Planner), ..message(&case.request) })
            .await?;
        let receipt = loop {
            joined.next().await?;
            if let Some(receipt) = joined.view().entries.values().find_map(|it| it.receipt.clone())
            {
                break receipt;
            }
        };
        let entries = &joined.view().entries;
        let answers = || entries.values().filter(|entry| entry.author == Author::Agent);
        let asked: QuestionList = asker.get(&format!("/rooms/{room}/questions")).await?;
        let questions = asked.questions.into_iter().flat_map(|it| [it.text, it.options.join(", ")]);
        let said = Vec::from_iter(answers().map(|entry| entry.text.clone()).chain(questions));
        let (said, plan) = (said.join("\n").trim().to_owned(), asker.plan(&room).await?.text);
        let Receipt { ending, usage, took, .. } = receipt;
        let fault = match (ending, entries.values().next_back()) {
            (Ending::Done, _) | (_, None) => case.judge(&plan, &said).err(),
            (_, Some(notice)) => Some(format!("the turn failed: {}", notice.text)),
        };
        let calls = answers()
            .flat_map(|entry| &entry.tools)
            .map(|call| format!("{} {}: {:?}", call.name, json!(call.args), call.status));
        let took = Duration::from_millis(took);
        Ok(Outcome { fault, plan, said, calls: calls.collect(), usage, took })
    }

    async fn set_up(&self, case: &Case) -> anyhow::Result<RoomId> {
        let room = self.add_room().await?;
        if case.repository {
            let source = json!({ "source": { "kind": "folder", "name": FOLDER } });
            let path = format!("/rooms/{room}/workspace");
            self.asker().call::<Value>("PUT", &path, Some(&source)).await?;
        }
        self.fill(&room, case.plan(), &case.talk).await?;
        Ok(room)
    }

    pub(crate) fn asker(&self) -> &Client {
        &self.0[ASKER]
    }

    pub(crate) async fn add_room(&self) -> anyhow::Result<RoomId> {
        let (asker, titled) = (self.asker(), json!({ "title": "Planning" }));
        let Made { id: room } = asker.call("POST", "/rooms", Some(&titled)).await?;
        for handle in MEMBERS.into_iter().filter(|handle| *handle != ASKER) {
            let (path, role) =
                (format!("/rooms/{room}/members/{handle}"), json!({"role": "editor"}));
            asker.call::<Value>("PUT", &path, Some(&role)).await?;
        }
        Ok(room)
    }

    pub(crate) async fn fill(
        &self,
        room: &RoomId,
        plan: &str,
        talk: &[(Handle, String)],
    ) -> anyhow::Result<()> {
        let asker = self.asker();
        asker.replace_plan(room, plan, &asker.plan(room).await?.version).await?;
        for (handle, text) in talk {
            let member = self.0.get(handle.as_str()).context("a case names a stranger")?;
            member.send(room, &Message { to: Some(Destination::Room), ..message(text) }).await?;
        }
        Ok(())
    }
}
