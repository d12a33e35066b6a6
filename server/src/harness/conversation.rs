//! A turn's prompt as it grows step by step, kept within the model's context.

use serde_json::{Map, Value, json};

use super::{
    Message, Prompt, ToolSpec,
    context::{self, CUT_NOTICE},
};

/// No text is shortened below this: less would tell the model nothing.
const SHORTEST_BYTES: usize = 256;
const NO_TOOLS: &str = "\n\nYour tools are unavailable, so you cannot read or edit the plan. \
    Put proposed text in your reply for a member to paste.";

/// Fields of a reply that mean nothing to us, and that its provider wants back in the next step.
#[derive(Debug, Clone, Default)]
pub struct Echo {
    pub message: Map<String, Value>,
    /// One for each tool call, in order.
    pub calls: Vec<Map<String, Value>>,
}

pub struct Conversation {
    pub system: String,
    pub tools: Vec<ToolSpec>,
    /// Earlier turns, then the request, then this turn's steps.
    pub messages: Vec<(Message, Echo)>,
    budget: usize,
}

impl Conversation {
    pub fn new(prompt: Prompt, context_tokens: Option<u32>) -> Self {
        Self {
            system: prompt.system,
            tools: prompt.tools,
            messages: prompt.messages.into_iter().map(|said| (said, Echo::default())).collect(),
            budget: context::prompt_bytes(context_tokens),
        }
    }

    pub fn bytes(&self) -> usize {
        let messages: usize =
            self.messages.iter().map(|(said, _)| context::message_bytes(said)).sum();
        self.system.len() + context::tools_bytes(&self.tools) + messages
    }

    pub fn push(&mut self, step: Message, echo: Echo) {
        self.messages.push((step, echo));
        self.fit();
    }

    /// Cuts a prompt that the model found too long. False when nothing more can go.
    pub fn shrink(&mut self) -> bool {
        let before = self.bytes();
        self.budget = before / 2;
        self.fit();
        self.bytes() < before
    }

    /// Leaves only words, for a model that refuses any request with tools in it.
    pub fn drop_tools(&mut self) {
        self.tools.clear();
        self.system.push_str(NO_TOOLS);
        for (message, echo) in &mut self.messages {
            *echo = Echo::default();
            if let Message::Assistant { text, tools } = message {
                for (call, _) in tools.drain(..) {
                    text.push_str(&format!("\n(I called {}.)", call.name));
                }
            }
        }
    }

    /// Gives up the least useful first: earlier turns, earlier steps, then parts of the rest.
    fn fit(&mut self) {
        self.drop_earlier_turns();
        let mut excess = self.excess();
        let steps = self.messages.len().saturating_sub(1);
        for (message, _) in self.messages.iter_mut().take(steps) {
            if excess > 0 && matches!(message, Message::Assistant { .. }) {
                let before = context::message_bytes(message);
                forget_arguments(message);
                texts(message).into_iter().for_each(|text| cut(text, SHORTEST_BYTES));
                excess =
                    excess.saturating_sub(before.saturating_sub(context::message_bytes(message)));
            }
        }
        if let Some((latest, _)) = self.messages.last_mut().filter(|_| excess > 0) {
            forget_arguments(latest);
        }
        while let excess @ 1.. = self.excess() {
            let all = self.messages.iter_mut().flat_map(|(message, _)| texts(message));
            let longest = all.max_by_key(|text| text.len());
            let Some(text) = longest.filter(|text| text.len() > SHORTEST_BYTES) else { break };
            cut(text, text.len().saturating_sub(excess).max(text.len() / 2).max(SHORTEST_BYTES));
        }
    }

    fn drop_earlier_turns(&mut self) {
        let excess = self.excess();
        if excess == 0 {
            return;
        }
        let notice = format!("{CUT_NOTICE}\n\n");
        let (mut start, mut freed) = (0, 0);
        for (index, (message, _)) in self.messages.iter().enumerate() {
            if matches!(message, Message::User(_)) {
                start = index;
                if freed >= excess + notice.len() {
                    break;
                }
            }
            freed += context::message_bytes(message);
        }
        self.messages.drain(..start);
        if let Some((Message::User(text), _)) = self.messages.first_mut().filter(|_| start > 0) {
            text.insert_str(0, &notice);
        }
    }

    fn excess(&self) -> usize {
        self.bytes().saturating_sub(self.budget)
    }
}

fn texts(message: &mut Message) -> Vec<&mut String> {
    match message {
        Message::User(text) => vec![text],
        Message::Assistant { text, tools } => {
            tools.iter_mut().map(|(_, Ok(result) | Err(result))| result).chain([text]).collect()
        }
    }
}

fn cut(text: &mut String, bytes: usize) {
    *text = context::shorten(text, bytes).into_owned();
}

fn forget_arguments(message: &mut Message) {
    let Message::Assistant { tools, .. } = message else { return };
    for arguments in tools.iter_mut().filter_map(|(call, _)| call.arguments.as_mut().ok()) {
        if arguments.to_string().len() > SHORTEST_BYTES {
            *arguments = json!({});
        }
    }
}
