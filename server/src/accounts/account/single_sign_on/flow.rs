//! A sign-in that is away at the service. It waits in the database, so any server can finish it.

use planroom_base::{
    error::Result,
    secret::{Secret, hash_token},
};
use planroom_protocol::{Code, Refusal, SignInStart, TokenId};
use planroom_services::sign_in::Proof;
use sqlx::{PgConnection, postgres::PgQueryResult};

/// How long a person has at the service, and a newcomer then has to confirm a handle.
pub const SECONDS: i64 = 600;
pub const WAITING_FLOWS: i64 = 10_000;
const NEXT_BYTES: usize = 2_000;

/// For an insert that does nothing once [`WAITING_FLOWS`] wait.
pub fn require_stored(outcome: &PgQueryResult) -> Result<()> {
    if outcome.rows_affected() == 0 {
        let message = "Too many sign-ins are under way. Try again shortly.";
        return Err(Refusal::new(Code::Overloaded, message).into());
    }
    Ok(())
}

pub struct Flow {
    /// A path in the app.
    pub next: String,
    /// The hash of an invite's token.
    pub invite: Option<Vec<u8>>,
    /// The session whose account gets the identity.
    pub link: Option<TokenId>,
    pub redirect_url: String,
}

impl Flow {
    pub fn new(
        request: &SignInStart,
        link: Option<&TokenId>,
        redirect_url: String,
    ) -> Result<Self> {
        let next = request.next.as_deref().unwrap_or("/");
        if !is_local_path(next) {
            return Err(Refusal::invalid("next must be a path in Planroom, such as /rooms.").into());
        }
        let invite = request.invite.as_deref().map(|token| hash_token(token).to_vec());
        Ok(Self { next: next.to_owned(), invite, link: link.cloned(), redirect_url })
    }

    pub async fn store(&self, connection: &mut PgConnection, proof: &Proof) -> Result<()> {
        let stored = sqlx::query(
            "WITH swept AS (DELETE FROM sign_in_flows WHERE expires_at <= unix_now())
             INSERT INTO sign_in_flows (id, next, invite, link, redirect_url, expires_at)
             SELECT $1, $2, $3, $4, $5, unix_now() + $6
             WHERE (SELECT count(*) FROM sign_in_flows) < $7",
        )
        .bind(proof.row())
        .bind(proof.vault().seal(&Secret::new(self.next.as_str()), "next")?)
        .bind(&self.invite)
        .bind(&self.link)
        .bind(&self.redirect_url)
        .bind(SECONDS)
        .bind(WAITING_FLOWS)
        .execute(connection)
        .await?;
        require_stored(&stored)
    }

    /// A flow can be taken once.
    pub async fn take(connection: &mut PgConnection, proof: &Proof) -> Result<Self> {
        let (next, invite, link, redirect_url) = sqlx::query_as(
            "DELETE FROM sign_in_flows WHERE id = $1 AND expires_at > unix_now()
             RETURNING next, invite, link, redirect_url",
        )
        .bind(proof.row())
        .fetch_optional(connection)
        .await?
        .ok_or_else(|| {
            Refusal::forbidden("This sign-in has expired, or began in another browser. Try again.")
        })?;
        let next = proof.vault().open(&next, "next")?.expose().to_owned();
        Ok(Self { next, invite, link, redirect_url })
    }
}

/// Browsers read `//host` and `/\host` as other sites, and drop tabs and line breaks before that.
fn is_local_path(path: &str) -> bool {
    path.starts_with('/')
        && !path.starts_with("//")
        && path.len() <= NEXT_BYTES
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}
