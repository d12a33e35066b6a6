//! Asks OpenID Connect or GitHub who someone is.

mod admission;
mod github;
mod http;
mod oidc;
mod proof;

use oauth2::RedirectUrl;
use planroom_base::secret::Secret;
use planroom_protocol::{Code, Refusal, SignInMethod};
use serde::{Deserialize, Serialize};

pub use self::{github::GitHub, oidc::Oidc, proof::Proof};

/// Who the service says that someone is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Profile {
    pub method: SignInMethod,
    pub issuer: String,
    pub subject: String,
    /// Only a suggestion for a new account's handle. It proves nothing.
    pub name: String,
    /// Likewise only a suggestion.
    pub display_name: Option<String>,
    pub listing: Listing,
    /// One that the service has verified.
    pub address: Option<String>,
}

pub struct Grant {
    pub access_token: Secret,
    /// Only a GitHub App's tokens expire and can be refreshed.
    pub refresh_token: Option<Secret>,
    /// The access token's, in seconds.
    pub lifetime: Option<i64>,
}

/// Where someone stands with the operator's allow-list for their service.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Listing {
    NoList,
    Listed,
    Unlisted,
}

fn is_at_domain(email: &str, domains: &[String]) -> bool {
    let domain = email.rsplit_once('@').map(|(_, domain)| domain.to_ascii_lowercase());
    domain.is_some_and(|domain| domains.contains(&domain))
}

/// `back_to` is where the service sends the browser afterwards.
fn redirect_url(back_to: &str) -> anyhow::Result<RedirectUrl> {
    Ok(RedirectUrl::new(back_to.to_owned())?)
}

fn not_configured() -> Refusal {
    Refusal::not_found("This server does not offer that way to sign in.")
}

/// A service's failure, for the person who is signing in and for the operator's log.
pub fn failed(service: &str, cause: impl std::fmt::Display) -> Refusal {
    const CAUSE_CHARS: usize = 300;
    let cause: String =
        format!("{cause:#}").chars().filter(|c| !c.is_control()).take(CAUSE_CHARS).collect();
    let message = format!("{service} failed: {}.", cause.trim_end_matches('.'));
    tracing::warn!("{message}");
    Refusal::new(Code::Upstream, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_domain_counts() {
        let domains = ["example.com".to_owned()];
        assert!(is_at_domain("alice@Example.COM", &domains));
        for other in
            ["a@notexample.com", "a@example.com.test", "a@example.com@b.test", "example.com"]
        {
            assert!(!is_at_domain(other, &domains), "{other}");
        }
    }
}
