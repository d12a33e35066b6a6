//! Signing in through an outside service: OpenID Connect or GitHub.

mod flow;
pub mod grant;
mod identity;
pub mod newcomer;
mod suggestion;

use planroom_base::{error::Result, secret::Secret};
use planroom_protocol::{Refusal, SignInMethod, SignInOption, SignInStart, TokenId};
use planroom_services::sign_in::{GitHub, Oidc, Proof, failed};
use planroom_settings::Settings;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use self::flow::Flow;
pub use self::flow::SECONDS as FLOW_SECONDS;
use super::{
    display_name::DisplayName,
    session::{self, Device, NewSession},
};
use crate::accounts::Accounts;

/// What the service puts in the query when it sends the browser back.
#[derive(Deserialize, JsonSchema)]
pub struct Callback {
    state: Option<String>,
    code: Option<String>,
    error: Option<String>,
}

pub struct Started {
    /// Where to send the browser.
    pub url: Url,
    /// For a cookie. Only the browser that holds it can finish this sign-in.
    pub browser_key: Secret,
}

pub enum Finished {
    SignedIn {
        /// Unset when an identity was linked: that browser has its session already.
        session: Option<NewSession>,
        next: String,
    },
    /// There is no account yet. The browser that holds this key can confirm a handle for one.
    Newcomer(Secret),
}

pub fn options(settings: &Settings) -> Vec<SignInOption> {
    let option = |method, label: &str| SignInOption { method, label: label.to_owned() };
    let oidc =
        Oidc::new(&settings.oidc).map(|_| option(SignInMethod::Oidc, &settings.oidc.oidc_label));
    let github = GitHub::new(&settings.github).map(|_| option(SignInMethod::Github, "GitHub"));
    oidc.into_iter().chain(github).collect()
}

/// With `link`, the identity will be added to that session's account.
pub async fn start(
    accounts: &Accounts,
    method: SignInMethod,
    request: &SignInStart,
    link: Option<&TokenId>,
    redirect_url: String,
) -> Result<Started> {
    let flow = Flow::new(request, link, redirect_url)?;
    let (proof, settings) = (Proof::generate(method), &accounts.settings);
    let back_to = &flow.redirect_url;
    let url = match method {
        SignInMethod::Oidc => Oidc::new(&settings.oidc)?.authorize_url(back_to, &proof).await?,
        SignInMethod::Github => GitHub::new(&settings.github)?.authorize_url(back_to, &proof)?,
    };
    accounts.database.run(async |connection| flow.store(connection, &proof).await).await?;
    Ok(Started { url, browser_key: proof.browser_key })
}

pub async fn finish(
    accounts: &Accounts,
    method: SignInMethod,
    callback: Callback,
    browser_key: Option<String>,
    device: &Device,
) -> Result<Finished> {
    let browser_key = Secret::new(browser_key.unwrap_or_default());
    let proof = Proof { method, state: callback.state.unwrap_or_default(), browser_key };
    let flow =
        accounts.database.run(async |connection| Flow::take(connection, &proof).await).await?;
    let code = match (callback.code, callback.error.as_deref()) {
        (Some(code), None) => code,
        (_, Some("access_denied")) => {
            return Err(Refusal::forbidden("The sign-in was declined.").into());
        }
        (_, error) => return Err(failed("The sign-in service", error.unwrap_or("no code")).into()),
    };
    let back_to = &flow.redirect_url;
    let (mut profile, grant) = match method {
        SignInMethod::Oidc => {
            (Oidc::new(&accounts.settings.oidc)?.identify(code, back_to, &proof).await?, None)
        }
        SignInMethod::Github => {
            let github = GitHub::new(&accounts.settings.github)?;
            let grant = github.exchange(code, back_to, &proof).await?;
            (github.identify(&grant.access_token).await?, Some(grant))
        }
    };
    let name = profile.display_name.as_deref().and_then(DisplayName::salvage);
    profile.display_name = name.map(|name| name.as_str().to_owned());
    let finished = accounts.rooms.transaction(async |transaction, writer| {
        let (handle, id, session) = match &flow.link {
            Some(id) => (identity::link(transaction, &profile, id).await?, id.clone(), None),
            None => {
                let invite = flow.invite.as_deref();
                let Some(handle) = identity::admit(transaction, &profile, invite).await? else {
                    let key = newcomer::hold(transaction, &profile, &flow, grant.as_ref()).await?;
                    return Ok(Finished::Newcomer(key));
                };
                let session = session::start(transaction, &handle, device).await?;
                (handle, session.id.clone(), Some(session))
            }
        };
        identity::keep_address(transaction, accounts, &profile, &handle).await?;
        if let Some(grant) = &grant {
            grant::store(transaction, writer, &accounts.vault, &handle, &id, grant).await?;
        }
        Ok(Finished::SignedIn { session, next: flow.next.clone() })
    });
    finished.await
}
