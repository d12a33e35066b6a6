//! OpenID Connect: the authorization code flow, with discovery, PKCE and a nonce.

use anyhow::{Context, ensure};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use futures_util::future::BoxFuture;
use openidconnect::{
    AdditionalClaims, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndUserName,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, IssuerUrl, LocalizedClaim, Nonce,
    OAuth2TokenResponse, RedirectUrl, Scope, UserInfoClaims,
    core::{
        CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim,
        CoreProviderMetadata,
    },
};
use planroom_base::error::Result;
use planroom_protocol::{Refusal, SignInMethod};
use planroom_settings::OidcSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;

use super::{
    Profile, Proof, admission, admission::Claims, failed, http::Http, not_configured, redirect_url,
};

const SERVICE: &str = "The sign-in provider";

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

/// What UserInfo says beyond the standard's claims.
#[derive(Debug, Serialize, Deserialize)]
struct OtherClaims {
    #[serde(flatten)]
    by_name: Map<String, Value>,
}

impl AdditionalClaims for OtherClaims {}

/// All that the provider says of someone.
struct Account {
    subject: String,
    username: Option<String>,
    full_name: Option<String>,
    claims: Claims,
}

pub struct Oidc<'a> {
    settings: &'a OidcSettings,
    issuer: &'a str,
    client_id: &'a str,
}

impl<'a> Oidc<'a> {
    pub fn new(settings: &'a OidcSettings) -> Result<Self, Refusal> {
        let configured = settings.oidc_issuer.as_ref().zip(settings.oidc_client_id.as_ref());
        let (issuer, client_id) = configured.ok_or_else(not_configured)?;
        Ok(Self { settings, issuer, client_id })
    }

    pub fn authorize_url<'call>(
        &'call self,
        back_to: &'call str,
        proof: &'call Proof,
    ) -> BoxFuture<'call, Result<Url>> {
        Box::pin(async move {
            let client = self.discover(redirect_url(back_to)?).await;
            let (state, nonce) = (CsrfToken::new(proof.state.clone()), Nonce::new(proof.nonce()));
            let (url, ..) = client
                .map_err(|error| failed(SERVICE, error))?
                .authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce)
                .add_scopes(["profile", "email"].map(|scope| Scope::new(scope.into())))
                .add_scopes(self.settings.oidc_scopes.iter().cloned().map(Scope::new))
                .set_pkce_challenge(proof.challenge())
                .url();
            Ok(url)
        })
    }

    pub fn identify<'call>(
        &'call self,
        code: String,
        back_to: &'call str,
        proof: &'call Proof,
    ) -> BoxFuture<'call, Result<Profile>> {
        Box::pin(async move {
            let account = self.exchange(code, redirect_url(back_to)?, proof).await;
            let Account { subject, username, full_name, claims } =
                account.map_err(|error| failed(SERVICE, error))?;
            Ok(Profile {
                method: SignInMethod::Oidc,
                issuer: self.issuer.to_owned(),
                subject,
                listing: admission::check(self.settings, &claims)?,
                display_name: full_name.clone(),
                address: claims.email.clone().filter(|_| claims.email_verified == Some(true)),
                name: username.or(claims.email).or(full_name).unwrap_or_default(),
            })
        })
    }

    /// Asked afresh each time, so that rotated keys work at once and an outage never stops a start.
    async fn discover(&self, redirect_url: RedirectUrl) -> anyhow::Result<Client> {
        let issuer = IssuerUrl::new(self.issuer.to_owned())?;
        let metadata = CoreProviderMetadata::discover_async(issuer, &Http).await?;
        let takes_basic = metadata
            .token_endpoint_auth_methods_supported()
            .is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let secret = self.settings.oidc_client_secret.as_ref().map(|secret| secret.expose());
        let secret = secret.filter(|it| !it.is_empty()).map(|it| ClientSecret::new(it.into()));
        let id = ClientId::new(self.client_id.into());
        Ok(CoreClient::from_provider_metadata(metadata, id, secret)
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(redirect_url))
    }

    async fn exchange(
        &self,
        code: String,
        redirect_url: RedirectUrl,
        proof: &Proof,
    ) -> anyhow::Result<Account> {
        let client = self.discover(redirect_url).await?;
        let tokens = client
            .exchange_code(AuthorizationCode::new(code))?
            .set_pkce_verifier(proof.verifier())
            .request_async(&Http)
            .await?;
        let id_token = tokens.extra_fields().id_token().context("it sent no ID token")?;
        // Some providers name more audiences, such as a project. `azp` then says whose it is.
        let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        let claims = id_token.claims(&verifier, &Nonce::new(proof.nonce()))?;
        let is_ours = claims.audiences().len() == 1
            || claims.authorized_party().is_some_and(|party| party.as_str() == self.client_id);
        ensure!(is_ours, "its ID token has several audiences, and its azp is not this client");
        let mut account = Account {
            subject: claims.subject().to_string(),
            username: claims.preferred_username().map(|name| name.to_string()),
            full_name: full_name(claims.name()),
            claims: Claims {
                email: claims.email().map(|email| email.to_string()),
                email_verified: claims.email_verified(),
                others: payload(&id_token.to_string())?,
            },
        };

        // A provider may keep these claims out of the ID token.
        let lacks_address = account.claims.lacks_address();
        let lacks_groups = account.claims.lacks_groups(self.settings);
        if (lacks_address || lacks_groups)
            && let Ok(request) =
                client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))
        {
            let is_needed = lacks_groups || !self.settings.oidc_domains.is_empty();
            match request.request_async(&Http).await {
                Ok(info) => account.complete(&info, &self.settings.oidc_groups_claim),
                Err(error) if is_needed => return Err(error).context("UserInfo"),
                // It would only have suggested a handle and a name.
                Err(error) => tracing::warn!("UserInfo failed: {error}"),
            }
        }
        Ok(account)
    }
}

impl Account {
    /// Adds what the ID token left out.
    fn complete(&mut self, info: &UserInfoClaims<OtherClaims, CoreGenderClaim>, groups: &str) {
        self.username = self.username.take().or(info.preferred_username().map(|it| it.to_string()));
        self.full_name = self.full_name.take().or(full_name(info.name()));
        if let Some(email) = info.email().filter(|_| self.claims.lacks_address()) {
            self.claims.email = Some(email.to_string());
            self.claims.email_verified = info.email_verified();
        }
        if let Some(listed) = info.additional_claims().by_name.get(groups) {
            self.claims.others.entry(groups).or_insert_with(|| listed.clone());
        }
    }
}

fn full_name(claim: Option<&LocalizedClaim<EndUserName>>) -> Option<String> {
    claim?.get(None).map(|name| name.to_string())
}

/// Every claim of an ID token that has been verified. The library keeps only the standard's.
fn payload(id_token: &str) -> anyhow::Result<Map<String, Value>> {
    let payload = id_token.split('.').nth(1).context("its ID token has no payload")?;
    Ok(serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(payload.trim_end_matches('='))?)?)
}
