use futures_util::future::join_all;
use planroom_protocol::close;
use serde_json::{Value, json};

use crate::support::{stage::Stage, wait::until};

#[tokio::test]
async fn concurrent_creations_under_one_key_make_one_room() {
    let Stage { alice, bob, server, .. } = &Stage::open().await;
    let create = async |token: &str, title: &str| {
        let request = server.request(token, "POST", "/rooms").header("idempotency-key", "k");
        let response = request.json(&json!({ "title": title })).send().await.unwrap();
        (response.status().as_u16(), response.json::<Value>().await.unwrap())
    };
    let made = join_all((0..8).map(|_| create(&alice.token, "Once"))).await;
    assert!(made.iter().all(|answer| answer.0 == 201 && *answer == made[0]));
    assert_eq!(create(&alice.token, "Twice").await.0, 409);
    assert_ne!(create(&bob.token, "Once").await, made[0]);
    assert_eq!(server.get(&alice.token, "/rooms").await["rooms"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_new_title_reaches_open_sockets_and_a_bad_one_is_refused() {
    let stage = Stage::open().await;
    stage.call(&stage.alice, "PATCH", "", json!({ "title": " Ledger\n move " })).await;
    assert_eq!(stage.bob.frame("room:info").await["room"]["title"], "Ledger move");
    for change in [json!({ "title": " " }), json!({ "title": "x", "provider": "nowhere" })] {
        assert_eq!(stage.attempt(&stage.alice, "PATCH", "", change).await.0, 400);
    }
    assert_eq!(stage.call(&stage.bob, "GET", "", Value::Null).await["title"], "Ledger move");
}

#[tokio::test]
async fn archiving_ends_the_turn_and_the_queue_until_the_room_is_restored() {
    let stage = Stage::open().await;
    stage.bob.send("planner", "running").await;
    stage.bob.send("planner", "waiting").await;
    let call = stage.model.next().await;
    stage.call(&stage.alice, "PATCH", "", json!({ "archived": true })).await;
    call.cancelled().await;
    stage.bob.turns(1).await;
    assert!(stage.bob.view().notices()[1].contains("a waiting request was dropped"));
    assert_eq!(stage.bob.send("room", "hello").await["code"], "archived");

    stage.call(&stage.alice, "PATCH", "", json!({ "archived": false })).await;
    assert_eq!(stage.bob.send("room", "hello").await["kind"], "chat:send");
    assert_eq!(stage.model.call_count(), 1);
}

#[tokio::test]
async fn deleting_a_room_closes_its_sockets_ends_its_turn_and_removes_its_rows() {
    let stage = Stage::open().await;
    stage.bob.send("planner", "go").await;
    let call = stage.model.next().await;
    stage.call(&stage.alice, "DELETE", "", Value::Null).await;
    assert_eq!(stage.bob.closed().await, close::ROOM_DELETED);
    call.cancelled().await;
    assert_eq!(stage.attempt(&stage.alice, "GET", "/entries", Value::Null).await.0, 404);

    let mut database = stage.database.connect().await;
    until("the purge", async || {
        let rows = sqlx::query("SELECT FROM rooms UNION ALL SELECT FROM entries");
        rows.fetch_all(&mut database).await.unwrap().is_empty()
    })
    .await;
}

#[tokio::test]
async fn a_room_keeps_an_admin() {
    let stage = Stage::open().await;
    let leave =
        async || stage.attempt(&stage.alice, "DELETE", "/members/alice", Value::Null).await.0;
    assert_eq!(leave().await, 409);
    let demote = stage.attempt(&stage.alice, "PUT", "/members/alice", json!({ "role": "editor" }));
    assert_eq!(demote.await.0, 409);
    stage.set_role("BOB", "admin").await;
    assert_eq!(leave().await, 204);
    assert_eq!(stage.alice.closed().await, close::ACCESS_WITHDRAWN);
}

#[tokio::test]
async fn a_lowered_role_holds_at_once_and_drops_the_members_waiting_request() {
    let stage = Stage::open().await;
    stage.alice.send("planner", "running").await;
    stage.bob.send("planner", "waiting").await;
    stage.set_role("bob", "viewer").await;
    assert_eq!(stage.bob.send("room", "hello").await["code"], "forbidden");
    let view = stage.bob.view();
    assert!(view.waiting.is_empty() && view.notices()[0].contains("@bob may no longer ask"));
}

#[tokio::test]
async fn a_revoked_token_closes_its_socket() {
    let Stage { bob, server, .. } = &Stage::open().await;
    let tokens = server.get(&bob.token, "/users/bob/tokens").await;
    let path = format!("/users/bob/tokens/{}", tokens["tokens"][0]["id"].as_str().unwrap());
    server.admin("DELETE", &path, Value::Null).await;
    assert_eq!(bob.closed().await, close::ACCESS_WITHDRAWN);
}
