//! Accounts, and every way to sign in to one.

mod browser;
mod commands;
mod fake_github;
mod github;
mod grants;
mod guards;
mod late_bodies;
mod names;
mod oidc;
mod password_links;
mod passwords;
mod tokens;
mod users;

use serde_json::{Value, json};
use sqlx::Executor;

use crate::support::{
    postgres::TestDatabase,
    server::{ADMIN_TOKEN, Server},
};

const PASSWORD: &str = "correct horse";

async fn add_with_password(server: &Server, handle: &str) {
    server.admin("POST", "/users", json!({ "handle": handle, "password": PASSWORD })).await;
}

async fn status(server: &Server, token: &str, method: &str, path: &str, body: Value) -> u16 {
    server.attempt(token, method, path, body).await.0
}

/// The audit log's actions, oldest first.
async fn audited(server: &Server) -> Vec<String> {
    let page = server.get(ADMIN_TOKEN, "/audit").await;
    let events = page["events"].as_array().unwrap().iter().rev();
    events.map(|event| event["action"].as_str().unwrap().to_owned()).collect()
}

/// Changes rows behind the server's back, mostly to let time pass.
async fn execute(database: &TestDatabase, sql: &'static str) {
    database.connect().await.execute(sql).await.unwrap();
}

async fn count(database: &TestDatabase, sql: &'static str) -> i64 {
    sqlx::query_scalar(sql).fetch_one(&mut database.connect().await).await.unwrap()
}
