//! A plan's tasks: their identity, their claims, and what is kept beside the text.

use futures_util::future::join_all;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::support::{client::Client, plan::PlanEditor, stage::Stage, wait::until};

const PLAN: &str = "# Limits\n\n- [ ] Add the limits table\n  - Done when: `make migrate` passes\n\
                    - [ ] Enforce limits in the gateway\n  - After: Add the limits table\n\
                    - [ ] Tell support\n";

async fn stage_with(plan: &str) -> Stage {
    let stage = Stage::open().await;
    write(&stage, plan).await;
    stage
}

async fn write(stage: &Stage, plan: &str) {
    let request = stage.server.request(&stage.alice.token, "PUT", &stage.path("/plan"));
    request.body(plan.to_owned()).send().await.unwrap().error_for_status().unwrap();
}

async fn tasks(stage: &Stage) -> Value {
    stage.call(&stage.alice, "GET", "/tasks", Value::Null).await["tasks"].take()
}

async fn column(stage: &Stage, field: &str) -> Value {
    tasks(stage).await.as_array().unwrap().iter().map(|task| task[field].clone()).collect()
}

async fn take(stage: &Stage, member: &Client, id: Uuid) -> Value {
    stage.call(member, "POST", "/claims", json!({ "requestId": id })).await
}

async fn change(stage: &Stage, member: &Client, number: i64, body: Value) -> (u16, Value) {
    stage.attempt(member, "PATCH", &format!("/tasks/{number}"), body).await
}

async fn run_sql(stage: &Stage, statement: &'static str) {
    sqlx::raw_sql(statement).execute(&mut stage.database.connect().await).await.unwrap();
}

#[tokio::test]
async fn a_task_keeps_its_owner_through_typing_an_upload_and_a_restore() {
    let stage = stage_with(PLAN).await;
    assert_eq!(column(&stage, "state").await, json!(["ready", "blocked", "ready"]));
    assert_eq!(tasks(&stage).await[0]["doneWhen"], "`make migrate` passes");
    change(&stage, &stage.alice, 1, json!({ "owner": "@Bob" })).await;
    change(&stage, &stage.alice, 3, json!({ "owner": "alice", "note": "By mail" })).await;
    assert_eq!(stage.plan().await, PLAN);

    let mut editor = PlanEditor::open(&stage.server, &stage.bob.token, &stage.room).await;
    editor.type_after("Tell support", " and sales").await;
    editor.saved().await;
    assert_eq!(tasks(&stage).await[2]["text"], "Tell support and sales");
    assert_eq!(column(&stage, "owner").await, json!(["bob", null, "alice"]));

    let moved = "- [ ] Enforce limits in the gateway\n  - After: Add the limits table\n\
                 - [ ] Order pizza\n- [ ] Create a limits table\n";
    write(&stage, moved).await;
    assert_eq!(column(&stage, "number").await, json!([2, 4, 1]));
    assert_eq!(column(&stage, "waitsFor").await, json!([[1], [], []]));
    assert_eq!(change(&stage, &stage.alice, 3, json!({ "done": true })).await.0, 404);

    stage.call(&stage.alice, "POST", "/plan/revisions/1/restore", Value::Null).await;
    assert_eq!(column(&stage, "owner").await, json!(["bob", null, "alice"]));
    assert_eq!(tasks(&stage).await[2]["note"], "By mail");
}

