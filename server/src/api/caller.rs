//! Finds out who signed a request, and applies the rules that hold for every route.

use axum::{
    extract::{FromRequestParts, OptionalFromRequestParts},
    http::{HeaderValue, header, request::Parts},
};
use planroom_base::{
    error::{Error, Result},
    secret::hash_token,
};
use planroom_protocol::{Code, Handle, Refusal};
use subtle::ConstantTimeEq;

use super::{
    reach,
    site::{SESSION_COOKIE, Site, cookie},
};
use crate::{accounts::access::Caller, app::App};

const ACCOUNT_HEADER: &str = "planroom-account";

impl FromRequestParts<App> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let writes = !parts.method.is_safe();
        let caller = if let Some(authorization) = parts.headers.get(header::AUTHORIZATION)
            && let Some(token) = bearer(authorization)
        {
            if is_admin_token(app, token) {
                return Ok(Self::operator());
            }
            Self::authenticate(&app.database, token).await?
        } else if let Some(secret) = cookie(&parts.headers, SESSION_COOKIE) {
            if writes || parts.headers.contains_key(header::UPGRADE) {
                Site::from_request_parts(parts, app).await?.require_own_origin()?;
            }
            let caller = Self::authenticate(&app.database, &secret).await?;
            require_expected(parts, &caller)?;
            caller
        } else {
            let message = "Sign in, or send the header Authorization: Bearer TOKEN.";
            return Err(Refusal::new(Code::Unauthorized, message).into());
        };
        reach::require(&caller, parts, app).await?;
        if writes {
            caller.require_writable()?;
            app.accounts.limits.write(caller.handle()?)?;
            // For whatever reads the body.
            parts.extensions.insert(caller.clone());
        }
        Ok(caller)
    }
}

/// For routes that strangers may call too. A session that has ended counts as none.
impl OptionalFromRequestParts<App> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Option<Self>> {
        match <Self as FromRequestParts<App>>::from_request_parts(parts, app).await {
            Err(Error::Refused(refusal)) if refusal.code == Code::Unauthorized => Ok(None),
            other => other.map(Some),
        }
    }
}

/// An account, for a route that takes no cookie and applies the rules for writes by itself.
pub struct ByToken(pub Caller);

impl FromRequestParts<App> for ByToken {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let message = "Send an API token in the header Authorization: Bearer TOKEN.";
        let token = parts.headers.get(header::AUTHORIZATION).and_then(bearer);
        let token = token.ok_or_else(|| Refusal::new(Code::Unauthorized, message))?;
        let caller = if is_admin_token(app, token) {
            Caller::operator()
        } else {
            Caller::authenticate(&app.database, token).await?
        };
        caller.handle()?;
        reach::require(&caller, parts, app).await?;
        Ok(Self(caller))
    }
}

/// Tabs share a cookie. One that names its account never acts as another that has signed in since.
/// A browser's socket can set no header, so it names the account in its query.
fn require_expected(parts: &Parts, caller: &Caller) -> Result<()> {
    let in_header = parts.headers.get(ACCOUNT_HEADER).and_then(|value| value.to_str().ok());
    let in_query = || parts.uri.query()?.split('&').find_map(|pair| pair.strip_prefix("account="));
    match in_header.or_else(in_query) {
        Some(expected) if expected.parse::<Handle>()? != *caller.handle()? => {
            let message = "Another account has signed in to this browser. Reload the page.";
            Err(Refusal::new(Code::Unauthorized, message).into())
        }
        _ => Ok(()),
    }
}

/// Other schemes are left alone: a proxy in front may use Basic for itself.
fn bearer(authorization: &HeaderValue) -> Option<&str> {
    let (scheme, token) = authorization.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

fn is_admin_token(app: &App, token: &str) -> bool {
    // Comparing hashes hides the token's length too.
    let matches = |admin: &str| bool::from(hash_token(admin).ct_eq(&hash_token(token)));
    !token.is_empty() && app.settings.admin_token.as_ref().is_some_and(|it| matches(it.expose()))
}
