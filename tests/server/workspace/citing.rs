//! A plan's citations, as commits move and change what they cite.

use serde_json::{Value, json};

use super::{BILLING, Scene};
use crate::support::wait::until_some;

const TAX: &str = "pub fn tax(net: u32) -> u32 {\n    net * 19 / 100\n}\n";
const ROUND: &str = "pub fn round(cents: u32) -> u32 {\n    cents / 100\n}\n";
const LEGACY: &str = "const LEGACY_RATE: u32 = 16;\n";

async fn write(scene: &Scene, text: &str) {
    let stage = &scene.stage;
    let request = stage.server.request(&stage.alice.token, "PUT", &stage.path("/plan"));
    request.body(text.to_owned()).send().await.unwrap().error_for_status().unwrap();
}

/// Commits the file, and has two members refresh at once.
async fn push(scene: &Scene, parts: &[&str]) -> String {
    let commit = scene.repository.write("src/rates.rs", parts.concat()).commit("Change rates");
    let stage = &scene.stage;
    let refresh = |member| stage.call(member, "POST", "/workspace/refresh", Value::Null);
    tokio::join!(refresh(&stage.alice), refresh(&stage.bob));
    commit
}

async fn changes(scene: &Scene) -> Vec<Value> {
    scene.get("/workspace/changes").await["changes"].as_array().unwrap().clone()
}

/// Waits until a reviewer has news from after the event `earlier`, and no other. Returns its event.
async fn news_after(scene: &Scene, earlier: i64) -> i64 {
    let stage = &scene.stage;
    let reviewers = [&stage.alice, &stage.bob];
    until_some("a reviewer's news", async || {
        let mut news = Vec::new();
        for reviewer in reviewers {
            let inbox = stage.server.get(&reviewer.token, "/me/inbox").await;
            news.extend(inbox["items"].as_array().unwrap().iter().cloned());
        }
        news.retain(|item| item["kind"] == "news");
        let [item] = &news[..] else { return None };
        assert_eq!(item["headline"], "Code that the plan cites has changed");
        item["place"].as_i64().filter(|event| *event > earlier)
    })
    .await
}

#[tokio::test]
async fn a_commit_that_changes_a_cited_function_shows_in_the_room_and_a_move_is_followed() {
    let scene = Scene::open().await;
    let stage = &scene.stage;
    scene.repository.write("src/rates.rs", [TAX, ROUND, LEGACY].concat()).commit("Add rates");
    scene.bind(scene.git(BILLING)).await;
    let plan = |tax: &str, round: &str, legacy: &str| {
        format!(
            "# Tax\n\nChange `{tax}`.\n\n# Rest\n\nKeep {round}, drop {legacy}.\n\n```\nrates.rs:1\n```\n"
        )
    };
    write(&scene, &plan("src/rates.rs:1-3", "rates.rs:4-6", "src/rates.rs:7")).await;
    for (member, new) in [
        (&stage.bob, json!({ "handles": ["bob"] })),
        (&stage.alice, json!({ "handles": ["alice"], "sections": ["Tax"] })),
    ] {
        scene.call("POST", "/sign-off/reviewers", new).await;
        let digest =
            stage.call(member, "GET", "/sign-off/copy", Value::Null).await["digest"].take();
        let review = json!({ "verdict": "approve", "digest": digest });
        stage.call(member, "PUT", "/sign-off/review", review).await;
    }

    let moved = push(&scene, &["// Rates\n\n", TAX, ROUND, LEGACY]).await;
    assert_eq!(stage.plan().await, plan("src/rates.rs:3-5", "rates.rs:6-8", "src/rates.rs:9"));
    scene.notice("3 cited places moved.").await;
    assert!(changes(&scene).await.is_empty());

    scene.repository.write("src/money.rs", format!("\n{ROUND}"));
    let changed = push(&scene, &["// Rates\n\n", &TAX.replace("19", "21")]).await;
    let gone = format!("src/rates.rs:9@{}", &moved[..10]);
    assert_eq!(stage.plan().await, plan("src/rates.rs:3-5", "src/money.rs:2-4", &gone));
    scene.notice("2 cited places changed since sign-off. 1 cited place moved.").await;
    let first = news_after(&scene, 0).await;
    push(&scene, &[&TAX.replace("19", "22")]).await;
    news_after(&scene, first).await;
    let listed = changes(&scene).await;
    let (tax, legacy) = (&listed[0], &listed[1]);
    assert_eq!((&tax["citation"], &tax["from"]), (&json!("src/rates.rs:1-3"), &json!(moved)));
    let lines = &tax["diff"]["hunks"][0]["lines"];
    assert_eq!(lines[1], json!({ "kind": "removed", "text": "    net * 19 / 100" }));
    assert_eq!(lines[2], json!({ "kind": "added", "text": "    net * 22 / 100" }));
    assert_eq!((&legacy["citation"], &legacy["gone"]), (&json!(gone), &json!(true)));
    assert!(listed.iter().all(|it| it["sinceSignOff"] == true));
    assert_eq!(scene.get("/sign-off").await["approved"], 2);

    push(&scene, &[TAX]).await;
    assert_eq!(changes(&scene).await.len(), 1, "the function is back as it was");
    let late = format!("/workspace/changes?commit={changed}");
    assert!(scene.refusal("DELETE", &late, Value::Null).await.contains("refreshed since"));
    scene.call("DELETE", "/workspace/changes", Value::Null).await;
    assert!(changes(&scene).await.is_empty());
    write(&scene, &plan("src/rates.rs:1-2", "src/money.rs:2-4", &gone)).await;
    assert_eq!(scene.get("/sign-off").await["approved"], 0, "a member's own edit is no move");
}

#[tokio::test]
async fn a_check_finds_citations_of_files_and_lines_that_do_not_exist() {
    let scene = Scene::open().await;
    scene.bind(json!({ "kind": "folder", "name": "billing" })).await;
    write(&scene, "See src/lib.rs:3-5, src/lib.rs:4-60 and `src/fees.rs:1`.\n").await;
    scene.call("POST", "/check", Value::Null).await;
    scene.stage.model.next().await.text(r#"{"items": []}"#).end();
    until_some("the check", async || {
        (scene.get("/check").await["check"]["state"] == "done").then_some(())
    })
    .await;
    let threads = scene.get("/comments").await["threads"].take();
    let found = threads.as_array().unwrap().iter().map(|it| json!([it["quote"], it["text"]]));
    let expected = [
        json!(["src/lib.rs:4-60", "`src/lib.rs` ends at line 5."]),
        json!(["src/fees.rs:1", "The workspace has no one file named `src/fees.rs`."]),
    ];
    assert_eq!(Vec::from_iter(found), expected);
}
