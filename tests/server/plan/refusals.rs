//! What a plan's socket refuses, and that a refusal harms nobody else.

use planroom_protocol::limits;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{
    client::open_socket,
    plan::{ANSWER, AWARENESS, MARKER, PlanEditor, QUESTION, UPDATE},
    stage::Stage,
};

#[tokio::test]
async fn those_who_may_only_read_follow_the_plan_but_cannot_change_it() {
    let stage = Stage::open().await;
    stage.write_plan("Keep all of this").await;
    stage.write_plan("Keep this").await;
    let carol = stage.add_member("carol", "viewer").await;
    let new_token = json!({ "name": "dashboard", "readOnly": true });
    let read_only = stage.server.admin("POST", "/users/bob/tokens", new_token).await;
    for token in [carol.token.as_str(), read_only["token"].as_str().unwrap()] {
        for (kind, end, typed) in [(UPDATE, 0, "Mine: "), (UPDATE, 4, ""), (ANSWER, 4, "")] {
            let mut reader = PlanEditor::open(&stage.server, token, &stage.room).await;
            // Having the plan already, it now sends the server every deletion that it knows.
            reader.connect(&stage.server, token, &stage.room).await;
            reader.saved().await;
            let update = reader.splice(0, end, typed);
            reader.send(&kind, &update).await;
            assert_eq!(reader.close_code().await, 4400);
        }
    }
    assert_eq!(stage.plan().await, "Keep this");
}

#[tokio::test]
async fn an_open_socket_stops_editing_on_demotion_and_on_archiving() {
    let stage = Stage::open().await;
    let (mut alice, mut bob) = (stage.editor(&stage.alice).await, stage.editor(&stage.bob).await);
    stage.set_role("bob", "viewer").await;
    bob.append("Too late").await;
    bob.send(&MARKER, b"saved?").await;
    assert_eq!((bob.close_code().await, bob.echoed.len()), (4400, 0));

    stage.call(&stage.alice, "PATCH", "", json!({ "archived": true })).await;
    alice.append("Too late").await;
    assert_eq!(alice.close_code().await, 4400);
    assert!(alice.closed.unwrap().1.contains("archived"));
    assert_eq!(stage.put_plan(&stage.alice, "Too late").await.status(), 409);
    assert_eq!(stage.plan().await, "");
}

#[tokio::test]
async fn a_stranger_cannot_tell_that_the_plan_exists() {
    let stage = Stage::open().await;
    let token = stage.server.add_user("carol").await;
    let path = format!("/plans/{}", stage.room);
    assert_eq!(open_socket(&stage.server, &token, &path).await.err(), Some(404));
    for path in ["", "/revisions", "/revisions/0", "/diff?from=0", "/seen"] {
        let request = stage.server.request(&token, "GET", &stage.path(&format!("/plan{path}")));
        assert_eq!(request.send().await.unwrap().status(), 404, "{path}");
    }
}

#[tokio::test]
async fn a_bad_message_closes_only_the_socket_that_sent_it() {
    let stage = Stage::open().await;
    let mut alice = stage.editor(&stage.alice).await;
    let typed = |text: &str| PlanEditor::offline().splice(0, 0, text);
    let mut with_a_gap = PlanEditor::offline();
    with_a_gap.splice(0, 0, "lost");
    let huge_count = vec![0xff, 0xff, 0xff, 0xff, 0x0f];
    let messages: [(&[u8], Vec<u8>, u16); 10] = [
        (&UPDATE, b"not an update".to_vec(), 4400),
        (&UPDATE, huge_count.clone(), 4400),
        (&QUESTION, huge_count.clone(), 4400),
        (&AWARENESS, huge_count, 4413),
        (&AWARENESS, vec![1, 7, 1, 1, b'{'], 4400),
        (&UPDATE, typed("a\0b"), 4400),
        (&ANSWER, with_a_gap.splice(4, 4, " and found"), 4400),
        (&UPDATE, typed(&"計".repeat(limits::PLAN_BYTES / 3 + 1)), 4413),
        (&MARKER, vec![0; 1_000], 4413),
        (&[0, 9], Vec::new(), 4400),
    ];
    for (kind, payload, code) in messages {
        let mut bob = stage.editor(&stage.bob).await;
        bob.send(kind, &payload).await;
        assert_eq!(bob.close_code().await, code, "{:?}", bob.closed);
    }
    for (message, code) in [
        (Message::text("hello"), 4400),
        (Message::binary(vec![0; limits::PLAN_UPDATE_BYTES + 1]), 4413),
    ] {
        let mut bob = stage.editor(&stage.bob).await;
        bob.send_raw(message).await;
        assert_eq!(bob.close_code().await, code, "{:?}", bob.closed);
    }

    alice.append("Unharmed").await;
    alice.saved().await;
    assert_eq!((alice.text().as_str(), stage.plan().await.as_str()), ("Unharmed", "Unharmed"));
}
