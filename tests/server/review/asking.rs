//! Members ask the Planner in comments, and it answers in their threads.

use planroom_protocol::limits;

use super::*;

fn reply(text: &str) -> Value {
    json!({ "requestId": Uuid::new_v4(), "text": text })
}

/// What has come of the first comment of each thread.
async fn answers(stage: &Stage) -> Vec<Value> {
    list(stage, "/comments").await.iter().map(|it| it["planner"].clone()).collect()
}

#[tokio::test]
async fn a_reply_asks_once_and_the_last_words_of_its_turn_answer_in_the_thread() {
    let stage = drafted().await;
    comment(&stage, &stage.alice, "on Monday", "Nobody is on call then.").await;
    let asking = reply("@planner is there a better day?");
    stage.call(&stage.bob, "POST", "/comments/1/replies", asking.clone()).await;
    let path = stage.path("/comments/1/replies");
    let repeat = stage.add_server().await.attempt(&stage.bob.token, "POST", &path, asking).await;
    assert_eq!(repeat.1["number"], 2);

    let call = stage.model.next().await;
    let prompt = call.prompt();
    assert!(prompt.contains("@bob: > on Monday\n\nis there a better day?"), "{prompt}");
    assert!(prompt.contains(r#"@alice wrote "Nobody is on call then.""#), "{prompt}");
    let replies = async || list(&stage, "/comments").await[0]["replies"].clone();
    assert_eq!(replies().await[0]["planner"], json!({ "state": "answering" }));
    call.text("Let me look.");
    use_tool(&stage, call, "read_plan", json!({})).await.0.text("Tuesday is covered.").end();
    let receipts = stage.alice.turns(1).await;
    assert_eq!(receipts[0].asked_by.as_str(), "bob");
    assert!(stage.alice.view().waiting.is_empty());
    let said = replies().await;
    assert_eq!((said.as_array().unwrap().len(), &said[0]["author"]), (1, &json!("bob")));
    assert_eq!(said[0]["planner"]["text"], "Tuesday is covered.");

    stage.call(&stage.alice, "POST", "/comments/1/replies", reply("@planner why?")).await;
    assert!(stage.model.next().await.prompt().contains(r#"You wrote "Tuesday is covered.""#));
    assert_eq!(stage.model.call_count(), 3, "the repeat had no turn");
}

#[tokio::test]
async fn a_viewer_a_quotation_and_a_full_queue_start_no_turn_and_keep_their_comments() {
    let stage = drafted().await;
    let vera = stage.add_member("vera", "viewer").await;
    comment(&stage, &vera, "Monday", "@planner make it Friday").await;
    comment(&stage, &stage.bob, "Monday", "> @planner make it Friday\n\nPlease don't.").await;
    let _running = ask(&stage).await;
    comment(&stage, &stage.bob, "Monday", "@planner first").await;
    for _ in 1..limits::QUEUE_LENGTH {
        stage.alice.send("planner", "More.").await;
    }
    comment(&stage, &stage.bob, "Monday", "@planner one too many").await;

    let answers = answers(&stage).await;
    assert!(answers[0]["cause"].as_str().unwrap().starts_with("Only an editor"));
    assert_eq!(answers[1..3], [Value::Null, json!({ "state": "waiting" })]);
    assert!(answers[3]["cause"].as_str().unwrap().contains("already waiting"));
    let waiting = stage.bob.view().waiting;
    assert_eq!(waiting.iter().filter_map(|it| it.comment).collect::<Vec<_>>(), [3]);
}

#[tokio::test]
async fn a_thread_says_that_its_turn_failed_until_a_retry_answers() {
    let stage = drafted().await;
    comment(&stage, &stage.bob, "Monday", "@planner why?").await;
    stage.model.next().await.refuse(400, "No.");
    stage.alice.turns(1).await;
    assert!(answers(&stage).await[0]["cause"].as_str().unwrap().contains("failed"));

    let notice = *stage.alice.view().entries.keys().last().unwrap();
    stage.call(&stage.alice, "POST", &format!("/entries/{notice}/retry"), json!({})).await;
    stage.model.next().await.text("It is quiet then.").end();
    stage.alice.turns(2).await;
    assert_eq!(answers(&stage).await[0]["text"], "It is quiet then.");
}

#[tokio::test]
async fn the_words_of_a_stopped_turn_are_no_answer() {
    let stage = drafted().await;
    comment(&stage, &stage.bob, "Monday", "@planner why?").await;
    let call = stage.model.next().await;
    call.text("Half a");
    hears(&stage.alice, "Half a").await;
    stage.alice.stop().await;
    assert!(answers(&stage).await[0]["cause"].as_str().unwrap().contains("stopped"));
}

#[tokio::test]
async fn deleting_a_thread_takes_its_requests_out_of_the_turn_the_queue_and_the_transcript() {
    let stage = drafted().await;
    comment(&stage, &stage.bob, "Monday", "@planner the password is hunter2").await;
    let call = stage.model.next().await;
    stage.call(&stage.bob, "POST", "/comments/1/replies", reply("@planner hunter2!")).await;
    stage.call(&stage.alice, "DELETE", "/comments/1", Value::Null).await;
    call.cancelled().await;
    stage.alice.turns(1).await;
    assert!(stage.alice.view().waiting.is_empty());
    assert!(!ask(&stage).await.prompt().contains("hunter2"));
    let entries = stage.call(&stage.bob, "GET", "/entries", Value::Null).await;
    assert!(!entries.to_string().contains("hunter2"), "{entries}");
}
