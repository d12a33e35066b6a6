//! Who appears in the plan, and under which name.

use serde_json::{Value, json};

use crate::support::{plan::PlanEditor, stage::Stage};

#[tokio::test]
async fn a_cursor_crosses_servers_under_its_real_name_and_goes_with_its_socket() {
    let stage = Stage::open().await;
    let other = stage.add_server().await;
    let mut bob = stage.editor(&stage.bob).await;
    let user = json!({ "name": "Planner", "planner": true, "color": "red; position: fixed" });
    bob.announce(7, 1, json!({ "user": user, "cursor": { "anchor": 3 } })).await;
    bob.saved().await;

    let mut alice = PlanEditor::open(&other, &stage.alice.token, &stage.room).await;
    alice.until("bob's cursor", |editor| editor.cursors.contains_key(&7)).await;
    assert_eq!(alice.cursors[&7], json!({ "user": { "name": "bob" }, "cursor": null }));

    bob.disconnect();
    alice.until("bob's cursor to go", |editor| editor.cursors.is_empty()).await;
}

#[tokio::test]
async fn nobody_can_move_remove_or_revive_anothers_cursor() {
    let stage = Stage::open().await;
    let (mut alice, mut bob) = (stage.editor(&stage.alice).await, stage.editor(&stage.bob).await);
    alice.announce(1, 1, json!({ "mood": "calm" })).await;
    alice.saved().await;
    bob.announce(1, 2, json!({ "mood": "angry" })).await;
    bob.announce(1, 3, Value::Null).await;
    bob.saved().await;
    assert_eq!(bob.cursors[&1], json!({ "mood": "calm", "user": { "name": "alice" } }));

    alice.disconnect();
    bob.until("alice's cursor to go", |editor| editor.cursors.is_empty()).await;
    bob.announce(1, 4, json!({ "mood": "angry" })).await;
    bob.saved().await;
    assert!(bob.cursors.is_empty());

    alice.connect(&stage.server, &stage.alice.token, &stage.room).await;
    alice.announce(1, 2, json!({ "mood": "back" })).await;
    bob.until("alice's return", |editor| editor.cursors.contains_key(&1)).await;
}

#[tokio::test]
async fn one_socket_has_only_a_few_small_cursors() {
    let stage = Stage::open().await;
    let mut bob = stage.editor(&stage.bob).await;
    for client in 0..20 {
        bob.announce(client, 1, json!({})).await;
    }
    bob.saved().await;
    assert_eq!(bob.cursors.len(), 8);
    bob.announce(0, 2, json!({ "note": "x".repeat(3_000) })).await;
    assert_eq!(bob.close_code().await, 4413);
}