#[tokio::test]
async fn agents_of_one_member_on_two_servers_never_take_the_same_task() {
    let plan: String = (1..=6).map(|it| format!("- [ ] Move service {it}\n")).collect();
    let stage = stage_with(&plan).await;
    let (second, path) = (stage.add_server().await, stage.path("/claims"));
    let ids: Vec<_> = (0..8).map(|_| Uuid::new_v4()).collect();
    // Each request goes to both servers at once, as a repeat that overtakes its first try does.
    let requests = ids.iter().flat_map(|id| [(&stage.server, id), (&second, id)]);
    let answers = join_all(requests.map(|(server, id)| {
        server.call(&stage.bob.token, "POST", &path, json!({ "requestId": id }))
    }))
    .await;
    let mut taken = Vec::new();
    for pair in answers.chunks(2) {
        assert_eq!(pair[0]["task"]["number"], pair[1]["task"]["number"]);
        taken.extend(pair[0]["task"]["number"].as_i64());
    }
    taken.sort_unstable();
    assert_eq!(taken, [1, 2, 3, 4, 5, 6]);

    let finishes = answers
        .iter()
        .zip(ids.iter().flat_map(|id| [id, id]).zip([&stage.server, &second].into_iter().cycle()));
    let finishes = finishes.filter(|(answer, _)| answer["held"] == true).map(
        async |(answer, (id, server))| {
            let path = stage.path(&format!("/tasks/{}", answer["task"]["number"]));
            server
                .call(&stage.bob.token, "PATCH", &path, json!({ "done": true, "claim": id }))
                .await
        },
    );
    assert!(join_all(finishes).await.iter().all(|task| task["state"] == "done"));
    assert_eq!(stage.plan().await, plan.replace("[ ]", "[x]"));
    let count =
        "SELECT count(*) FROM events WHERE event->>'type' = 'task.finished' AND actor = 'bob'";
    let count = sqlx::query_scalar::<_, i64>(count);
    assert_eq!(count.fetch_one(&mut stage.database.connect().await).await.unwrap(), 6);
}

#[tokio::test]
async fn a_claim_outlives_a_crash_and_lapses_when_it_is_abandoned() {
    let mut stage = stage_with(PLAN).await;
    let (first, second) = (Uuid::new_v4(), Uuid::new_v4());
    assert_eq!(take(&stage, &stage.bob, first).await["task"]["number"], 1);
    stage.server.kill().await;
    stage.server.restart().await;
    let (alice, bob) = (&stage.alice, &stage.bob);
    let again = take(&stage, bob, first).await;
    assert_eq!(
        json!([again["task"]["number"], again["held"], again["replayed"]]),
        json!([1, true, true])
    );
    let (_, reused) = stage.attempt(alice, "POST", "/claims", json!({ "requestId": first })).await;
    assert_eq!(reused["code"], "id_reused");
    assert_eq!(change(&stage, alice, 1, json!({ "done": true })).await.0, 409);

    run_sql(&stage, "UPDATE tasks SET claim_until = unix_now() WHERE number = 1").await;
    assert_eq!(take(&stage, bob, second).await["task"]["number"], 1);
    assert_eq!(take(&stage, bob, first).await["held"], false);
    let late = json!({ "done": true, "note": "Late", "claim": first });
    assert_eq!(change(&stage, bob, 1, late).await.0, 409);
    let release = async |id: Uuid| {
        stage.call(bob, "DELETE", &format!("/tasks/1/claim?claim={id}"), Value::Null).await
    };
    assert_eq!(release(first).await["state"], "claimed");
    assert_eq!(release(second).await["state"], "ready");
    assert_eq!(take(&stage, bob, second).await["held"], false);
    assert_eq!(change(&stage, bob, 1, json!({ "done": true, "claim": second })).await.0, 409);

    // Another server holds the plan, so her tick waits. She has no claim, yet he gets another task.
    let hold = "INSERT INTO plan_holds (room_id, holder, until)
                SELECT id, gen_random_uuid(), now() + interval '1 hour' FROM rooms";
    run_sql(&stage, hold).await;
    let finish = change(&stage, alice, 1, json!({ "done": true, "note": "Mine" }));
    let ((_, finished), taken) = tokio::join!(finish, async {
        until("her note", async || tasks(&stage).await[0]["note"] == "Mine").await;
        let taken = take(&stage, bob, Uuid::new_v4()).await;
        run_sql(&stage, "DELETE FROM plan_holds").await;
        taken
    });
    assert_eq!(taken["task"]["number"], 3);
    assert_eq!(json!([finished["finishedBy"], finished["claim"]]), json!(["alice", null]));
}

