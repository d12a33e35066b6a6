//! Reads a response's events. Those of a kind that is not known here are passed over.

use std::collections::{BTreeMap, VecDeque};

use planroom_protocol::json;
use serde_json::{Value, json};

use crate::{
    answer::Reader,
    conversation::Echo,
    fault::Fault,
    fields::{self, text},
    limits,
    reply::{End, Finish, Output, WrittenCall},
    sse::Frame,
};

const EXPECTED: &str = "a message";
/// The whole prompt is the sum of these: the API counts what it caches apart from the rest.
const INPUT_COUNTS: [&str; 3] =
    ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

#[derive(Default)]
pub struct Events {
    outputs: VecDeque<Output>,
    blocks: BTreeMap<u64, Block>,
    input: [u64; INPUT_COUNTS.len()],
    output: u64,
    finish: Option<Finish>,
    closed: bool,
}

enum Block {
    Text(String),
    Thinking { thinking: String, signature: String },
    Redacted(String),
    Call(WrittenCall),
}

impl Reader for Events {
    fn push(&mut self, frame: Frame) -> Result<(), Fault> {
        match frame {
            _ if self.closed => Ok(()),
            Frame::Error(body) => Err(Fault::reported(&body)),
            Frame::Data(data) => {
                fields::event(&data, EXPECTED)?.map_or(Ok(()), |it| self.event(&it))
            }
            Frame::Rest(_) if self.is_finished() => Ok(()),
            Frame::Rest(body) => self.whole(&body),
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
        let finish = self.finish.ok_or_else(Fault::cut_short)?;
        let (mut calls, mut echo) = (Vec::new(), Echo::default());
        for block in std::mem::take(&mut self.blocks).into_values() {
            echo.blocks.push(match block {
                Block::Text(text) => json!({"type": "text", "text": text}),
                Block::Thinking { thinking, signature } => {
                    json!({"type": "thinking", "thinking": thinking, "signature": signature})
                }
                Block::Redacted(data) => json!({"type": "redacted_thinking", "data": data}),
                Block::Call(call) => {
                    calls.push(call);
                    json!({"type": "tool_use"})
                }
            });
        }
        self.outputs.push_back(Output::End(End { finish, calls, echo }));
        Ok(())
    }
}

impl Events {
    fn event(&mut self, event: &Value) -> Result<(), Fault> {
        let index = event["index"].as_u64().unwrap_or_default();
        match text(&event["type"]) {
            "message_start" => self.count(&event["message"]["usage"]),
            "content_block_start" => self.start(index, &event["content_block"])?,
            "content_block_delta" => self.extend(index, &event["delta"])?,
            "message_delta" => {
                self.count(&event["usage"]);
                self.finish = finish(&event["delta"]["stop_reason"]).or(self.finish);
            }
            "message_stop" => {
                self.finish.get_or_insert(Finish::Complete);
                self.close()?;
            }
            _ if !event["error"].is_null() => return Err(Fault::reported(&event.to_string())),
            _ => {}
        }
        Ok(())
    }

    /// An answer that was not streamed.
    fn whole(&mut self, body: &str) -> Result<(), Fault> {
        let message = json::parse::<Value>(body).unwrap_or_default();
        self.event(&message)?;
        let blocks = message["content"].as_array();
        for (index, block) in (0..).zip(blocks.ok_or_else(|| Fault::unreadable(EXPECTED, body))?) {
            self.start(index, block)?;
        }
        self.count(&message["usage"]);
        self.finish = finish(&message["stop_reason"]).or(Some(Finish::Complete));
        Ok(())
    }

    fn start(&mut self, index: u64, start: &Value) -> Result<(), Fault> {
        let field = |name| text(&start[name]).to_owned();
        let block = match text(&start["type"]) {
            "text" => Block::Text(String::new()),
            "thinking" => {
                if self.blocks.values().any(|block| matches!(block, Block::Thinking { .. })) {
                    self.outputs.push_back(Output::Reasoning("\n\n".into()));
                }
                Block::Thinking { thinking: String::new(), signature: String::new() }
            }
            "redacted_thinking" => Block::Redacted(String::new()),
            "tool_use" => {
                let (id, name) = (field("id"), field("name"));
                self.outputs.push_back(Output::Unseen(id.len() + name.len()));
                // In a stream this is empty, and the arguments follow in pieces.
                let input = start["input"].as_object().filter(|input| !input.is_empty());
                let arguments = input.map(|_| start["input"].to_string()).unwrap_or_default();
                Block::Call(WrittenCall { id, name, arguments })
            }
            _ => return Ok(()),
        };
        self.blocks.insert(index, block);
        self.check_counts()?;
        self.extend(index, start)
    }

    /// A block's start and its deltas name their content alike.
    fn extend(&mut self, index: u64, more: &Value) -> Result<(), Fault> {
        let append = |known: &mut String, name: &str| {
            known.push_str(text(&more[name]));
            Some(text(&more[name]).to_owned()).filter(|piece| !piece.is_empty())
        };
        let unseen = |piece: String| Output::Unseen(piece.len());
        match self.blocks.get_mut(&index) {
            Some(Block::Text(known)) => {
                self.outputs.extend(append(known, "text").map(Output::Text))
            }
            Some(Block::Thinking { thinking, signature }) => {
                self.outputs.extend(append(thinking, "thinking").map(Output::Reasoning));
                self.outputs.extend(append(signature, "signature").map(unseen));
            }
            Some(Block::Redacted(data)) => self.outputs.extend(append(data, "data").map(unseen)),
            Some(Block::Call(call)) => {
                self.outputs.extend(append(&mut call.arguments, "partial_json").map(unseen));
                if call.arguments.len() > limits::ARGUMENT_BYTES {
                    return Err(Fault::long_arguments());
                }
            }
            None => {}
        }
        Ok(())
    }

    fn check_counts(&self) -> Result<(), Fault> {
        let calls = self.blocks.values().filter(|block| matches!(block, Block::Call(_)));
        if calls.count() > limits::STEP_CALLS {
            return Err(Fault::too_many_calls());
        }
        if self.blocks.len() > limits::STEP_BLOCKS {
            return Err(Fault::too_many_parts());
        }
        Ok(())
    }

    /// Counts are totals so far, and a later event leaves out those that have not changed.
    fn count(&mut self, usage: &Value) {
        let number = |name: &str| usage[name].as_u64().map(|count| count.min(u32::MAX.into()));
        for (known, name) in self.input.iter_mut().zip(INPUT_COUNTS) {
            *known = number(name).unwrap_or(0).max(*known);
        }
        self.output = number("output_tokens").unwrap_or(self.output);
        // Servers that count nothing send zeros.
        let input: u64 = self.input.iter().sum();
        if input > 0 && usage.is_object() {
            self.outputs.push_back(Output::Counted { input, output: self.output });
        }
    }
}

fn finish(stop_reason: &Value) -> Option<Finish> {
    Some(match stop_reason.as_str()? {
        "max_tokens" | "model_context_window_exceeded" => Finish::Length,
        "refusal" => Finish::Filtered,
        _ => Finish::Complete,
    })
}
