//! Many large uploads at once, and then as many downloads, in a server that may take 512 MiB.

use std::{iter, time::Duration};

use anyhow::{Context, Result, ensure};
use axum::body::Bytes;
use reqwest::{Body, Method, Response};
use serde_json::Value;
use sqlx::{Executor, PgConnection};
use uuid::Uuid;

use super::{
    bystander::{Bystander, Elsewhere},
    count,
};
use crate::{
    report::{Outcome, number},
    system::{Rig, Server},
};

const ACCOUNTS: usize = 8;
const DATA_LIMIT: &str = "-d 524288";
const SETTLE: Duration = Duration::from_secs(1);
/// What the allocator may keep of its working copies, however many files there were.
const KEPT_MEBIBYTES: f64 = 32.0;
/// The least that files can cost other rooms: Planroom has no part in these.
const POSTGRES_ALONE: [(&str, &str); 2] = [
    (
        "stores",
        "INSERT INTO files (room_id, sha256, bytes)
         SELECT room_id, uuid_send(gen_random_uuid()), bytes || '' FROM files LIMIT 1",
    ),
    ("sends", "SELECT bytes FROM files LIMIT 1"),
];

pub async fn run(rig: &Rig) -> Result<Outcome> {
    let (sizes, bytes) = rig.scale(([16, 160], 15 << 19), ([2, 8], 1 << 20));
    let mut server = Server::start_limited(rig, DATA_LIMIT).await?;
    let rooms = server.furnish(ACCOUNTS, sizes.iter().sum()).await?;
    let mebibytes = number(bytes as f64 / f64::from(1 << 20));
    let mut outcome = Outcome::new(format!("Files of {mebibytes} MiB at once, in 512 MiB"));
    let mut bystander = Bystander::join(rig, &server, &mut outcome).await?;
    let (server, file, before) = (&server, &text_file(bytes), server.resident_mebibytes()?);

    let elsewhere = Elsewhere::start()?;

    // A room keeps the same bytes only once, so each upload has a room of its own.
    let (few, many) = rooms.split_at(sizes[0]);
    for rooms in [few, many] {
        let seated = rooms.iter().enumerate();
        let uploads = seated.map(|(seat, room)| upload(server, seat, room, file.clone().into()));
        let (paths, felt) = bystander.beside(elsewhere.all(uploads)).await?;
        let (paths, label) = (paths?, format!("{} uploads", count(rooms.len())));
        let refused = paths.iter().filter(|path| path.is_none()).count();
        bystander.judge(&mut outcome, &label, &felt, 0.99);
        outcome.lines.push(felt.line(&label).with("Overloaded", refused as f64));

        settled(rig, server).await?;
        let stored = paths.iter().enumerate().filter_map(|(seat, it)| Some((seat, it.as_ref()?)));
        let downloads = stored.map(|(seat, path)| download(server, seat, path, file.clone()));
        let (served, felt) = bystander.beside(elsewhere.all(downloads)).await?;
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
    for (verb, statement) in POSTGRES_ALONE {
        let mut postgres = settled(rig, server).await?;
        let work = async move {
            for _ in 0..sizes[0] {
                postgres.execute(sqlx::query(statement)).await?;
            }
            Ok(())
        };
        let (done, felt) = bystander.beside(elsewhere.all(iter::once(work))).await?;
        done?;
        outcome.lines.push(felt.line(&format!("Postgres alone {verb} {}, in turn", sizes[0])));
    }
    outcome.notes.push("Delays are those of sends in another room.".into());
    Ok(outcome)
}

/// Returns once earlier files are on the disk, so that their writing falls into no later figure.
async fn settled(rig: &Rig, server: &Server) -> Result<PgConnection> {
    let mut postgres = rig.postgres.connect(server.database).await?;
    postgres.execute("CHECKPOINT").await?;
    Ok(postgres)
}

/// Random, so that Postgres cannot compress it away.
pub fn text_file(bytes: usize) -> Bytes {
    let mut text: String = (0..bytes / 32).map(|_| format!("{}\n", Uuid::new_v4())).collect();
    text.truncate(bytes);
    text.into()
}

/// The path of its download, or `None` if the server was overloaded.
pub fn upload(
    server: &Server,
    seat: usize,
    room: &str,
    file: Body,
) -> impl Future<Output = Result<Option<String>>> + use<> {
    let path = format!("/rooms/{room}/attachments");
    let request = server.prepare(seat, Method::POST, &format!("{path}?name=log.txt")).body(file);
    async move {
        let Some(response) = unless_overloaded(request.send().await?).await? else {
            return Ok(None);
        };
        let stored: Value = response.json().await?;
        let id = stored["id"].as_str().context("an upload has no id")?;
        Ok(Some(format!("{path}/{id}/download")))
    }
}

fn download(
    server: &Server,
    seat: usize,
    path: &str,
    file: Bytes,
) -> impl Future<Output = Result<bool>> + use<> {
    let request = server.prepare(seat, Method::GET, path);
    async move {
        let Some(mut response) = unless_overloaded(request.send().await?).await? else {
            return Ok(false);
        };
        let mut rest = &file[..];
        while let Some(part) = response.chunk().await? {
            rest = rest.strip_prefix(&part[..]).context("a download differs from its upload")?;
        }
        ensure!(rest.is_empty(), "a download was cut short");
        Ok(true)
    }
}

pub async fn unless_overloaded(response: Response) -> Result<Option<Response>> {
    if response.status().is_success() {
        return Ok(Some(response));
    }
    let refusal = response.text().await?;
    ensure!(refusal.contains(r#""overloaded""#), "a request was refused: {refusal}");
    Ok(None)
}
