//! A database and a backup as each release wrote them open whole. `tests/releases/record.py` has
//! the release's own binary make both, and notes what it answered.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use flate2::read::GzDecoder;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{HER_KEY, backup::run_on, execute, rows};
use crate::support::{model::Model, postgres::TestDatabase, server::Server, wait::until};

fn releases() -> Vec<PathBuf> {
    let all = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("releases")).unwrap();
    let folders = all.map(|entry| entry.unwrap().path());
    let releases = Vec::from_iter(folders.filter(|it| it.join("answers.json").exists()));
    assert!(!releases.is_empty());
    releases
}

#[tokio::test]
async fn a_releases_database_opens_whole() {
    for release in releases() {
        let dump = GzDecoder::new(File::open(release.join("dump.sql.gz")).unwrap());
        let database = TestDatabase::create().await;
        execute(&database, &io::read_to_string(dump).unwrap()).await;
        for (table, stored) in rows(&database).await {
            assert!(!stored.is_empty(), "the story leaves {table} empty");
        }
        all_is_there(&release, &database).await;
    }
}

#[tokio::test]
async fn a_releases_backup_opens_whole() {
    for release in releases() {
        let (backup, database) = (release.join("backup.gz"), TestDatabase::create().await);
        let content = io::read_to_string(GzDecoder::new(File::open(&backup).unwrap())).unwrap();
        let manifest: Value = serde_json::from_str(content.lines().nth(1).unwrap()).unwrap();
        run_on(&database, &["restore", backup.to_str().unwrap()]).await.unwrap();
        let restored = rows(&database).await;
        for table in manifest["tables"].as_array().unwrap() {
            let kept = restored[table["name"].as_str().unwrap()].len();
            assert!(kept > 0 && table["rows"] == kept, "{kept} rows of {table}");
        }
        all_is_there(&release, &database).await;
    }
}

#[tokio::test]
async fn a_webhook_from_before_goes_on_only_if_its_maker_is_still_an_admin() {
    let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("releases/624ec52");
    let dump = GzDecoder::new(File::open(release.join("dump.sql.gz")).unwrap());
    let database = TestDatabase::create().await;
    execute(&database, &io::read_to_string(dump).unwrap()).await;
    let model = stand_in(&database).await;
    let more = "UPDATE users SET admin = true WHERE handle IN ('alice', 'carol');
        WITH made AS (
            INSERT INTO webhooks (id, url, events, secret)
            SELECT left(id, 25) || number, url || '/' || maker, events, secret FROM webhooks,
                (VALUES ('A', 'alice'), ('B', 'bob'), ('C', 'carol'), ('D', 'gone')) AS it (number, maker)
            RETURNING id, url
        )
        INSERT INTO audit_events (actor, action, detail)
        SELECT split_part(url, '/', -1), 'webhook.created', 'origin (' || id || ')' FROM made";
    execute(&database, more).await;
    let server = Server::start_on(&database, &[("PLANROOM_GITHUB_URL", &model.url())]).await;
    let listed = server.admin("GET", "/webhooks", Value::Null).await;
    let enabled = listed["webhooks"].as_array().unwrap().iter().filter(|it| it["enabled"] == true);
    let makers = enabled.map(|it| it["url"].as_str().unwrap().rsplit('/').next().unwrap());
    assert_eq!(Vec::from_iter(makers), ["hook", "alice"]);
    let audit = server.admin("GET", "/audit", Value::Null).await.to_string();
    assert_eq!(audit.matches("no longer acts as an admin").count(), 3, "{audit}");
}

/// The recording's stand-ins are gone, and time has run out for what had some left.
async fn stand_in(database: &TestDatabase) -> Model {
    let model = Model::start().await;
    let url = model.url();
    let present = format!(
        "UPDATE providers SET base_url = '{url}'; UPDATE webhooks SET url = '{url}/hook';
         UPDATE invites SET expires_at = unix_now() + 600;
         UPDATE webhook_deliveries SET attempted_at = unix_now() WHERE due_at IS NULL"
    );
    execute(database, &present).await;
    model
}

