//! A request acts with the rights that its sender has once its body has come.

use serde_json::{Value, json};

use crate::support::{
    late_body::LateBody,
    server::{ADMIN_TOKEN, Server},
};

#[tokio::test]
async fn an_admin_who_is_demoted_meanwhile_is_refused() {
    let server = Server::start().await;
    let ann = server.add_user("ann").await;
    server.admin("POST", "/users", json!({ "handle": "bea", "admin": true })).await;
    let provider = json!({ "kind": "openai", "baseUrl": server.url("/v1"), "model": "m" });
    let requests = [
        ("POST", "/users", json!({ "handle": "ann2", "admin": true })),
        ("POST", "/users/bea/tokens", json!({ "name": "kept" })),
        ("PUT", "/providers/mine", provider),
    ];
    let mut statuses = Vec::new();
    for (method, path, body) in requests {
        server.admin("PATCH", "/users/ann", json!({ "admin": true })).await;
        let request = LateBody::begin(&server, &ann, method, path, body.to_string()).await;
        server.admin("PATCH", "/users/ann", json!({ "admin": false })).await;
        statuses.push(request.finish().await);
    }
    assert_eq!(statuses, [403; 3]);
    assert_eq!(server.get(ADMIN_TOKEN, "/users/bea/tokens").await["tokens"], json!([]));
}

#[tokio::test]
async fn a_token_that_is_revoked_meanwhile_is_refused_and_one_that_stands_is_not() {
    let server = Server::start().await;
    let ann = server.add_user("ann").await;
    let room = server.call(&ann, "POST", "/rooms", json!({ "title": "Launch" })).await;
    let room = format!("/rooms/{}", room["id"].as_str().unwrap());
    let requests = [
        ("POST", "/users/ann/tokens".to_owned(), json!({ "name": "heir" })),
        ("PUT", format!("{room}/plan"), json!("A new plan")),
        ("POST", format!("{room}/attachments?name=notes.txt"), json!("Notes")),
        ("POST", "/mcp".to_owned(), json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" })),
    ];
    let mut statuses = Vec::new();
    for (method, path, body) in requests {
        let made = server.admin("POST", "/users/ann/tokens", json!({ "name": "leaked" })).await;
        let [token, id] = ["token", "id"].map(|field| made[field].as_str().unwrap());
        let begin = || LateBody::begin(&server, token, method, &path, body.to_string());
        let standing = begin().await.finish().await;
        assert!((200..300).contains(&standing), "{method} {path}: {standing}");
        let request = begin().await;
        server.admin("DELETE", &format!("/users/ann/tokens/{id}"), Value::Null).await;
        statuses.push(request.finish().await);
    }
    assert_eq!(statuses, [401; 4]);
}
