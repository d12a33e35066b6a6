//! The flags of `planroom serve`, each with its variable.

use std::{convert::Infallible, path::PathBuf};

use clap::{Args, ValueEnum, value_parser};
use planroom_base::secret::Secret;
use planroom_install::local_model::LocalOptions;
use planroom_settings::Settings;
use planroom_store::database::deadline;

#[derive(Args)]
pub struct ServeOptions {
    #[command(flatten)]
    pub storage: StorageOptions,

    /// A TOML file that names the agents, MCP servers and workspaces that rooms may use
    #[arg(long, env = "PLANROOM_CONFIG", value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// The most connections to Postgres at once, besides one for the bus
    #[arg(long, env = "PLANROOM_DATABASE_CONNECTIONS", value_name = "COUNT")]
    #[arg(default_value_t = 16, value_parser = value_parser!(u16).range(2..))]
    pub database_connections: u16,

    /// How long one piece of work on the database may take. More also delays a takeover
    #[arg(long, env = "PLANROOM_DATABASE_SECONDS", value_name = "SECONDS")]
    #[arg(default_value_t = deadline::DEFAULT_SECONDS)]
    #[arg(value_parser = value_parser!(u8).range(2..=60))]
    pub database_seconds: u8,

    /// NATS servers that carry news between Planroom servers [default: Postgres carries it]
    #[arg(long, env = "PLANROOM_NATS_URL", value_name = "URL")]
    #[arg(hide_env_values = true, value_parser = secret)]
    pub nats_url: Option<Secret>,

    /// How long running turns may go on after SIGTERM or Ctrl-C
    #[arg(long, env = "PLANROOM_DRAIN_SECONDS", value_name = "SECONDS", default_value_t = 8)]
    pub drain_seconds: u16,

    /// `json` writes one object a line, and adds a line for each request and each turn
    #[arg(long, env = "PLANROOM_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,

    #[command(flatten)]
    pub model: ModelOptions,

    #[command(flatten)]
    pub local: LocalOptions,

    // Last, because its headings in the help run on over whatever follows.
    #[command(flatten)]
    pub settings: Settings,
}

/// Where the data is. Every command takes these.
#[derive(Args)]
pub struct StorageOptions {
    /// Where the embedded database and the generated key lie [default: the platform's place]
    #[arg(long, env = "PLANROOM_DATA_DIR", value_name = "PATH")]
    pub data_dir: Option<PathBuf>,

    /// A Postgres, 15 or later [default: a private one in the data directory]
    #[arg(long, env = "DATABASE_URL", value_name = "URL")]
    #[arg(hide_env_values = true, value_parser = secret)]
    pub database_url: Option<Secret>,

    /// 64 hex digits that encrypt stored keys [default: made once, in the data directory]
    #[arg(long, env = "PLANROOM_SECRET_KEY", value_name = "KEY")]
    #[arg(hide_env_values = true, value_parser = secret)]
    pub secret_key: Option<Secret>,
}

/// A model to connect at start, without a browser.
#[derive(Args)]
pub struct ModelOptions {
    /// The base URL of a model's endpoint, such as http://localhost:11434/v1
    #[arg(long, env = "PLANROOM_MODEL_URL", value_name = "URL")]
    #[arg(hide_env_values = true, requires = "model")]
    pub model_url: Option<String>,

    /// The protocol that it speaks [default: responses at api.openai.com, anthropic at
    /// api.anthropic.com, else openai]
    #[arg(long, env = "PLANROOM_MODEL_KIND", value_name = "KIND", requires = "model_url")]
    pub model_kind: Option<ModelKind>,

    /// The model's name at that endpoint
    #[arg(long, env = "PLANROOM_MODEL", value_name = "NAME", requires = "model_url")]
    pub model: Option<String>,

    /// The endpoint's key, shared by rooms that have no owner
    #[arg(long, env = "PLANROOM_MODEL_KEY", value_name = "KEY", requires = "model_url")]
    #[arg(hide_env_values = true, value_parser = secret)]
    pub model_key: Option<Secret>,

    /// Headers for each request, as lines of `Name: value` or a JSON object
    #[arg(long, env = "PLANROOM_MODEL_HEADERS", value_name = "HEADERS", requires = "model_url")]
    #[arg(hide_env_values = true, value_parser = secret)]
    pub model_headers: Option<Secret>,

    /// Query parameters for each request, such as api-version=2024-10-21
    #[arg(long, env = "PLANROOM_MODEL_QUERY", value_name = "QUERY", requires = "model_url")]
    #[arg(hide_env_values = true, value_parser = secret)]
    pub model_query: Option<Secret>,

    /// The model's context size [default: what the endpoint says]
    #[arg(long, env = "PLANROOM_MODEL_CONTEXT", value_name = "TOKENS", requires = "model_url")]
    pub model_context: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ModelKind {
    Openai,
    Responses,
    Anthropic,
}

/// Secrets are checked later, because clap prints a value that it refuses.
pub(super) fn secret(text: &str) -> Result<Secret, Infallible> {
    Ok(Secret::new(text))
}
