//! Retries, leases, limits and what an admin can do.

use std::{
    collections::HashSet,
    time::{Duration, SystemTime},
};

use axum::http::StatusCode;
use planroom_base::clock;
use planroom_protocol::limits;
use serde_json::{Value, json};

use super::{ALL, Hook, run};
use crate::support::{
    postgres::TestDatabase,
    server::{ADMIN_TOKEN, Server},
    wait::until,
};

const HURRY: &str = "UPDATE webhook_deliveries SET due_at = 0 WHERE due_at IS NOT NULL";

#[tokio::test]
async fn a_delivery_keeps_its_id_through_failures_and_a_crash_until_it_is_given_up() {
    let database = TestDatabase::with_tables().await;
    let mut first = Server::start_on(&database, &[]).await;
    let mut hook = Hook::add(&first, &ALL).await;
    hook.ask(&first, "/test").await;
    let cut_short = hook.next().await;
    let server = Server::start_on(&database, &[]).await;
    first.kill().await;
    assert_eq!(hook.latest(&server, "sending").await["attempts"], 1);

    run(&database, HURRY).await;
    let again = hook.next().await;
    assert_eq!((&again.id, &again.body), (&cut_short.id, &cut_short.body));
    again.answer((StatusCode::TEMPORARY_REDIRECT, [("location", "/moved")]));
    let waiting = hook.latest(&server, "waiting").await;
    assert_eq!((&waiting["status"], &waiting["attempts"]), (&json!(307), &json!(2)));

    run(&database, HURRY).await;
    let before = clock::now();
    hook.next().await.answer((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "7200")]));
    assert!(hook.latest(&server, "waiting").await["dueAt"].as_i64().unwrap() >= before + 7_200);

    run(&database, "UPDATE webhook_deliveries SET due_at = 0, attempts = 9").await;
    hook.next().await.answer(StatusCode::INTERNAL_SERVER_ERROR);
    assert_eq!(hook.latest(&server, "failed").await["attempts"], 10);

    let redeliver = format!("/deliveries/{}/redeliver", cut_short.id);
    hook.ask(&server, &redeliver).await;
    hook.next().await.answer(StatusCode::GONE);
    hook.latest(&server, "failed").await;
    let test = format!("{}/test", hook.path);
    assert_eq!(server.attempt(ADMIN_TOKEN, "POST", &test, Value::Null).await.0, 409);
    let ann = server.add_user("ann").await;
    server.admin("PATCH", "/users/ann", json!({ "admin": true })).await;
    assert_eq!(server.attempt(&ann, "PATCH", &hook.path, json!({ "enabled": true })).await.0, 204);
    hook.ask(&server, &redeliver).await;
    assert_eq!(hook.next().await.answer(StatusCode::OK), cut_short.body);
    hook.latest(&server, "delivered").await;

    // Ann enabled it, so it ends with her time as an admin.
    server.admin("POST", "/users", json!({ "handle": "bea", "admin": true })).await;
    server.admin("PATCH", "/users/ann", json!({ "admin": false })).await;
    let listed = server.get(ADMIN_TOKEN, "/webhooks").await;
    assert_eq!(listed["webhooks"][0]["enabled"], false);
    assert_eq!(listed["webhooks"][0]["latest"]["id"], cut_short.id);
    server.admin("DELETE", &hook.path, Value::Null).await;
    let audit = server.get(ADMIN_TOKEN, "/audit").await;
    let actions = audit["events"].as_array().unwrap().iter().rev();
    let actions = actions.filter_map(|event| event["action"].as_str()?.strip_prefix("webhook."));
    assert_eq!(
        actions.collect::<Vec<_>>(),
        [
            "created",
            "tested",
            "redelivered",
            "disabled",
            "enabled",
            "redelivered",
            "disabled",
            "deleted"
        ]
    );
    let logs = format!("{audit}{}{}", first.log(), server.log());
    assert!(!logs.contains("private-path") && !format!("{logs}{listed}").contains(&hook.secret));
}

