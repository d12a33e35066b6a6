//! How a command other than `serve` reaches a server's database.

use anyhow::ensure;
use tokio_util::sync::CancellationToken;

use super::options::StorageOptions;
use crate::{
    cluster::Bus,
    database::{self, Database, directory::DataDirectory, embedded::Embedded},
    room::Rooms,
};

const CONNECTIONS: usize = 2;

/// What to do when a server is running on the embedded database.
#[derive(PartialEq)]
pub enum Running {
    Join,
    Refuse,
}

/// Starts the embedded database if it has to, and then stops it again.
pub async fn visit(
    options: &StorageOptions,
    running: Running,
    work: impl AsyncFnOnce(&Database) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut started = None;
    let address = if let Some(url) = &options.database_url {
        database::parse_url(url.expose())?
    } else {
        let directory = DataDirectory::open(options.data_dir.as_deref())?;
        ensure!(
            Embedded::exists(&directory),
            "there is no database in {}: give the server's PLANROOM_DATA_DIR or DATABASE_URL",
            directory.path().display(),
        );
        match Embedded::find_running(&directory).filter(|_| running == Running::Join) {
            Some(address) => address,
            None => started.insert(Embedded::start(directory).await?).options(),
        }
    };
    let outcome = async { work(&Database::connect(address, CONNECTIONS).await?).await }.await;
    if let Some(embedded) = started {
        embedded.stop().await;
    }
    outcome
}

/// Rooms that can be changed but start no turn. Running servers see the changes when they poll.
pub fn rooms(database: &Database) -> Rooms {
    let stopped = CancellationToken::new();
    stopped.cancel();
    Rooms::start(database.clone(), Bus::alone(), stopped.clone(), &stopped).0
}
