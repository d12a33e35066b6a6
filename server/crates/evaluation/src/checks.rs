//! Has a model check plans with planted faults, and counts what it finds and what it invents.

use std::{sync::LazyLock, time::Duration};

use anyhow::Context;
use planroom_base::line_ends::include_text;
use planroom_protocol::{CheckState, FindingKind, Handle, RoomCheck, Thread, ThreadList, Usage};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::sleep;
use uuid::Uuid;

use crate::run::Team;

/// What `--only` calls all of them.
pub const KIND: &str = "check";
const POLL: Duration = Duration::from_millis(200);

static TEXT: LazyLock<String> = include_text!("checks.toml");
pub static CHECKS: LazyLock<Checks> = LazyLock::new(|| toml::from_str(&TEXT).expect("valid plans"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checks {
    pub plans: Vec<Sample>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    name: String,
    plan: String,
    decisions: Vec<String>,
    talk: Vec<(Handle, String)>,
    #[serde(default)]
    pub planted: Vec<Planted>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Planted {
    pub kind: FindingKind,
    pub on: String,
}

pub struct Checked {
    pub missed: Vec<&'static Planted>,
    pub invented: Vec<Thread>,
    /// Why the check did not finish.
    pub failure: Option<String>,
    pub usage: Usage,
    pub took: Duration,
}

impl Sample {
    pub fn name(&self) -> String {
        format!("{KIND}-{}", self.name)
    }

    pub async fn check(&'static self, team: &Team) -> anyhow::Result<Checked> {
        let (asker, room) = (team.asker(), team.add_room().await?);
        team.fill(&room, &self.plan, &self.talk).await?;
        for text in &self.decisions {
            let new = json!({ "requestId": Uuid::new_v4(), "text": text });
            asker.call::<Value>("POST", &format!("/rooms/{room}/decisions"), Some(&new)).await?;
        }
        let path = format!("/rooms/{room}/check");
        let mut latest: RoomCheck = asker.call("POST", &path, None).await?;
        while latest.check.as_ref().is_some_and(|check| check.state == CheckState::Running) {
            sleep(POLL).await;
            latest = asker.get(&path).await?;
        }
        let check = latest.check.context("the check did not start")?;
        let ThreadList { mut threads } = asker.get(&format!("/rooms/{room}/comments")).await?;
        threads.retain(|thread| {
            use FindingKind::{Contradiction, Dropped, Unclear};
            thread.finding.is_some_and(|it| matches!(it.kind, Unclear | Contradiction | Dropped))
        });
        let missed = self.planted.iter().filter(|it| !threads.iter().any(|one| it.is_in(one)));
        let missed = missed.collect();
        threads.retain(|thread| !self.planted.iter().any(|it| it.is_in(thread)));
        let (usage, took) = check.receipt.map(|it| (it.usage, it.took)).unwrap_or_default();
        let failure = check.detail.filter(|_| check.state != CheckState::Done);
        Ok(Checked { missed, invented: threads, failure, usage, took: Duration::from_millis(took) })
    }
}

impl Planted {
    fn is_in(&self, thread: &Thread) -> bool {
        let words = match self.kind {
            FindingKind::Dropped => &thread.comment.text,
            _ => &thread.quote,
        };
        thread.finding.is_some_and(|it| it.kind == self.kind) && words.contains(&self.on)
    }
}
