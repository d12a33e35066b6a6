//! Installs a program that the machine lacks into the data directory, from pinned packages.

pub mod download;
pub mod local_model;
mod lock;
mod package;
mod pins;
mod prefix;
mod progress;
mod source;
mod tree;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use futures_util::future::BoxFuture;
use tokio::task::spawn_blocking;

use self::{download::Wanted, prefix::PATH_BYTES, progress::Progress};
pub use self::{
    lock::lock,
    pins::{Bundle, LLAMA_CPP, OLLAMA, POSTGRES, POSTGRES_MAJOR, platform},
    source::{Refused, Source},
};

/// In the data directory.
pub const FOLDER: &str = "programs";
const CHANNEL: &str = "https://conda.anaconda.org/conda-forge";
const CHANNEL_VARIABLE: &str = "PLANROOM_CONDA_CHANNEL";
/// Says which packages an installation was made of, and for which place.
const STAMP: &str = "planroom.stamp";

/// conda-forge, or the operator's mirror of it.
pub fn channel() -> anyhow::Result<Source> {
    Source::from_variable(CHANNEL_VARIABLE, CHANNEL, None)
}

impl Bundle<'_> {
    /// Where its programs are, once it is installed.
    pub fn programs(&self, data: &Path) -> PathBuf {
        self.prefix(data).join("bin")
    }

    /// Not after an upgrade that pins other packages, nor after a move of the data directory,
    /// because the programs have their own path in them.
    pub fn is_current(&self, data: &Path) -> bool {
        self.is_stamped(data, &self.stamp(data))
    }

    /// Returns [`Self::programs`]. An installation appears whole or not at all.
    pub fn install<'call>(
        &'call self,
        data: &'call Path,
        channel: &'call Source,
    ) -> BoxFuture<'call, anyhow::Result<PathBuf>> {
        Box::pin(async move {
            if !self.is_current(data)
                && let Err(error) = self.replace(data, channel).await
            {
                // A server that is upgraded with no network still starts.
                if !self.is_stamped(data, &format!("{}\n", self.prefix(data).display())) {
                    return Err(error);
                }
                tracing::warn!("keeping the {} that was installed before: {error:#}", self.name);
            }
            Ok(self.programs(data))
        })
    }

    async fn replace(&self, data: &Path, channel: &Source) -> anyhow::Result<()> {
        let wanted = self.packages()?;
        ensure!(!wanted.is_empty(), "Planroom knows no build of it for {}", platform());
        let (prefix, stamp) = (self.prefix(data), self.stamp(data));
        ensure!(
            prefix.as_os_str().len() <= PATH_BYTES,
            "it cannot run from a path of over {PATH_BYTES} bytes (set a shorter PLANROOM_DATA_DIR)"
        );
        let downloads = prefix.with_added_extension("packages");
        tree::make_public(&data.join(FOLDER))?;
        let lock = lock(&downloads).await?;
        if self.is_current(data) {
            return Ok(());
        }
        tracing::info!("installing {} from conda-forge into {}", self.name, prefix.display());
        download::all(channel, &wanted, &downloads, self.name).await?;

        let progress = Progress::new(format!("unpacking {}", self.name), download::bytes(&wanted));
        // The lock goes along, because this work goes on when its future is dropped.
        let unpack = move || {
            let _lock = lock;
            let draft = tree::begin(&prefix)?;
            for package in &wanted {
                let file = downloads.join(package.name());
                package::unpack(&file, &draft, &prefix)
                    .with_context(|| format!("cannot unpack {}", file.display()))?;
                progress.advance(package.bytes);
            }
            fs::write(draft.join(STAMP), stamp)?;
            tree::finish(&draft, &prefix)
                .with_context(|| format!("cannot write {}", prefix.display()))?;
            remove_others(&downloads, &wanted);
            Ok(())
        };
        spawn_blocking(unpack).await?
    }

    fn prefix(&self, data: &Path) -> PathBuf {
        data.join(FOLDER).join(self.name)
    }

    fn is_stamped(&self, data: &Path, start: &str) -> bool {
        fs::read_to_string(self.prefix(data).join(STAMP)).is_ok_and(|it| it.starts_with(start))
    }

    fn stamp(&self, data: &Path) -> String {
        format!("{}\n{}\n{}", self.prefix(data).display(), platform(), self.pins)
    }
}

/// The packages in use stay, so that a data directory that has moved needs no network.
fn remove_others(downloads: &Path, kept: &[Wanted]) {
    for entry in fs::read_dir(downloads).into_iter().flatten().flatten() {
        if kept.iter().all(|package| entry.file_name() != package.name()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
