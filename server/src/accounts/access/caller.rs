//! Turns a session's or an API token's secret into who is calling.

use std::sync::Arc;

use planroom_base::{error::Result, secret::hash_token};
use planroom_protocol::{Code, Handle, Refusal, RoomId, TokenId};
use planroom_store::database::Database;

/// A token's last use is stored no more finely than this, so that reading stays read-only.
const USE_RESOLUTION_SECONDS: i64 = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum TokenKind {
    Session,
    Api,
}

#[derive(Debug, Clone)]
pub struct Caller {
    /// Unset for the operator's admin token.
    account: Option<Account>,
    pub admin: bool,
    pub read_only: bool,
    /// Set for a token that reaches only these.
    rooms: Option<Arc<[RoomId]>>,
}

#[derive(Debug, Clone)]
struct Account {
    handle: Handle,
    token: TokenId,
    kind: TokenKind,
}

impl Caller {
    /// The holder of `PLANROOM_ADMIN_TOKEN`.
    pub fn operator() -> Self {
        Self { account: None, admin: true, read_only: false, rooms: None }
    }

    pub async fn authenticate(database: &Database, secret: &str) -> Result<Self> {
        let query = sqlx::query_as(
            "WITH found AS (
                 SELECT id, handle, kind, admin AND rooms IS NULL AS admin, read_only, rooms
                 FROM tokens JOIN users USING (handle)
                 WHERE hash = $1 AND NOT disabled AND coalesce(expires_at > unix_now(), true)
             ), used AS (
                 UPDATE tokens SET used_at = unix_now() WHERE id = (
                     SELECT id FROM tokens
                     WHERE id = (SELECT id FROM found) AND coalesce(used_at, 0) < unix_now() - $2
                     FOR NO KEY UPDATE SKIP LOCKED)
             )
             SELECT id, handle, kind, admin, read_only, rooms FROM found",
        )
        .bind(hash_token(secret))
        .bind(USE_RESOLUTION_SECONDS);
        let row = database.run(async |connection| Ok(query.fetch_optional(connection).await?));
        let (token, handle, kind, admin, read_only, rooms) = row.await?.ok_or_else(Self::ended)?;
        let rooms = Option::<Vec<RoomId>>::map(rooms, Arc::from);
        Ok(Self { account: Some(Account { handle, token, kind }), admin, read_only, rooms })
    }

    /// Refuses a caller who has lost their token or their office since they were let in.
    pub async fn confirm(&self, database: &Database) -> Result<()> {
        let Some(token) = self.token() else { return Ok(()) };
        let query = sqlx::query_scalar(
            "SELECT admin FROM tokens JOIN users USING (handle)
             WHERE id = $1 AND NOT disabled AND coalesce(expires_at > unix_now(), true)",
        )
        .bind(token);
        let found = database.run(async |connection| Ok(query.fetch_optional(connection).await?));
        let is_admin: bool = found.await?.ok_or_else(Self::ended)?;
        if self.admin && !is_admin { Err(Self::demoted().into()) } else { Ok(()) }
    }

    pub fn demoted() -> Refusal {
        Refusal::forbidden("You are no longer a server admin.")
    }

    /// The refusal of a secret that is unknown, revoked or expired, or whose account is disabled.
    pub fn ended() -> Refusal {
        Refusal::new(Code::Unauthorized, "This session or token is not valid. Sign in again.")
    }

    /// The caller's account, for what only an account can do.
    pub fn handle(&self) -> Result<&Handle, Refusal> {
        self.actor().ok_or_else(|| {
            Refusal::forbidden("The admin token has no account. Use an account's API token.")
        })
    }

    /// Whom the audit log names.
    pub fn actor(&self) -> Option<&Handle> {
        self.account.as_ref().map(|account| &account.handle)
    }

    /// The session or API token that signed the request.
    pub fn token(&self) -> Option<&TokenId> {
        self.account.as_ref().map(|account| &account.token)
    }

    pub fn session(&self) -> Option<&TokenId> {
        let account = self.account.as_ref()?;
        (account.kind == TokenKind::Session).then_some(&account.token)
    }

    pub fn require_admin(&self) -> Result<(), Refusal> {
        if self.admin {
            Ok(())
        } else {
            Err(Refusal::forbidden("Only a server admin can do that."))
        }
    }

    pub fn require_admin_or(&self, handle: &Handle) -> Result<(), Refusal> {
        if self.actor() == Some(handle) { Ok(()) } else { self.require_admin() }
    }

    pub fn is_limited(&self) -> bool {
        self.rooms.is_some()
    }

    /// Whether the token is for this room. Its account must be a member besides.
    pub fn reaches(&self, room: &RoomId) -> bool {
        self.rooms.as_ref().is_none_or(|rooms| rooms.contains(room))
    }

    /// The same refusal whether the room exists or not.
    pub fn require_reach(&self, room: &RoomId) -> Result<(), Refusal> {
        let cause = "This token is limited to other rooms.";
        if self.reaches(room) { Ok(()) } else { Err(Refusal::not_found(cause)) }
    }

    pub fn require_unlimited(&self) -> Result<(), Refusal> {
        let cause =
            "This token is limited to some rooms. It cannot manage them, or act outside them.";
        if self.is_limited() { Err(Refusal::forbidden(cause)) } else { Ok(()) }
    }

    pub fn require_writable(&self) -> Result<(), Refusal> {
        if self.read_only { Err(Refusal::forbidden("This token can only read.")) } else { Ok(()) }
    }
}
