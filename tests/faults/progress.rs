//! How far the run has come. Faults wait on this, not on the clock, so a slow machine only takes
//! longer.

use std::{cell::Cell, time::Duration};

use tokio::{
    sync::Notify,
    time::{Instant, sleep},
};

/// A system that does nothing of what it owes for this long is stuck, not slow.
pub const STUCK_AFTER: Duration = Duration::from_secs(120);
pub const POLL: Duration = Duration::from_millis(50);
const PRINT_EVERY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Progress {
    pub sends: Cell<u64>,
    pub faults: Cell<u64>,
    /// A member has seen the Planner finish a turn.
    pub answered: Cell<bool>,
    /// The load is over: clients only finish what they began.
    pub settling: Cell<bool>,
    /// Wakes the model as a stop or a withdrawal leaves, so that its words race the fence.
    pub fence_falls: Notify,
}

impl Progress {
    pub async fn reach(&self, sends: u64) {
        while self.sends.get() < sends {
            sleep(POLL).await;
        }
    }

    /// Prints a line now and then, and returns only if sends are no longer acknowledged.
    pub async fn stalled(&self) {
        let started = Instant::now();
        let (mut known, mut moved) = (0, started);
        while moved.elapsed() < STUCK_AFTER {
            sleep(PRINT_EVERY).await;
            let (sends, faults) = (self.sends.get(), self.faults.get());
            println!("{:>5} s: {sends} sends, {faults} faults", started.elapsed().as_secs());
            if sends > known {
                (known, moved) = (sends, Instant::now());
            }
        }
    }
}