#[tokio::test]
async fn a_receiver_can_put_off_the_next_attempt_until_a_date() {
    let database = TestDatabase::with_tables().await;
    let server = Server::start_on(&database, &[]).await;
    let mut hook = Hook::add(&server, &ALL).await;
    hook.ask(&server, "/test").await;
    let before = clock::now();
    let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(7_200));
    hook.next().await.answer((StatusCode::SERVICE_UNAVAILABLE, [("retry-after", date)]));
    assert!(hook.latest(&server, "waiting").await["dueAt"].as_i64().unwrap() >= before + 7_000);
}

#[tokio::test]
async fn a_slow_receiver_delays_only_itself_and_two_servers_send_each_delivery_once() {
    let database = TestDatabase::with_tables().await;
    let servers = [Server::start_on(&database, &[]).await, Server::start_on(&database, &[]).await];
    let (mut slow, mut quick) =
        (Hook::add(&servers[0], &ALL).await, Hook::add(&servers[1], &ALL).await);
    let forty_each = "INSERT INTO webhook_deliveries (webhook_id, event)
        SELECT id, 'webhook.test' FROM webhooks, generate_series(1, 40)";
    run(&database, forty_each).await;
    // Four lanes on each server.
    let mut unanswered = Vec::new();
    for _ in 0..8 {
        unanswered.push(slow.next().await);
    }
    let mut ids = HashSet::new();
    for _ in 0..40 {
        let attempt = quick.next().await;
        assert!(ids.insert(attempt.id.clone()));
        attempt.answer(StatusCode::OK);
    }
    let once = |it: &Value| it["state"] == "delivered" && it["attempts"] == 1;
    until("all to be recorded", async || quick.deliveries(&servers[0]).await.iter().all(once))
        .await;
}

#[tokio::test]
async fn settings_and_the_outbox_are_bounded_and_a_secret_survives_a_new_key() {
    let database = TestDatabase::with_tables().await;
    let mut server =
        Server::start_on(&database, &[("PLANROOM_SECRET_KEY", &"aa".repeat(32))]).await;
    let mut hook = Hook::add(&server, &ALL).await;
    let own = server.url("/nowhere");
    for (url, events, status) in [
        ("no address".to_owned(), &ALL[..], 400),
        (own.replace("://", "://user:password@"), &ALL[..], 400),
        (format!("{own}{}", "a".repeat(limits::WEBHOOK_URL_BYTES)), &ALL[..], 413),
        (own.clone(), &[][..], 400),
        (own.clone(), &["webhook.test"][..], 400),
    ] {
        for (method, path) in [("POST", "/webhooks"), ("PATCH", &hook.path)] {
            let body = json!({ "url": url, "events": events });
            assert_eq!(server.attempt(ADMIN_TOKEN, method, path, body).await.0, status);
        }
    }
    for count in 1..=limits::WEBHOOKS {
        let new = json!({ "url": own, "events": ALL });
        let (status, _) = server.attempt(ADMIN_TOKEN, "POST", "/webhooks", new).await;
        assert_eq!(status, if count < limits::WEBHOOKS { 201 } else { 409 });
    }

    server.terminate().await;
    let mut rotation = server.twin();
    let arguments = ["rotate-key", "--new-secret-key", &"bb".repeat(32)].map(String::from);
    rotation.program.splice(1.., arguments);
    rotation.spawn();
    assert!(rotation.exited().await.success());
    // Too many that are over, an older one that still waits, and another webhook's that is too old.
    let backlog = "INSERT INTO webhook_deliveries (webhook_id, event, happened_at, due_at)
        SELECT (SELECT min(id) FROM webhooks), 'webhook.test', now(), NULL::bigint
        FROM generate_series(1, 10001)
        UNION ALL SELECT min(id), 'webhook.test', now() - interval '1 day', unix_now() + 999
        FROM webhooks
        UNION ALL SELECT max(id), 'webhook.test', now() - interval '8 days', NULL FROM webhooks";
    run(&database, backlog).await;
    server.set(&[("PLANROOM_SECRET_KEY", &"bb".repeat(32))]);
    server.restart().await;
    let mut connection = database.connect().await;
    until("the outbox to be pruned", async || {
        let count = sqlx::query_scalar("SELECT count(*) FROM webhook_deliveries");
        let count: i64 = count.fetch_one(&mut connection).await.unwrap();
        count == limits::WEBHOOK_DELIVERIES
    })
    .await;
    let page = hook.deliveries(&server).await;
    let last = page[limits::PAGE_DELIVERIES - 1]["id"].as_str().unwrap();
    let next = server.get(ADMIN_TOKEN, &format!("{}/deliveries?before={last}", hook.path)).await;
    assert!(next["more"] == true && !page.contains(&next["deliveries"][0]));
    run(&database, HURRY).await;
    hook.accept("webhook.test").await;
}

