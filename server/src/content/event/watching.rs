//! Wakes those who wait for a room's next event or entry, whichever server writes it.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use planroom_base::{error::Result, periodic, task};
use planroom_protocol::{Pos, RoomId};
use planroom_store::database::Database;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::EventNumber;

const POLL: Duration = Duration::from_millis(500);

/// A room's last event and last entry.
type Ends = (EventNumber, Pos);

/// One query serves all who wait, and none is made while nobody does.
#[derive(Clone, Default)]
pub struct Watchers(Arc<Mutex<HashMap<RoomId, watch::Sender<Ends>>>>);

impl Watchers {
    pub fn start(database: Database, closing: CancellationToken) -> Self {
        let watchers = Self::default();
        task::spawn(watchers.clone().run(database, closing));
        watchers
    }

    /// Returns once the room has an event past `after` or an entry past `pos`. It never gives up.
    pub async fn wait(&self, room: &RoomId, after: EventNumber, pos: Pos) {
        let mut ends = self.0.lock().entry(room.clone()).or_default().subscribe();
        // The sender stays for as long as it has a receiver.
        let _ = ends.wait_for(|&(event, entry)| event > after || entry > pos).await.is_ok();
    }

    async fn run(self, database: Database, closing: CancellationToken) {
        periodic::repeat("look for rooms' events", POLL, &closing, || self.poll(&database)).await;
    }

    async fn poll(&self, database: &Database) -> Result<()> {
        self.0.lock().retain(|_, sender| !sender.is_closed());
        let rooms: Vec<RoomId> = self.0.lock().keys().cloned().collect();
        if rooms.is_empty() {
            return Ok(());
        }
        let query = sqlx::query_as(
            "SELECT id, (SELECT coalesce(max(number), 0) FROM events WHERE room_id = id), last_pos
             FROM rooms WHERE id = ANY($1)",
        );
        let query = query.bind(rooms);
        let found: Vec<(RoomId, EventNumber, Pos)> =
            database.run(async |from| Ok(query.fetch_all(from).await?)).await?;
        let waiting = self.0.lock();
        for (room, event, entry) in found {
            if let Some(sender) = waiting.get(&room) {
                sender.send_replace((event, entry));
            }
        }
        Ok(())
    }
}
