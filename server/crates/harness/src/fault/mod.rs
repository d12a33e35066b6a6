//! Why a request to a model failed, what can be done about it, and how the room is told.

mod provider_error;

use std::{error::Error, time::Duration};

use planroom_base::{clock, secret::Scrubber};
use provider_error::ProviderError;
use reqwest::{StatusCode, header::HeaderMap};

use super::{Failure, limits};
pub use provider_error::is_about_images;

/// It may hold a key until [`Fault::into_failure`] has scrubbed it, so it cannot be printed.
pub struct Fault {
    pub kind: Kind,
    cause: String,
    /// The provider's or the network's own words.
    quote: String,
    remedy: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// The same request may succeed later, at a time that the provider may have named.
    Passing(Option<Duration>),
    Unauthorized,
    /// The prompt is too long for the model.
    Overflow,
    /// The endpoint does not know the field that asks for token counts.
    CountsRefused,
    ToolsRefused,
    /// The endpoint cannot hold a reply to a schema, or not to this one.
    SchemaRefused,
    /// The model does not take the effort, or not in the form that it was asked for.
    EffortRefused,
    /// The model takes tools only with its reasoning off.
    EffortBarsTools,
    /// The model is served only through the Responses API.
    ResponsesOnly,
    TemperatureRefused,
    /// The model's reasoning cannot be shown, or not to this account.
    SummaryRefused,
    /// The model has no reasoning to send encrypted.
    SealingRefused,
    CacheKeyRefused,
    CacheMarksRefused,
    /// The provider wants reasoning back with a message that has none.
    ReasoningMissing,
    /// The provider does not accept the reasoning that went back to it.
    EchoRefused,
    /// The model cannot write as much as it was allowed to.
    LengthRefused,
    UnknownModel,
    ImagesRefused,
    Lasting,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            kind: Kind::Lasting,
            cause: cause.into(),
            quote: String::new(),
            remedy: String::new(),
        }
    }

    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    pub fn past_limit(what: &str, bytes: usize) -> Self {
        Self::new(format!("{what} went past the limit of {} KiB.", bytes >> 10))
    }

    pub fn long_arguments() -> Self {
        Self::past_limit("A tool call's arguments", limits::ARGUMENT_BYTES)
    }

    pub fn too_many_calls() -> Self {
        Self::new(format!("The model called over {} tools at once.", limits::STEP_CALLS))
    }

    pub fn too_many_parts() -> Self {
        Self::new(format!("The model's answer has over {} parts.", limits::STEP_BLOCKS))
    }

    pub fn truncated(read: u64) -> Self {
        let cause =
            format!("The endpoint read only {read} tokens of the prompt, and dropped the rest.");
        Self { kind: Kind::Overflow, ..Self::new(cause) }.remedy(
            "An admin can raise its context size. Ollama takes it from OLLAMA_CONTEXT_LENGTH.",
        )
    }

    pub fn silence(limit: Duration) -> Self {
        Self::new(format!("The model was silent for {limit:?}."))
    }

    pub fn cut_short() -> Self {
        let cause = "The connection to the model closed before its answer was finished.";
        Self { kind: Kind::Passing(None), ..Self::new(cause) }
    }

    pub fn redirect(target: &str) -> Self {
        Self { quote: target.to_owned(), ..Self::new("The endpoint redirects to another address.") }
            .remedy("A key is never sent on. An admin can make that the provider's address.")
    }

    pub fn transport(error: &reqwest::Error) -> Self {
        let root = std::iter::successors(Some(error as &dyn Error), |&error| error.source()).last();
        let quote = root.map(ToString::to_string).unwrap_or_default();
        if !error.is_connect() {
            return Self { quote, ..Self::cut_short() };
        }
        let kind = if quote.contains("certificate") { Kind::Lasting } else { Kind::Passing(None) };
        let place = error.url().map(|url| format!(" at {}", url.origin().ascii_serialization()));
        let cause = format!("The model could not be reached{}.", place.unwrap_or_default());
        Self { kind, quote, ..Self::new(cause) }
            .remedy("Check the address, and that the model's server is running.")
    }

    /// A response whose status is an error.
    pub fn refused(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let provider_error = ProviderError::read(body);
        let (kind, cause, remedy) = provider_error.judge(Some(status.as_u16()));
        let cause = format!("{cause} (HTTP {}).", status.as_u16());
        let wait = retry_after(headers).or_else(|| provider_error.wait());
        let fault = Self { kind, quote: provider_error.message, ..Self::new(cause) }.remedy(remedy);
        match (kind, wait) {
            (Kind::Passing(_), Some(wait)) if wait > limits::RETRY_AFTER => {
                Self { kind: Kind::Lasting, ..fault }
                    .remedy(format!("It asks for a wait of {} seconds.", wait.as_secs()))
            }
            (Kind::Passing(_), wait) => Self { kind: Kind::Passing(wait), ..fault },
            _ => fault,
        }
    }

    /// An error inside a response whose status was success.
    pub fn reported(body: &str) -> Self {
        let provider_error = ProviderError::read(body);
        let (kind, cause, remedy) = provider_error.judge(provider_error.status);
        Self { kind, quote: provider_error.message, ..Self::new(format!("{cause}.")) }
            .remedy(remedy)
    }

    /// A response that is not what was `expected` at all, such as a web page.
    pub fn unreadable(expected: &str, body: &str) -> Self {
        let cause = format!("The endpoint sent something other than {expected}.");
        Self { quote: ProviderError::read(body).message, ..Self::new(cause) }
            .remedy("Check the provider's address, which usually ends in /v1.")
    }

    /// Judges again the answer to a request that held images. Some servers refuse them with a
    /// status that is otherwise worth a retry.
    pub fn with_images(self) -> Self {
        // A router answers 404 when it has the model, but nowhere that it takes images.
        let is_open = matches!(self.kind, Kind::Lasting | Kind::Passing(_) | Kind::UnknownModel);
        if is_open && is_about_images(&self.quote) {
            let refused = Self::new("The model did not take the attached images.");
            return Self { kind: Kind::ImagesRefused, quote: self.quote, ..refused };
        }
        self
    }

    pub fn into_failure(self, scrubber: &Scrubber) -> Failure {
        // Scrubbed before it is cut, or the cut could leave half a key.
        let quote = one_line(&scrubber.error(&self.quote));
        let mut text = self.cause;
        if !quote.is_empty() {
            text = format!("{}: “{quote}”", text.trim_end_matches('.'));
        }
        let text = format!("{text} {}", self.remedy).trim_end().to_owned();
        match self.kind {
            Kind::Unauthorized => Failure::Unauthorized(text),
            Kind::Overflow => Failure::Overflow(text),
            Kind::UnknownModel => Failure::UnknownModel(text),
            Kind::ImagesRefused => Failure::ImagesRefused(text),
            _ => Failure::Other(text),
        }
    }
}

fn one_line(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let line = words.join(" ").replace(char::is_control, "\u{fffd}");
    match line.char_indices().nth(limits::QUOTE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let precise = header("retry-after-ms").and_then(|millis| millis.trim().parse::<f64>().ok());
    precise
        .and_then(|millis| Duration::try_from_secs_f64(millis / 1_000.0).ok())
        .or_else(|| clock::retry_after(header("retry-after")?))
}
