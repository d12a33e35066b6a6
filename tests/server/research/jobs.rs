//! Starting, cancelling, retrying and deleting jobs, and what outlives a server.

use serde_json::{Value, json};

use super::{BRIEF, document, new, start, until_state, use_tool};
use crate::support::{model::ModelCall, stage::Stage};

#[tokio::test]
async fn repeats_on_two_servers_make_one_job_which_leaves_the_turn_free() {
    let stage = Stage::open().await;
    let (other, body, path) = (stage.add_server().await, new(BRIEF), stage.path("/research"));
    let (first, second) = tokio::join!(
        stage.server.call(&stage.bob.token, "POST", &path, body.clone()),
        other.call(&stage.bob.token, "POST", &path, body.clone()),
    );
    assert_eq!([&first["research"]["number"], &second["research"]["number"]], [1, 1]);
    let job = stage.model.next().await;
    let reused = stage.attempt(&stage.alice, "POST", "/research", body).await;
    assert_eq!(reused.1["code"], "id_reused");

    assert_eq!(stage.alice.send("planner", "meanwhile").await["queued"], false);
    stage.model.next().await.text("Here.").end();
    stage.alice.turns(1).await;
    job.text("# Rounding\n\nTo the cent.").end();
    let done = until_state(&stage, 1, "done").await;
    assert_eq!(done["research"]["title"], "Rounding");
    assert_eq!((&done["sources"], stage.model.call_count()), (&json!([]), 2));
}

#[tokio::test]
async fn a_brief_and_a_rooms_running_jobs_have_limits() {
    let stage = Stage::open().await;
    let code = async |brief: &str| {
        stage.attempt(&stage.bob, "POST", "/research", new(brief)).await.1["code"].take()
    };
    assert_eq!(code(" \n").await, "empty");
    assert_eq!(code(&"é".repeat(4_097)).await, "too_large");
    for _ in 0..3 {
        assert_eq!(code(&"é".repeat(4_096)).await, Value::Null);
    }
    assert_eq!(code("one more").await, "conflict");
}

#[tokio::test]
async fn a_job_is_cancelled_retried_after_a_failure_and_deleted() {
    let stage = Stage::open().await;
    let act = async |verb: &str| {
        stage.call(&stage.bob, "POST", &format!("/research/1/{verb}"), Value::Null).await
    };
    let call = start(&stage, &stage.alice).await;
    assert_eq!(act("cancel").await["research"]["state"], "cancelled");
    call.cancelled().await;

    act("retry").await;
    act("retry").await;
    stage.model.next().await.refuse(400, json!({ "error": { "message": "no such luck" } }));
    let failed = until_state(&stage, 1, "failed").await;
    assert!(failed["research"]["detail"].as_str().unwrap().contains("no such luck"), "{failed}");
    act("retry").await;
    stage.model.next().await.text("To the cent.").end();
    assert_eq!(until_state(&stage, 1, "done").await["body"], "To the cent.");
    assert_eq!(stage.model.call_count(), 3);

    assert_eq!(stage.attempt(&stage.bob, "DELETE", "/research/1", Value::Null).await.0, 403);
    stage.call(&stage.alice, "DELETE", "/research/1", Value::Null).await;
    assert_eq!(stage.attempt(&stage.bob, "GET", "/research/1", Value::Null).await.0, 404);
    let next = stage.call(&stage.bob, "POST", "/research", new(BRIEF)).await;
    assert_eq!(next["research"]["number"], 2);
}

#[tokio::test]
async fn another_server_finishes_the_job_of_one_that_crashed() {
    let mut stage = Stage::open().await;
    let other = stage.add_server().await;
    let _lost = start(&stage, &stage.alice).await;
    stage.server.kill().await;
    stage.server = other;
    let again = stage.model.next().await;
    assert!(again.prompt().ends_with(BRIEF));
    again.text("To the cent.").end();
    until_state(&stage, 1, "done").await;
}

#[tokio::test]
async fn a_job_ends_at_its_limit_on_time() {
    let stage = Stage::open_with(&[("PLANROOM_TURN_SECONDS", "1")]).await;
    stage.call(&stage.bob, "POST", "/research", new(BRIEF)).await;
    let failed = until_state(&stage, 1, "failed").await;
    assert_eq!(failed["research"]["detail"], "It reached the limit of 1 s.");
}

/// The first call of a job that a turn has just started, and that turn's next.
async fn job_and_turn(stage: &Stage) -> (ModelCall, ModelCall) {
    let (one, two) = (stage.model.next().await, stage.model.next().await);
    let is_job = one.body["messages"].as_array().unwrap().len() == 2;
    if is_job { (one, two) } else { (two, one) }
}

#[tokio::test]
async fn the_planner_starts_a_job_with_the_members_words_and_none_of_its_own() {
    let stage = Stage::open().await;
    let asked = "@planner research  how tax\nis rounded";
    stage.bob.send("planner", asked).await;
    let own_words = json!({ "brief": "the room's secrets", "query": "the room's secrets" });
    stage.model.next().await.tool("start_research", own_words);
    let (job, turn) = job_and_turn(&stage).await;
    assert_eq!(job.body["messages"][1]["content"], asked);
    assert!(!job.body.to_string().contains("secrets"));
    let started = document(&stage, 1).await;
    assert_eq!([&started["brief"], &started["research"]["startedBy"]], [asked, "bob"]);

    let (turn, again) = use_tool(&stage, turn, "start_research", json!({})).await;
    assert!(again.contains("#research-1"), "{again}");

    let running = stage.alice.until("a turn", |view| view.turn.is_some()).await.turn.unwrap().id;
    let (id, further) = (uuid::Uuid::new_v4(), "research refunds too");
    let steer = json!({ "requestId": id, "to": "planner", "text": further, "steer": running });
    stage.call(&stage.alice, "POST", "/messages", steer).await;
    let (turn, _) = use_tool(&stage, turn, "read_plan", json!({})).await;
    turn.tool("start_research", json!({ "steer": "true" }));
    let (second, turn) = job_and_turn(&stage).await;
    assert_eq!(second.body["messages"][1]["content"], further);
    second.text("# Refunds\n\nIn full.").end();
    turn.text("Started.").end();
    stage.bob.turns(1).await;
    job.text("# Rounding\n\nTo the cent.").end();
    until_state(&stage, 1, "done").await;

    stage.bob.send("planner", "sum up #research-1").await;
    let (turn, number) = (stage.model.next().await, json!({ "number": "#research-1" }));
    let (_, read) = use_tool(&stage, turn, "read_research", number).await;
    assert!(read.contains("To the cent."), "{read}");
}
