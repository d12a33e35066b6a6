use serde_json::{Value, json};

use crate::support::stage::Stage;

async fn invite(stage: &Stage, role: &str) -> Value {
    stage.call(&stage.alice, "POST", "/invites", json!({ "role": role })).await
}

async fn sign_up(stage: &Stage, invite: &Value, handle: &str) -> u16 {
    let body = json!({ "token": invite["token"], "handle": handle, "password": "long enough" });
    stage.server.attempt("", "POST", "/invites/accept", body).await.0
}

#[tokio::test]
async fn one_link_lets_in_newcomers_and_accounts_and_lowers_nobody() {
    let stage = Stage::open().await;
    let invite = invite(&stage, "viewer").await;
    let token = json!({ "token": invite["token"] });
    assert!(invite["url"].as_str().unwrap().starts_with(&stage.server.url("/invite#")));
    let preview = stage.server.call("", "POST", "/invites/preview", token.clone()).await;
    assert_eq!(preview["title"], "Billing migration");

    assert_eq!(sign_up(&stage, &invite, "Carol").await, 200);
    assert_eq!(sign_up(&stage, &invite, "bob").await, 409);
    for account in [&stage.server.add_user("dave").await, &stage.bob.token] {
        stage.server.call(account, "POST", "/invites/accept", token.clone()).await;
    }
    let room = stage.call(&stage.alice, "GET", "", Value::Null).await;
    let roles: Vec<_> = room["members"].as_array().unwrap().iter().map(|it| &it["role"]).collect();
    assert_eq!(roles, ["admin", "editor", "viewer", "viewer"]);
    let listed = stage.call(&stage.alice, "GET", "/invites", Value::Null).await;
    assert_eq!(listed["invites"][0]["uses"], 2);
}

#[tokio::test]
async fn a_link_ends_with_its_time_its_revocation_or_its_makers_role() {
    let stage = Stage::open().await;
    let expired = invite(&stage, "editor").await;
    let expire = sqlx::query("UPDATE invites SET expires_at = unix_now()");
    expire.execute(&mut stage.database.connect().await).await.unwrap();
    assert_eq!(sign_up(&stage, &expired, "carol").await, 404);

    let revoked = invite(&stage, "editor").await;
    let path = format!("/invites/{}", revoked["id"].as_str().unwrap());
    stage.call(&stage.alice, "DELETE", &path, Value::Null).await;
    assert_eq!(sign_up(&stage, &revoked, "carol").await, 404);

    let orphaned = invite(&stage, "admin").await;
    stage.set_role("bob", "admin").await;
    stage.set_role("alice", "editor").await;
    assert_eq!(sign_up(&stage, &orphaned, "carol").await, 404);
    // No account was left behind.
    stage.server.add_user("carol").await;
}
