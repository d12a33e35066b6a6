//! Promotes, demotes, disables and enables accounts, and moves them into or out of the team.

use planroom_base::error::Result;
use planroom_protocol::{Handle, Refusal, Role, User, UserChange};
use sqlx::PgConnection;

use super::{
    password_link,
    session::{self, Which},
    user,
};
use crate::accounts::{
    Accounts,
    access::{Caller, team},
    audit::Action,
    credential,
    invite::{self, Loss},
    team_invite,
};

pub async fn change(
    accounts: &Accounts,
    actor: Option<&Handle>,
    handle: &Handle,
    change: &UserChange,
) -> Result<User> {
    let work = accounts.rooms.transaction(async |transaction, writer| {
        hold_office(transaction, actor).await?;
        let before = user::get(transaction, handle).await?;
        let admin = change.admin.unwrap_or(before.admin);
        let disabled = change.disabled.unwrap_or(before.disabled);
        if before.admin && !before.disabled && (disabled || !admin) {
            require_another_admin(transaction, handle).await?;
        }
        let guest = change.guest.unwrap_or(before.guest && !admin);
        if guest && admin {
            return Err(Refusal::conflict("An admin cannot be a guest.").into());
        }
        // The row may never say both, so whichever of the two ends is written first.
        if !guest {
            team::set_guest(transaction, actor, handle, false, "").await?;
        }
        sqlx::query("UPDATE users SET admin = $2, disabled = $3 WHERE handle = $1")
            .bind(handle)
            .bind(admin)
            .bind(disabled)
            .execute(&mut *transaction)
            .await?;
        if guest {
            team::set_guest(transaction, actor, handle, true, "").await?;
        }
        password_link::drop_void(transaction).await?;
        let detail = format!("@{handle}");
        if admin != before.admin {
            let action = if admin { Action::UserPromoted } else { Action::UserDemoted };
            action.record(transaction, actor, None, &detail).await?;
        }
        if disabled != before.disabled {
            let action = if disabled { Action::UserDisabled } else { Action::UserEnabled };
            action.record(transaction, actor, None, &detail).await?;
        }
        if disabled {
            session::end(transaction, writer, handle, Which::AllBut(None)).await?;
            credential::suspend(transaction, writer, handle).await?;
        }
        if before.admin && (disabled || !admin) {
            disable_webhooks(transaction, actor, handle).await?;
        }
        if disabled && !before.disabled {
            revoke_invites(transaction, actor, &before, None, "was disabled").await?;
        } else if guest && !before.guest {
            revoke_invites(transaction, actor, &before, Some(Role::Admin), "became a guest")
                .await?;
        } else if before.admin && !admin {
            let why = format!("@{handle} is no longer an admin");
            team_invite::revoke_all(transaction, actor, Some(handle), &why).await?;
        }
        Ok(User { admin, guest, disabled, ..before })
    });
    work.await
}

/// Revokes the links that would undo an account's `fate`: the team's if it was in the team, and
/// those of its rooms that give more than it `keeps`. Call it after taking any room's lock.
pub(super) async fn revoke_invites(
    transaction: &mut PgConnection,
    actor: Option<&Handle>,
    before: &User,
    keeps: Option<Role>,
    fate: &str,
) -> Result<()> {
    let (handle, why) = (&before.handle, &format!("@{} {fate}", before.handle));
    if !before.guest {
        team_invite::revoke_all(transaction, actor, None, why).await?;
    }
    invite::revoke_after(transaction, actor, Loss { handle, room: None, keeps, why }).await
}

/// Disables the webhooks that a former admin was the last to add, change or enable, or every room's
/// news would still reach them.
pub(super) async fn disable_webhooks(
    transaction: &mut PgConnection,
    actor: Option<&Handle>,
    former: &Handle,
) -> Result<()> {
    let query = sqlx::query_scalar(
        "UPDATE webhooks SET enabled = false WHERE admin = $1 AND enabled RETURNING id",
    );
    let disabled: Vec<String> = query.bind(former).fetch_all(&mut *transaction).await?;
    for id in disabled {
        let detail = format!("{id}, since @{former} no longer acts as an admin");
        Action::WebhookDisabled.record(transaction, actor, None, &detail).await?;
    }
    Ok(())
}

/// Orders changes to who is an admin, so that two admins cannot demote each other at once.
pub(super) async fn lock_admins(transaction: &mut PgConnection) -> Result<()> {
    let query = "SELECT pg_advisory_xact_lock(hashtext('planroom admins'))";
    sqlx::query(query).execute(transaction).await?;
    Ok(())
}

/// Keeps `actor` an admin until the transaction ends, for a change that would outlast their office.
pub async fn hold_office(transaction: &mut PgConnection, actor: Option<&Handle>) -> Result<()> {
    lock_admins(transaction).await?;
    let Some(actor) = actor else { return Ok(()) };
    let query = sqlx::query("SELECT FROM users WHERE handle = $1 AND admin AND NOT disabled");
    let found = query.bind(actor).fetch_optional(transaction).await?;
    found.ok_or_else(Caller::demoted)?;
    Ok(())
}

pub(super) async fn require_another_admin(
    connection: &mut PgConnection,
    handle: &Handle,
) -> Result<()> {
    let query = "SELECT FROM users WHERE admin AND NOT disabled AND handle <> $1 LIMIT 1";
    sqlx::query(query).bind(handle).fetch_optional(connection).await?.ok_or_else(|| {
        Refusal::conflict(format!("@{handle} is the last admin. Make someone else an admin first."))
    })?;
    Ok(())
}
