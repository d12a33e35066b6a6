//! The tokens from a GitHub sign-in: kept fresh while its session lasts, and gone with it.

use std::time::Duration;

use planroom_base::{
    clock,
    error::{Error, Result},
    secret::{Sealed, Vault},
};
use planroom_protocol::{Handle, Timestamp, TokenId, limits};
use planroom_rooms::RoomWriter;
use planroom_services::sign_in::{GitHub, Grant};
use sqlx::PgConnection;

use crate::accounts::{
    Accounts,
    account::session::{self, Which},
    audit::Action,
    credential::{self, SignInToken},
};

/// A token is refreshed this long before it expires, which leaves time for several tries.
const EARLY_SECONDS: i64 = 30 * 60;
/// How long one server has a refresh to itself, and so also the pause before another try.
const CLAIM_SECONDS: i64 = 120;
const STORE_TRIES: u32 = 12;
const STORE_PAUSE: Duration = Duration::from_secs(2);

/// A token that never expires still ends with its session.
fn expiry(grant: &Grant) -> Timestamp {
    clock::now() + grant.lifetime.unwrap_or(i64::MAX).min(limits::SESSION_SECONDS)
}

/// What a session's refresh token is sealed for.
pub fn place(session: &TokenId) -> String {
    format!("sign-in {session}")
}

pub(super) async fn store(
    transaction: &mut PgConnection,
    writer: &mut RoomWriter,
    vault: &Vault,
    handle: &Handle,
    session: &TokenId,
    grant: &Grant,
) -> Result<()> {
    let (secret, expires_at) = (&grant.access_token, expiry(grant));
    let token = SignInToken { vault, handle, session, secret, expires_at };
    credential::store_from_sign_in(transaction, writer, token).await?;
    schedule(transaction, vault, session, grant).await
}

/// Refreshes each token that is due. A refresh token works once, so a server claims it first.
pub async fn refresh_due(accounts: Accounts) -> Result<()> {
    let github = GitHub::new(&accounts.settings.github)?;
    while !accounts.lifetime.draining.is_cancelled()
        && let Some((session, sealed)) = claim(&accounts).await?
    {
        let grant = github.refresh(&accounts.vault.open(&sealed, &place(&session))?).await?;
        // The old tokens are dead now, so the new ones are worth waiting out a short outage.
        let mut tries = 1;
        while let Err(error) = settle(&accounts, &session, grant.as_ref()).await {
            if tries == STORE_TRIES || !matches!(error, Error::Unavailable(_)) {
                return Err(error);
            }
            tries += 1;
            tokio::time::sleep(STORE_PAUSE).await;
        }
    }
    Ok(())
}

async fn claim(accounts: &Accounts) -> Result<Option<(TokenId, Sealed)>> {
    let query = sqlx::query_as(
        "UPDATE github_grants SET refresh_at = unix_now() + $1 WHERE session_id = (
             SELECT session_id FROM github_grants WHERE refresh_at <= (SELECT unix_now())
             ORDER BY refresh_at LIMIT 1 FOR UPDATE SKIP LOCKED)
         RETURNING session_id, secret",
    )
    .bind(CLAIM_SECONDS);
    accounts.database.run(async |connection| Ok(query.fetch_optional(connection).await?)).await
}

/// Stores the new tokens, or ends a sign-in that GitHub no longer honours.
async fn settle(accounts: &Accounts, session: &TokenId, grant: Option<&Grant>) -> Result<()> {
    let work = accounts.rooms.transaction(async |transaction, writer| {
        let Some(handle) = session::lock(transaction, session).await? else { return Ok(()) };
        let Some(grant) = grant else {
            session::end(transaction, writer, &handle, Which::One(session)).await?;
            let detail = format!("GitHub no longer honours a sign-in of @{handle}");
            return Action::SessionEnded.record(transaction, None, None, &detail).await;
        };
        let (vault, secret, expires_at) = (&accounts.vault, &grant.access_token, expiry(grant));
        let token = SignInToken { vault, handle: &handle, session, secret, expires_at };
        credential::refresh_from_sign_in(transaction, writer, token).await?;
        schedule(transaction, vault, session, grant).await
    });
    work.await
}

async fn schedule(
    transaction: &mut PgConnection,
    vault: &Vault,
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
        .bind(vault.seal(token, &place(session))?)
        .bind((lifetime - EARLY_SECONDS).max(lifetime / 2).max(1)),
        _ => sqlx::query("DELETE FROM github_grants WHERE session_id = $1").bind(session),
    };
    query.execute(transaction).await?;
    Ok(())
}
