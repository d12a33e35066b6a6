//! What a research job and a check share: they run beside the conversation, under a lease that is
//! in a row of their own.

use planroom_base::error::Result;
use planroom_protocol::{Refusal, RoomId, TurnId};
use planroom_rooms::Rooms;
use planroom_rules::Draft;
use sqlx::PgConnection;

use crate::planning::leased::Meter;

/// Completes the notice of a job that lost its lease.
pub const INTERRUPTED: &str = "was interrupted: its server stopped or lost the database.";
/// Why a job failed, where it could not store a cause itself.
pub const SERVER_LOST: &str = "Its server stopped or lost the database.";
pub const KEY_WITHDRAWN: &str = "The key or the provider that it ran on was withdrawn.";

/// One run of a job, and its only way to write.
pub struct JobScope {
    rooms: Rooms,
    pub room: RoomId,
    pub run: TurnId,
    pub meter: Meter,
    limit_seconds: u32,
}

impl JobScope {
    pub fn new(rooms: Rooms, room: RoomId, run: TurnId, limit_seconds: u32) -> Self {
        Self { rooms, room, run, meter: Meter::default(), limit_seconds }
    }

    /// Runs `work` under the room's lock, and is refused if `work` finds that the fence has fallen.
    pub async fn change(
        &self,
        work: impl AsyncFnOnce(&mut PgConnection, &mut Draft) -> Result<bool>,
    ) -> Result<()> {
        let changed = self.rooms.transaction(async |transaction, writer| {
            let mut draft = writer.lock(transaction, &self.room).await?;
            let stands = work(transaction, &mut draft).await?;
            // A write that overdraws the budget ends the loan, which must be stored.
            writer.write(transaction, draft).await?;
            Ok(stands)
        });
        if changed.await? { Ok(()) } else { Err(Refusal::forbidden("This job is over.").into()) }
    }

    /// Counts what the run has used. False if nothing pays for that and `more` tokens any longer.
    pub fn charge(&self, draft: &mut Draft, tools: &[String], more: u64) -> bool {
        draft.meter_job(&self.run, self.meter.total(), tools, more);
        draft.room().job(&self.run).is_some()
    }

    pub fn out_of_time(&self) -> String {
        format!("It reached the limit of {} s.", self.limit_seconds)
    }
}
