//! Runs a turn, a research job or a check for as long as it keeps its lease, and counts what it uses.

use std::{
    sync::{Arc, Weak},
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use planroom_base::{retry::passes, task};
use planroom_protocol::{Refusal, Usage};
use planroom_rules::LEASE;
use tokio::{
    runtime::Handle,
    task::yield_now,
    time::{Instant, sleep, timeout_at},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

/// A crash loses no more of a turn's text than this, and a job learns of a withdrawal no later.
const RENEW_EVERY: Duration = Duration::from_millis(800);

/// A right to write, which its holder keeps by writing.
pub trait Lease: Send + Sync + 'static {
    type Done;

    /// One try. It is refused once the fence has fallen.
    fn renew(&self) -> impl Future<Output = Result<(), Refusal>> + Send;

    /// The last write. If the fence has fallen, it is refused like any other.
    fn finish(&self, end: End<Self::Done>) -> impl Future<Output = ()> + Send;
}

pub enum End<T> {
    Done(T),
    Refused(Refusal),
    OutOfTime,
    /// The server is shutting down.
    Closing,
}

/// Losing the lease drops `work`, and with it any request to a model. The lease is renewed on a
/// task of its own, so work that blocks its thread does not lose it.
pub async fn run<L: Lease>(
    lease: &Arc<L>,
    closing: &CancellationToken,
    out_of_time: impl Future<Output = ()>,
    work: impl Future<Output = Result<L::Done, Refusal>>,
) {
    let (kept, _timers) = (AbortOnDropHandle::new(task::spawn(keep(lease.clone()))), keep_timers());
    // A new task waits for the thread that spawned it.
    yield_now().await;
    let to_its_end = async {
        let end = tokio::select! {
            outcome = work => outcome.map_or_else(End::Refused, End::Done),
            () = out_of_time => End::OutOfTime,
            () = closing.cancelled() => End::Closing,
        };
        lease.finish(end).await;
    };
    tokio::select! {
        biased;
        _ = kept => {}
        () = to_its_end => {}
    }
}

/// Returns once the lease is refused, or may have run out by this server's own clock.
async fn keep(lease: Arc<impl Lease>) {
    let mut end = Instant::now() + LEASE;
    loop {
        sleep(RENEW_EVERY).await;
        let asked = Instant::now();
        if asked >= end {
            return;
        }
        match timeout_at(end, lease.renew()).await {
            Ok(Ok(())) => end = asked + LEASE,
            Ok(Err(refusal)) if passes(&refusal) => {}
            _ => return,
        }
    }
}

/// Keeps the runtime's timers running while anyone holds the result.
///
/// The one worker that is awake drives them. If it blocks, the others sleep on until a task comes
/// from outside, so a thread sends empty ones.
fn keep_timers() -> Arc<()> {
    static WANTED: Mutex<Weak<()>> = Mutex::new(Weak::new());
    let mut wanted = WANTED.lock();
    wanted.upgrade().unwrap_or_else(|| {
        let held = Arc::new(());
        *wanted = Arc::downgrade(&held);
        let (watched, runtime) = (wanted.clone(), Handle::current());
        let waking = thread::Builder::new().name("lease timers".into()).spawn(move || {
            while watched.strong_count() > 0 {
                runtime.spawn(async {});
                thread::sleep(RENEW_EVERY);
            }
        });
        if let Err(error) = waking {
            tracing::warn!("could not start the thread that keeps leases' timers running: {error}");
        }
        held
    })
}

/// The tokens of the earlier calls to a model, and of the latest.
#[derive(Default)]
pub struct Meter(Mutex<(Usage, Usage)>);

impl Meter {
    pub fn begin_call(&self) {
        let mut calls = self.0.lock();
        *calls = (calls.0 + calls.1, Usage::default());
    }

    /// What the latest call has used so far.
    pub fn count(&self, usage: Usage) {
        self.0.lock().1 = usage;
    }

    pub fn total(&self) -> Usage {
        let (earlier, latest) = *self.0.lock();
        earlier + latest
    }
}

#[cfg(test)]
mod tests {
    use std::{future::pending, sync::mpsc};

    use super::*;

    struct Renewals(mpsc::Sender<()>, Mutex<bool>);

    impl Lease for Renewals {
        type Done = bool;

        async fn renew(&self) -> Result<(), Refusal> {
            let _ = self.0.send(());
            Ok(())
        }

        async fn finish(&self, end: End<bool>) {
            *self.1.lock() = matches!(end, End::Done(true));
        }
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
    async fn work_that_blocks_its_thread_keeps_its_lease() {
        let (renewed, renewals) = mpsc::channel();
        let lease = Arc::new(Renewals(renewed, Mutex::new(false)));
        let work = async move {
            sleep(Duration::from_millis(1)).await;
            Ok(renewals.recv_timeout(LEASE).is_ok())
        };
        let held = lease.clone();
        let running = async move { run(&held, &CancellationToken::new(), pending(), work).await };
        tokio::spawn(running).await.unwrap();
        assert!(*lease.1.lock());
    }
}
