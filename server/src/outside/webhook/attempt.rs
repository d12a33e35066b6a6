//! One signed request to a receiver, and when to make the next.
//!
//! An answer's body is never read: it could be endless, or echo what the outbox must not keep.

use std::{error::Error, iter::successors, time::Duration};

use anyhow::Context;
use planroom_base::{clipping::clip, clock, secret::Vault};
use planroom_protocol::WebhookPayload;
use planroom_rules::DAY_SECONDS;
use reqwest::{StatusCode, header};
use url::Url;

use super::{outbox::Claim, registry::place, signature};

/// How long a receiver has to send its status.
pub const DEADLINE: Duration = Duration::from_secs(15);
const HOUR: i64 = 3_600;
/// Seconds after each failure in a row. The one after the last is final.
const PAUSES: [i64; 9] =
    [5, 30, 300, HOUR / 2, 2 * HOUR, 6 * HOUR, 12 * HOUR, 24 * HOUR, 24 * HOUR];
const PROBLEM_CHARS: usize = 200;

pub enum Outcome {
    Answered { status: StatusCode, retry_after: Option<i64> },
    Unanswered(String),
}

impl Outcome {
    /// The receiver wants nothing more.
    pub fn is_gone(&self) -> bool {
        matches!(self, Self::Answered { status: StatusCode::GONE, .. })
    }

    /// Seconds until the next attempt, if there is to be one.
    pub fn pause(&self, attempts: i32) -> Option<i64> {
        let asked = match self {
            Self::Answered { status, .. } if status.is_success() || self.is_gone() => return None,
            Self::Answered { retry_after, .. } => retry_after.unwrap_or(0).min(DAY_SECONDS),
            Self::Unanswered(_) => 0,
        };
        let pause = *PAUSES.get(usize::try_from(attempts - 1).ok()?)?;
        // What failed together should not come back together.
        Some(asked.max(pause + rand::random_range(0..=pause / 10)))
    }
}

pub async fn post(
    vault: &Vault,
    claim: &Claim,
    payload: &WebhookPayload,
) -> anyhow::Result<Outcome> {
    let (url, body, now) = (Url::parse(&claim.url)?, serde_json::to_string(payload)?, clock::now());
    let secret = vault.open(&claim.secret, &place(&claim.webhook_id))?;
    // It follows no redirect, and repeats nothing by itself.
    let client = planroom_harness::client_for(&url).context("no HTTP client could be made")?;
    let request = client
        .post(url)
        .timeout(DEADLINE)
        .header(header::CONTENT_TYPE, "application/json")
        .header("webhook-id", claim.id.to_string())
        .header("webhook-timestamp", now)
        .header("webhook-signature", signature::sign(&secret, claim.id, now, &body)?);
    Ok(match request.body(body).send().await {
        Ok(response) => {
            let wait = response.headers().get(header::RETRY_AFTER);
            let wait = wait.and_then(|wait| clock::retry_after(wait.to_str().ok()?));
            let retry_after = wait.map(|wait| wait.as_secs_f64().ceil() as i64);
            Outcome::Answered { status: response.status(), retry_after }
        }
        Err(error) => Outcome::Unanswered(describe(&error.without_url())),
    })
}

fn describe(error: &reqwest::Error) -> String {
    let root = successors(Some(error as &dyn Error), |&error| error.source()).last();
    let cause = root.map(ToString::to_string).unwrap_or_default().replace(char::is_control, " ");
    let problem = match (error.is_connect(), error.is_timeout()) {
        (true, _) => format!("Could not connect: {cause}"),
        (false, true) => format!("No answer within {} seconds", DEADLINE.as_secs()),
        (false, false) => format!("The connection failed: {cause}"),
    };
    clip(&problem, PROBLEM_CHARS)
}
