//! The log and the metrics.

use std::{
    env,
    io::{self, IsTerminal},
    time::Duration,
};

use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use planroom_base::task;
use planroom_rooms::measure::{self, ACTIVITY};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{EnvFilter, filter::Targets, fmt, prelude::*};

use super::options::LogFormat;

const DEFAULT_FILTER: &str = "warn,planroom=info,sqlx=error";
/// Libraries that may say as much as `RUST_LOG` asks for. They log statements and hosts, no values.
const TRUSTED: [&str; 3] = ["sqlx::query", "reqwest", "hyper_util"];
/// Libraries that quote the messages or settings which they carry, even in a warning.
const SILENCED: [&str; 6] = [
    "agent_client_protocol",
    "async_nats",
    "rmcp",
    "sqlx_postgres::options",
    "tokio_tungstenite",
    "tungstenite",
];
const UPKEEP_INTERVAL: Duration = Duration::from_secs(5);
/// Every histogram counts seconds.
const BUCKETS: [f64; 16] =
    [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1., 2.5, 5., 10., 30., 60., 300.];

/// Logs to standard error, as much as `RUST_LOG` asks for and [`ceiling`] allows.
pub fn start_log(format: LogFormat) {
    // It would report a closed pipe on that same pipe, and panic.
    let lines = fmt::layer().with_writer(io::stderr).log_internal_errors(false);
    let (lines, usual) = match format {
        LogFormat::Text => {
            let coloured = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none();
            let lines = lines.with_ansi(coloured).with_target(false);
            (lines.boxed(), format!("{DEFAULT_FILTER},{ACTIVITY}=off"))
        }
        LogFormat::Json => {
            let lines = lines.json().flatten_event(true).with_span_list(false);
            (lines.boxed(), DEFAULT_FILTER.to_owned())
        }
    };
    let asked = env::var("RUST_LOG").ok().filter(|filter| !filter.is_empty());
    let filter = EnvFilter::new(asked.unwrap_or(usual));
    let ceiling = ceiling(filter.max_level_hint().unwrap_or(LevelFilter::TRACE));
    tracing_subscriber::registry().with(lines).with(filter).with(ceiling).init();
}

/// Keeps what members and models wrote out of the log, whatever `RUST_LOG` says.
///
/// It names no level past `asked`, or the filters would be consulted for every frame of a socket.
fn ceiling(asked: LevelFilter) -> Targets {
    Targets::new()
        .with_default(LevelFilter::WARN)
        .with_target("planroom", asked)
        .with_targets(TRUSTED.map(|library| (library, asked.min(LevelFilter::DEBUG))))
        .with_targets(SILENCED.map(|library| (library, LevelFilter::OFF)))
}

pub fn start_metrics() -> anyhow::Result<PrometheusHandle> {
    let handle = PrometheusBuilder::new().set_buckets(&BUCKETS)?.install_recorder()?;
    measure::describe();
    metrics::gauge!("planroom_build_info", "version" => env!("CARGO_PKG_VERSION")).set(1);
    metrics::gauge!("process_start_time_seconds").set(planroom_base::clock::now() as f64);
    // Samples pile up until they are folded in, also when nobody scrapes them.
    let upkeep = handle.clone();
    task::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP_INTERVAL).await;
            upkeep.run_upkeep();
        }
    });
    Ok(handle)
}
