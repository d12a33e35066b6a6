//! Deletes an account: at once whatever lets it act or pay, and its row once no room needs it.
//!
//! `erasure/` does the part between, which can take long.

use planroom_base::error::Result;
use planroom_protocol::Handle;
use sqlx::PgConnection;

use super::{admin, user};
use crate::accounts::{Accounts, audit::Action, credential};

/// Credentials come before the sessions that they may have come from.
const ACCESS: [&str; 8] = [
    "UPDATE users SET disabled = true, admin = false, password_hash = NULL WHERE handle = $1",
    "DELETE FROM credentials WHERE handle = $1",
    "DELETE FROM github_tokens WHERE handle = $1",
    "DELETE FROM tokens WHERE handle = $1",
    "DELETE FROM mailboxes WHERE handle = $1",
    "DELETE FROM identities WHERE handle = $1",
    "DELETE FROM password_links WHERE handle = $1 OR made_by = $1",
    "UPDATE users SET display_name = NULL WHERE handle = $1",
];

/// Nothing says which rooms the account once was in, so every room is looked at.
const ERASURE: [&str; 2] = [
    "INSERT INTO deleted_accounts (handle) VALUES ($1)",
    "INSERT INTO erasures (handle, room, member)
     SELECT $1, id, id IN (SELECT room_id FROM members WHERE handle = $1)
     FROM rooms WHERE NOT deleted",
];

/// A request that was let in just before the deletion may have stored a key or joined a room.
const STRAGGLERS: &str = "INSERT INTO erasures (handle, room, member)
    SELECT handle, room_id, true FROM members WHERE handle = $1 ON CONFLICT DO NOTHING";

/// The audit log keeps who did what, but not the addresses, outside ids and names.
const REMAINS: [&str; 5] = [
    "DELETE FROM credentials WHERE handle = $1",
    "UPDATE audit_events SET detail = ''
     WHERE actor = $1 AND action IN ('session.started', 'identity.linked')",
    "UPDATE audit_events SET detail = 'of @' || $1
     WHERE action IN ('token.created', 'token.revoked')
        AND right(detail, length($1) + 5) = ' of @' || $1",
    "UPDATE audit_events SET detail = '@' || $1
     WHERE action = 'user.named' AND starts_with(detail, '@' || $1 || ' ')",
    "DELETE FROM users WHERE handle = $1",
];

pub async fn delete(accounts: &Accounts, actor: Option<&Handle>, handle: &Handle) -> Result<()> {
    let deleted = accounts.rooms.transaction(async |transaction, writer| {
        admin::lock_admins(transaction).await?;
        let account = user::get(transaction, handle).await?;
        if account.admin && !account.disabled {
            admin::require_another_admin(transaction, handle).await?;
        }
        run(transaction, &ACCESS, handle).await?;
        credential::suspend(transaction, writer, handle).await?;
        admin::disable_webhooks(transaction, actor, handle).await?;
        if actor != Some(handle) && !account.disabled {
            admin::revoke_invites(transaction, actor, &account, None, "was deleted").await?;
        }
        run(transaction, &ERASURE, handle).await?;
        Action::UserDeleted.record(transaction, actor, None, &format!("@{handle}")).await
    });
    deleted.await
}

/// Removes the row of one deleted account that every room is done with. Returns whether it found one.
pub async fn finish(transaction: &mut PgConnection) -> Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT handle FROM users JOIN deleted_accounts USING (handle)
         WHERE NOT EXISTS (SELECT FROM erasures WHERE erasures.handle = users.handle)
         LIMIT 1 FOR UPDATE OF users SKIP LOCKED",
    );
    let found: Option<Handle> = query.fetch_optional(&mut *transaction).await?;
    let Some(handle) = found else { return Ok(false) };
    let joined = sqlx::query(STRAGGLERS).bind(&handle).execute(&mut *transaction).await?;
    if joined.rows_affected() == 0 {
        run(transaction, &REMAINS, &handle).await?;
    }
    Ok(true)
}

async fn run(
    transaction: &mut PgConnection,
    statements: &[&'static str],
    handle: &Handle,
) -> Result<()> {
    for statement in statements {
        sqlx::query(*statement).bind(handle).execute(&mut *transaction).await?;
    }
    Ok(())
}
