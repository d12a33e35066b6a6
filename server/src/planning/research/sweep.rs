//! Finds jobs whose server has gone, closes their runs, and starts them again here.

use std::time::Duration;

use planroom_base::{
    error::{Error, Result},
    periodic, task,
};
use planroom_protocol::{Ending, Handle, ResearchNumber, RoomId};
use planroom_store::database::Database;
use tokio_util::sync::CancellationToken;

use super::{
    jobs::{self, Jobs},
    store,
};
use crate::planning::job::INTERRUPTED;

const PERIOD: Duration = Duration::from_secs(1);
/// A job only reads, so running it again is safe. It costs, though, and it may be what crashes.
const RESTARTS: i32 = 2;

pub fn start_sweeping(jobs: &Jobs, database: &Database, draining: &CancellationToken) {
    let (jobs, database, draining) = (jobs.clone(), database.clone(), draining.clone());
    task::spawn(async move {
        periodic::repeat("take over research jobs", PERIOD, &draining, || sweep(&jobs, &database))
            .await;
    });
}

async fn sweep(jobs: &Jobs, database: &Database) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT room_id, number FROM research JOIN rooms ON id = room_id
         WHERE research.lease_until <= clock_timestamp() AND NOT rooms.deleted",
    );
    let lapsed: Vec<(RoomId, ResearchNumber)> =
        database.run(async |from| Ok(query.fetch_all(from).await?)).await?;
    for (room, number) in lapsed {
        if let Some((by, restarts @ ..RESTARTS)) = close(jobs, &room, number).await? {
            // If its member may no longer start it, it stays as it is for another to retry.
            let restarted = jobs::run_again(jobs, &room, &by, number, restarts + 1).await;
            let _ = restarted.map_err(Error::into_refusal);
        }
    }
    Ok(())
}

/// If this interrupts a run, it returns who asked for it and how many restarts came before.
async fn close(
    jobs: &Jobs,
    room: &RoomId,
    number: ResearchNumber,
) -> Result<Option<(Handle, i32)>> {
    let work = jobs.rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        let query = sqlx::query(
            "UPDATE research SET lease_until = NULL
             WHERE room_id = $1 AND number = $2 AND lease_until <= clock_timestamp()",
        );
        if query.bind(room).bind(number).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(None);
        }
        let job = store::get(transaction, room, number).await?;
        let by = draft.room().job(&job.run).map(|running| running.by.clone());
        draft.end_job(&job.run, Ending::Interrupted, INTERRUPTED);
        writer.write(transaction, draft).await?;
        Ok(by.map(|by| (by, job.restarts)))
    });
    work.await
}
