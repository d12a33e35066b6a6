//! Replacements that a comment suggests, and an editor accepts.

use planroom_protocol::limits;

use super::*;

fn suggestion(quote: &str, replacement: &str) -> Value {
    json!({ "requestId": Uuid::new_v4(), "quote": quote, "text": "", "suggestion": replacement })
}

async fn suggest(stage: &Stage, by: &Client, quote: &str, replacement: &str) {
    stage.call(by, "POST", "/comments", suggestion(quote, replacement)).await;
}

async fn apply(stage: &Stage, by: &Client, number: i64) -> (u16, Value) {
    stage.attempt(by, "POST", &format!("/comments/{number}/apply"), Value::Null).await
}

async fn plan(stage: &Stage) -> String {
    let request = stage.server.request(&stage.alice.token, "GET", &stage.path("/plan"));
    request.send().await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn a_viewers_suggestion_lands_once_under_their_name() {
    let mut stage = drafted().await;
    let vera = stage.add_member("vera", "viewer").await;
    suggest(&stage, &vera, "計画 on Monday", "計画 on Monday 🦊,\r\nat\rnoon").await;
    hears(&stage.alice, "@vera suggested a change to the plan.").await;
    assert_eq!(apply(&stage, &vera, 1).await.0, 403);
    write(&stage, &format!("Preface 🎉\n\n{PLAN}")).await;
    stage.server.restart().await;

    let (hers, his) = tokio::join!(apply(&stage, &stage.alice, 1), apply(&stage, &stage.bob, 1));
    let (winner, won, lost) =
        if hers.0 == 200 { (&stage.alice, hers, his) } else { (&stage.bob, his, hers) };
    assert_eq!((won.0, lost.0), (200, 409));
    assert_eq!(apply(&stage, winner, 1).await, (200, json!({})));
    let expected = format!("Preface 🎉\n\n{}", PLAN.replace("Monday", "Monday 🦊,\nat\nnoon"));
    assert_eq!(plan(&stage).await, expected);

    let history = stage.call(&vera, "GET", "/plan/revisions", Value::Null).await;
    let latest = &history["revisions"][0];
    assert_eq!((&latest["number"], &latest["authors"]), (&won.1["revision"], &json!(["vera"])));
    assert_eq!(list(&stage, "/comments").await[0]["suggestion"]["appliedIn"], latest["number"]);
    assert_eq!(stage.attempt(winner, "POST", "/comments/1/reopen", Value::Null).await.0, 409);
    let entries = stage.call(&vera, "GET", "/entries", Value::Null).await.to_string();
    assert_eq!(entries.matches("accepted @vera's suggestion.").count(), 1);
}

#[tokio::test]
async fn a_suggestion_never_lands_on_a_passage_that_has_changed() {
    let stage = Stage::open().await;
    let first = "Send batches of 5000 rows. Then wait.\n";
    write(&stage, first).await;
    suggest(&stage, &stage.bob, "5000", "2000").await;
    suggest(&stage, &stage.bob, "of 5000 rows", "of any size").await;
    let elsewhere = format!("{}Logs of 5000 rows stay.\n", first.replace("5000", "100"));
    for changed in [first.replace("5000", "50000"), first.replace("5000", "100"), elsewhere] {
        write(&stage, &changed).await;
        for number in [1, 2] {
            let (status, refusal) = apply(&stage, &stage.alice, number).await;
            assert_eq!(status, 409, "{changed}");
            assert!(refusal.to_string().contains("has changed since"));
        }
        assert_eq!(plan(&stage).await, changed);
    }

    write(&stage, "").await;
    write(&stage, first).await;
    suggest(&stage, &stage.bob, " Then wait.", "").await;
    for (number, status) in [(1, 200), (2, 409), (3, 200)] {
        assert_eq!(apply(&stage, &stage.alice, number).await.0, status);
    }
    assert_eq!(plan(&stage).await, "Send batches of 2000 rows.\n");
}

#[tokio::test]
async fn only_an_open_suggestion_of_something_else_can_be_accepted() {
    let stage = drafted().await;
    let post = async |new: Value| stage.attempt(&stage.bob, "POST", "/comments", new).await;
    assert_eq!(post(suggestion("Monday", "Monday")).await.0, 400);
    assert_eq!(post(suggestion("Monday", &"x".repeat(limits::SUGGESTION_CHARS + 1))).await.0, 413);
    let mut new = suggestion("Monday", "Friday");
    assert_eq!(post(new.clone()).await.0, 201);
    new["suggestion"] = json!("Sunday");
    assert_eq!(post(new).await.1["code"], "id_reused");

    let (_, read) = use_tool(&stage, ask(&stage).await, "read_comments", json!({})).await;
    assert!(read.ends_with("\"Monday\"\n  @bob suggested replacing it with \"Friday\""), "{read}");

    let plain = comment(&stage, &stage.bob, "test", "How?").await;
    assert_eq!(apply(&stage, &stage.alice, plain).await.0, 404);
    stage.call(&stage.bob, "POST", "/comments/1/resolve", Value::Null).await;
    assert_eq!(apply(&stage, &stage.alice, 1).await.0, 409);
    stage.call(&stage.bob, "POST", "/comments/1/reopen", Value::Null).await;
    stage.call(&stage.bob, "DELETE", "/comments/1", Value::Null).await;
    assert_eq!(apply(&stage, &stage.alice, 1).await.0, 404);
    assert_eq!(plan(&stage).await, PLAN);
}
