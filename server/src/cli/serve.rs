//! `planroom serve`: starts each part, and stops them in the opposite order.

use std::{
    io::{self, Write},
    net::SocketAddr,
    time::Duration,
};

use anyhow::anyhow;
use axum::Extension;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use planroom_base::secret::Secret;
use planroom_install::local_model::Choice;
use planroom_services::mail::Mailer;
use planroom_settings::{Settings, config::Config, link_base};
use planroom_store::{
    cluster::{Bus, NatsAddress},
    database::{self, Database, directory::DataDirectory, embedded::Embedded, installation},
};
use sqlx::postgres::PgConnectOptions;
use tokio::net::{TcpListener, TcpSocket};

use super::{
    ServeOptions,
    key::Key,
    local_model, model,
    shutdown::{self, Signals},
    telemetry,
};
use crate::{accounts::account::setup, api, app::App, planning::turn::Turns};

/// Each socket takes a file. macOS refuses "unlimited", so we ask for a number.
const OPEN_FILES: u64 = 1 << 20;
/// Connections that may wait to be accepted. After a restart every client comes back at once, and
/// one that finds no place loses a second.
const WAITING_CONNECTIONS: u32 = 4_096;

pub async fn run(options: ServeOptions) -> anyhow::Result<()> {
    telemetry::start_log(options.log_format);
    raise_file_limit();
    let mut signals = Signals::listen()?;
    let mut embedded = None;
    let grace = Duration::from_secs(options.drain_seconds.into());

    let started = tokio::select! {
        started = start(options, &mut embedded) => started.map(Some),
        () = signals.next() => Ok(None),
    };
    let mut outcome = Ok(());
    if let Ok(Some((app, turns))) = &started {
        tokio::select! {
            () = signals.next() => {}
            reason = installation::moved_on(&app.database, app.vault.id()) => outcome = Err(reason),
        }
        shutdown::run(app, &mut signals, turns.drain(grace)).await;
    }
    if let Some(embedded) = embedded {
        embedded.stop().await;
    }
    started.and(outcome)
}

/// What is quick to check comes first. `embedded` is the caller's to stop, whatever fails after.
async fn start(
    options: ServeOptions,
    embedded: &mut Option<Embedded>,
) -> anyhow::Result<(App, Turns)> {
    let metrics = telemetry::start_metrics()?;
    let outside =
        options.storage.database_url.as_ref().map(|url| database::parse_url(url.expose()));
    let outside = outside.transpose()?;
    let nats = options.nats_url.as_ref().map(|url| NatsAddress::parse(url.expose())).transpose()?;
    Mailer::new(&options.settings)?;
    let config = Config::load(options.config.as_deref())?;
    let local = options.local.local_model.as_deref().map(Choice::read).transpose()?;
    let listener = bind(options.settings.listen)?;
    let key = Key::read(&options.storage)?;
    let data_dir = options.storage.data_dir.clone();

    let mut folder = None;
    let address: PgConnectOptions = match outside {
        Some(address) => address,
        None => {
            let directory = DataDirectory::open(options.storage.data_dir.as_deref())?;
            let place = directory.path().to_owned();
            let address = embedded.insert(Embedded::start(directory).await?).options();
            tracing::info!("the data is in {}", place.display());
            folder = Some(Embedded::folder(&place));
            address
        }
    };
    let (connections, seconds) = (options.database_connections.into(), options.database_seconds);
    let database = Database::connect_with_deadline(address, connections, seconds).await?;
    if let Some(folder) = folder {
        database.watch_disk(folder);
    }
    let vault = key.unlock(&database).await?;
    let local = local_model::start(local, &options.local, &options.storage).await?;
    let bus = match nats {
        Some(nats) => Bus::over_nats(nats, &database).await?,
        None if embedded.is_some() => Bus::alone(),
        None => Bus::over_postgres(&database).await,
    };
    let settings = Settings { listen: listener.local_addr()?, ..options.settings };
    let (app, work) = App::new(database, vault, bus, settings, config, data_dir);
    model::connect(&app, options.model).await?;
    local_model::connect(&app, local).await?;
    let turns = app.start(work);
    announce(&app.settings, setup::offer(&app.database).await?);
    accept(listener, api::router(app.clone()).layer(Extension(metrics)), &app);
    Ok((app, turns))
}

fn raise_file_limit() {
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(OPEN_FILES).max(soft), hard);
    }
}

pub(super) fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() };
    let listener = socket.and_then(|socket| {
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(WAITING_CONNECTIONS)
    });
    listener.map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => anyhow!(
            "{address} is already in use: stop what listens there, or set another PLANROOM_LISTEN"
        ),
        _ => anyhow!("cannot listen on {address}: {error}"),
    })
}

/// The port stays open through the drain, so that a load balancer can read `/readyz`.
pub(super) fn accept(listener: TcpListener, router: axum::Router, app: &App) {
    let open_files = getrlimit(Resource::RLIMIT_NOFILE).map_or(OPEN_FILES, |(soft, _)| soft);
    api::serve(listener, router, open_files, &app.lifetime);
}

/// On standard output, whatever the log's level: a new operator cannot go on without it.
fn announce(settings: &Settings, setup_token: Option<Secret>) {
    let listen = settings.listen;
    let mut text = format!("Planroom is listening on http://{listen}\n");
    if let Some(token) = setup_token {
        let base = link_base(settings.public_url.as_ref(), listen);
        text += &format!("Open this link to set it up: {base}setup#{}\n", token.expose());
    }
    let _ = io::stdout().write_all(text.as_bytes());
}
