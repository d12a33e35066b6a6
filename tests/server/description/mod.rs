//! The API's description: that it is served, and true of a real server.

mod examples;
mod frames;
mod strictness;

use std::{env, fs, path::PathBuf, process::Stdio};

use serde_json::Value;
use tokio::process::Command;

use crate::support::{postgres::TestDatabase, scratch, server::Server};

fn in_repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn script(path: &str) -> Command {
    let mut command = Command::from(scratch::command(in_repository(path)));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

/// A committed document, by its path under both `docs/` and `/api/v1/`.
pub fn committed(path: &str) -> Value {
    serde_json::from_slice(&fs::read(in_repository(&format!("docs/{path}"))).unwrap()).unwrap()
}

#[tokio::test]
async fn the_committed_description_is_fresh() {
    let server = Server::start().await;
    let api = server.get("", "/openapi.json").await;
    let schemas = &api["paths"]["/api/v1/schemas/{file}"]["get"]["parameters"][0]["schema"]["enum"];
    let schemas = schemas.as_array().unwrap().iter();
    let schemas = schemas.map(|file| format!("schemas/{}", file.as_str().unwrap()));
    for path in schemas.chain(["openapi.json".to_owned()]) {
        let fresh = server.get("", &format!("/{path}")).await;
        if env::var_os("UPDATE_GENERATED").is_some() {
            fs::write(in_repository(&format!("docs/{path}")), format!("{fresh:#}\n")).unwrap();
        }
        let remedy = "run `UPDATE_GENERATED=1 cargo test --test server description_is_fresh`";
        assert!(committed(&path) == fresh, "{path} is stale: {remedy}");
    }
}

#[tokio::test]
async fn anyone_can_read_it_and_it_names_the_sub_path() {
    let settings = [("PLANROOM_PUBLIC_URL", "https://example.test/team")];
    let server = Server::start_on(&TestDatabase::with_tables().await, &settings).await;
    let schemas = fs::read_dir(in_repository("docs/schemas")).unwrap();
    let schemas = schemas.map(|it| format!("schemas/{}", it.unwrap().file_name().display()));
    for path in schemas.chain(["openapi.json".to_owned()]) {
        let mut expected = committed(&path);
        if let Some(servers) = expected.get_mut("servers") {
            servers[0]["url"] = "/team".into();
        }
        let (_, served) = server.page(&format!("/team/api/v1/{path}")).await;
        assert!(serde_json::from_str::<Value>(&served).unwrap() == expected, "{path}");
    }
    let (status, refusal) = server.attempt("", "GET", "/schemas/room.json", Value::Null).await;
    assert_eq!(status, 404);
    assert!(refusal["message"].as_str().unwrap().contains("room-server.json"), "{refusal}");
}
