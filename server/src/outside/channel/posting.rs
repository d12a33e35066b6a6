//! Posts each room's events in order, and never twice.
//!
//! These services cannot tell a repeat. So the cursor moves before a post is made, and back only if
//! the post surely did not arrive.

use std::time::Duration;

use anyhow::Context;
use futures_util::future::join_all;
use planroom_base::{clock, error::Result, secret::Sealed};
use planroom_protocol::{ChannelFormat, Code, Handle, Refusal, Role, RoomId};
use planroom_rooms::gate;
use planroom_rules::DAY_SECONDS;
use reqwest::header;
use serde_json::json;
use sqlx::PgConnection;
use url::Url;

use super::{registry::place, wording};
use crate::{
    accounts::Accounts,
    content::event::{self, EventNumber},
};

const DEADLINE: Duration = Duration::from_secs(10);
const LEASE_SECONDS: i64 = 30;
const ROOMS_AT_ONCE: i64 = 8;
const EVENTS_A_POST: usize = 8;
/// Slack takes about one post a second.
const PAUSE_SECONDS: i64 = 1;
const FIRST_RETRY_SECONDS: i64 = 5;
const LONGEST_PAUSE_SECONDS: i64 = 3_600;

#[derive(sqlx::FromRow)]
struct Target {
    title: String,
    format: ChannelFormat,
    secret: Sealed,
    allowed: bool,
    /// Whoever connected it is out of the room or disabled, and may still be reading there.
    maker_left: bool,
    posted: EventNumber,
    failures: i32,
}

/// A post that this server alone is to make.
struct Claim {
    room: RoomId,
    target: Target,
    through: EventNumber,
    lines: Vec<String>,
}

struct Failure {
    problem: String,
    /// The least wait, if the post surely did not arrive and might later.
    retry_after: Option<i64>,
}

/// Notes that the room's channel, if it has one, has this event to come.
pub async fn want(transaction: &mut PgConnection, room: &RoomId, event: EventNumber) -> Result<()> {
    let query = sqlx::query("UPDATE channels SET wanted = $2 WHERE room_id = $1 AND wanted < $2");
    query.bind(room).bind(event).execute(transaction).await?;
    Ok(())
}

/// Returns when nothing is due.
pub async fn post_due(accounts: &Accounts) -> Result<()> {
    let (database, base) = (&accounts.database, accounts.settings.public_url.as_ref());
    while !accounts.lifetime.draining.is_cancelled() {
        let claims = database.transaction(async |from| claim_due(from, base).await).await?;
        if claims.is_empty() {
            break;
        }
        let posts = Vec::from_iter(claims.iter().map(|claim| deliver(accounts, claim)));
        join_all(posts).await.into_iter().collect::<Result<()>>()?;
    }
    Ok(())
}

/// Posts a greeting now, and says why if it does not arrive.
pub async fn test(accounts: &Accounts, room: &RoomId, by: &Handle) -> Result<()> {
    let found = accounts.database.run(async |from| {
        gate::access(from, room).await?.require(by, Role::Admin)?;
        target(from, room).await
    });
    let target = found.await?.ok_or_else(|| Refusal::conflict("This room has no channel."))?;
    let lines = ["Planroom will post this room's news here.".to_owned()];
    let failure = post(accounts, room, &target, &lines).await?;
    let problem = failure.map(|it| it.problem);
    let note = sqlx::query("UPDATE channels SET problem = $2 WHERE room_id = $1");
    let note = note.bind(room).bind(problem.clone());
    accounts.database.run(async |to| Ok(note.execute(to).await?)).await?;
    problem.map_or(Ok(()), |problem| Err(Refusal::new(Code::Upstream, problem).into()))
}

async fn target(connection: &mut PgConnection, room: &RoomId) -> Result<Option<Target>> {
    let query = sqlx::query_as(
        "SELECT title, format, secret, posted, failures,
            NOT deleted AND origin IN (SELECT origin FROM channel_hosts) AS allowed,
            NOT EXISTS (
                SELECT FROM members JOIN users USING (handle)
                WHERE members.room_id = $1 AND handle = connected_by AND NOT disabled
            ) AS maker_left
         FROM channels JOIN rooms ON id = room_id WHERE room_id = $1",
    );
    Ok(query.bind(room).fetch_optional(connection).await?)
}