#[tokio::test]
async fn the_next_task_is_ones_own_or_nobodys_and_waits_for_nothing() {
    let nested = "- [ ] Clean up\n  - After: Tell support\n  - [ ] Drop the flag\n\
                  - [ ] Celebrate\n  - After: the launch\n";
    let stage = stage_with(&format!("{PLAN}{nested}")).await;
    let (alice, bob) = (&stage.alice, &stage.bob);
    assert_eq!(column(&stage, "waitsFor").await, json!([[], [1], [], [3, 5], [3], []]));
    assert_eq!(tasks(&stage).await[5]["missing"], json!(["the launch"]));
    change(&stage, bob, 3, json!({ "owner": "alice" })).await;
    for number in [2, 3] {
        let named = json!({ "requestId": Uuid::new_v4(), "task": number });
        assert_eq!(stage.attempt(bob, "POST", "/claims", named).await.0, 409);
    }
    assert_eq!(take(&stage, alice, Uuid::new_v4()).await["task"]["number"], 3);
    assert_eq!(stage.attempt(bob, "DELETE", "/tasks/3/claim", Value::Null).await.0, 403);
    assert_eq!(take(&stage, bob, Uuid::new_v4()).await["task"]["number"], 1);
    let none = json!({ "held": false, "replayed": false, "open": 6 });
    assert_eq!(take(&stage, bob, Uuid::new_v4()).await, none);

    write(&stage, &stage.plan().await.replace("[ ] Tell", "[x] Tell")).await;
    stage.set_role("bob", "viewer").await;
    let states = json!(["ready", "blocked", "done", "blocked", "ready", "blocked"]);
    assert_eq!(column(&stage, "state").await, states);
    assert_eq!(change(&stage, alice, 1, json!({ "owner": "bob" })).await.0, 409);
}

#[tokio::test]
async fn work_leaves_a_sign_off_standing_and_goes_with_its_account() {
    let stage = stage_with(PLAN).await;
    let (alice, bob) = (&stage.alice, &stage.bob);
    stage.call(alice, "POST", "/sign-off/reviewers", json!({ "handles": ["alice"] })).await;
    let digest = &stage.call(alice, "GET", "/sign-off/copy", Value::Null).await["digest"];
    let approval = json!({ "verdict": "approve", "digest": digest });
    stage.call(alice, "PUT", "/sign-off/review", approval).await;
    let approved =
        async || stage.call(alice, "GET", "/sign-off", Value::Null).await["approved"].take();

    for link in ["javascript:alert(1)", "example.com", "https://bob:secret@example.com"] {
        assert_eq!(change(&stage, bob, 1, json!({ "done": true, "link": link })).await.0, 400);
    }
    assert_eq!(stage.plan().await, PLAN);
    let link = "https://example.com/pull/7";
    let finish = json!({ "done": true, "note": "Indexed\0 too", "link": link });
    assert_eq!(change(&stage, bob, 1, finish).await.1["finishedBy"], "bob");
    change(&stage, alice, 2, json!({ "owner": "bob", "note": "Hers" })).await;
    take(&stage, bob, Uuid::new_v4()).await;
    assert_eq!(approved().await, 1);
    let export = stage.server.request(&alice.token, "GET", &stage.path("/export/plan.md"));
    let export = export.send().await.unwrap().text().await.unwrap();
    assert!(
        export.contains(&format!("is done. Finished by @bob. {link}\n\n> Indexed")),
        "{export}"
    );
    write(&stage, &stage.plan().await.replace("make migrate", "make check")).await;
    assert_eq!(approved().await, 0);

    stage.server.admin("DELETE", "/users/bob", Value::Null).await;
    until("his words to go", async || column(&stage, "note").await == json!([null, "Hers", null]))
        .await;
    for field in ["link", "owner", "claim"] {
        assert_eq!(column(&stage, field).await, json!([null, null, null]), "{field}");
    }
}

#[tokio::test]
async fn tasks_are_counted_though_nobody_lists_them() {
    let stage = stage_with(&PLAN.replace("[ ] Tell", "[x] Tell")).await;
    let mut connection = stage.database.connect().await;
    until("the tasks to be counted", async || {
        let counts = sqlx::query_as("SELECT done, total FROM task_lists");
        counts.fetch_optional(&mut connection).await.unwrap() == Some((1_i32, 3_i32))
    })
    .await;
}
