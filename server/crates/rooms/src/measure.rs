//! What the metrics mean, and the ones that take more than a line to record.
//!
//! A label's values come from a fixed set, never from a room, a member or a request.

use std::time::Duration;

use metrics::{Gauge, counter, describe_counter, describe_gauge, describe_histogram, gauge};
use planroom_base::{clock, error::Result, periodic, task};
use planroom_protocol::{Ending, Receipt, RoomId};
use planroom_store::database::Database;
use tokio_util::sync::CancellationToken;

/// The log's target for a line about each request and each turn.
pub const ACTIVITY: &str = "planroom::activity";

const SURVEY_EVERY: Duration = Duration::from_secs(2);

const HISTOGRAMS: [(&str, &str); 6] = [
    ("planroom_commit_seconds", "Storing one batch of a room's commands"),
    ("planroom_database_wait_seconds", "Waiting for a free connection to Postgres"),
    ("planroom_first_token_seconds", "From a turn's start to its first text, thought or tool"),
    ("planroom_http_request_seconds", "From a request's head to its answer's"),
    ("planroom_queue_wait_seconds", "From a request to the Planner to the start of its turn"),
    ("planroom_turn_seconds", "A whole turn, or a run of research"),
];

/// Those without labels start at zero, so that an alert sees their first rise.
const PLAIN_COUNTERS: [(&str, &str); 5] = [
    ("planroom_bus_losses_total", "Times that news for other servers was dropped"),
    ("planroom_database_unavailable_total", "Pieces of work that Postgres did not answer"),
    (
        "planroom_displaced_connections_total",
        "Waiting connections that were closed to admit others",
    ),
    ("planroom_dropped_readers_total", "Sockets that were dropped for falling behind"),
    ("planroom_overloaded_total", "Requests that were refused since too many were waiting"),
];

const LABELLED_COUNTERS: [(&str, &str); 3] = [
    ("planroom_http_requests_total", "Answered requests, by route and status"),
    ("planroom_tokens_total", "Tokens that models read and wrote"),
    ("planroom_turns_total", "Ended turns and runs of research, by how they ended"),
];

const GAUGES: [(&str, &str); 8] = [
    ("planroom_database_disk_full", "1 while Postgres has no space to write"),
    ("planroom_database_up", "1 if Postgres answered this server's latest survey"),
    ("planroom_deletions_pending", "Deleted rooms and accounts whose rows are still being removed"),
    ("planroom_longest_wait_seconds", "How long the oldest request in any room's queue has waited"),
    ("planroom_requests_waiting", "Requests in all rooms' queues"),
    ("planroom_rooms_loaded", "Rooms in this server's memory"),
    ("planroom_sockets_open", "WebSockets on this server"),
    ("planroom_turns_running", "Turns that this server runs"),
];

const ENDINGS: [Ending; 5] =
    [Ending::Done, Ending::Stopped, Ending::Failed, Ending::Fenced, Ending::Interrupted];

pub fn describe() {
    for (name, help) in HISTOGRAMS {
        describe_histogram!(name, help);
    }
    for (name, help) in PLAIN_COUNTERS {
        describe_counter!(name, help);
        counter!(name).increment(0);
    }
    for (name, help) in LABELLED_COUNTERS {
        describe_counter!(name, help);
    }
    for (name, help) in GAUGES {
        describe_gauge!(name, help);
        gauge!(name).set(0);
    }
    for ending in ENDINGS {
        counter!("planroom_turns_total", "ending" => label(ending)).increment(0);
    }
}

/// Counts in a gauge for as long as it exists.
pub struct Present(Gauge);

impl Present {
    pub fn among(name: &'static str) -> Self {
        let gauge = gauge!(name);
        gauge.increment(1);
        Self(gauge)
    }
}

impl Drop for Present {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}

/// Call it after the commit that holds the receipts, so that one server counts each, once.
pub fn turns_ended(room: &RoomId, receipts: &[Receipt]) {
    for Receipt { turn, ending, usage, took, .. } in receipts {
        let ending = label(*ending);
        counter!("planroom_turns_total", "ending" => ending).increment(1);
        counter!("planroom_tokens_total", "direction" => "input").increment(usage.input);
        counter!("planroom_tokens_total", "direction" => "output").increment(usage.output);
        metrics::histogram!("planroom_turn_seconds").record(Duration::from_millis(*took));
        tracing::info!(target: ACTIVITY, %room, %turn, ending, millis = *took, "a turn ended");
    }
}

/// Seconds from one time to another, which two servers' clocks may have given.
pub fn seconds_between(from_millis: i64, to_millis: i64) -> f64 {
    to_millis.saturating_sub(from_millis).max(0) as f64 / 1_000.
}

/// Keeps the gauges fresh that only the database knows. A scrape itself never waits for it.
pub fn start_surveying(database: Database, closing: CancellationToken) {
    task::spawn(async move {
        periodic::repeat("survey the queues", SURVEY_EVERY, &closing, || survey(&database)).await;
    });
}

async fn survey(database: &Database) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT count(*), min((request->>'askedMillis')::bigint),
            (SELECT count(*) FROM rooms WHERE deleted)
                + (SELECT count(*) FROM deleted_accounts JOIN users USING (handle))
         FROM queue",
    );
    let found: Result<(i64, Option<i64>, i64)> =
        database.run(async |from| Ok(query.fetch_one(from).await?)).await;
    gauge!("planroom_database_up").set(u8::from(found.is_ok()));
    database.try_disk_again().await;
    gauge!("planroom_database_disk_full").set(u8::from(database.is_disk_full()));
    let (waiting, oldest, deletions) = found?;
    let longest = oldest.map_or(0., |asked| seconds_between(asked, clock::now_millis()));
    gauge!("planroom_requests_waiting").set(waiting as f64);
    gauge!("planroom_longest_wait_seconds").set(longest);
    gauge!("planroom_deletions_pending").set(deletions as f64);
    Ok(())
}

fn label(ending: Ending) -> &'static str {
    match ending {
        Ending::Done => "done",
        Ending::Stopped => "stopped",
        Ending::Failed => "failed",
        Ending::Fenced => "fenced",
        Ending::Interrupted => "interrupted",
        Ending::Unknown => "unknown",
    }
}
