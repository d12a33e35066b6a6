//! One run of a harness for a job: pays for its calls, runs its tools, and keeps its last words.

use futures_util::FutureExt;
use planroom_base::retry::with_retries;
use planroom_harness::{
    Event, Host, Prompt, ToolCall, ToolResult, ToolSpec,
    context::{prompt_bytes, shorten},
};
use planroom_protocol::{Code, Refusal};
use serde_json::Value;
use tokio::sync::mpsc;

use super::{Running, lease::Write, sources::Seen};
use crate::planning::{model_run, research::Findings, tools};

/// Tool calls in one conversation. It leaves the step loop some steps in which to write.
const CALLS: usize = 20;
/// Calls past that, each of which is refused, before the job fails.
const REFUSED_CALLS: usize = planroom_harness::limits::STEP_CALLS;
const RESULT_BYTES: usize = 30_000;
const REPORT_BYTES: usize = 128 << 10;
const ENOUGH: &str = "You have used all your tool calls. Write the report now.";

/// A conversation has one kind or the other, never both.
pub(super) enum Tools {
    Web(Vec<planroom_mcp::client::Tool>),
    Workspace(Vec<ToolSpec>),
}

struct Listener<'a> {
    running: Running<'a>,
    tools: Tools,
    calls: usize,
    seen: Seen,
    /// What the model has written since its last call.
    text: String,
}

pub(super) async fn converse(
    running: Running<'_>,
    system: String,
    words: String,
    tools: Tools,
) -> Result<Findings, Refusal> {
    let specs = match &tools {
        Tools::Web(tools) => tools.iter().map(|tool| tool.spec().clone()).collect(),
        Tools::Workspace(specs) => specs.clone(),
    };
    let prompt = Prompt { tools: specs, ..Prompt::one_off(system, words) };
    let (host, events) = Host::channel();
    let harness = model_run::alone(running.planning, running.funded, prompt, host).map(Ok);
    let listener =
        Listener { running, tools, calls: 0, seen: Seen::default(), text: String::new() };
    let (outcome, findings) = tokio::try_join!(harness, listener.serve(events))?;
    outcome.map_err(|failure| Refusal::new(Code::Upstream, failure.to_string()))?;
    if findings.text.is_empty() {
        return Err(Refusal::new(Code::Upstream, "The model ended without writing a report."));
    }
    Ok(findings)
}

impl Listener<'_> {
    async fn serve(mut self, mut events: mpsc::Receiver<Event>) -> Result<Findings, Refusal> {
        let Running { planning, lease, funded, .. } = self.running;
        while let Some(event) = events.recv().await {
            match event {
                Event::Authorize { input_tokens, reply } => {
                    let (run, meter) = (&lease.job.run, &lease.job.meter);
                    let fence = lease.write(Write::Renew { input_tokens }).boxed();
                    let secret =
                        model_run::authorize(planning, funded, run, meter, input_tokens, fence)
                            .await?;
                    let _ = reply.send(secret);
                }
                Event::Used(usage) => lease.job.meter.count(usage),
                Event::Text(more) => self.write(&more)?,
                Event::Tool { call, reply } => {
                    self.text.clear();
                    let _ = reply.send(self.call(call).await?);
                }
                Event::Approve { reply, .. } => {
                    let _ = reply.send(Err("Research has nobody to ask for that.".to_owned()));
                }
                Event::Steer { reply, .. } => drop(reply.send(None)),
                Event::Retract => self.text.clear(),
                Event::Learned(_)
                | Event::Reasoning(_)
                | Event::Context(_)
                | Event::Began(_)
                | Event::Ended { .. } => {}
            }
        }
        Ok(self.seen.behind(self.text.trim()))
    }

    fn write(&mut self, more: &str) -> Result<(), Refusal> {
        self.text.push_str(more);
        if self.text.len() > REPORT_BYTES {
            let most = REPORT_BYTES >> 10;
            return Err(Refusal::too_large(format!("The report passed the limit of {most} KiB.")));
        }
        Ok(())
    }

    /// The outer error ends the job. The inner one is for the model.
    async fn call(&mut self, call: ToolCall) -> Result<ToolResult, Refusal> {
        let Running { planning, lease, funded, .. } = self.running;
        self.calls += 1;
        if self.calls > CALLS + REFUSED_CALLS {
            return Err(Refusal::too_large(format!("It passed the limit of {CALLS} tool calls.")));
        }
        let (name, arguments) = match call.arguments {
            _ if self.calls > CALLS => return Ok(Err(ENOUGH.to_owned())),
            Ok(arguments) => (call.name, arguments),
            Err(mistake) => return Ok(Err(mistake)),
        };
        let most = (prompt_bytes(funded.provider.context_tokens()) / 4).min(RESULT_BYTES);
        let unknown = Err(format!("There is no tool named {:?}.", shorten(&name, 100)));
        let step = describe(&name, &arguments);
        Ok(match &self.tools {
            Tools::Web(tools) => {
                let Some(place) = tools.iter().position(|tool| tool.spec().name == name) else {
                    return Ok(unknown);
                };
                lease.step(&step, Some(&name)).await?;
                let result = tools[place].call(&arguments, most).await;
                result.inspect(|text| self.seen.on_web(&arguments, text))
            }
            Tools::Workspace(specs) if specs.iter().any(|spec| spec.name == name) => {
                lease.step(&step, Some(&name)).await?;
                let (room, name, arguments) = (&funded.room.id, &name, &arguments);
                let call = tools::Call { planning, room, name, arguments, most_chars: most };
                let result = with_retries(|| tools::read(call)).await?;
                result.inspect(|text| self.seen.in_workspace(name, arguments, text))
            }
            Tools::Workspace(_) => unknown,
        })
    }
}

/// Such as `read_file: src/lib.rs`.
fn describe(name: &str, arguments: &Value) -> String {
    let values = arguments.as_object().into_iter().flat_map(|fields| fields.values());
    match values.filter_map(Value::as_str).collect::<Vec<_>>().join(", ") {
        subject if subject.is_empty() => name.to_owned(),
        subject => format!("{name}: {subject}"),
    }
}
