//! When an agent's session is reused, and when it is not.

use uuid::Uuid;

use super::*;
use crate::{
    attachments::{carrying, png},
    finding::write_plan,
    support::{client::Client, git::GitHost, wait::until},
};

/// What the stand-in was told last, and whether that opened its session.
fn told(call: &ModelCall) -> (&str, bool) {
    let messages = call.body["messages"].as_array().unwrap();
    (messages.last().unwrap()["content"].as_str().unwrap(), messages.len() == 1)
}

async fn starts_anew(stage: &Stage) -> bool {
    told(&exchange(stage, "Next", "Yes.").await).1
}

#[tokio::test]
#[ignore = "needs Node"]
async fn a_reused_session_is_told_only_what_happened_since() {
    let stage = stand_in().await;
    let first = exchange(&stage, "We bill in euros", "Noted.").await;
    stage.bob.send("room", "And monthly").await;
    let decision = json!({ "requestId": Uuid::new_v4(), "text": "No refunds" });
    stage.call(&stage.bob, "POST", "/decisions", decision).await;
    let second = exchange(&stage, "Sum it up", "Yes.").await;
    let (news, _) = told(&second);
    for new in ["@bob: And monthly", "No refunds", "@alice: Sum it up"] {
        assert!(news.contains(new), "{new} in {news}");
    }
    for old in ["You are the Planner", "euros", "Noted."] {
        assert!(!news.contains(old), "{old} in {news}");
    }
    assert_eq!(first.body["self"]["pid"], second.body["self"]["pid"]);
}

#[tokio::test]
#[ignore = "needs Node"]
async fn another_model_owner_or_key_and_a_doubtful_binding_each_start_a_new_session() {
    let stage = stand_in().await;
    assert!(starts_anew(&stage).await && !starts_anew(&stage).await);
    let larger = json!({ "kind": "acp", "agent": "tested", "model": "large", "keepSecret": true });
    provide(&stage, larger).await;
    assert!(starts_anew(&stage).await);
    for key in [ALICES_KEY, "alices-second-key-0123456789"] {
        stage.store_key(&stage.alice, key).await;
        assert!(starts_anew(&stage).await);
    }
    for damage in [
        r#"UPDATE agent_sessions SET binding = binding || '{"version": 2}'"#,
        "UPDATE agent_sessions SET binding = '[]'",
        // As a server leaves it that dies while the agent makes the session.
        "UPDATE agent_sessions SET binding = NULL",
    ] {
        stage.database.hold(damage).await;
        assert!(starts_anew(&stage).await, "{damage}");
    }
    assert!(!starts_anew(&stage).await);
}

#[tokio::test]
#[ignore = "needs Node"]
async fn a_deleted_comment_is_not_left_in_the_session() {
    let stage = stand_in().await;
    write_plan(&stage, "Ship on Monday.").await;
    let comment = json!({ "requestId": Uuid::new_v4(), "quote": "Monday", "text": "Not for you" });
    stage.call(&stage.bob, "POST", "/comments", comment).await;
    assert!(told(&exchange(&stage, "One", "Yes.").await).0.contains("Not for you"));
    stage.call(&stage.bob, "DELETE", "/comments/1", Value::Null).await;
    let next = exchange(&stage, "Two", "Yes.").await;
    assert!(!next.body.to_string().contains("Not for you"));
}

#[tokio::test]
#[ignore = "needs Node"]
async fn a_refresh_to_another_commit_starts_a_new_session() {
    let host = GitHost::start().await;
    let repository = host.create("acme/billing");
    repository.write("README.md", "One\n").commit("Start");
    let stage = stand_in_with(&format!("[[workspaces.git_hosts]]\nurl = '{}'", host.origin)).await;
    let is_new_after = async |method, path, body| {
        stage.call(&stage.alice, method, path, body).await;
        starts_anew(&stage).await
    };
    assert!(starts_anew(&stage).await);
    let source = json!({ "source": { "kind": "git", "url": host.url("acme/billing") } });
    assert!(is_new_after("PUT", "/workspace", source).await);
    assert!(!is_new_after("POST", "/workspace/refresh", Value::Null).await);
    repository.write("README.md", "Two\n").commit("Go on");
    assert!(is_new_after("POST", "/workspace/refresh", Value::Null).await);
}

#[tokio::test]
#[ignore = "needs Node"]
async fn a_stopped_turn_is_told_again_and_two_in_a_row_retire_the_session() {
    let stage = stand_in().await;
    let stopped = async |request| {
        ask(&stage, request).await;
        stage.alice.stop().await;
        ending(&stage).await;
    };
    exchange(&stage, "One", "Yes.").await;
    stopped("The stopped request").await;
    let next = exchange(&stage, "Two", "Yes.").await;
    assert!(matches!(told(&next), (news, false) if news.contains("The stopped request")));
    stopped("Three").await;
    stopped("Four").await;
    assert!(starts_anew(&stage).await);
}

#[tokio::test]
#[ignore = "needs Node"]
async fn a_reset_closes_the_session_and_removes_its_home_even_during_a_turn() {
    let stage = stand_in().await;
    let reset = async || stage.call(&stage.bob, "DELETE", "/agent-session", Value::Null).await;
    let first = exchange(&stage, "One", "Yes.").await;
    let home = homes(&stage).join(session(&stage).await.unwrap());
    assert!(home.exists());
    reset().await;
    shown(&stage, "@bob reset the agent's session.").await;
    closed(&first).await;

    let running = ask(&stage, "Two").await;
    assert!(told(&running).1);
    reset().await;
    running.text("Yes.").end();
    assert_eq!((ending(&stage).await.0, session(&stage).await), (Ending::Done, None));
    assert!(starts_anew(&stage).await);
    until("the home to go", async || !home.exists()).await;
}

