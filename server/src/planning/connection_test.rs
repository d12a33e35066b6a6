//! The connection test: the model says hello, and then edits a plan that is only in memory. How it
//! does that best is a lesson for later turns.

use planroom_base::{clock, secret::Secret};
use planroom_evaluation::cases::{ASKER, Case, SUITE};
use planroom_harness::{Calling, Endpoint, Event, Failure, Habits, Host, Prompt, check, limits};
use planroom_protocol::{ConnectionReport, Member, Role, ToolUse};
use serde_json::json;
use tokio::time::timeout;
use ulid::Ulid;

use crate::planning::{tools, turn::prompt};

/// Of the quick cases, a model that calls tools well passes this many.
const WELL: usize = 2;
/// Calls in one case. A model that needs more has lost its way.
const CALLS: usize = 6;
const RESULT_CHARS: usize = 2_000;

/// One test of one endpoint.
pub struct Test<'a> {
    pub endpoint: Endpoint,
    pub key: Option<Secret>,
    /// Told what is being tried, in words for the admin who waits.
    pub progress: &'a (dyn Fn(String) + Sync),
}

/// How one way of editing went.
#[derive(Default)]
struct Round {
    passed: usize,
    problem: Option<String>,
}

impl Test<'_> {
    /// The report, and what turns on this model should know.
    pub async fn run(mut self) -> Result<(ConnectionReport, Habits), Failure> {
        (self.progress)("Asking the model to say hello".to_owned());
        let (reply, took) = check::greet(self.endpoint.clone(), self.key.clone()).await?;
        let (mut tool_use, mut best) = (ToolUse::Native, self.round(ToolUse::Native).await?);
        if best.passed < WELL {
            let constrained = self.round(ToolUse::Constrained).await?;
            if constrained.passed > best.passed {
                (tool_use, best) = (ToolUse::Constrained, constrained);
            }
        }
        let tool_use = (best.passed > 0).then_some(tool_use);
        let tool_problem = best.problem.filter(|_| best.passed < WELL);
        let report =
            ConnectionReport { reply, took, tool_call: tool_use.is_some(), tool_problem, tool_use };
        Ok((report, Habits { tool_use, ..self.endpoint.habits }))
    }

    /// It ends as soon as the model has done well, or has shown that it cannot.
    async fn round(&mut self, tool_use: ToolUse) -> Result<Round, Failure> {
        let mut round = Round::default();
        for case in SUITE.cases.iter().filter(|case| case.quick) {
            let way =
                if tool_use == ToolUse::Native { "tool calls" } else { "constrained replies" };
            (self.progress)(format!("Trying an edit by {way}: “{}”", case.request));
            let mut plan = case.plan().to_owned();
            let ran = timeout(limits::EDIT_WAIT, self.attempt(case, tool_use, &mut plan)).await;
            let cause = match (case.judge_plan(&plan), ran) {
                (Ok(()), _) => None,
                (_, Ok(Err(refused @ Failure::Unauthorized(_)))) => return Err(refused),
                (_, Ok(Err(failure))) => Some((failure.to_string(), true)),
                (_, Err(_)) => Some((format!("It took more than {:?}.", limits::EDIT_WAIT), true)),
                (Err(_), _) if plan == case.plan() => Some(("It made no edit.".to_owned(), false)),
                (Err(_), _) => Some(("It made the wrong edit.".to_owned(), false)),
            };
            let is_hopeless = cause.as_ref().is_some_and(|(_, is_hopeless)| *is_hopeless);
            match cause {
                Some((cause, _)) => round.problem = Some(format!("“{}” {cause}", case.request)),
                None => round.passed += 1,
            }
            if round.passed == WELL || is_hopeless {
                break;
            }
        }
        Ok(round)
    }

    /// Hangs up once the plan is right, since the reply would cost more and show nothing.
    async fn attempt(
        &mut self,
        case: &Case,
        tool_use: ToolUse,
        plan: &mut String,
    ) -> Result<(), Failure> {
        let (host, mut events) = Host::channel();
        let run = planroom_harness::run(self.endpoint.clone(), self.prompt(case, tool_use), host);
        let serve = async {
            let mut calls = 0;
            while let Some(event) = events.recv().await {
                match event {
                    Event::Authorize { reply, .. } => drop(reply.send(self.key.clone())),
                    Event::Steer { reply, .. } => drop(reply.send(None)),
                    Event::Tool { call, reply } => {
                        let edit =
                            |given| tools::plan::call_on(plan, &call.name, &given, RESULT_CHARS);
                        let result = call.arguments.clone().and_then(edit);
                        calls += 1;
                        if calls == CALLS || case.judge_plan(plan).is_ok() {
                            return;
                        }
                        let _ = reply.send(result);
                    }
                    Event::Learned(lesson) => {
                        self.endpoint.habits = self.endpoint.habits.with(lesson);
                    }
                    _ => {}
                }
            }
        };
        tokio::select! {
            biased;
            outcome = run => outcome,
            () = serve => Ok(()),
        }
    }

    /// As a turn's, with only the plan's tools.
    fn prompt(&self, case: &Case, tool_use: ToolUse) -> Prompt {
        let asked_by: planroom_protocol::Handle = ASKER.parse().expect("a valid handle");
        let context = prompt::Context {
            title: "Connection test".to_owned(),
            members: vec![Member { handle: asked_by.clone(), role: Role::Admin }],
            asked_by,
            turn: Ulid::generate().into(),
            now: clock::now(),
            utc_offset: None,
            context_tokens: self.endpoint.context_tokens,
            is_constrained: tool_use == ToolUse::Constrained,
            instructions: String::new(),
            repository: Default::default(),
            workspace: None,
            plan: case.plan().to_owned(),
            changes: None,
            decisions: Default::default(),
            notes: Vec::new(),
            past: Default::default(),
        };
        let request = json!({
            "id": Ulid::generate().to_string(), "pos": 1, "ts": context.now, "turn": context.turn,
            "author": { "kind": "member", "handle": ASKER }, "to": "planner", "text": case.request,
        });
        let entries = [serde_json::from_value(request).expect("a valid entry")];
        let mut prompt =
            prompt::build(&context, &entries, tools::plan::specs(context.context_tokens));
        if prompt.calling == Calling::Native {
            prompt.calling = Calling::OnTrial { drafts: true };
        }
        prompt
    }
}
