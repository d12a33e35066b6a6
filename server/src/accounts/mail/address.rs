//! An account's address: confirmed by a link, or vouched for by single sign-on.

use lettre::Address;
use planroom_base::{
    error::Result,
    secret::{hash_token, new_token},
};
use planroom_protocol::{Handle, Refusal, limits};
use planroom_services::mail::{Letter, Mailer, parse_address};
use sqlx::PgConnection;

use super::choices;
use crate::accounts::{Accounts, audit::Action};

/// Mails the link that confirms it. Until then the earlier address stays.
pub async fn propose(
    accounts: &Accounts,
    mailer: &Mailer,
    handle: &Handle,
    to: Address,
) -> Result<()> {
    accounts.limits.mail(handle)?;
    let token = new_token("prm_");
    let text = format!(
        "Open this link while you are signed in as @{handle}, and Planroom will write to this \
         address:\n\n{}\n\nIt works for a day. If you did not ask for it, do nothing.\n",
        mailer.link(&format!("settings/notifications#{}", token.expose()))
    );
    let store = sqlx::query(
        "WITH earlier AS (DELETE FROM mail_links WHERE handle = $1 AND confirms IS NOT NULL)
         INSERT INTO mail_links (handle, hash, confirms, expires_at)
         VALUES ($1, $2, $3, unix_now() + $4)",
    );
    let store = store.bind(handle).bind(hash_token(token.expose())).bind(to.to_string());
    let stored = accounts.database.transaction(async |transaction| {
        choices::lock(transaction, handle).await?;
        Ok(store.bind(limits::MAIL_CONFIRMATION_SECONDS).execute(transaction).await?)
    });
    stored.await?;
    let subject = "Confirm your address for Planroom".to_owned();
    let sent = mailer.send(&Letter { to, subject, text, unsubscribe: None }).await;
    if sent.is_err() {
        let forget = sqlx::query("DELETE FROM mail_links WHERE hash = $1");
        let forget = forget.bind(hash_token(token.expose()));
        accounts.database.run(async |from| Ok(forget.execute(from).await?)).await?;
    }
    Ok(sent?)
}

/// It takes the account too, so that nobody's address is confirmed by a click that they did not mean.
pub async fn confirm(transaction: &mut PgConnection, handle: &Handle, token: &str) -> Result<()> {
    choices::lock(transaction, handle).await?;
    let query = sqlx::query_scalar(
        "SELECT confirms FROM mail_links
         WHERE handle = $1 AND hash = $2 AND confirms IS NOT NULL AND expires_at > unix_now()",
    );
    let query = query.bind(handle).bind(hash_token(token.trim()));
    let address: Option<String> = query.fetch_optional(&mut *transaction).await?;
    let ended = "This link was used or replaced, has expired, or is for another account.";
    let address = address.ok_or_else(|| Refusal::not_found(ended))?;
    store(transaction, handle, Some(&address), true).await
}

/// Safe to repeat.
pub async fn remove(transaction: &mut PgConnection, handle: &Handle) -> Result<()> {
    choices::lock(transaction, handle).await?;
    store(transaction, handle, None, true).await
}

/// Takes the address that a sign-in service has verified, unless the member has chosen otherwise.
pub async fn learn(transaction: &mut PgConnection, handle: &Handle, verified: &str) -> Result<()> {
    let Ok(address) = parse_address(verified).map(|it| it.to_string()) else { return Ok(()) };
    choices::lock(transaction, handle).await?;
    let query = sqlx::query(
        "SELECT FROM mailboxes WHERE handle = $1 AND NOT chosen AND address IS DISTINCT FROM $2",
    );
    if query.bind(handle).bind(&address).fetch_optional(&mut *transaction).await?.is_none() {
        return Ok(());
    }
    store(transaction, handle, Some(&address), false).await
}

/// The links that went to the earlier address end with it.
async fn store(
    transaction: &mut PgConnection,
    handle: &Handle,
    address: Option<&str>,
    chosen: bool,
) -> Result<()> {
    let query = sqlx::query(
        "WITH links AS (DELETE FROM mail_links WHERE handle = $1),
         resets AS (DELETE FROM password_links WHERE handle = $1 AND mailed_at IS NOT NULL)
         UPDATE mailboxes SET address = $2, chosen = $3, problem = NULL WHERE handle = $1",
    );
    query.bind(handle).bind(address).bind(chosen).execute(&mut *transaction).await?;
    let action = if address.is_some() { Action::AddressSet } else { Action::AddressRemoved };
    action.record(transaction, Some(handle), None, &format!("of @{handle}")).await
}
