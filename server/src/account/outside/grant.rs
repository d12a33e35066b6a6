//! The tokens from a GitHub sign-in: kept fresh while its session lasts, and gone with it.

use std::time::Duration;

use planroom_protocol::{Handle, TokenId};
use sqlx::PgConnection;

use super::github::GitHub;
use crate::{
    account::session::{self, Which},
    app::App,
    audit,
    error::{Error, Result},
    secret::{Sealed, Secret},
};

/// A token is refreshed this long before it expires, which leaves time for several tries.
const EARLY_SECONDS: i64 = 30 * 60;
/// How long one server has a refresh to itself, and so also the pause before another try.
const CLAIM_SECONDS: i64 = 120;
const STORE_TRIES: u32 = 12;
const STORE_PAUSE: Duration = Duration::from_secs(2);

pub struct Grant {
    pub access_token: Secret,
    /// Only a GitHub App's tokens expire and can be refreshed.
    pub refresh_token: Option<Secret>,
    /// The access token's, in seconds.
    pub lifetime: Option<i64>,
}

/// What a session's refresh token is sealed for.
pub fn place(session: &str) -> String {
    format!("sign-in {session}")
}

pub(super) async fn store(
    transaction: &mut PgConnection,
    app: &App,
    handle: &Handle,
    session: &TokenId,
    grant: &Grant,
) -> Result<()> {
    let _ = handle;
    schedule(transaction, app, session, grant).await
}

/// Refreshes each token that is due. A refresh token works once, so a server claims it first.
pub async fn refresh_due(app: App) -> Result<()> {
    let github = GitHub::new(&app.settings.github)?;
    while !app.draining.is_cancelled()
        && let Some((session, sealed)) = claim(&app).await?
    {
        let grant = github.refresh(&app.vault.open(&sealed, &place(session.as_str()))?).await?;
        // The old tokens are dead now, so the new ones are worth waiting out a short outage.
        let mut tries = 1;
        while let Err(error) = settle(&app, &session, grant.as_ref()).await {
            if tries == STORE_TRIES || !matches!(error, Error::Unavailable(_)) {
                return Err(error);
            }
            tries += 1;
            tokio::time::sleep(STORE_PAUSE).await;
        }
    }
    Ok(())
}

async fn claim(app: &App) -> Result<Option<(TokenId, Sealed)>> {
    let query = sqlx::query_as(
        "UPDATE github_grants SET refresh_at = unix_now() + $1 WHERE session_id = (
             SELECT session_id FROM github_grants WHERE refresh_at <= (SELECT unix_now())
             ORDER BY refresh_at LIMIT 1 FOR UPDATE SKIP LOCKED)
         RETURNING session_id, secret",
    )
    .bind(CLAIM_SECONDS);
    app.database.run(async |connection| Ok(query.fetch_optional(connection).await?)).await
}

/// Stores the new tokens, or ends a sign-in that GitHub no longer honours.
async fn settle(app: &App, session: &TokenId, grant: Option<&Grant>) -> Result<()> {
    app.database
        .transaction(async |transaction| {
            let Some(handle) = session::lock(transaction, session).await? else { return Ok(()) };
            let Some(grant) = grant else {
                session::end(transaction, &handle, Which::One(session)).await?;
                let detail = format!("GitHub no longer honours a sign-in of @{handle}");
                return audit::record(transaction, None, "session.ended", None, &detail).await;
            };
            schedule(transaction, app, session, grant).await
        })
        .await
}

async fn schedule(
    transaction: &mut PgConnection,
    app: &App,
    session: &TokenId,
    grant: &Grant,
) -> Result<()> {
    let query = match (&grant.refresh_token, grant.lifetime) {
        (Some(token), Some(lifetime)) => sqlx::query(
            "INSERT INTO github_grants (session_id, secret, refresh_at)
             VALUES ($1, $2, unix_now() + $3)
             ON CONFLICT (session_id) DO UPDATE SET secret = $2, refresh_at = excluded.refresh_at",
        )
        .bind(session)
        .bind(app.vault.seal(token, &place(session.as_str()))?)
        .bind((lifetime - EARLY_SECONDS).max(lifetime / 2).max(1)),
        _ => sqlx::query("DELETE FROM github_grants WHERE session_id = $1").bind(session),
    };
    query.execute(transaction).await?;
    Ok(())
}
