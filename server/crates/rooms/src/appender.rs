//! Lets the rooms of one server share a statement, and a flush to disk, for their plain messages.

use std::{collections::HashSet, sync::Arc};

use planroom_base::{
    error::{Error, Result},
    task,
};
use planroom_rules::Commit;
use planroom_store::database::Database;
use tokio::sync::{Mutex, mpsc, oneshot};

use super::store;

/// Statements under way at once: one can be built and run while the other waits for the disk.
const LANES: usize = 2;
/// A statement takes no more commits once it has this many entries, or bytes of text.
const STATEMENT_ENTRIES: usize = 2_048;
const STATEMENT_BYTES: usize = 1 << 20;

type Waiting = (Box<Commit>, oneshot::Sender<Result<(Box<Commit>, bool)>>);

/// Unbounded, but a room waits for one commit at a time.
pub(super) struct Appender(mpsc::UnboundedSender<Waiting>);

impl Appender {
    pub fn start(database: &Database) -> Self {
        let (commits, waiting) = mpsc::unbounded_channel();
        let waiting = Arc::new(Mutex::new(waiting));
        for _ in 0..LANES {
            let (database, waiting) = (database.clone(), waiting.clone());
            task::spawn(async move {
                while let Some(batch) = gather(&waiting).await {
                    write(&database, batch).await;
                }
            });
        }
        Self(commits)
    }

    /// Hands the commit back with whether it was written. If not, the room must write it itself.
    pub async fn append(&self, commit: Box<Commit>) -> Result<(Box<Commit>, bool)> {
        let (answer, answered) = oneshot::channel();
        let _ = self.0.send((commit, answer));
        answered.await.map_err(anyhow::Error::from)?
    }
}

/// Takes what waits now and never lingers for more, so a lone message is not delayed.
async fn gather(waiting: &Mutex<mpsc::UnboundedReceiver<Waiting>>) -> Option<Vec<Waiting>> {
    let mut waiting = waiting.lock().await;
    let mut next = Some(waiting.recv().await?);
    let (mut batch, mut entries, mut bytes) = (Vec::new(), 0, 0);
    while let Some((commit, answer)) = next {
        entries += commit.entries.len();
        bytes += commit.entries.iter().map(|new| new.entry.text.len()).sum::<usize>();
        batch.push((commit, answer));
        let has_room = entries < STATEMENT_ENTRIES && bytes < STATEMENT_BYTES;
        next = if has_room { waiting.try_recv().ok() } else { None };
    }
    Some(batch)
}

async fn write(database: &Database, batch: Vec<Waiting>) {
    let (commits, answers): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
    let written = match database.run(async |to| store::append(to, &commits).await).await {
        Ok(rooms) => Ok(HashSet::<_>::from_iter(rooms)),
        Err(Error::Unavailable(cause)) => Err(cause),
        // Nothing was written. Alone, only the room that caused it will fail.
        Err(error) => {
            tracing::warn!("rooms could not share a commit: {error}");
            Ok(HashSet::new())
        }
    };
    for (commit, answer) in commits.into_iter().zip(answers) {
        let _ = answer.send(match &written {
            Ok(rooms) => {
                let is_written = rooms.contains(&commit.room.id);
                Ok((commit, is_written))
            }
            Err(cause) => Err(Error::Unavailable(cause.clone())),
        });
    }
}
