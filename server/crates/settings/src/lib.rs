//! What the operator says: flags on how the server is reached and by whom, and the config file.

pub mod config;
mod mail;
mod sign_in;

use std::{
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    time::Duration,
};

use clap::{ArgAction, Args, builder::BoolishValueParser, value_parser};
use ipnet::IpNet;
use planroom_base::secret::Secret;
use planroom_harness::limits::SILENCE;
use planroom_protocol::pasted;
use url::{Host, Url};

pub use self::{
    mail::MailOptions,
    sign_in::{GitHubSettings, OidcSettings},
};

pub const DEFAULT_LISTEN: &str = "127.0.0.1:8787";

#[derive(Debug, Clone, Args)]
pub struct Settings {
    /// The address to listen on. 0.0.0.0:8787 lets other machines in.
    #[arg(long, env = "PLANROOM_LISTEN", value_name = "ADDRESS", default_value = DEFAULT_LISTEN)]
    #[arg(value_parser = parse_listen)]
    pub listen: SocketAddr,

    /// What browsers type, sub-path included [default: each request's own origin]
    #[arg(long, env = "PLANROOM_PUBLIC_URL", value_name = "URL", value_parser = parse_base_url)]
    pub public_url: Option<Url>,

    /// A bearer token that acts as a server admin, for provisioning
    #[arg(long, env = "PLANROOM_ADMIN_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    #[arg(value_parser = parse_secret)]
    pub admin_token: Option<Secret>,

    /// `off` lifts the rates per user and per address, for load tests
    #[arg(long, env = "PLANROOM_RATE_LIMITS", value_name = "on|off", default_value = "on")]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    pub rate_limits: bool,

    /// Addresses or networks whose X-Forwarded-* headers count, separated by commas
    #[arg(long, env = "PLANROOM_TRUSTED_PROXIES", value_name = "NETWORKS")]
    #[arg(value_delimiter = ',', value_parser = parse_network)]
    pub trusted_proxies: Vec<IpNet>,

    /// How often each socket is pinged. Keep it below your proxy's idle time-out
    #[arg(long, env = "PLANROOM_PING_SECONDS", value_name = "SECONDS")]
    #[arg(default_value_t = 20, value_parser = value_parser!(u8).range(1..=30))]
    pub ping_seconds: u8,

    /// How long a model may write nothing before its turn fails
    #[arg(long, env = "PLANROOM_SILENCE_SECONDS", value_name = "SECONDS")]
    #[arg(default_value_t = SILENCE.as_secs() as u32, value_parser = value_parser!(u32).range(1..))]
    pub silence_seconds: u32,

    /// How long one turn may take in all
    #[arg(long, env = "PLANROOM_TURN_SECONDS", value_name = "SECONDS")]
    #[arg(default_value_t = 1_800, value_parser = value_parser!(u32).range(1..))]
    pub turn_seconds: u32,

    /// How long a tool waits for permission before it is denied
    #[arg(long, env = "PLANROOM_APPROVAL_SECONDS", value_name = "SECONDS")]
    #[arg(default_value_t = 600, value_parser = value_parser!(u32).range(1..))]
    pub approval_seconds: u32,

    #[command(flatten)]
    pub mail: MailOptions,

    #[command(flatten)]
    pub oidc: OidcSettings,

    #[command(flatten)]
    pub github: GitHubSettings,
}

impl Settings {
    pub fn silence(&self) -> Duration {
        Duration::from_secs(self.silence_seconds.into())
    }

    pub fn ping_every(&self) -> Duration {
        Duration::from_secs(self.ping_seconds.into())
    }

    /// The path under which browsers see the app. It starts and ends with a slash.
    pub fn base_path(&self) -> &str {
        self.public_url.as_ref().map_or("/", Url::path)
    }
}

/// What a printed link starts with. It ends with a slash.
pub fn link_base(public_url: Option<&Url>, listen: SocketAddr) -> String {
    match public_url {
        Some(url) => url.to_string(),
        None if listen.ip().is_unspecified() => format!("http://localhost:{}/", listen.port()),
        None => format!("http://{listen}/"),
    }
}

pub fn parse_listen(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("expected a host and a port, such as 127.0.0.1:8787")
}

/// The result ends with a slash, so that joining a path keeps the sub-path.
pub fn parse_base_url(text: &str) -> Result<Url, &'static str> {
    let url =
        Url::parse(pasted::bare(text)).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("expected a URL that starts with http:// or https://")?;
    if url.query().or(url.fragment()).or(url.password()).is_some() || !url.username().is_empty() {
        return Err("expected a URL without a user, a query or a fragment");
    }
    // The path goes into HTML and into a cookie as it is.
    if !url.path().chars().all(|c| c.is_ascii_alphanumeric() || "/-_.~%".contains(c)) {
        return Err("expected a path of letters, digits and - _ . ~");
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// It never fails, because clap would print the value.
fn parse_secret(text: &str) -> Result<Secret, std::convert::Infallible> {
    Ok(Secret::new(pasted::key(text)))
}

fn parse_network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "expected an address or a network, such as 10.0.0.0/8")
}
