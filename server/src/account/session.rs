//! Signed-in browsers.

use std::net::IpAddr;

use planroom_protocol::{Handle, Refusal, TokenId, limits};
use sqlx::PgConnection;
use ulid::Ulid;

use super::user;
use crate::{
    audit,
    error::Result,
    secret::{Secret, hash_token, new_token},
};

/// Where a request came from, as the list of sessions shows it.
#[derive(Debug, Clone)]
pub struct Device {
    pub address: IpAddr,
    pub user_agent: String,
}

pub struct NewSession {
    pub id: TokenId,
    /// The cookie's value.
    pub secret: Secret,
}

/// Signs `handle` in, in the caller's transaction.
pub async fn start(
    transaction: &mut PgConnection,
    handle: &Handle,
    device: &Device,
) -> Result<NewSession> {
    if user::lock(transaction, handle).await?.disabled {
        return Err(Refusal::forbidden("This account is disabled. An admin can enable it.").into());
    }
    let session = NewSession { id: Ulid::generate().into(), secret: new_token("prs_") };
    sqlx::query(
        "INSERT INTO tokens (id, hash, handle, kind, name, address, used_at, expires_at)
         VALUES ($1, $2, $3, 'session', $4, $5, unix_now(), unix_now() + $6)",
    )
    .bind(&session.id)
    .bind(hash_token(session.secret.expose()))
    .bind(handle)
    .bind(&device.user_agent)
    .bind(device.address.to_string())
    .bind(limits::SESSION_SECONDS)
    .execute(&mut *transaction)
    .await?;
    let detail = format!("from {}", device.address);
    audit::record(transaction, Some(handle), "session.started", None, &detail).await?;
    Ok(session)
}