async fn claim_due(transaction: &mut PgConnection, base: Option<&Url>) -> Result<Vec<Claim>> {
    let due = sqlx::query_scalar(
        "SELECT room_id FROM channels WHERE posted < wanted AND not_before <= (SELECT unix_now())
         ORDER BY not_before LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED",
    );
    let rooms: Vec<RoomId> = due.bind(ROOMS_AT_ONCE).fetch_all(&mut *transaction).await?;
    let mut claims = Vec::new();
    for room in rooms {
        let Some(target) = target(transaction, &room).await? else { continue };
        let events = event::after(transaction, &room, target.posted, EVENTS_A_POST).await?;
        let mut lines = Vec::new();
        for recorded in &events {
            if recorded.ts > clock::now() - DAY_SECONDS
                && let Some((news, query)) = wording::news(target.format, recorded)
                && let Some(words) = event::words(transaction, recorded).await?
            {
                let url = base.map(|base| format!("{base}rooms/{room}?{query}"));
                lines.push(wording::line(target.format, &news, url.as_deref(), &words));
            }
        }
        let through = events.last().map(|last| last.number);
        let lease = sqlx::query(
            "UPDATE channels SET posted = coalesce($2, wanted), not_before = unix_now() + $3
             WHERE room_id = $1",
        );
        let seconds = if lines.is_empty() { 0 } else { LEASE_SECONDS };
        lease.bind(&room).bind(through).bind(seconds).execute(&mut *transaction).await?;
        claims.push(Claim { room, target, through: through.unwrap_or_default(), lines });
    }
    Ok(claims)
}

async fn deliver(accounts: &Accounts, claim: &Claim) -> Result<()> {
    let Claim { room, target, through, lines } = claim;
    if lines.is_empty() {
        return Ok(());
    }
    let failure = post(accounts, room, target, lines).await?;
    let (posted, failures, pause) = match failure.as_ref().and_then(|it| it.retry_after) {
        Some(asked) => {
            let pause = asked.max(FIRST_RETRY_SECONDS << target.failures.min(10));
            (target.posted, target.failures + 1, pause.min(LONGEST_PAUSE_SECONDS))
        }
        None => (*through, 0, PAUSE_SECONDS),
    };
    // Another address may have taken this one's place meanwhile.
    let settle = sqlx::query(
        "UPDATE channels SET posted = $4, failures = $5, not_before = unix_now() + $6, problem = $7
         WHERE room_id = $1 AND posted = $2 AND secret = $3",
    );
    let settle = settle.bind(room).bind(through).bind(&target.secret).bind(posted).bind(failures);
    let settle = settle.bind(pause).bind(failure.map(|it| it.problem));
    accounts.database.run(async |to| Ok(settle.execute(to).await?)).await?;
    Ok(())
}

/// No problem quotes the address or an answer's body.
async fn post(
    accounts: &Accounts,
    room: &RoomId,
    target: &Target,
    lines: &[String],
) -> Result<Option<Failure>> {
    let failed =
        |problem: &str, retry_after| Ok(Some(Failure { problem: problem.into(), retry_after }));
    if !target.allowed {
        return failed("A server admin no longer allows this host.", None);
    }
    if target.maker_left {
        let problem =
            "Whoever connected it has left or is disabled. Disconnect it, and connect it again.";
        return failed(problem, None);
    }
    let address = accounts.vault.open(&target.secret, &place(room))?;
    let url = Url::parse(address.expose()).context("a channel's address is damaged")?;
    // It follows no redirect, and repeats nothing by itself.
    let client = planroom_harness::client_for(&url).context("no HTTP client could be made")?;
    let text = wording::post(target.format, &target.title, lines);
    let body = match target.format {
        ChannelFormat::Slack => {
            json!({ "text": text, "unfurl_links": false, "unfurl_media": false })
        }
        ChannelFormat::Mattermost => json!({ "text": text }),
    };
    let response = match client.post(url).timeout(DEADLINE).json(&body).send().await {
        Ok(response) => response,
        Err(error) if error.is_connect() => return failed("Its host is out of reach.", Some(0)),
        Err(_) => return failed("Its host did not answer.", None),
    };
    let status = response.status();
    let asked = response.headers().get(header::RETRY_AFTER);
    let asked = asked.and_then(|wait| clock::retry_after(wait.to_str().ok()?));
    let asked = asked.map_or(0, |wait| wait.as_secs_f64().ceil() as i64);
    match status.as_u16() {
        200..=299 => Ok(None),
        429 | 503 => failed(&format!("Its host answered {status}."), Some(asked)),
        _ => failed(&format!("Its host answered {status}. Check the webhook there."), None),
    }
}
