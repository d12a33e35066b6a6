//! Upgrades a request to a WebSocket.

use std::convert::Infallible;

use axum::{
    extract::{
        FromRequestParts,
        ws::{WebSocket, WebSocketUpgrade},
    },
    http::request::Parts,
    response::Response,
};
use planroom_protocol::Refusal;

use crate::error::Result;

/// The default is 128 KiB each way, which would be most of what an idle socket costs.
const READ_BUFFER_BYTES: usize = 1 << 10;
const WRITE_BUFFER_BYTES: usize = 16 << 10;

/// Refuses a plain request only when it is accepted, so that access is checked first.
pub struct Upgrade(Option<WebSocketUpgrade>);

impl<S: Send + Sync> FromRequestParts<S> for Upgrade {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Infallible> {
        Ok(Self(WebSocketUpgrade::from_request_parts(parts, state).await.ok()))
    }
}

/// Whether reading failed because a message was too long. axum does not export the error's type.
pub fn too_long(error: &axum::Error) -> bool {
    error.to_string().contains("Message too long")
}

impl Upgrade {
    pub fn accept<F: Future<Output = ()> + Send + 'static>(
        self,
        message_bytes: usize,
        serve: impl FnOnce(WebSocket) -> F + Send + 'static,
    ) -> Result<Response> {
        let upgrade = self.0.ok_or_else(|| {
            Refusal::invalid("This route is a WebSocket. A proxy must pass the Upgrade header on.")
        })?;
        Ok(upgrade
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(WRITE_BUFFER_BYTES)
            .max_message_size(message_bytes)
            .max_frame_size(message_bytes)
            .on_upgrade(serve))
    }
}
