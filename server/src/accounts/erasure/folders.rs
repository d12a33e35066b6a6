//! Removes the folders that this server made for accounts which have since been deleted.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::Context;
use planroom_base::task::aside;
use planroom_store::database::{Database, directory::DataDirectory};

/// The places in the data directory that hold a folder `@HANDLE` for an account.
const PLACES: [&str; 2] = ["agents/caches", "workspaces/gh"];

pub(super) async fn sweep(database: &Database, data_dir: Option<&Path>) -> anyhow::Result<()> {
    // A server that has no data directory has made no folder in it.
    let Ok(root) = DataDirectory::locate(data_dir) else { return Ok(()) };
    let folders = aside(move || list(&root)).await?;
    if folders.is_empty() {
        return Ok(());
    }
    let handles: Vec<String> = folders.iter().map(|(handle, _)| handle.clone()).collect();
    let query = sqlx::query_scalar("SELECT handle FROM deleted_accounts WHERE handle = ANY($1)");
    let query = query.bind(handles);
    let deleted: Vec<String> = database.run(async |from| Ok(query.fetch_all(from).await?)).await?;
    aside(move || {
        let unwanted = folders.iter().filter(|(handle, _)| deleted.contains(handle));
        // One that cannot be removed must not shield the rest.
        let outcomes: Vec<_> = unwanted.map(|(_, path)| remove(path)).collect();
        outcomes.into_iter().collect::<anyhow::Result<()>>()
    })
    .await?
}

fn list(root: &Path) -> Vec<(String, PathBuf)> {
    let entries = PLACES.iter().flat_map(|place| fs::read_dir(root.join(place))).flatten();
    let owned = |entry: fs::DirEntry| {
        Some((entry.file_name().to_str()?.strip_prefix('@')?.to_owned(), entry.path()))
    };
    entries.flatten().filter_map(owned).collect()
}

fn remove(path: &Path) -> anyhow::Result<()> {
    match fs::remove_dir_all(path) {
        // A server that shares the data directory was quicker.
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", path.display())),
    }
}
