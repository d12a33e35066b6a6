//! Lending a credential to a room, and taking it back.

mod ownership;
mod terms;
mod usage;
mod withdrawal;

use crate::support::{client::Client, stage::Stage};

const ALICES_KEY: &str = "key-that-alice-owns";
const BOBS_KEY: &str = "key-that-bob-owns";
const CREDENTIAL: &str = "/me/credentials/scripted";

/// Runs a turn of 100 tokens in and 10 out, and returns the key that it ran on.
async fn key_of_turn(stage: &Stage, member: &Client) -> Option<String> {
    let ended = member.view().entries.values().filter(|entry| entry.receipt.is_some()).count();
    member.send("planner", "go").await;
    let call = stage.model.next().await;
    call.text("ok").usage(100, 10).end();
    stage.alice.turns(ended + 1).await;
    stage.bob.turns(ended + 1).await;
    call.key
}
