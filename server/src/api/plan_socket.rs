//! The plan's socket: reads its messages and hands them to the plan.

use std::{pin::pin, time::Duration};

use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket, rejection::WebSocketUpgradeRejection},
    },
    response::Response,
};
use futures_util::{StreamExt, stream::SplitStream};
use planroom_protocol::{Handle, Refusal, Role, RoomId, close, limits};
use tokio::time::{Instant, interval_at, sleep_until};

use super::{Path, Route, plan::require};
use crate::{
    access::Caller,
    app::App,
    error::Result,
    outbox::{self, Outbox, SILENCE_LIMIT},
    plan::{Link, Peer},
};

/// The default would cost an idle socket 128 KiB.
const READ_BUFFER_BYTES: usize = 1_024;
const KEEP_ALIVE_EVERY: Duration = Duration::from_secs(15);

pub fn routes() -> Vec<Route> {
    vec![Route::get("/plans/{id}", connect)]
}

async fn connect(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response> {
    let handle = caller.handle()?.clone();
    app.limits.connection(&handle)?;
    require(&app, &caller, &room, Role::Viewer).await?;
    let upgrade = upgrade
        .map_err(|_| Refusal::invalid("This path takes a WebSocket that speaks y-websocket."))?
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(limits::PLAN_UPDATE_BYTES)
        .max_message_size(limits::PLAN_UPDATE_BYTES);
    let tasks = app.tasks.clone();
    Ok(upgrade.on_upgrade(move |it| tasks.track_future(serve(app, caller, handle, room, it))))
}

async fn serve(app: App, caller: Caller, handle: Handle, room: RoomId, socket: WebSocket) {
    let (sink, mut stream) = socket.split();
    let (outbox, writer) = outbox::channel();
    let peer = Peer::new(handle, caller.require_writable().is_err(), outbox.clone());
    let mut link = app.plans.join(&room, peer, app.settings.rate_limits).await;
    let mut writing = pin!(writer.run(sink));
    let closed_by_us = tokio::select! {
        biased;
        () = app.watch.ended(&caller) => {
            outbox.close(close::ACCESS_WITHDRAWN, "This session or token has ended.");
            true
        }
        () = &mut writing => false,
        closed_by_us = read(&mut stream, &mut link, &outbox) => closed_by_us,
    };
    link.leave().await;
    if closed_by_us {
        writing.await;
    }
}

/// Reads until the client is gone, or until this closes the socket, which returns true.
async fn read(stream: &mut SplitStream<WebSocket>, link: &mut Link, outbox: &Outbox) -> bool {
    let mut keep_alive = interval_at(Instant::now() + KEEP_ALIVE_EVERY, KEEP_ALIVE_EVERY);
    let mut heard_at = Instant::now();
    loop {
        let message = tokio::select! {
            message = stream.next() => message,
            _ = keep_alive.tick() => {
                link.keep_alive();
                continue;
            }
            () = sleep_until(heard_at + SILENCE_LIMIT) => None,
        };
        match message {
            Some(Ok(Message::Binary(bytes))) => link.receive(&bytes).await,
            Some(Ok(Message::Text(_))) => {
                outbox.close(close::UPDATE_REFUSED, "This socket takes binary messages only.");
                return true;
            }
            Some(Ok(_)) => {}
            // axum does not export the type of this error.
            Some(Err(error)) if error.to_string().contains("Message too long") => {
                let reason = format!("A message has at most {} bytes.", limits::PLAN_UPDATE_BYTES);
                outbox.close(close::UPDATE_TOO_LARGE, &reason);
                return true;
            }
            Some(Err(_)) | None => return false,
        }
        heard_at = Instant::now();
    }
}
