//! The outside services through which people may sign in, and whom each lets in.

use clap::Args;
use planroom_base::secret::Secret;
use url::Url;

use crate::{parse_base_url, parse_secret};

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Signing in with OpenID Connect")]
pub struct OidcSettings {
    /// The provider's issuer, exactly as its discovery document has it
    #[arg(long, env = "PLANROOM_OIDC_ISSUER", value_name = "URL", value_parser = parse_issuer)]
    #[arg(requires = "oidc_client_id")]
    pub oidc_issuer: Option<String>,

    /// Planroom's client id at the provider
    #[arg(long, env = "PLANROOM_OIDC_CLIENT_ID", value_name = "ID", requires = "oidc_issuer")]
    pub oidc_client_id: Option<String>,

    /// Leave it out for a public client
    #[arg(long, env = "PLANROOM_OIDC_CLIENT_SECRET", value_name = "SECRET")]
    #[arg(hide_env_values = true, value_parser = parse_secret)]
    pub oidc_client_secret: Option<Secret>,

    /// The provider's name on the sign-in page
    #[arg(long, env = "PLANROOM_OIDC_LABEL", value_name = "TEXT")]
    #[arg(default_value = "single sign-on")]
    pub oidc_label: String,

    /// Admit only people with a verified email address at one of these domains. With Google: only
    /// accounts of these Workspace domains
    #[arg(long, env = "PLANROOM_OIDC_DOMAINS", value_name = "DOMAINS")]
    #[arg(value_delimiter = ',', value_parser = parse_name)]
    pub oidc_domains: Vec<String>,

    /// Admit only the accounts of these Microsoft Entra tenants, and not their guests
    #[arg(long, env = "PLANROOM_OIDC_TENANTS", value_name = "IDS")]
    #[arg(value_delimiter = ',', value_parser = parse_name)]
    pub oidc_tenants: Vec<String>,

    /// Admit only members of one of these groups, spelled as the provider sends them
    #[arg(long, env = "PLANROOM_OIDC_GROUPS", value_name = "GROUPS")]
    #[arg(value_delimiter = ',', value_parser = parse_exact)]
    pub oidc_groups: Vec<String>,

    /// The claim that lists someone's groups
    #[arg(long, env = "PLANROOM_OIDC_GROUPS_CLAIM", value_name = "CLAIM")]
    #[arg(default_value = "groups", value_parser = parse_exact)]
    pub oidc_groups_claim: String,

    /// Scopes to ask for besides openid, profile and email
    #[arg(long, env = "PLANROOM_OIDC_SCOPES", value_name = "SCOPES")]
    #[arg(value_delimiter = ',', value_parser = parse_exact)]
    pub oidc_scopes: Vec<String>,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Signing in with GitHub")]
pub struct GitHubSettings {
    /// The client id of a GitHub App or an OAuth app
    #[arg(long, env = "PLANROOM_GITHUB_CLIENT_ID", value_name = "ID")]
    #[arg(requires = "github_client_secret")]
    pub github_client_id: Option<String>,

    /// That app's client secret
    #[arg(long, env = "PLANROOM_GITHUB_CLIENT_SECRET", value_name = "SECRET")]
    #[arg(hide_env_values = true, value_parser = parse_secret, requires = "github_client_id")]
    pub github_client_secret: Option<Secret>,

    /// Where GitHub is, for GitHub Enterprise
    #[arg(long, env = "PLANROOM_GITHUB_URL", value_name = "URL", value_parser = parse_base_url)]
    #[arg(default_value = "https://github.com")]
    pub github_url: Url,

    /// Where its REST API is [default: follows from the GitHub URL]
    #[arg(long, env = "PLANROOM_GITHUB_API_URL", value_name = "URL")]
    #[arg(value_parser = parse_base_url)]
    pub github_api_url: Option<Url>,

    /// Admit only members of one of these organisations
    #[arg(long, env = "PLANROOM_GITHUB_ORGS", value_name = "ORGS")]
    #[arg(value_delimiter = ',', value_parser = parse_name)]
    pub github_orgs: Vec<String>,

    /// Admit only people with a verified email address at one of these domains, or in those
    /// organisations
    #[arg(long, env = "PLANROOM_GITHUB_DOMAINS", value_name = "DOMAINS")]
    #[arg(value_delimiter = ',', value_parser = parse_name)]
    pub github_domains: Vec<String>,
}

impl GitHubSettings {
    /// The REST API's base URL. It ends with a slash.
    pub fn api_url(&self) -> String {
        match (&self.github_api_url, self.github_url.host_str()) {
            (Some(url), _) => url.to_string(),
            (None, Some(host)) if host == "github.com" || host.ends_with(".ghe.com") => {
                format!("https://api.{host}/")
            }
            (None, _) => format!("{}api/v3/", self.github_url),
        }
    }
}

/// Issuers are compared letter for letter, so a final slash is neither added nor removed.
fn parse_issuer(text: &str) -> Result<String, &'static str> {
    parse_base_url(text).map(|_| text.trim().to_owned())
}

/// For what a provider tells apart by letter case.
fn parse_exact(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|name| !name.is_empty()).ok_or("expected no empty name")
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim().trim_start_matches('@').to_ascii_lowercase();
    let plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    plain.then_some(name).ok_or("expected whole names separated by commas, without wildcards")
}
