//! This server's clones: one for each binding and commit, within a limit on their total size.
//!
//! A clone is made beside its place and renamed into it, so one that exists is whole.

use std::{
    collections::HashMap,
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::{Duration, SystemTime},
};

use anyhow::Context;
use parking_lot::Mutex;
use planroom_base::{child::make_home, error::Result, task::aside};
use planroom_protocol::{Refusal, RoomId, WorkspaceId};
use tokio::{
    sync::{OwnedMutexGuard, Semaphore, SemaphorePermit},
    time::sleep,
};

use super::remote::{FETCH_TIME, Remote};
use crate::outside::workspace::Workspaces;

const CLONES: &str = "clones";
const PARTIAL: &str = "partial-";
const FETCHES: usize = 4;
const MEASURE_PAUSE: Duration = Duration::from_millis(200);
/// Also how long a clone that no row names is kept: its binding may be about to commit.
const SWEEP_PAUSE: Duration = Duration::from_secs(60);

type Line = tokio::sync::Mutex<()>;

pub struct Cache {
    fetches: Semaphore,
    rooms: Mutex<HashMap<RoomId, Weak<Line>>>,
}

impl Default for Cache {
    fn default() -> Self {
        Self { fetches: Semaphore::new(FETCHES), rooms: Mutex::default() }
    }
}

impl Cache {
    /// One fetch at a time for a room, so that its readers share one and it crowds out no other.
    pub(super) async fn wait_to_fetch(
        &self,
        room: &RoomId,
    ) -> (OwnedMutexGuard<()>, Option<SemaphorePermit<'_>>) {
        (self.line(room).lock_owned().await, self.fetches.acquire().await.ok())
    }

    fn line(&self, room: &RoomId) -> Arc<Line> {
        let mut rooms = self.rooms.lock();
        rooms.retain(|_, line| line.strong_count() > 0);
        let line = rooms.get(room).and_then(Weak::upgrade).unwrap_or_default();
        rooms.insert(room.clone(), Arc::downgrade(&line));
        line
    }
}

/// The place of one clone.
pub(super) struct Slot {
    root: PathBuf,
    path: PathBuf,
}

impl Slot {
    pub fn new(workspaces: &Workspaces, id: &WorkspaceId, commit: &str) -> anyhow::Result<Self> {
        let root = workspaces.directory(CLONES)?;
        Ok(Self { path: root.join(format!("{id}-{commit}")), root })
    }

    /// Marks it as used just now, too.
    pub fn find(&self) -> Option<PathBuf> {
        let _ = File::open(&self.path).ok()?.set_modified(SystemTime::now());
        Some(self.path.clone())
    }

    pub async fn fill(
        &self,
        workspaces: &Workspaces,
        remote: &Remote<'_>,
        commit: &str,
    ) -> Result<PathBuf> {
        let config = &workspaces.config;
        let megabytes = config.repository_megabytes.min(config.cache_megabytes).get();
        let partial = make_home(&self.root)
            .and_then(|()| tempfile::Builder::new().prefix(PARTIAL).tempdir_in(&self.root))
            .with_context(|| format!("cannot write in {}", self.root.display()))?;
        let fits = || size(partial.path()) <= u64::from(megabytes) << 20;
        let outgrown = async {
            while fits() {
                sleep(MEASURE_PAUSE).await;
            }
        };
        let whole = tokio::select! {
            fetched = remote.fetch(commit, partial.path()) => fetched.map(|()| fits())?,
            () = outgrown => false,
        };
        if !whole {
            let message = format!("The repository is over this server's limit of {megabytes} MB.");
            return Err(Refusal::too_large(message).into());
        }
        // A server that shares the data directory may have been quicker.
        let moved = fs::rename(partial.path(), &self.path);
        let clone = self.find().with_context(|| format!("cannot keep a clone: {moved:?}"))?;
        let (root, kept) = (self.root.clone(), clone.clone());
        let most = u64::from(config.cache_megabytes.get()) << 20;
        aside(move || evict(&root, &kept, most)).await?;
        Ok(clone)
    }
}

struct Stored {
    path: PathBuf,
    name: String,
    unused: Duration,
}

/// The most recently used first.
fn stored(root: &Path) -> Vec<Stored> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let describe = |entry: fs::DirEntry| {
        let unused = entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        Some(Stored { path: entry.path(), name: entry.file_name().into_string().ok()?, unused })
    };
    let mut clones: Vec<_> = entries.filter_map(describe).collect();
    clones.sort_by_key(|clone| clone.unused);
    clones
}

fn size(path: &Path) -> u64 {
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let bytes = |entry: fs::DirEntry| match entry.metadata() {
        Ok(about) if about.is_dir() => size(&entry.path()),
        about => about.map_or(0, |about| about.len()),
    };
    entries.map(bytes).sum()
}

fn evict(root: &Path, kept: &Path, most: u64) {
    let mut total = size(kept);
    for clone in stored(root).iter().filter(|it| it.path != kept && !it.name.starts_with(PARTIAL)) {
        total += size(&clone.path);
        if total > most {
            remove(clone);
        }
    }
}

/// It leaves its place first, so a removal that is cut short leaves no broken clone there.
fn remove(clone: &Stored) {
    let aside = clone.path.with_file_name(format!("{PARTIAL}{}", ulid::Ulid::generate()));
    if let Err(error) = fs::rename(&clone.path, &aside).and_then(|()| fs::remove_dir_all(aside)) {
        tracing::debug!("could not remove the clone {}: {error}", clone.name);
    }
}

/// Removes the clones that no room reads any more, so that unbinding really removes the code.
pub fn start_sweeping(workspaces: &Workspaces) {
    let shared = workspaces.clone();
    workspaces.lifetime.spawn(workspaces.lifetime.draining.clone().run_until_cancelled_owned(
        async move {
            loop {
                if let Err(error) = sweep(&shared).await {
                    tracing::debug!("could not sweep the clones: {error}");
                }
                sleep(SWEEP_PAUSE).await;
            }
        },
    ));
}

async fn sweep(workspaces: &Workspaces) -> Result<()> {
    let root = workspaces.directory(CLONES)?;
    let mut clones = aside(move || stored(&root)).await?;
    let grace =
        |it: &Stored| if it.name.starts_with(PARTIAL) { FETCH_TIME } else { Duration::ZERO };
    clones.retain(|clone| clone.unused > SWEEP_PAUSE + grace(clone));
    if clones.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = clones.iter().map(|clone| clone.name.clone()).collect();
    let query = sqlx::query_scalar(
        "SELECT name FROM unnest($1::text[]) AS name
         JOIN workspaces ON id = split_part(name, '-', 1) AND commit_id = split_part(name, '-', 2)",
    );
    let query = query.bind(names);
    let read: Vec<String> =
        workspaces.database.run(async |from| Ok(query.fetch_all(from).await?)).await?;
    clones.retain(|clone| !read.contains(&clone.name));
    aside(move || clones.iter().for_each(remove)).await
}
