use planroom_protocol::{Ending, limits};
use serde_json::json;
use uuid::Uuid;

use crate::support::stage::Stage;

#[tokio::test]
async fn requests_take_turns_in_order_and_the_room_stays_busy_between_them() {
    let Stage { alice, bob, model, .. } = &Stage::open().await;
    assert_eq!(alice.send("planner", "first").await["queued"], false);
    assert_eq!(bob.send("planner", "second").await["queued"], true);
    alice.send("planner", "third").await;
    assert_eq!(alice.view().messages(), ["first"]);
    for reply in ["one", "two", "three"] {
        model.next().await.text(reply).end();
    }
    bob.turns(3).await;

    let texts: Vec<_> = bob.view().entries.into_values().map(|entry| entry.text).collect();
    assert_eq!(texts, ["first", "one", "second", "two", "third", "three"]);
    let states = bob.frames().into_iter().filter(|frame| frame["kind"] == "chat:state");
    assert_eq!(states.filter(|state| state["busy"] == false).count(), 1);
}

#[tokio::test]
async fn only_its_author_withdraws_a_request_and_a_repeat_does_not_revive_it() {
    let Stage { alice, bob, model, .. } = &Stage::open().await;
    alice.send("planner", "running").await;
    let id = Uuid::new_v4().to_string();
    bob.send_as(&id, "planner", "never").await;
    assert_eq!(bob.send_as(&id, "planner", "never").await["queued"], true);
    let unqueue = json!({ "kind": "chat:unqueue", "id": id });
    assert_eq!(alice.ask(unqueue.clone()).await["code"], "forbidden");
    assert_eq!(bob.ask(unqueue.clone()).await["kind"], "chat:unqueue");
    assert_eq!(bob.ask(unqueue).await["code"], "not_found");

    let repeat = bob.send_as(&id, "planner", "never").await;
    assert_eq!((&repeat["replayed"], &repeat["queued"]), (&json!(true), &json!(false)));
    model.next().await.text("done").end();
    bob.turns(1).await;
    assert_eq!(bob.view().messages(), ["running"]);
}

#[tokio::test]
async fn a_full_queue_refuses_new_requests_but_not_repeats_or_talk() {
    let Stage { alice, .. } = &Stage::open().await;
    let id = Uuid::new_v4().to_string();
    alice.send_as(&id, "planner", "running").await;
    for n in 0..limits::QUEUE_LENGTH {
        assert_eq!(alice.send("planner", &n.to_string()).await["queued"], true);
    }
    assert_eq!(alice.send("planner", "one more").await["code"], "queue_full");
    assert_eq!(alice.send_as(&id, "planner", "running").await["replayed"], true);
    assert_eq!(alice.send("room", "talk").await["kind"], "chat:send");
}

#[tokio::test]
async fn a_queue_of_text_that_swells_as_json_still_lets_members_join() {
    let Stage { alice, server, .. } = &mut Stage::open().await;
    let swollen = "\u{1}".repeat(limits::MESSAGE_BYTES);
    while alice.send("planner", &swollen).await["code"] != "queue_full" {}
    let history = alice.connect(server, None).await.to_string();
    assert!(history.len() + limits::PAGE_BYTES < limits::SOCKET_BACKLOG_BYTES);
}

#[tokio::test]
async fn two_clicks_on_stop_end_one_turn_and_keep_its_text() {
    let Stage { alice, bob, model, .. } = &Stage::open().await;
    alice.send("planner", "first").await;
    alice.send("planner", "second").await;
    let call = model.next().await;
    call.text("half").text(" a thought");
    let view = bob.until("the words", |view| view.replies() == ["half a thought"]).await;

    let stop = json!({ "kind": "chat:abort", "turn": view.turn.unwrap().id });
    assert_eq!(bob.ask(stop.clone()).await["stopped"], true);
    assert_eq!(alice.ask(stop).await["stopped"], false);
    call.cancelled().await;
    let next = model.next().await;
    assert!(next.prompt().contains("@bob stopped the Planner."));
    next.text("done").end();

    let endings: Vec<_> = alice.turns(2).await.iter().map(|receipt| receipt.ending).collect();
    assert_eq!(endings, [Ending::Stopped, Ending::Done]);
    assert_eq!(alice.view().replies(), ["half a thought", "done"]);
}

#[tokio::test]
async fn a_turn_that_is_stopped_while_it_opens_never_calls_the_model() {
    let stage = Stage::open().await;
    // Opening waits for the provider's row.
    let holder = stage.database.hold("BEGIN; SELECT FROM providers FOR UPDATE").await;
    stage.alice.send("planner", "never mind").await;
    assert_eq!(stage.bob.stop().await["stopped"], true);
    drop(holder);

    stage.alice.send("planner", "this one").await;
    let call = stage.model.next().await;
    assert!(call.prompt().contains("this one"));
    call.text("ok").end();
    stage.alice.turns(2).await;
    assert_eq!(stage.model.call_count(), 1);
}

#[tokio::test]
async fn a_mention_decides_where_a_message_without_a_destination_goes() {
    let Stage { alice, model, .. } = &Stage::open().await;
    for text in ["write to ops@planner.example about `@planner`", "over to you, @Planner"] {
        alice.ask(json!({ "kind": "chat:send", "requestId": Uuid::new_v4(), "text": text })).await;
    }
    model.next().await.text("ok").end();
    alice.turns(1).await;
    assert_eq!(model.call_count(), 1);
}
