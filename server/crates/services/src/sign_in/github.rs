//! GitHub's web application flow, for a GitHub App or an OAuth app.

use anyhow::{Context, bail};
use axum::http::{Request, StatusCode, header};
use futures_util::future::BoxFuture;
use oauth2::{
    AsyncHttpClient, AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, RefreshToken, RequestTokenError, Scope,
    TokenResponse, TokenUrl,
    basic::{BasicClient, BasicTokenResponse},
};
use planroom_base::{error::Result, secret::Secret};
use planroom_protocol::{Refusal, SignInMethod};
use planroom_settings::GitHubSettings;
use serde::{Deserialize, de::DeserializeOwned};
use url::Url;

use super::{
    Grant, Listing, Profile, Proof, failed, http,
    http::{Http, Sending},
    is_at_domain, not_configured, redirect_url,
};

const SERVICE: &str = "GitHub";

pub struct GitHub<'a> {
    settings: &'a GitHubSettings,
    client: BasicClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>,
}

#[derive(Deserialize)]
struct Account {
    id: u64,
    login: String,
    name: Option<String>,
    /// The public one, which has to be verified.
    email: Option<String>,
}

#[derive(Deserialize)]
struct Membership {
    state: String,
}

#[derive(Deserialize)]
struct Email {
    email: String,
    verified: bool,
}

impl<'a> GitHub<'a> {
    pub fn new(settings: &'a GitHubSettings) -> Result<Self, Refusal> {
        let client = || {
            let secret = settings.github_client_secret.as_ref()?.expose();
            let endpoint = |path| settings.github_url.join(path).ok();
            let client = BasicClient::new(ClientId::new(settings.github_client_id.clone()?))
                .set_client_secret(ClientSecret::new(secret.to_owned()))
                .set_auth_type(AuthType::RequestBody)
                .set_auth_uri(AuthUrl::from_url(endpoint("login/oauth/authorize")?))
                .set_token_uri(TokenUrl::from_url(endpoint("login/oauth/access_token")?));
            Some(client)
        };
        Ok(Self { settings, client: client().ok_or_else(not_configured)? })
    }

    /// It asks only for the scopes that the allow-lists need.
    pub fn authorize_url(&self, back_to: &str, proof: &Proof) -> Result<Url> {
        let lists = [
            ("read:org", &self.settings.github_orgs),
            ("user:email", &self.settings.github_domains),
        ];
        let scopes = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let (url, _) = self
            .client
            .authorize_url(|| CsrfToken::new(proof.state.clone()))
            .add_scopes(scopes.map(|(scope, _)| Scope::new(scope.into())))
            .set_redirect_uri(std::borrow::Cow::Owned(redirect_url(back_to)?))
            .set_pkce_challenge(proof.challenge())
            .url();
        Ok(url)
    }

