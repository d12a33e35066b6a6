//! Which account an outside identity signs in to, if any.

use planroom_base::error::Result;
use planroom_protocol::{Handle, Refusal, TokenId};
use planroom_services::sign_in::{Listing, Profile};
use sqlx::PgConnection;

use crate::accounts::{
    Accounts,
    access::{Caller, team},
    account::user,
    audit::Action,
    mail,
};

/// The identity's account. `None` is a newcomer whom the allow-list or a live invite lets in.
pub async fn admit(
    transaction: &mut PgConnection,
    profile: &Profile,
    invite: Option<&[u8]>,
) -> Result<Option<Handle>> {
    if let Some(handle) = find_allowed(transaction, profile).await? {
        return Ok(Some(handle));
    }
    if profile.listing == Listing::NoList {
        sqlx::query(
            "SELECT FROM invites JOIN users ON handle = invited_by
             WHERE hash = $1 AND expires_at > unix_now() AND NOT disabled
             UNION ALL SELECT FROM team_invites WHERE hash = $1 AND expires_at > unix_now()",
        )
        .bind(invite)
        .fetch_optional(&mut *transaction)
        .await?
        .ok_or_else(|| {
            Refusal::forbidden(
                "You have no account here yet. Ask for an invite link, or sign in with your \
                 password and link this identity in your settings.",
            )
        })?;
    }
    Ok(None)
}

/// Makes the account of a newcomer, in the transaction that admitted them.
pub async fn enrol(
    transaction: &mut PgConnection,
    profile: &Profile,
    handle: &Handle,
) -> Result<()> {
    user::create(transaction, Some(handle), handle, None, false).await?;
    // Anyone can have an identity at such a service. Accepting an invite to the team comes next.
    if profile.listing == Listing::NoList {
        team::start_as_guest(transaction, handle).await?;
    }
    attach(transaction, profile, handle).await
}

/// Adds the identity to the account that `session` is still signed in to.
pub async fn link(
    transaction: &mut PgConnection,
    profile: &Profile,
    session: &TokenId,
) -> Result<Handle> {
    let holder = find_allowed(transaction, profile).await?;
    let handle = super::session::lock(transaction, session).await?.ok_or_else(Caller::ended)?;
    match holder {
        None => attach(transaction, profile, &handle).await?,
        Some(holder) if holder == handle => {}
        Some(_) => {
            return Err(Refusal::conflict("That identity belongs to another account.").into());
        }
    }
    Ok(handle)
}

/// A server that sends no mail keeps no address.
pub async fn keep_address(
    transaction: &mut PgConnection,
    accounts: &Accounts,
    profile: &Profile,
    handle: &Handle,
) -> Result<()> {
    match profile.address.as_deref().filter(|_| accounts.settings.mail.is_set_up()) {
        Some(address) => mail::address::learn(transaction, handle, address).await,
        None => Ok(()),
    }
}

/// Also holds the identity until the transaction ends, so that two tabs make one account.
async fn find_allowed(transaction: &mut PgConnection, profile: &Profile) -> Result<Option<Handle>> {
    if profile.listing == Listing::Unlisted {
        return Err(Refusal::forbidden(
            "This server admits only certain organisations or verified email domains, \
             and that account is in none of them.",
        )
        .into());
    }
    sqlx::query("SELECT pg_advisory_xact_lock(hashtext($1), hashtext($2))")
        .bind(&profile.issuer)
        .bind(&profile.subject)
        .execute(&mut *transaction)
        .await?;
    Ok(sqlx::query_scalar("SELECT handle FROM identities WHERE issuer = $1 AND subject = $2")
        .bind(&profile.issuer)
        .bind(&profile.subject)
        .fetch_optional(transaction)
        .await?)
}

async fn attach(transaction: &mut PgConnection, profile: &Profile, handle: &Handle) -> Result<()> {
    let inserted = sqlx::query(
        "INSERT INTO identities (issuer, subject, method, handle) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING",
    )
    .bind(&profile.issuer)
    .bind(&profile.subject)
    .bind(profile.method)
    .bind(handle)
    .execute(&mut *transaction)
    .await?;
    if inserted.rows_affected() == 0 {
        let message = format!("@{handle} is linked to another identity at that service.");
        return Err(Refusal::conflict(message).into());
    }
    let detail = format!("{} at {}", profile.subject, profile.issuer);
    Action::IdentityLinked.record(transaction, Some(handle), None, &detail).await
}