#[tokio::test]
async fn a_request_that_began_before_its_admins_demotion_leaves_nothing_behind() {
    let database = TestDatabase::with_tables().await;
    let server = Server::start_on(&database, &[]).await;
    let hook = Hook::add(&server, &ALL).await;
    let listed = server.get(ADMIN_TOKEN, "/webhooks").await;
    let ann = server.add_user("ann").await;
    server.admin("POST", "/users", json!({ "handle": "bea", "admin": true })).await;
    for (method, path, body) in [
        ("POST", "/webhooks", json!({ "url": listed["webhooks"][0]["url"], "events": ALL })),
        ("PATCH", &hook.path, json!({ "events": ["plan.signed_off"] })),
        ("PATCH", "/users/ann", json!({ "admin": true })),
    ] {
        server.admin("PATCH", "/users/ann", json!({ "admin": true })).await;
        // It commits only after the request has been let in.
        let mut demotion = database
            .hold(
                "BEGIN; SELECT pg_advisory_xact_lock(hashtext('planroom admins'));
                   UPDATE users SET admin = false WHERE handle = 'ann'",
            )
            .await;
        let ((status, _), ()) = tokio::join!(server.attempt(&ann, method, path, body), async {
            database.blocked("%planroom admins%").await;
            sqlx::raw_sql("COMMIT").execute(&mut demotion).await.unwrap();
        });
        assert_eq!(status, 403, "{method} {path}");
    }
    assert_eq!(server.get(ADMIN_TOKEN, "/webhooks").await, listed);
}

#[tokio::test]
async fn a_webhook_is_disabled_with_its_admins_demotion_disabling_or_deletion_and_no_other_is() {
    let server = Server::start().await;
    let hook = Hook::add(&server, &ALL).await;
    let url = server.get(ADMIN_TOKEN, "/webhooks").await["webhooks"][0]["url"].take();
    server.admin("POST", "/users", json!({ "handle": "bea", "admin": true })).await;
    let enabled = async || {
        let listed = server.get(ADMIN_TOKEN, "/webhooks").await;
        let all = listed["webhooks"].as_array().unwrap().iter();
        let enabled = all.filter(|it| it["enabled"] == true);
        Vec::from_iter(enabled.map(|it| format!("/webhooks/{}", it["id"].as_str().unwrap())))
    };
    for (handle, method, fate) in [
        ("ann", "PATCH", json!({ "admin": false })),
        ("cat", "PATCH", json!({ "disabled": true })),
        ("dan", "DELETE", Value::Null),
    ] {
        let (token, path) = (server.add_user(handle).await, format!("/users/{handle}"));
        server.admin("PATCH", &path, json!({ "admin": true })).await;
        server.call(&token, "POST", "/webhooks", json!({ "url": url, "events": ALL })).await;
        assert_eq!(enabled().await.len(), 2);
        server.admin(method, &path, fate).await;
        assert_eq!(enabled().await, [hook.path.as_str()], "after @{handle}'s fate");
    }
}
