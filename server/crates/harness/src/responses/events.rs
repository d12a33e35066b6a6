//! Reads a response's events. Words are shown from their deltas, and all else is taken from whole
//! items: servers give two items one index, and sealed reasoning is whole only once it is done.

use std::collections::VecDeque;

use planroom_protocol::json;
use serde_json::{Value, json};

use crate::{
    answer::Reader,
    conversation::Echo,
    fault::Fault,
    fields::{self, list, text},
    limits,
    openai::Thinking,
    reply::{End, Finish, Output, WrittenCall},
    sse::Frame,
};

const EXPECTED: &str = "a response";

#[derive(Default)]
pub struct Events {
    outputs: VecDeque<Output>,
    thinking: Thinking,
    calls: Vec<WrittenCall>,
    /// One for each item that is done, with what must go back of it.
    items: Vec<Value>,
    /// How many items are done, of any kind.
    done: usize,
    /// Which kinds of item have sent deltas that no whole item has followed yet.
    streams_text: bool,
    streams_thought: bool,
    streamed_arguments: usize,
    has_thought: bool,
    finish: Option<Finish>,
    closed: bool,
}

impl Reader for Events {
    fn push(&mut self, frame: Frame) -> Result<(), Fault> {
        match frame {
            _ if self.closed => Ok(()),
            Frame::Error(body) => Err(Fault::reported(&body)),
            Frame::Data(data) => {
                fields::event(&data, EXPECTED)?.map_or(Ok(()), |it| self.event(&it))
            }
            Frame::Rest(body) => {
                let response = json::parse::<Value>(&body).unwrap_or_default();
                if !response["output"].is_array() && response["error"].is_null() {
                    return Err(Fault::unreadable(EXPECTED, &body));
                }
                self.end(&response)
            }
        }
    }

    fn pop(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    fn is_finished(&self) -> bool {
        self.finish.is_some()
    }

    fn close(&mut self) -> Result<(), Fault> {
        if std::mem::replace(&mut self.closed, true) {
            return Ok(());
        }
        let held = self.thinking.finish();
        self.emit(held);
        let finish = self.finish.ok_or_else(Fault::cut_short)?;
        let echo = Echo { blocks: std::mem::take(&mut self.items), ..Echo::default() };
        let calls = std::mem::take(&mut self.calls);
        self.outputs.push_back(Output::End(End { finish, calls, echo }));
        Ok(())
    }
}

impl Events {
    fn event(&mut self, event: &Value) -> Result<(), Fault> {
        let delta = text(&event["delta"]);
        match text(&event["type"]) {
            "response.output_text.delta" | "response.refusal.delta" => {
                self.streams_text = true;
                self.say(delta);
            }
            "response.reasoning_summary_part.added" if self.has_thought => self.think("\n\n"),
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                self.streams_thought = true;
                self.think(delta);
            }
            "response.function_call_arguments.delta" if !delta.is_empty() => {
                self.streamed_arguments += delta.len();
                self.outputs.push_back(Output::Unseen(delta.len()));
            }
            "response.output_item.done" => self.item(&event["item"])?,
            "response.completed" | "response.incomplete" => self.end(&event["response"])?,
            "response.failed" => {
                return Err(Fault::reported(&event["response"]["error"].to_string()));
            }
            kind if kind == "error" || !event["error"].is_null() => {
                return Err(Fault::reported(&event.to_string()));
            }
            _ => {}
        }
        Ok(())
    }

    fn item(&mut self, item: &Value) -> Result<(), Fault> {
        self.done += 1;
        if self.done > limits::STEP_BLOCKS {
            return Err(Fault::too_many_parts());
        }
        match text(&item["type"]) {
            "message" => {
                if !std::mem::take(&mut self.streams_text) {
                    let parts = list(&item["content"]);
                    let words = parts.flat_map(|part| [&part["text"], &part["refusal"]]);
                    self.say(&words.map(text).collect::<String>());
                }
                self.items.push(json!({"type": "message", "phase": item["phase"]}));
            }
            "reasoning" => self.reasoning(item),
            "function_call" => self.call(item)?,
            _ => {}
        }
        Ok(())
    }

    fn reasoning(&mut self, item: &Value) {
        if !std::mem::take(&mut self.streams_thought) {
            let parts = list(&item["summary"]).chain(list(&item["content"]));
            self.think(&Vec::from_iter(parts.map(|part| text(&part["text"]))).join("\n\n"));
        }
        let sealed = text(&item["encrypted_content"]);
        if !sealed.is_empty() {
            self.outputs.push_back(Output::Unseen(sealed.len()));
            // With its id, the API would want the ids of the items after it too.
            let summary = Vec::from_iter(list(&item["summary"]));
            let back =
                json!({"type": "reasoning", "summary": summary, "encrypted_content": sealed});
            self.items.push(back);
        } else if list(&item["content"]).next().is_some() {
            self.items.push(item.clone());
        }
    }

    fn call(&mut self, item: &Value) -> Result<(), Fault> {
        let arguments = fields::arguments(&item["arguments"]);
        if arguments.len() > limits::ARGUMENT_BYTES {
            return Err(Fault::long_arguments());
        }
        if self.calls.len() == limits::STEP_CALLS {
            return Err(Fault::too_many_calls());
        }
        let (id, name) = (text(&item["call_id"]).to_owned(), text(&item["name"]).to_owned());
        let counted = self.streamed_arguments.min(arguments.len());
        self.streamed_arguments -= counted;
        self.outputs.push_back(Output::Unseen(id.len() + name.len() + arguments.len() - counted));
        self.calls.push(WrittenCall { id, name, arguments });
        self.items.push(json!({"type": "function_call"}));
        Ok(())
    }

    /// Takes the whole response, which ends a stream or stands in for one.
    fn end(&mut self, response: &Value) -> Result<(), Fault> {
        if !response["error"].is_null() {
            return Err(Fault::reported(&response["error"].to_string()));
        }
        // Some gateways give the items new ids here, so they are taken only if none came before.
        if self.done == 0 {
            list(&response["output"]).try_for_each(|item| self.item(item))?;
        }
        let count = |name| response["usage"][name].as_u64().map(|it| it.min(u32::MAX.into()));
        // Servers that count nothing send zeros.
        if let Some(input @ 1..) = count("input_tokens") {
            let output = count("output_tokens").unwrap_or(0);
            self.outputs.push_back(Output::Counted { input, output });
        }
        self.finish = Some(match text(&response["incomplete_details"]["reason"]) {
            "content_filter" => Finish::Filtered,
            "" if response["status"] != "incomplete" => Finish::Complete,
            _ => Finish::Length,
        });
        self.close()
    }

    fn say(&mut self, content: &str) {
        let parts = self.thinking.push(content);
        self.emit(parts);
    }

    fn emit(&mut self, (shown, thought): (String, String)) {
        self.think(&thought);
        self.outputs.extend((!shown.is_empty()).then_some(Output::Text(shown)));
    }

    fn think(&mut self, thought: &str) {
        if !thought.is_empty() {
            self.has_thought = true;
            self.outputs.push_back(Output::Reasoning(thought.to_owned()));
        }
    }
}
