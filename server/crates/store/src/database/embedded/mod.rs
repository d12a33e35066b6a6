//! A private Postgres in the data directory, for a server that was given no other.

mod binaries;
mod owner;
mod postmaster;
mod socket;
mod storage;
mod supply;

use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use futures_util::future::BoxFuture;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tokio::{sync::oneshot, task::JoinHandle, time::sleep};

pub use self::supply::Supply;
use self::{
    owner::Owner,
    postmaster::{Launcher, Postmaster},
    storage::{PidFile, Storage},
};
use super::directory::DataDirectory;

/// With no TCP listener, the port only names the socket.
const DEFAULT_PORT: u16 = 5432;
const RETRY_PAUSE: Duration = Duration::from_secs(2);

/// Keeps Postgres running until it is stopped or dropped.
pub struct Embedded {
    options: PgConnectOptions,
    stop: oneshot::Sender<()>,
    supervisor: JoinHandle<()>,
}

impl Embedded {
    /// Makes the database if there is none, and returns once it takes connections.
    pub async fn start(directory: DataDirectory) -> anyhow::Result<Self> {
        Self::start_with(directory, DEFAULT_PORT, &[]).await
    }

    /// Each of `settings` is a `name=value` for Postgres, and overrides ours.
    pub fn start_with<'call>(
        directory: DataDirectory,
        port: u16,
        settings: &'call [&'call str],
    ) -> BoxFuture<'call, anyhow::Result<Self>> {
        Box::pin(async move {
            let lock = directory.lock()?;
            let launcher = Launcher::new(Storage::open(directory).await?, port, settings)?;
            let postmaster = launcher.launch().await?;
            let options = address(launcher.socket.path(), port);
            let (stop, stopped) = oneshot::channel();
            let supervisor = tokio::spawn(supervise(launcher, postmaster, stopped, lock));
            Ok(Self { options, stop, supervisor })
        })
    }

    pub fn exists(directory: &DataDirectory) -> bool {
        Self::folder(directory.path()).exists()
    }

    /// Where in the `data` directory Postgres keeps its files.
    pub fn folder(data: &Path) -> PathBuf {
        data.join(storage::FOLDER)
    }

    /// Where a start in the `data` directory would get Postgres's programs. It changes nothing.
    pub async fn supply(data: &Path) -> anyhow::Result<Supply> {
        Supply::choose(data, &Owner::choose(&data.join(storage::FOLDER))?).await
    }

    /// The way to the database of a server that is running in `directory`.
    pub fn find_running(directory: &DataDirectory) -> Option<PgConnectOptions> {
        let path = directory.path().join(storage::FOLDER);
        let file = PidFile::read(&path).filter(|file| file.directory == path && file.answers())?;
        Some(address(&file.socket_directory, file.port))
    }

    pub fn options(&self) -> PgConnectOptions {
        self.options.clone()
    }

    /// Returns once Postgres has ended and the data directory is free.
    pub async fn stop(self) {
        drop(self.stop);
        let _ = self.supervisor.await;
    }
}

fn address(socket_directory: &Path, port: u16) -> PgConnectOptions {
    PgConnectOptions::new_without_pgpass()
        .socket(socket_directory)
        .port(port)
        .ssl_mode(PgSslMode::Disable)
        .username(storage::SUPERUSER)
        .database("postgres")
}

async fn supervise(
    launcher: Launcher,
    mut postmaster: Postmaster,
    mut stopped: oneshot::Receiver<()>,
    _lock: File,
) {
    loop {
        tokio::select! {
            biased;
            _ = &mut stopped => return postmaster.stop().await,
            () = postmaster.ended() => {}
        }
        tracing::warn!("the embedded Postgres has ended; starting it again");
        tokio::select! {
            next = relaunch(&launcher) => postmaster = next,
            _ = &mut stopped => return,
        }
    }
}

async fn relaunch(launcher: &Launcher) -> Postmaster {
    loop {
        match launcher.launch().await {
            Ok(postmaster) => return postmaster,
            Err(error) => tracing::error!("{error:#}"),
        }
        sleep(RETRY_PAUSE).await;
    }
}
