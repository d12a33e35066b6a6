//! Several servers on one database, and a database that fails.

mod crossing;
mod outage;
mod races;
mod takeover;

use crate::support::{client::Client, scratch::free_port, server::Server, stage::Stage};

/// Moves bob to another server, which the caller must keep.
async fn move_bob(stage: &mut Stage, env: &[(&str, &str)]) -> Server {
    let far = Server::start_on(&stage.database, env).await;
    stage.bob = Client::join(&far, &stage.bob.token, &stage.room).await;
    far
}

/// A bus at which nothing listens.
fn dead_bus() -> String {
    format!("nats://127.0.0.1:{}", free_port())
}
