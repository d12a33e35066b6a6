use nix::sys::signal::Signal;
use planroom_protocol::{Ending, close};
use serde_json::Value;

use crate::support::{stage::Stage, wait::until};

#[tokio::test]
async fn after_a_crash_the_text_stays_the_turn_is_not_run_again_and_the_queue_goes_on() {
    let mut stage = Stage::open().await;
    stage.alice.send("planner", "first").await;
    stage.bob.send("planner", "second").await;
    stage.model.next().await.text("half a ").text("thought");
    until("a checkpoint", async || {
        let page = stage.call(&stage.alice, "GET", "/entries", Value::Null).await;
        page["entries"][1]["text"] == "half a thought"
    })
    .await;
    stage.server.restart().await;

    // Nobody has the room open.
    let next = stage.model.next().await;
    assert!(next.prompt().ends_with("@bob: second"));
    next.text("recovered").end();
    stage.alice.resume(&stage.server).await;
    let endings: Vec<_> = stage.alice.turns(2).await.iter().map(|turn| turn.ending).collect();
    assert_eq!(endings, [Ending::Interrupted, Ending::Done]);
    assert_eq!(stage.alice.view().replies(), ["half a thought", "recovered"]);
    assert!(stage.alice.view().entries.values().all(|entry| !entry.streaming));
}

#[tokio::test]
async fn a_draining_server_finishes_its_turn_starts_no_other_and_closes_with_1012() {
    let Stage { alice, model, server, .. } =
        &mut Stage::open_with(&[("PLANROOM_DRAIN_SECONDS", "60")]).await;
    alice.send("planner", "first").await;
    alice.send("planner", "second").await;
    let call = model.next().await;
    server.signal(Signal::SIGTERM);
    until("the drain", async || !server.is_ready().await).await;
    call.text("finished").end();

    assert_eq!(alice.closed().await, close::RESTART);
    assert!(server.exited().await.success());
    let view = alice.view();
    assert_eq!((view.replies(), view.waiting.len(), view.busy), (vec!["finished"], 1, true));
    assert_eq!(model.call_count(), 1);
    server.restart().await;
    assert!(model.next().await.prompt().ends_with("@alice: second"));
}

#[tokio::test]
async fn a_turn_that_outlasts_the_drain_is_closed_with_all_of_its_text() {
    let Stage { alice, model, server, .. } =
        &mut Stage::open_with(&[("PLANROOM_DRAIN_SECONDS", "0")]).await;
    alice.send("planner", "go").await;
    model.next().await.text("every ").text("word");
    alice.until("the words", |view| view.replies() == ["every word"]).await;
    server.terminate().await;

    server.restart().await;
    alice.resume(server).await;
    assert_eq!(alice.turns(1).await[0].ending, Ending::Interrupted);
    assert_eq!(alice.view().replies(), ["every word"]);
}
