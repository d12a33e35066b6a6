//! The harness against a scripted endpoint that speaks each provider's dialect, and fails each way.

mod checks;
mod extras;
mod failures;
mod habits;
mod messages;
mod responses;
mod sizes;
mod streams;
mod tools;

use planroom_base::secret::Secret;
use planroom_harness::{
    Calling, Endpoint, Event, Failure, Habits, Host, Message, Prompt, Purpose, ToolCall, ToolSpec,
    limits,
};
use planroom_protocol::{ContextFill, ProviderKind, Usage};
use serde_json::json;
use tokio::task::JoinHandle;

use crate::support::{
    model::{Model, ModelCall},
    wait::within,
};

const KEY: &str = "sk-test-0123456789abcdef";

/// A turn whose host lends [`KEY`], answers every tool and notes what it is told.
struct Turn {
    endpoint: Endpoint,
    prompt: Prompt,
    tool_result: String,
    /// Requests that are authorised before the fence falls.
    allowed: usize,
}

#[derive(Debug, Default)]
struct Seen {
    text: String,
    reasoning: String,
    context: Option<ContextFill>,
    calls: Vec<ToolCall>,
    lessons: Vec<Habits>,
    /// One for each authorised request.
    usage: Vec<Usage>,
    failure: Option<Failure>,
}

impl Turn {
    fn on(model: &Model) -> Self {
        let parameters = json!({"type": "object", "properties": {}}).into();
        let prompt = Prompt {
            system: "You plan.".into(),
            messages: vec![Message::user("@alice: go")],
            present: Vec::new(),
            calling: Calling::Native,
            purpose: Purpose::Turn { compactable: false },
            tools: vec![ToolSpec {
                name: "read_plan".into(),
                description: "Reads.".into(),
                parameters,
            }],
        };
        Self {
            endpoint: endpoint(model),
            prompt,
            tool_result: "# Plan".into(),
            allowed: usize::MAX,
        }
    }

    fn start(self) -> JoinHandle<Seen> {
        tokio::spawn(async move {
            let (host, mut events) = Host::channel();
            let run = planroom_harness::run(self.endpoint, self.prompt, host);
            let mut seen = Seen::default();
            let listen = async {
                while let Some(event) = events.recv().await {
                    match event {
                        Event::Authorize { .. } if seen.usage.len() == self.allowed => {}
                        Event::Authorize { reply, .. } => {
                            seen.usage.push(Usage::default());
                            reply.send(Some(Secret::new(KEY))).unwrap();
                        }
                        Event::Text(text) => seen.text += &text,
                        Event::Reasoning(text) => seen.reasoning += &text,
                        Event::Context(fill) => seen.context = Some(fill),
                        Event::Used(usage) => *seen.usage.last_mut().unwrap() = usage,
                        Event::Retract => seen.text.clear(),
                        Event::Learned(lesson) => seen.lessons.push(lesson),
                        Event::Steer { reply, .. } => reply.send(None).unwrap(),
                        Event::Began(_) | Event::Ended { .. } | Event::Approve { .. } => {
                            panic!("an endpoint has no tools of its own")
                        }
                        Event::Tool { call, reply } => {
                            seen.calls.push(call);
                            reply.send(Ok(self.tool_result.clone())).unwrap();
                        }
                    }
                }
            };
            let (outcome, ()) = tokio::join!(run, listen);
            Seen { failure: outcome.err(), ..seen }
        })
    }
}

impl Seen {
    #[track_caller]
    fn assert_said(&self, text: &str) {
        assert_eq!((self.text.as_str(), &self.failure), (text, &None));
    }

    #[track_caller]
    fn assert_failed(&self, words: &str) {
        let failure = self.failure.as_ref().map(Failure::to_string).unwrap_or_default();
        assert!(failure.contains(words), "{words:?} is not in {failure:?}");
    }
}

fn endpoint(model: &Model) -> Endpoint {
    Endpoint::new(ProviderKind::Openai, model.url(), "scripted".into())
}

/// A turn of one request, which `script` answers.
async fn answered(script: impl FnOnce(&ModelCall)) -> Seen {
    let model = Model::start().await;
    let turn = Turn::on(&model).start();
    script(&model.next().await);
    let seen = within("the turn to end", turn).await;
    assert_eq!(model.call_count(), 1, "the request was repeated");
    seen.unwrap()
}