async fn all_is_there(release: &Path, database: &TestDatabase) {
    let told: Value =
        serde_json::from_slice(&fs::read(release.join("answers.json")).unwrap()).unwrap();
    let text = |pointer: &str| told.pointer(pointer).unwrap().as_str().unwrap();
    let (alice, bob, room) = (text("/tokens/alice"), text("/tokens/bob"), text("/room"));
    let model = stand_in(database).await;
    let server = Server::start_on(database, &[("PLANROOM_GITHUB_URL", &model.url())]).await;

    let mut lost = Vec::new();
    for (path, before) in told["read"].as_object().unwrap() {
        let response = server.request(bob, "GET", path).send().await.unwrap();
        let now = response.error_for_status().unwrap().text().await.unwrap();
        let now = if before.is_string() { json!(now) } else { now.parse().unwrap() };
        compare(path, before, &now, &mut lost);
    }
    assert!(lost.is_empty(), "{}", lost.join("\n"));
    let sign_off = server.get(alice, &format!("{room}/sign-off")).await;
    assert_eq!(sign_off["approved"], 1, "{sign_off}");

    // What this version stores besides is worked out from what was there.
    let outdated = server.get(alice, &format!("{}/sign-off", text("/outdated"))).await;
    assert_eq!(outdated["reviewers"][0]["review"]["stale"], true, "{outdated}");
    let decisions = server.get(bob, &format!("{room}/decisions")).await.to_string();
    assert!(decisions.contains(r#""options":["Red","Blue"]"#), "{decisions}");
    let sent = server.admin("GET", text("/deliveries"), Value::Null).await.to_string();
    for event in ["plan.signed_off", "question.asked", "turn.finished"] {
        assert!(sent.contains(event), "{sent}");
    }

    for (query, kind) in [
        ("ledger&by=bob", "message"),
        ("3.7.1", "message"),
        ("stage", "plan"),
        ("march&kind=decision", "decision"),
        ("platform", "comment"),
        ("banner&kind=question", "question"),
        ("rollback", "file"),
        ("migration", "room"),
    ] {
        let page = server.get(bob, &format!("/search?q={query}")).await;
        assert_eq!(page["hits"][0]["kind"], kind, "{query}: {page}");
    }
    let inbox = server.get(bob, "/me/inbox").await;
    assert!(inbox.to_string().contains("Thanks"), "{inbox}");

    // Keys, passwords and links still work, and what was under way goes on.
    let call = model.next().await;
    assert!(call.prompt().contains("second") && call.key.as_deref() == Some(HER_KEY));
    call.text("Back again.").end();
    let password = json!({ "handle": "bob", "password": "correct horse battery" });
    let session = server.request("", "POST", "/session").json(&password).send().await.unwrap();
    assert!(session.status().is_success());
    let newcomer = server.add_user("dave").await;
    server.call(&newcomer, "POST", "/invites/accept", json!({ "token": text("/invite") })).await;
    let is_erased = async || server.get(alice, "/search?q=wombat").await["hits"] == json!([]);
    until("the deleted account's words to go", is_erased).await;

    // A comment keeps to its words through an edit, which the approval does not outlast.
    let plan = told["read"][format!("{room}/plan")].as_str().unwrap();
    let edit =
        server.request(alice, "PUT", &format!("{room}/plan")).body(format!("New.\n\n{plan}"));
    edit.send().await.unwrap().error_for_status().unwrap();
    let reply = json!({ "requestId": Uuid::new_v4(), "text": "Still here" });
    server.call(bob, "POST", &format!("{room}/comments/1/replies"), reply).await;
    let threads = server.get(bob, &format!("{room}/comments")).await["threads"].take();
    assert_eq!(threads[0]["passage"]["text"], "on Friday", "{threads}");
    assert_eq!(server.get(alice, &format!("{room}/sign-off")).await["approved"], 0);
}

/// Notes each value of `before` that `now` lacks. It may have more fields.
fn compare(path: &str, before: &Value, now: &Value, lost: &mut Vec<String>) {
    match (before, now) {
        (Value::Object(fields), Value::Object(_)) => {
            for (name, value) in fields {
                compare(&format!("{path}.{name}"), value, &now[name], lost);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare(&format!("{path}[{index}]"), old, new, lost);
            }
        }
        _ if before == now => {}
        _ => lost.push(format!("{path} was {before}, and is {now}")),
    }
}
