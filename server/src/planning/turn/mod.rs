//! Runs the turns that are leased to this server.
//!
//! A turn is funded, given a prompt and handed to a harness. All that it writes goes through its
//! [`TurnScope`](planroom_rooms::TurnScope), and stops landing the moment that its fence falls.

mod answer;
mod calls;
mod compaction;
mod lease;
mod one_off;
mod prepare;
pub mod prompt;
mod reasoning;
mod record;
pub mod retry;
mod run;
mod steering;
mod writer;

use std::time::Duration;

use planroom_base::task;
use planroom_rooms::Started;
use tokio::{sync::mpsc, time::timeout};
use tokio_util::task::TaskTracker;

use crate::planning::Planning;

/// The turns that run on this server.
pub struct Turns(TaskTracker);

impl Turns {
    pub fn start(planning: &Planning, mut started: mpsc::UnboundedReceiver<Started>) -> Self {
        let running = TaskTracker::new();
        let (planning, tracker) = (planning.clone(), running.clone());
        task::spawn(async move {
            while let Some(turn) = started.recv().await {
                let run = tracker.track_future(run::run(planning.clone(), turn));
                planning.lifetime.spawn(run);
            }
        });
        Self(running)
    }

    /// Waits for the running turns, for `grace` at most. `app.closing` then interrupts the rest.
    pub async fn drain(&self, grace: Duration) {
        self.0.close();
        let _ = timeout(grace, self.0.wait()).await;
    }
}
