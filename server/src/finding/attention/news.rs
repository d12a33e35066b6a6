//! Tells an account's open tabs what has changed in its rooms, counts and inbox, on any server.
//!
//! It follows `account_news`. Triggers write what bears on an inbox or a read mark. Each server adds
//! the rooms that it changed, in one row a round, so a send pays nothing for it.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use planroom_base::{error::Result, periodic, task};
use planroom_protocol::{AccountFrame, Handle, RoomId, RoomNews};
use planroom_rooms::outbox::Batch;
use planroom_store::{cluster::ChangedRooms, database::Database};
use sqlx::PgConnection;
use tokio::{
    sync::broadcast,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;

use super::unread::{self, Addressed};

const ROUND: Duration = Duration::from_millis(500);
/// A round rests this many times as long as it worked, so that under load sends come first. That is
/// less than the index rests, since people watch for this.
const REST_FACTOR: u32 = 4;
const LONGEST_REST: Duration = Duration::from_secs(3);
const KEPT_SECONDS: i64 = 120;
const PRUNE_EVERY: Duration = Duration::from_secs(60);
/// After a longer gap between rounds, rows may have been pruned unread.
const LONGEST_GAP: Duration = Duration::from_secs(60);
/// With no tab open the cursor is moved only this often. The first tab then hears some old news.
const IDLE_ROUND: Duration = Duration::from_secs(30);
/// Rounds that a socket may be behind before it is told to read everything again.
const BACKLOG: usize = 4;

#[derive(Clone, Default)]
pub struct Listeners(Arc<Mutex<HashMap<Handle, broadcast::Sender<Batch>>>>);

/// The transactions whose news has been told, as a snapshot of Postgres's. A time or a serial
/// number would miss a row that commits after a later one.
struct Cursor {
    snapshot: String,
    taken: Instant,
}

/// What one round tells one account.
#[derive(Default)]
struct Letter {
    rooms: Vec<RoomNews>,
    gone: HashSet<RoomId>,
    inbox: bool,
}

impl Listeners {
    pub fn start(database: Database, changed: ChangedRooms, closing: CancellationToken) -> Self {
        let listeners = Self::default();
        let own = listeners.clone();
        task::spawn(async move {
            let cursor = Mutex::new(None);
            let tell = || own.tell(&database, &cursor);
            tokio::join!(
                periodic::repeat("note changed rooms", ROUND, &closing, || note(
                    &database, &changed
                )),
                periodic::repeat("tell accounts their news", ROUND, &closing, tell),
                periodic::repeat("prune accounts' news", PRUNE_EVERY, &closing, || prune(
                    &database
                )),
            );
        });
        listeners
    }

    /// Gets frames for every change that a read after this call may not show.
    pub fn listen(&self, handle: &Handle) -> broadcast::Receiver<Batch> {
        let mut listeners = self.0.lock();
        listeners
            .entry(handle.clone())
            .or_insert_with(|| broadcast::Sender::new(BACKLOG))
            .subscribe()
    }

    /// A round that fails leaves no cursor, so the next tells everyone to read again.
    async fn tell(&self, database: &Database, cursor: &Mutex<Option<Cursor>>) -> Result<()> {
        let is_recent = cursor.lock().as_ref().is_some_and(|it| it.taken.elapsed() < IDLE_ROUND);
        if is_recent && self.0.lock().is_empty() {
            return Ok(());
        }
        let told = cursor.lock().take().filter(|told| told.taken.elapsed() < LONGEST_GAP);
        let taken = Instant::now();
        let query = sqlx::query_scalar("SELECT pg_current_snapshot()::text");
        let snapshot: String = database.run(async |it| Ok(query.fetch_one(it).await?)).await?;
        let handles: HashSet<Handle> = {
            let mut listeners = self.0.lock();
            listeners.retain(|_, sender| sender.receiver_count() > 0);
            listeners.keys().cloned().collect()
        };
        match told {
            None => {
                let changed = Batch::json([AccountFrame::Changed]);
                handles.iter().for_each(|handle| self.send(handle, changed.clone()));
            }
            Some(told) if told.snapshot != snapshot && !handles.is_empty() => {
                let read = database
                    .snapshot(async |it| letters(it, &told.snapshot, &snapshot, &handles).await);
                for (handle, letter) in read.await? {
                    self.send(&handle, letter.frames());
                }
                sleep((taken.elapsed() * REST_FACTOR).min(LONGEST_REST)).await;
            }
            Some(_) => {}
        }
        *cursor.lock() = Some(Cursor { snapshot, taken });
        Ok(())
    }

    fn send(&self, handle: &Handle, frames: Batch) {
        if let Some(sender) = self.0.lock().get(handle) {
            let _ = sender.send(frames);
        }
    }
}

impl Letter {
    fn frames(self) -> Batch {
        let rooms = AccountFrame::Rooms { rooms: self.rooms, gone: Vec::from_iter(self.gone) };
        Batch::json(std::iter::once(rooms).chain(self.inbox.then_some(AccountFrame::Inbox)))
    }
}

/// For each of `handles` that has any, the news that was committed between two snapshots.
async fn letters(
    connection: &mut PgConnection,
    from: &str,
    to: &str,
    handles: &HashSet<Handle>,
) -> Result<HashMap<Handle, Letter>> {
    let query = sqlx::query_as(
        "SELECT room, handle, bool_or(inbox) FROM account_news, unnest(rooms) AS room
         WHERE writer >= pg_snapshot_xmin($1::text::pg_snapshot)
            AND writer < pg_snapshot_xmax($2::text::pg_snapshot)
            AND NOT pg_visible_in_snapshot(writer, $1::text::pg_snapshot)
            AND pg_visible_in_snapshot(writer, $2::text::pg_snapshot)
         GROUP BY room, handle",
    );
    let rows: Vec<(RoomId, Option<Handle>, bool)> =
        query.bind(from).bind(to).fetch_all(&mut *connection).await?;
    let mut letters = HashMap::<Handle, Letter>::new();
    let mut for_all = HashMap::new();
    let mut pairs = (Vec::new(), Vec::new());
    for (room, handle, inbox) in rows {
        match handle {
            None => _ = for_all.insert(room, inbox),
            Some(handle) if handles.contains(&handle) => {
                let letter = letters.entry(handle.clone()).or_default();
                letter.inbox |= inbox;
                // Until it is found among their rooms.
                letter.gone.insert(room.clone());
                pairs.extend([(room, handle)]);
            }
            Some(_) => {}
        }
    }
    if for_all.is_empty() && letters.is_empty() {
        return Ok(letters);
    }
    let rooms = Vec::from_iter(for_all.keys().cloned());
    let handles = Vec::from_iter(handles.iter().cloned());
    for Addressed { handle, news } in unread::news(connection, &rooms, &handles, &pairs).await? {
        let letter = letters.entry(handle).or_default();
        letter.gone.remove(&news.room.id);
        letter.inbox |= for_all.get(&news.room.id) == Some(&true);
        letter.rooms.push(news);
    }
    Ok(letters)
}

async fn note(database: &Database, changed: &ChangedRooms) -> Result<()> {
    let rooms = Vec::from_iter(changed.take());
    if rooms.is_empty() {
        return Ok(());
    }
    let query = sqlx::query("INSERT INTO account_news (rooms, inbox) VALUES ($1, false)");
    let query = query.bind(&rooms);
    let noted = database.run(async |to| Ok(query.execute(to).await?)).await;
    noted.map(drop).inspect_err(|_| rooms.iter().for_each(|room| changed.note(room)))
}

async fn prune(database: &Database) -> Result<()> {
    let query = sqlx::query("DELETE FROM account_news WHERE written_at < (SELECT unix_now()) - $1");
    let query = query.bind(KEPT_SECONDS);
    database.run(async |from| Ok(query.execute(from).await?)).await.map(drop)
}