    pub fn exchange<'call>(
        &'call self,
        code: String,
        back_to: &'call str,
        proof: &'call Proof,
    ) -> BoxFuture<'call, Result<Grant>> {
        Box::pin(async move {
            let request = self
                .client
                .exchange_code(AuthorizationCode::new(code))
                .set_redirect_uri(std::borrow::Cow::Owned(redirect_url(back_to)?))
                .set_pkce_verifier(proof.verifier());
            let tokens = request.request_async(&TokenEndpoint).await;
            Ok(grant(&tokens.map_err(|error| failed(SERVICE, anyhow::Error::from(error)))?))
        })
    }

    /// `None` if GitHub says that the refresh token is dead. Any other failure may pass.
    pub fn refresh<'call>(
        &'call self,
        token: &'call Secret,
    ) -> BoxFuture<'call, Result<Option<Grant>>> {
        Box::pin(async move {
            let token = RefreshToken::new(token.expose().to_owned());
            match self.client.exchange_refresh_token(&token).request_async(&TokenEndpoint).await {
                Ok(tokens) => Ok(Some(grant(&tokens))),
                Err(RequestTokenError::ServerResponse(response))
                    if matches!(
                        response.error().as_ref(),
                        "bad_refresh_token" | "invalid_grant"
                    ) =>
                {
                    Ok(None)
                }
                Err(error) => Err(failed(SERVICE, anyhow::Error::from(error)).into()),
            }
        })
    }

    pub fn identify<'call>(&'call self, token: &'call Secret) -> BoxFuture<'call, Result<Profile>> {
        Box::pin(async move {
            let profile = async {
                let account: Account =
                    self.get(token, "user").await?.context("it hid the account")?;
                anyhow::Ok(Profile {
                    method: SignInMethod::Github,
                    issuer: self.settings.github_url.to_string(),
                    // A login can be given up and taken by someone else.
                    subject: account.id.to_string(),
                    name: account.login,
                    address: account.email,
                    display_name: account.name,
                    listing: self.listing(token).await?,
                })
            };
            Ok(profile.await.map_err(|error| failed(SERVICE, error))?)
        })
    }

    async fn listing(&self, token: &Secret) -> anyhow::Result<Listing> {
        let GitHubSettings { github_orgs: organisations, github_domains: domains, .. } =
            self.settings;
        for organisation in organisations {
            let path = format!("user/memberships/orgs/{organisation}");
            // Someone who is only invited is `pending`.
            if self.get(token, &path).await?.is_some_and(|it: Membership| it.state == "active") {
                return Ok(Listing::Listed);
            }
        }
        if !domains.is_empty() {
            let emails: Vec<Email> =
                self.get(token, "user/emails?per_page=100").await?.unwrap_or_default();
            if emails.iter().any(|it| it.verified && is_at_domain(&it.email, domains)) {
                return Ok(Listing::Listed);
            }
        }
        let no_list = organisations.is_empty() && domains.is_empty();
        Ok(if no_list { Listing::NoList } else { Listing::Unlisted })
    }

    /// `None` for what does not exist or is hidden from this app.
    async fn get<T: DeserializeOwned>(
        &self,
        token: &Secret,
        path: &str,
    ) -> anyhow::Result<Option<T>> {
        let request = Request::get(format!("{}{path}", self.settings.api_url()))
            .header(header::ACCEPT, "application/vnd.github+json")
            .header(header::AUTHORIZATION, format!("Bearer {}", token.expose()))
            .body(Vec::new())?;
        let response = http::send(request).await?;
        match response.status() {
            StatusCode::OK => Ok(Some(serde_json::from_slice(response.body())?)),
            StatusCode::NOT_FOUND => Ok(None),
            _ if is_rate_limit(&response) => {
                bail!("your account is over its rate limit there. Try again later")
            }
            StatusCode::FORBIDDEN => {
                tracing::warn!("GitHub forbids /{path}: the app may lack a permission or approval");
                Ok(None)
            }
            status => bail!("/{path} answered {status}"),
        }
    }
}

/// GitHub also says so with 403, and of a secondary limit sometimes only in the message.
fn is_rate_limit(response: &HttpResponse) -> bool {
    let headers = response.headers();
    let says_so = headers.contains_key(header::RETRY_AFTER)
        || headers.get("x-ratelimit-remaining").is_some_and(|left| left == "0")
        || String::from_utf8_lossy(response.body()).contains("rate limit");
    response.status() == StatusCode::TOO_MANY_REQUESTS
        || (response.status() == StatusCode::FORBIDDEN && says_so)
}

fn grant(tokens: &BasicTokenResponse) -> Grant {
    Grant {
        access_token: Secret::new(tokens.access_token().secret().as_str()),
        refresh_token: tokens.refresh_token().map(|token| Secret::new(token.secret().as_str())),
        lifetime: tokens.expires_in().and_then(|lifetime| lifetime.as_secs().try_into().ok()),
    }
}

/// GitHub sends its OAuth errors with status 200, where the standard has 400.
struct TokenEndpoint;

impl AsyncHttpClient<'_> for TokenEndpoint {
    type Error = std::io::Error;
    type Future = Sending;

    fn call(&self, request: HttpRequest) -> Sending {
        Box::pin(async {
            let mut response = Http.call(request).await?;
            let body = serde_json::from_slice::<serde_json::Value>(response.body());
            if body.is_ok_and(|body| body.get("error").is_some()) {
                *response.status_mut() = StatusCode::BAD_REQUEST;
            }
            Ok(response)
        })
    }
}
