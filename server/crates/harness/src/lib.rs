//! What runs a turn on a model's endpoint, and what an outside agent's turn shares with that.
//!
//! A harness knows nothing of rooms. It gets a [`Prompt`], and reaches the room only through its
//! [`Host`], which dies with the turn's fence.

mod answer;
mod anthropic;
pub mod catalog;
pub mod check;
pub mod constrained;
pub mod context;
mod conversation;
#[cfg(test)]
mod damage_tests;
mod dialect;
pub mod extras;
mod family;
pub mod fault;
mod fields;
mod habits;
mod host;
mod http;
mod image;
pub mod limits;
pub mod local;
mod ollama;
mod openai;
pub mod probe;
mod replay;
mod reply;
mod responses;
mod sse;
mod step;
mod tool_loop;
mod truncation;
mod voice;
mod written;

use std::{sync::Arc, time::Duration};

pub use extras::Extras;
pub use habits::{Habits, Size};
pub use host::{Event, Host};
pub use http::client_for;
pub use image::Image;
use planroom_base::secret::Secret;
use planroom_protocol::{Effort, ProviderKind};

/// Runs one prompt on a model's endpoint. The credential comes from [`Host::authorize`].
///
/// Dropping the future cancels what it has under way.
pub async fn run(endpoint: Endpoint, prompt: Prompt, host: Host) -> Result<(), Failure> {
    tool_loop::run(endpoint, true, prompt, host).await
}

/// Where a model is, and what it can take.
#[derive(Debug, Clone)]
pub struct Endpoint {
    pub kind: ProviderKind,
    pub base_url: String,
    pub model: String,
    pub context_tokens: Option<u32>,
    /// Unset: whatever the model does by itself.
    pub effort: Option<Effort>,
    /// How long the model may write nothing: [`limits::SILENCE`] unless the operator says otherwise.
    pub silence: Duration,
    pub habits: Habits,
    pub extras: Extras,
}

impl Endpoint {
    /// One of which nothing more is known.
    pub fn new(kind: ProviderKind, base_url: String, model: String) -> Self {
        Self {
            kind,
            base_url,
            model,
            context_tokens: None,
            effort: None,
            silence: limits::SILENCE,
            habits: Habits::default(),
            extras: Extras::default(),
        }
    }

    fn access<'a>(&'a self, key: Option<&'a Secret>) -> http::Access<'a> {
        http::Access::new(self.kind, key, &self.extras)
    }
}

/// All that a model is given at the start of a turn.
#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    pub system: String,
    /// Starts with the room's words, and ends with the request. Neighbours from the room are sent
    /// as one message.
    pub messages: Vec<Message>,
    /// Notes on what is true now. They go just before the request, so that all before them is the
    /// same in the next turn, and is read from the provider's cache.
    pub present: Vec<String>,
    pub tools: Vec<ToolSpec>,
    pub calling: Calling,
    pub purpose: Purpose,
}

impl Prompt {
    /// One question that stands alone.
    pub fn one_off(system: impl Into<String>, words: impl Into<String>) -> Self {
        Self {
            system: system.into(),
            messages: vec![Message::user(words)],
            present: Vec::new(),
            tools: Vec::new(),
            calling: Calling::Native,
            purpose: Purpose::OneOff,
        }
    }
}

/// How a model behind an endpoint uses the prompt's tools.
#[derive(Debug, Clone, PartialEq)]
pub enum Calling {
    /// By its provider's tool calls.
    Native,
    /// The same, but the first sign that it cannot ends the run in [`Failure::CallsBadly`].
    /// With `drafts`, an answer that is a document is such a sign.
    OnTrial { drafts: bool },
    /// In replies that are held to this [schema](constrained::schema).
    Constrained(serde_json::Value),
}

/// What a run is for. One turn may make several runs, one after another, each on a new harness.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Answers the room. If the prompt proves too long before any output, a `compactable` run ends
    /// in [`Failure::Overflow`] for the turn to summarise. Any other cuts what it can by itself.
    Turn { compactable: bool },
    /// One answer to this prompt alone, such as a summary. It offers the prompt's tools and
    /// never an agent's own, and neither resumes, changes nor leaves behind a session.
    OneOff,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    /// What members and Planroom said.
    User { text: String, images: Vec<Image> },
    /// What the Planner said, and the tools that it called after that. Never wholly empty.
    Assistant { text: String, tools: Vec<(ToolCall, ToolResult)> },
}

impl Message {
    /// The room's words, with no images.
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into(), images: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema. Shared, since every running turn holds its tools several times.
    pub parameters: Arc<serde_json::Value>,
}

impl ToolSpec {
    pub fn parameters_mut(&mut self) -> &mut serde_json::Value {
        Arc::make_mut(&mut self.parameters)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    /// Unique within the turn.
    pub id: String,
    pub name: String,
    /// The arguments, or why what the model wrote is not JSON.
    pub arguments: Result<serde_json::Value, String>,
}

/// What a tool gave, or why it failed. The model reads either.
pub type ToolResult = Result<String, String>;

/// Why a turn could not be finished. The text is for the room, and holds no secret.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Failure {
    /// The provider refused the key, or the lack of one.
    #[error("{0}")]
    Unauthorized(String),
    /// The prompt is too long for the model. Before any output, the turn may summarise and run again.
    #[error("{0}")]
    Overflow(String),
    /// The model does not take the prompt's images. Before any output, the turn runs again without.
    #[error("{0}")]
    ImagesRefused(String),
    /// The provider knows no model of that name.
    #[error("{0}")]
    UnknownModel(String),
    /// The model was on trial, and no tool has run. The turn runs again with constrained replies.
    #[error("The model does not call tools well.")]
    CallsBadly,
    #[error("{0}")]
    Other(String),
    /// The host is gone, so there is nobody to tell.
    #[error("The turn is over.")]
    Fenced,
}
