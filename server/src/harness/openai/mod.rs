//! OpenAI's chat completions, as the many endpoints that imitate it really speak them.

mod calls;
mod chunks;
pub mod models;
mod request;
mod surrogates;
mod thinking;

use chunks::Chunks;
use reqwest::{Method, RequestBuilder, Response, header};
use tokio::time::{Instant, timeout_at};

use super::{
    Endpoint, conversation::Conversation, fault::Fault, http, limits, reply::Output, sse::Framer,
};
use crate::secret::Secret;

/// A response under way. Dropping it closes the connection, which stops the model.
pub struct Answer {
    response: Response,
    framer: Framer,
    chunks: Chunks,
    /// Waits behind the output that came before it.
    fault: Option<Fault>,
    trailer_until: Option<Instant>,
}

pub async fn ask(
    endpoint: &Endpoint,
    conversation: &Conversation,
    key: Option<&Secret>,
    with_counts: bool,
) -> Result<Answer, Fault> {
    let address = format!("{}/chat/completions", endpoint.base_url.trim_end_matches('/'));
    let request = authorized(Method::POST, &address, key)?
        .header(header::ACCEPT, "text/event-stream, application/json")
        .json(&request::body(&endpoint.model, conversation, with_counts));
    let response = http::send(request).await?;
    Ok(Answer {
        response,
        framer: Framer::default(),
        chunks: Chunks::default(),
        fault: None,
        trailer_until: None,
    })
}

fn authorized(
    method: Method,
    address: &str,
    key: Option<&Secret>,
) -> Result<RequestBuilder, Fault> {
    let request = http::request(method, address)?;
    Ok(match key {
        Some(key) => request.bearer_auth(key.expose()),
        None => request,
    })
}

impl Answer {
    /// Waits for real output: comments and empty chunks do not end the wait.
    pub async fn next(&mut self) -> Result<Output, Fault> {
        loop {
            if let Some(output) = self.chunks.pop() {
                // Some endpoints say that they have finished in every chunk.
                self.trailer_until = None;
                return Ok(output);
            }
            if let Some(fault) = self.fault.take() {
                return Err(fault);
            }
            let outcome = if self.chunks.is_finished() {
                // The answer is whole. At worst its token counts are lost.
                let until =
                    *self.trailer_until.get_or_insert_with(|| Instant::now() + limits::TRAILER);
                let bytes = timeout_at(until, self.response.chunk()).await;
                self.take(bytes.ok().and_then(Result::ok).flatten().as_deref())
            } else {
                let bytes =
                    self.response.chunk().await.map_err(|error| Fault::transport(&error))?;
                self.take(bytes.as_deref())
            };
            self.fault = outcome.err();
        }
    }

    /// Takes more of the body, or its end.
    fn take(&mut self, bytes: Option<&[u8]>) -> Result<(), Fault> {
        match bytes {
            Some(bytes) => {
                self.framer.push(bytes)?.into_iter().try_for_each(|it| self.chunks.push(it))
            }
            None => {
                self.framer.finish().into_iter().try_for_each(|frame| self.chunks.push(frame))?;
                self.chunks.close()
            }
        }
    }
}
