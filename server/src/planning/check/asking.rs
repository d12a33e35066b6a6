//! Puts one question to the room's model, on the room's key, and reads its answer.

use futures_util::FutureExt;
use planroom_base::secret::Scrubber;
use planroom_harness::{Calling, Event, Failure, Host, Prompt};
use planroom_protocol::{Code, Refusal, ToolUse};
use serde_json::Value;
use tokio::sync::mpsc;

use super::{
    lease::{CheckLease, Write},
    questions::{self, Item, SYSTEM},
};
use crate::{
    accounts::credential::funding::Funded,
    planning::{Planning, model_run},
};

const NO_TOOLS: &str = "There are no tools here. Answer in JSON.";
/// Items that are taken from one answer.
const ITEMS: usize = 200;

pub(super) struct Asker<'a> {
    pub planning: &'a Planning,
    pub lease: &'a CheckLease,
    pub funded: &'a Funded,
    /// Its replies are held to a schema.
    pub is_constrained: bool,
    pub calls: usize,
}

/// Why a question got no answer.
pub(super) enum Unanswered {
    /// With the provider's words.
    TooLong(String),
    /// The answer was not in the form asked for.
    Unreadable,
    Refused(Refusal),
}

impl From<Refusal> for Unanswered {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl<'a> Asker<'a> {
    pub fn new(planning: &'a Planning, lease: &'a CheckLease, funded: &'a Funded) -> Self {
        let is_constrained = funded.habits.tool_use == Some(ToolUse::Constrained);
        Self { planning, lease, funded, is_constrained, calls: 0 }
    }

    pub async fn ask(&mut self, words: String, schema: Value) -> Result<Vec<Item>, Unanswered> {
        self.calls += 1;
        let calling =
            if self.is_constrained { Calling::Constrained(schema) } else { Calling::Native };
        let prompt = Prompt { calling, ..Prompt::one_off(SYSTEM, words) };
        let (host, events) = Host::channel();
        let run = model_run::alone(self.planning, self.funded, prompt, host).map(Ok);
        let (outcome, (answer, scrubber)) = tokio::try_join!(run, self.listen(events))?;
        match outcome {
            Ok(()) => {}
            Err(Failure::Overflow(cause)) => return Err(Unanswered::TooLong(cause)),
            Err(failure) => return Err(Refusal::new(Code::Upstream, failure.to_string()).into()),
        }
        let items = questions::items(&answer).ok_or(Unanswered::Unreadable)?;
        // An escape in the JSON may have hidden a key from the stream's scrubbing.
        let read = |item: Value| serde_json::from_value(scrubber.json(item)).ok();
        Ok(items.into_iter().take(ITEMS).filter_map(read).collect())
    }

    async fn listen(
        &self,
        mut events: mpsc::Receiver<Event>,
    ) -> Result<(String, Scrubber), Refusal> {
        let Self { planning, lease, funded, .. } = *self;
        let (mut text, mut scrubber) = (String::new(), Scrubber::new(None));
        while let Some(event) = events.recv().await {
            match event {
                Event::Authorize { input_tokens, reply } => {
                    let (run, meter) = (&lease.job.run, &lease.job.meter);
                    let fence = lease.write(Write::Renew { input_tokens }).boxed();
                    let secret =
                        model_run::authorize(planning, funded, run, meter, input_tokens, fence)
                            .await?;
                    scrubber = Scrubber::new(secret.as_ref());
                    let _ = reply.send(secret);
                }
                Event::Used(usage) => lease.job.meter.count(usage),
                Event::Text(more) => text.push_str(&more),
                Event::Retract => text.clear(),
                Event::Tool { reply, .. } => {
                    text.clear();
                    let _ = reply.send(Err(NO_TOOLS.to_owned()));
                }
                Event::Approve { reply, .. } => drop(reply.send(Err(NO_TOOLS.to_owned()))),
                Event::Steer { reply, .. } => drop(reply.send(None)),
                _ => {}
            }
        }
        Ok((text, scrubber))
    }
}