#[tokio::test]
#[ignore = "needs Node"]
async fn an_idle_process_closes_and_its_session_goes_on() {
    let stage = stand_in_with("idle_seconds = 0").await;
    closed(&exchange(&stage, "One", "Yes.").await).await;
    assert!(!starts_anew(&stage).await);
}

#[tokio::test]
#[ignore = "needs Node"]
async fn an_idle_process_does_not_keep_a_key_withdrawn_through_another_server() {
    let stage = stand_in().await;
    let other = stage.add_server().await;
    stage.store_key(&stage.alice, ALICES_KEY).await;
    let key = format!("/me/credentials/{PROVIDER}");
    for withdrawal in [stage.path("/owner"), key] {
        stage.call(&stage.alice, "PUT", "/owner", json!({})).await;
        let call = exchange(&stage, "Hello", "Yes.").await;
        assert_eq!(call.key.as_deref(), Some(ALICES_KEY));
        other.call(&stage.alice.token, "DELETE", &withdrawal, Value::Null).await;
        closed(&call).await;
    }
}

#[tokio::test]
#[ignore = "needs Node"]
async fn another_server_takes_the_next_turn_and_the_first_lets_go() {
    let stage = stand_in().await;
    let first = exchange(&stage, "One", "Yes.").await;
    let mut other = stage.server.twin();
    other.restart().await;
    let bob = Client::join(&other, &stage.bob.token, &stage.room).await;
    bob.send("planner", "Two").await;
    let second = stage.model.next().await;
    assert!(!told(&second).1, "it has the same disk, so it resumes");
    second.text("From the other server.").end();
    stage.alice.turns(2).await;
    closed(&first).await;
    let third = exchange(&stage, "Three", "Yes.").await;
    assert_eq!(third.prompt().matches("From the other server.").count(), 1);
}

#[tokio::test]
#[ignore = "needs Node"]
async fn a_deleted_message_is_forgotten() {
    let stage = stand_in().await;
    exchange(&stage, "The password is swordfish", "Noted.").await;
    stage
        .call(
            &stage.alice,
            "DELETE",
            &format!("/entries/{}", pos_of(&stage, "swordfish")),
            Value::Null,
        )
        .await;
    assert!(!exchange(&stage, "Next", "Yes.").await.prompt().contains("swordfish"));
}

fn pos_of(stage: &Stage, text: &str) -> i64 {
    stage.alice.view().entries.values().find(|entry| entry.text.contains(text)).unwrap().pos
}

#[tokio::test]
#[ignore = "needs Node"]
async fn the_room_chooses_among_the_agents_models_and_a_new_effort_keeps_the_session() {
    let stage = stand_in().await;
    let listed = stage.call(&stage.alice, "GET", "/models", Value::Null).await;
    assert_eq!(listed["models"][2], json!({ "id": "large", "efforts": ["low", "high"] }));
    for effort in ["low", "high"] {
        let choice = json!({ "model": "large", "effort": effort });
        stage.call(&stage.alice, "PUT", "/planner/model", choice).await;
        let call = exchange(&stage, "Hello", "Yes.").await;
        let chosen = json!({ "model": "large", "thought_level": effort });
        assert_eq!((&call.body["self"]["chosen"], told(&call).1), (&chosen, effort == "low"));
    }
}

#[tokio::test]
#[ignore = "needs Node"]
async fn binding_and_unbinding_a_workspace_each_retire_the_session() {
    let folder = crate::support::scratch::directory();
    let stage = stand_in_with(&format!("[workspaces.folders.notes]\npath = {folder:?}")).await;
    let source = json!({ "source": { "kind": "folder", "name": "notes" } });
    exchange(&stage, "One", "Yes.").await;
    for (method, body, has_files) in [("PUT", source, true), ("DELETE", Value::Null, false)] {
        stage.call(&stage.alice, method, "/workspace", body).await;
        assert_eq!(session(&stage).await, None);
        let call = exchange(&stage, "Next", "Yes.").await;
        assert_eq!((told(&call).1, offered(&call).contains(&"read_file")), (true, has_files));
    }
}

#[tokio::test]
#[ignore = "needs Node"]
async fn a_session_whose_model_refused_an_image_gives_way_to_one_without_it() {
    let stage = stand_in().await;
    let first = exchange(&stage, "Hello", "Yes.").await;
    let image = stage.upload(&stage.alice, "dot.png", png(1, 1)).await;
    stage.alice.ask(carrying("planner", "What is this?", &[&image])).await;
    let refusal = json!({ "error": { "message": "This model does not support images" } });
    stage.model.next().await.refuse(400, refusal);
    let blind = stage.model.next().await;
    assert_eq!(blind.body["self"]["images"], json!([]));
    assert_eq!(blind.body["messages"].as_array().unwrap().len(), 1, "the old session went on");
    closed(&first).await;
    blind.text("I cannot see it.").end();
    assert_eq!(stage.alice.turns(2).await[1].ending, Ending::Done);
}
