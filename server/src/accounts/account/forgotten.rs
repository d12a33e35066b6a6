//! Mails a password link to someone who has forgotten theirs.

use planroom_base::{
    error::Result,
    secret::{hash_token, new_token},
};
use planroom_protocol::{Handle, limits};
use planroom_services::mail::{Letter, Mailer, parse_address};
use sqlx::PgConnection;

use super::{password_link::NewLink, user};
use crate::accounts::{Accounts, audit::Action};

/// Several accounts can share an address.
const ACCOUNTS: i64 = 5;
/// A stranger can ask too, and must not be able to fill a mailbox.
const PAUSE_SECONDS: i64 = 300;

/// The work goes on after this returns, so that no answer or delay tells who has an account.
pub fn ask(accounts: &Accounts, account: &str) -> Result<()> {
    let mailer = Mailer::require(&accounts.settings)?;
    let account = account.trim().trim_start_matches('@').to_lowercase();
    accounts.lifetime.spawn(run(accounts.clone(), mailer, account));
    Ok(())
}

async fn run(accounts: Accounts, mailer: Mailer, account: String) {
    let sending = Box::pin(send(&accounts, &mailer, &account));
    if let Some(Err(error)) = accounts.lifetime.closing.run_until_cancelled(sending).await {
        tracing::warn!("could not mail a password link: {error}");
    }
}

async fn send(accounts: &Accounts, mailer: &Mailer, account: &str) -> Result<()> {
    let query = sqlx::query_scalar(
        "SELECT handle FROM mailboxes WHERE handle = $1 OR lower(address) = $1
         ORDER BY handle LIMIT $2",
    );
    let query = query.bind(account).bind(ACCOUNTS);
    let database = &accounts.database;
    let found: Vec<Handle> = database.run(async |from| Ok(query.fetch_all(from).await?)).await?;
    for handle in &found {
        let made = database.transaction(async |to| make(to, handle).await).await?;
        let Some((address, link)) = made else { continue };
        let text = format!(
            "Open this link to choose a new password for @{handle}:\n\n{}\n\nIt works once, for \
             an hour. If you did not ask for it, do nothing: your password stays as it is.\n",
            mailer.link(&link.path())
        );
        let subject = "Choose a new password for Planroom".to_owned();
        let to = parse_address(&address)?;
        mailer.send(&Letter { to, subject, text, unsubscribe: None }).await?;
    }
    Ok(())
}

/// An account without a password gets none, or a link would be a way around single sign-on.
async fn make(
    transaction: &mut PgConnection,
    handle: &Handle,
) -> Result<Option<(String, NewLink)>> {
    let account = user::lock(transaction, handle).await?;
    let query = sqlx::query_scalar(
        "SELECT address FROM mailboxes WHERE handle = $1 AND address IS NOT NULL AND NOT EXISTS (
            SELECT FROM password_links WHERE handle = $1 AND mailed_at > unix_now() - $2)
         FOR SHARE",
    );
    let address: Option<String> =
        query.bind(handle).bind(PAUSE_SECONDS).fetch_optional(&mut *transaction).await?;
    let allowed = !account.disabled && account.password_hash.is_some();
    let Some(address) = address.filter(|_| allowed) else { return Ok(None) };
    let token = new_token("prp_");
    let insert = sqlx::query_scalar(
        "INSERT INTO password_links (handle, hash, mailed_at, expires_at)
         VALUES ($1, $2, unix_now(), unix_now() + $3)
         ON CONFLICT (handle) DO UPDATE SET hash = $2, made_by = NULL,
            mailed_at = excluded.mailed_at, expires_at = excluded.expires_at
         RETURNING expires_at",
    );
    let insert = insert.bind(handle).bind(hash_token(token.expose()));
    let expires_at =
        insert.bind(limits::MAILED_PASSWORD_LINK_SECONDS).fetch_one(&mut *transaction).await?;
    let detail = format!("for @{handle}, by mail");
    Action::PasswordLinkCreated.record(transaction, None, None, &detail).await?;
    Ok(Some((address, NewLink { token, expires_at })))
}
