//! Webhooks: how an admin sets them, how their deliveries went, and what a receiver gets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use uuid::Uuid;

use crate::{
    CommentNumber, DecisionNumber, Ending, Handle, Overruled, QuestionNumber, RevisionNumber,
    RoomId, Timestamp, TurnId, Usage, Verdict, WebhookId, limits,
};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum WebhookEvent {
    #[serde(rename = "turn.finished")]
    TurnFinished,
    #[serde(rename = "question.asked")]
    QuestionAsked,
    #[serde(rename = "plan.signed_off")]
    PlanSignedOff,
    #[serde(rename = "review.asked")]
    ReviewAsked,
    #[serde(rename = "review.answered")]
    ReviewAnswered,
    #[serde(rename = "review.outdated")]
    ReviewOutdated,
    #[serde(rename = "comment.added")]
    CommentAdded,
    #[serde(rename = "comment.resolved")]
    CommentResolved,
    #[serde(rename = "decision.made")]
    DecisionMade,
    #[serde(rename = "decision.withdrawn")]
    DecisionWithdrawn,
    #[serde(rename = "task.assigned")]
    TaskAssigned,
    #[serde(rename = "task.claimed")]
    TaskClaimed,
    #[serde(rename = "task.finished")]
    TaskFinished,
    /// Sent when an admin asks for it. It cannot be chosen.
    #[serde(rename = "webhook.test")]
    Test,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Webhook {
    pub id: WebhookId,
    pub url: String,
    pub events: Vec<WebhookEvent>,
    pub enabled: bool,
    pub created_at: Timestamp,
    /// Its newest delivery.
    pub latest: Option<WebhookDelivery>,
}

/// Oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WebhookList {
    pub webhooks: Vec<Webhook>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewWebhook {
    #[schemars(length(max = limits::WEBHOOK_URL_BYTES))]
    pub url: String,
    #[schemars(length(min = 1))]
    pub events: Vec<WebhookEvent>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreatedWebhook {
    pub id: WebhookId,
    /// Verifies its deliveries. It is shown this once.
    pub secret: String,
}

/// Changes the settings that it names.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct WebhookChange {
    pub url: Option<String>,
    pub events: Option<Vec<WebhookEvent>>,
    pub enabled: Option<bool>,
}

/// One event on its way to one webhook.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct WebhookDelivery {
    /// The `webhook-id` header of each attempt.
    pub id: Uuid,
    pub event: WebhookEvent,
    /// When the event happened.
    pub ts: Timestamp,
    pub room: Option<RoomId>,
    pub state: DeliveryState,
    pub attempts: u32,
    /// The earliest time of the next attempt.
    pub due_at: Option<Timestamp>,
    /// The HTTP status that the last attempt got.
    pub status: Option<u16>,
    /// Why the last attempt got none.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum DeliveryState {
    Waiting,
    Sending,
    Delivered,
    /// It is tried again only if an admin asks.
    Failed,
}

/// Newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeliveryPage {
    pub deliveries: Vec<WebhookDelivery>,
    /// There are older ones.
    pub more: bool,
}

/// The body that a receiver gets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WebhookPayload {
    #[serde(flatten)]
    pub news: WebhookNews,
    /// When the event happened, in ISO 8601 as Standard Webhooks has it.
    pub timestamp: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", content = "data", rename_all_fields = "camelCase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum WebhookNews {
    #[serde(rename = "turn.finished")]
    TurnFinished { room: WebhookRoom, turn: TurnId, asked_by: Handle, ending: Ending, usage: Usage },
    #[serde(rename = "question.asked")]
    QuestionAsked {
        room: WebhookRoom,
        turn: TurnId,
        question: QuestionNumber,
        text: String,
        options: Vec<String>,
    },
    #[serde(rename = "plan.signed_off")]
    PlanSignedOff {
        room: WebhookRoom,
        revision: RevisionNumber,
        /// Those whose requests for changes were set aside.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        overruled: Vec<Overruled>,
    },
    #[serde(rename = "review.asked")]
    ReviewAsked { room: WebhookRoom, by: Option<Handle>, reviewers: Vec<Handle> },
    #[serde(rename = "review.answered")]
    ReviewAnswered {
        room: WebhookRoom,
        by: Option<Handle>,
        verdict: Verdict,
        revision: RevisionNumber,
        note: String,
    },
    #[serde(rename = "review.outdated")]
    ReviewOutdated { room: WebhookRoom, reviewers: Vec<Handle>, was_signed_off: bool },
    #[serde(rename = "comment.added")]
    CommentAdded {
        room: WebhookRoom,
        by: Option<Handle>,
        thread: CommentNumber,
        comment: CommentNumber,
        suggests: bool,
        text: String,
    },
    #[serde(rename = "comment.resolved")]
    CommentResolved { room: WebhookRoom, by: Option<Handle>, thread: CommentNumber },
    #[serde(rename = "decision.made")]
    DecisionMade {
        room: WebhookRoom,
        by: Option<Handle>,
        decision: DecisionNumber,
        question: Option<QuestionNumber>,
        text: String,
    },
    #[serde(rename = "decision.withdrawn")]
    DecisionWithdrawn { room: WebhookRoom, by: Option<Handle>, decision: DecisionNumber },
    #[serde(rename = "task.assigned")]
    TaskAssigned { room: WebhookRoom, by: Option<Handle>, task: i64, text: String, owner: Handle },
    #[serde(rename = "task.claimed")]
    TaskClaimed { room: WebhookRoom, by: Option<Handle>, task: i64, text: String },
    #[serde(rename = "task.finished")]
    TaskFinished { room: WebhookRoom, by: Option<Handle>, task: i64, text: String },
    #[serde(rename = "webhook.test")]
    Test { webhook: WebhookId },
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct WebhookRoom {
    pub id: RoomId,
    pub title: String,
    /// Unset unless the server knows its public URL.
    pub url: Option<String>,
}
