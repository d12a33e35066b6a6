//! The stages of a server's shutdown, for the work that runs in its background.

use tokio_util::{sync::CancellationToken, task::TaskTracker};

#[derive(Clone, Default)]
pub struct Lifetime {
    /// Cancelled when shutdown begins: take no new work, and finish what is under way.
    pub draining: CancellationToken,
    /// Cancelled when the time to drain is over: close sockets and stop.
    pub closing: CancellationToken,
    /// What shutdown waits for.
    pub tasks: TaskTracker,
}

impl Lifetime {
    /// Starts work that shutdown waits for.
    pub fn spawn(&self, work: impl Future + Send + 'static) {
        crate::task::spawn(self.tasks.track_future(work));
    }
}
