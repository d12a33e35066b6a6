//! The plan's socket: reads its messages and hands them to the plan.

use std::{pin::pin, time::Duration};

use axum::{
    extract::{
        State,
        ws::{Message, WebSocket},
    },
    response::Response,
};
use futures_util::{StreamExt, stream::SplitStream};
use planroom_protocol::{Handle, Role, RoomId, close, limits};
use tokio::time::{Instant, interval_at, sleep_until};

use super::{
    Path, Route,
    plan::require,
    socket::{Upgrade, too_long},
};
use crate::{
    access::Caller,
    app::App,
    error::Result,
    outbox::{self, Outbox, SILENCE_LIMIT},
    plan::{Link, Peer},
};

const KEEP_ALIVE_EVERY: Duration = Duration::from_secs(15);

pub fn routes() -> Vec<Route> {
    vec![Route::get("/plans/{id}", connect)]
}

async fn connect(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
    upgrade: Upgrade,
) -> Result<Response> {
    let handle = caller.handle()?.clone();
    app.limits.connection(&handle)?;
    require(&app, &caller, &room, Role::Viewer).await?;
    let tasks = app.tasks.clone();
    upgrade.accept(limits::PLAN_UPDATE_BYTES, move |socket| {
        tasks.track_future(serve(app, caller, handle, room, socket))
    })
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
            Some(Err(error)) if too_long(&error) => {
                let reason = format!("A message has at most {} bytes.", limits::PLAN_UPDATE_BYTES);
                outbox.close(close::UPDATE_TOO_LARGE, &reason);
                return true;
            }
            Some(Err(_)) | None => return false,
        }
        heard_at = Instant::now();
    }
}
