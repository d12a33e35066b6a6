//! A first sign-in, between the service's word and the account. A handle is for good, so the
//! person confirms it before anything is made.

use planroom_base::{
    clock,
    error::Result,
    secret::{Sealed, Secret, Vault, hash_token, new_token},
};
use planroom_protocol::{Newcomer, Refusal, Timestamp};
use planroom_services::sign_in::{Grant, Profile};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use super::{
    flow::{Flow, SECONDS, WAITING_FLOWS, require_stored},
    grant, identity, suggestion,
};
use crate::accounts::{
    Accounts,
    account::{
        display_name::DisplayName,
        naming,
        session::{self, Device, NewSession},
    },
};

const PLACE: &str = "newcomer";

/// It is stored sealed, under a key that only the newcomer's browser holds.
#[derive(Serialize, Deserialize)]
struct Waiting {
    profile: Profile,
    next: String,
    invite: Option<Vec<u8>>,
    grant: Option<HeldGrant>,
}

#[derive(Serialize, Deserialize)]
struct HeldGrant {
    access_token: String,
    refresh_token: Option<String>,
    expires_at: Option<Timestamp>,
}

impl HeldGrant {
    fn new(grant: &Grant) -> Self {
        Self {
            access_token: grant.access_token.expose().to_owned(),
            refresh_token: grant.refresh_token.as_ref().map(|token| token.expose().to_owned()),
            expires_at: grant.lifetime.map(|lifetime| clock::now().saturating_add(lifetime)),
        }
    }

    fn release(self) -> Grant {
        Grant {
            access_token: Secret::new(self.access_token),
            refresh_token: self.refresh_token.map(Secret::new),
            lifetime: self.expires_at.map(|at| at - clock::now()),
        }
    }
}

fn row(key: &str) -> String {
    hex::encode(hash_token(&format!("row;{key}")))
}

fn vault(key: &str) -> Vault {
    Vault::new(hash_token(&format!("vault;{key}")))
}

/// Returns the key, for a cookie.
pub(super) async fn hold(
    connection: &mut PgConnection,
    profile: &Profile,
    flow: &Flow,
    grant: Option<&Grant>,
) -> Result<Secret> {
    let waiting = Waiting {
        profile: profile.clone(),
        next: flow.next.clone(),
        invite: flow.invite.clone(),
        grant: grant.map(HeldGrant::new),
    };
    let text = Secret::new(serde_json::to_string(&waiting).map_err(anyhow::Error::from)?);
    let key = new_token("");
    let stored = sqlx::query(
        "WITH swept AS (DELETE FROM newcomers WHERE expires_at <= unix_now())
         INSERT INTO newcomers (id, waiting, expires_at) SELECT $1, $2, unix_now() + $3
         WHERE (SELECT count(*) FROM newcomers) < $4",
    )
    .bind(row(key.expose()))
    .bind(vault(key.expose()).seal(&text, PLACE)?)
    .bind(SECONDS)
    .bind(WAITING_FLOWS)
    .execute(connection)
    .await?;
    require_stored(&stored).map(|()| key)
}

fn open(found: Option<Sealed>, key: &str) -> Result<Waiting> {
    let ended = "This sign-in has expired, or began in another browser. Sign in again.";
    let text = vault(key).open(&found.ok_or_else(|| Refusal::not_found(ended))?, PLACE)?;
    Ok(serde_json::from_str(text.expose()).map_err(anyhow::Error::from)?)
}

pub async fn suggest(connection: &mut PgConnection, key: &str) -> Result<Newcomer> {
    let query = sqlx::query_scalar(
        "SELECT waiting FROM newcomers WHERE id = $1 AND expires_at > unix_now()",
    );
    let profile = open(query.bind(row(key)).fetch_optional(&mut *connection).await?, key)?.profile;
    Ok(Newcomer {
        handle: suggestion::free_handle(connection, &profile.name).await?,
        display_name: profile.display_name,
    })
}

/// Makes the account and signs it in. Returns the path to go on to. After a refusal, such as of a
/// taken handle, the newcomer can try again.
pub async fn confirm(
    accounts: &Accounts,
    key: &str,
    chosen: &Newcomer,
    device: &Device,
) -> Result<(NewSession, String)> {
    let name = DisplayName::parse(chosen.display_name.as_deref().unwrap_or_default())?;
    let work = accounts.rooms.transaction(async |transaction, writer| {
        let query = sqlx::query_scalar(
            "DELETE FROM newcomers WHERE id = $1 AND expires_at > unix_now() RETURNING waiting",
        );
        let found = query.bind(row(key)).fetch_optional(&mut *transaction).await?;
        let Waiting { profile, next, invite, grant } = open(found, key)?;
        // Meanwhile the invite may have been revoked, or another browser may have made the account.
        let handle = match identity::admit(transaction, &profile, invite.as_deref()).await? {
            Some(handle) => handle,
            None => {
                let handle = &chosen.handle;
                identity::enrol(transaction, &profile, handle).await?;
                naming::set(transaction, Some(handle), handle, name.as_ref()).await?;
                handle.clone()
            }
        };
        let session = session::start(transaction, &handle, device).await?;
        identity::keep_address(transaction, accounts, &profile, &handle).await?;
        if let Some(grant) = grant.map(HeldGrant::release) {
            grant::store(transaction, writer, &accounts.vault, &handle, &session.id, &grant)
                .await?;
        }
        Ok((session, next))
    });
    work.await
}
