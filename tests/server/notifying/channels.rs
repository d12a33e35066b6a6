//! Posts to a room's channel, against a stand-in for an incoming webhook.

use axum::{Json, Router, http::StatusCode, routing::post as on_post};
use serde_json::{Value, json};
use tokio::{
    net::TcpListener,
    sync::{mpsc, oneshot},
};
use tokio_util::task::AbortOnDropHandle;

use super::{ask_bob, followed, post, review, until_none, write_plan};
use crate::support::{
    stage::Stage,
    wait::{until, within},
};

#[tokio::test]
async fn a_room_posts_in_order_and_never_twice_to_an_allowed_host_whose_path_stays_secret() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let (arrived, mut posts) = mpsc::unbounded_channel();
    let receive = move |Json(body): Json<Value>| async move {
        let (reply, answer) = oneshot::channel::<StatusCode>();
        let _ = arrived.send((body["text"].as_str().unwrap().to_owned(), reply));
        answer.await.unwrap_or(StatusCode::OK)
    };
    let router = Router::new().route("/services/private-path", on_post(receive));
    let _receiver =
        AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, router).into_future()));

    let mut stage = Stage::open_with(&[("PLANROOM_PUBLIC_URL", "https://plans.test")]).await;
    let hurry = "UPDATE channels SET not_before = 0";
    write_plan(&stage, "Ship in March").await;
    post(&stage, &stage.bob, "/comments", json!({ "quote": "March", "text": "Earlier" })).await;
    let new = json!({ "format": "slack", "url": format!("{origin}/services/private-path") });
    assert_eq!(stage.attempt(&stage.alice, "PUT", "/channel", new.clone()).await.0, 409);
    stage.server.admin("PUT", "/channel-hosts", json!({ "hosts": [new["url"]] })).await;
    stage.call(&stage.alice, "PUT", "/channel", new).await;

    ask_bob(&stage).await;
    let (text, reply) = within("a post", posts.recv()).await.unwrap();
    let link = format!("<https://plans.test/rooms/{}?review|Open>", stage.room);
    assert_eq!(text, format!("*Billing migration*\nalice asked bob to sign off the plan · {link}"));
    reply.send(StatusCode::TOO_MANY_REQUESTS).unwrap();
    let shown = async |stage: &Stage| stage.call(&stage.bob, "GET", "/channel", Value::Null).await;
    until("the problem", async || shown(&stage).await.to_string().contains("429")).await;
    drop(stage.database.hold(hurry).await);

    // The server dies without an answer, so the post may have arrived.
    let (again, _unanswered) = within("a retry", posts.recv()).await.unwrap();
    assert_eq!(again, text);
    stage.server.kill().await;
    stage.server.restart().await;
    review(&stage, "approve", "<!channel> ship it").await;
    followed(&stage.database).await;
    drop(stage.database.hold(hurry).await);
    let (text, _) = within("the next post", posts.recv()).await.unwrap();
    let lines = Vec::from_iter(text.lines().filter_map(|line| line.split(" · ").next()));
    let quote = "> &lt;!channel&gt; ship it";
    assert_eq!(lines[1..], ["bob approved the plan", quote, "", "The plan is signed off"]);

    // Alice connected it, so it ends with her place in the room.
    stage.call(&stage.alice, "PUT", "/members/bob", json!({ "role": "admin" })).await;
    stage.call(&stage.bob, "DELETE", "/members/alice", Value::Null).await;
    post(&stage, &stage.bob, "/comments", json!({ "quote": "March", "text": "Private" })).await;
    until("its end", async || shown(&stage).await.to_string().contains("has left")).await;

    stage.server.admin("PUT", "/channel-hosts", json!({ "hosts": [] })).await;
    post(&stage, &stage.bob, "/comments", json!({ "quote": "March", "text": "Later" })).await;
    until("the refusal", async || shown(&stage).await.to_string().contains("no longer")).await;
    assert!(posts.try_recv().is_err());
    let audit = stage.server.admin("GET", "/audit", Value::Null).await;
    let public = format!("{audit}{}{}", shown(&stage).await, stage.server.log());
    assert!(public.contains(&origin) && !public.contains("private-path"));
    until_none(
        &stage.database,
        "SELECT FROM channels WHERE position('private-path' IN secret) > 0",
    )
    .await;
}
