//! Many large uploads at once, and then as many downloads, in a server that may take 512 MiB.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::body::Bytes;
use futures_util::future::try_join_all;
use reqwest::{Body, Method, Response};
use serde_json::Value;
use sqlx::{Executor, PgConnection};
use uuid::Uuid;

use super::{bystander::Bystander, count};
use crate::{
    report::{Outcome, number},
    system::{Rig, Server},
};

const ACCOUNTS: usize = 8;
const DATA_LIMIT: &str = "-d 524288";
const SETTLE: Duration = Duration::from_secs(1);
/// What the allocator may keep of its working copies, however many files there were.
const KEPT_MEBIBYTES: f64 = 32.0;

pub async fn run(rig: &Rig) -> Result<Outcome> {
    let (sizes, bytes) = rig.scale(([16, 160], 15 << 19), ([2, 8], 1 << 20));
    let mut server = Server::start_limited(rig, DATA_LIMIT).await?;
    let rooms = server.furnish(ACCOUNTS, sizes.iter().sum()).await?;
    let mebibytes = number(bytes as f64 / f64::from(1 << 20));
    let mut outcome = Outcome::new(format!("Files of {mebibytes} MiB at once, in 512 MiB"));
    let mut bystander = Bystander::join(rig, &server, &mut outcome).await?;
    let (server, file, before) = (&server, &text_file(bytes), server.resident_mebibytes()?);

    // A room keeps the same bytes only once, so each upload has a room of its own.
    let (few, many) = rooms.split_at(sizes[0]);
    for rooms in [few, many] {
        let seated = rooms.iter().enumerate();
        let uploads = seated.map(|(seat, room)| upload(server, seat, room, file.clone().into()));
        let (paths, felt) = bystander.beside(try_join_all(uploads)).await?;
        let (paths, label) = (paths?, format!("{} uploads", count(rooms.len())));
        let refused = paths.iter().filter(|path| path.is_none()).count();
        bystander.judge(&mut outcome, &label, &felt, 0.99);
        outcome.lines.push(felt.line(&label).with("Overloaded", refused as f64));

        let stored = paths.iter().enumerate().filter_map(|(seat, it)| Some((seat, it.as_ref()?)));
        let downloads = stored.map(|(seat, path)| download(server, seat, path, file));
        let (served, felt) = bystander.beside(try_join_all(downloads)).await?;
        let served = served?;
        let label = format!("{} downloads", count(served.len()));
        let refused = served.iter().filter(|&&is_served| !is_served).count();
        bystander.judge(&mut outcome, &label, &felt, 0.99);
        outcome.lines.push(felt.line(&label).with("Overloaded", refused as f64));
    }
    tokio::time::sleep(SETTLE).await;
    let after = server.resident_mebibytes()?;
    outcome.judge(
        format!("Memory is given back, to within {KEPT_MEBIBYTES} MiB"),
        format!("{} MiB before, {} after", number(before), number(after)),
        after <= before + KEPT_MEBIBYTES,
    );
    let mut postgres = rig.postgres.connect(server.database).await?;
    let (copied, felt) = bystander.beside(copy_files(&mut postgres, sizes[0])).await?;
    copied?;
    outcome.lines.push(felt.line(&format!("Postgres alone stores {}, in turn", sizes[0])));
    outcome.notes.push("Delays are those of sends in another room.".into());
    Ok(outcome)
}

/// The least that storing files can cost others: no byte passes through Planroom or a socket.
async fn copy_files(postgres: &mut PgConnection, files: usize) -> Result<()> {
    postgres.execute("CREATE TABLE copies (bytes bytea)").await?;
    for _ in 0..files {
        postgres.execute("INSERT INTO copies SELECT bytes || '' FROM files LIMIT 1").await?;
    }
    Ok(())
}

/// Random, so that Postgres cannot compress it away.
pub fn text_file(bytes: usize) -> Bytes {
    let mut text: String = (0..bytes / 32).map(|_| format!("{}\n", Uuid::new_v4())).collect();
    text.truncate(bytes);
    text.into()
}

/// The path of its download, or `None` if the server was overloaded.
pub async fn upload(
    server: &Server,
    seat: usize,
    room: &str,
    file: Body,
) -> Result<Option<String>> {
    let path = format!("/rooms/{room}/attachments");
    let request = server.prepare(seat, Method::POST, &format!("{path}?name=log.txt")).body(file);
    let Some(response) = unless_overloaded(request.send().await?).await? else { return Ok(None) };
    let stored: Value = response.json().await?;
    Ok(Some(format!("{path}/{}/download", stored["id"].as_str().context("an upload has no id")?)))
}

async fn download(server: &Server, seat: usize, path: &str, mut file: &[u8]) -> Result<bool> {
    let response = server.prepare(seat, Method::GET, path).send().await?;
    let Some(mut response) = unless_overloaded(response).await? else { return Ok(false) };
    while let Some(part) = response.chunk().await? {
        file = file.strip_prefix(&part[..]).context("a download differs from its upload")?;
    }
    ensure!(file.is_empty(), "a download was cut short");
    Ok(true)
}

pub async fn unless_overloaded(response: Response) -> Result<Option<Response>> {
    if response.status().is_success() {
        return Ok(Some(response));
    }
    let refusal = response.text().await?;
    ensure!(refusal.contains(r#""overloaded""#), "a request was refused: {refusal}");
    Ok(None)
}
