//! A pool that takes back only connections whose work ran to its end.
//!
//! sqlx's pool does not fit: it pings each returned connection with no deadline, so a half-open
//! one holds its slot for good, and it retries a refused connection instead of failing at once.
//!
//! Postgres or a pooler may grant fewer connections than the pool may hold. So a borrower takes
//! whichever comes first, a new connection or a returned one, and what goes unused is closed.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use planroom_base::error::{Error, Result};
use sqlx::{Connection, Executor, PgConnection, error::DatabaseError, postgres::PgConnectOptions};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit},
    time::{Instant, sleep, timeout},
};

use super::{address, deadline::Deadline, disk::Disk, too_late};

/// A connection that worked this recently is used without a ping, so a busy server sends none.
const TRUSTED_FOR: Duration = Duration::from_millis(500);
const KEPT_FOR: Duration = Duration::from_secs(30);
/// A connection's buffers stay as large as the largest value that it has carried. Only work that
/// takes this long can have carried megabytes, and quicker work keeps its buffers for the next.
const LONG_WORK: Duration = Duration::from_millis(5);
const PING_DEADLINE: Duration = Duration::from_secs(1);
/// How soon a database that had no connection to spare is asked again. It varies, because attempts
/// that arrive together count against each other, and can all be refused.
const FULL_PAUSE: Range<Duration> = Duration::from_millis(200)..Duration::from_millis(1_200);

pub struct Pool {
    pub deadline: Deadline,
    pub options: PgConnectOptions,
    pub disk: Disk,
    /// One for each borrower, so that they are served in order.
    slots: Semaphore,
    /// One for each connection, from before it is opened.
    places: Arc<Semaphore>,
    /// The most recently used is last.
    idle: Mutex<Vec<Idle>>,
    /// One for each connection that became idle. It goes to who has waited longest, so work that
    /// borrows again at once cannot keep a connection to itself.
    shelved: Semaphore,
    was_full: AtomicBool,
}

struct Idle {
    connection: PgConnection,
    place: OwnedSemaphorePermit,
    since: Instant,
    doubted: bool,
}

/// Dropping it closes the connection, which rolls back what is open, and frees the slot.
pub struct Checkout<'pool> {
    pub connection: PgConnection,
    place: OwnedSemaphorePermit,
    pool: &'pool Pool,
    began: Instant,
    _slot: SemaphorePermit<'pool>,
}

impl Pool {
    pub fn new(options: PgConnectOptions, connections: usize, deadline: Deadline) -> Self {
        Self {
            deadline,
            options,
            disk: Disk::default(),
            slots: Semaphore::new(connections),
            places: Arc::new(Semaphore::new(connections)),
            idle: Mutex::default(),
            shelved: Semaphore::new(0),
            was_full: AtomicBool::new(false),
        }
    }

    pub async fn borrow(self: &Arc<Self>) -> Result<Checkout<'_>> {
        let asked = Instant::now();
        let slot = self.slots.acquire().await.map_err(|_| sqlx::Error::PoolClosed)?;
        let ready = self.reuse(self.shelved.try_acquire().ok()).await;
        let Idle { connection, place, .. } = match ready {
            Some(idle) => idle,
            None => tokio::select! {
                biased;
                idle = self.next_shelved() => idle,
                Err(error) = self.grow() => return Err(error),
            },
        };
        let began = Instant::now();
        metrics::histogram!("planroom_database_wait_seconds").record(began - asked);
        Ok(Checkout { connection, place, pool: self, began, _slot: slot })
    }

    /// What broke one connection has often broken the others.
    pub fn doubt_idle_connections(&self) {
        self.idle.lock().iter_mut().for_each(|idle| idle.doubted = true);
    }

    async fn reuse(&self, claim: Option<SemaphorePermit<'_>>) -> Option<Idle> {
        claim?.forget();
        let mut idle = self.idle.lock().pop()?;
        if !idle.doubted && idle.since.elapsed() < TRUSTED_FOR
            || matches!(timeout(PING_DEADLINE, idle.connection.ping()).await, Ok(Ok(())))
        {
            return Some(idle);
        }
        // The others are older still, and trying each would use up the caller's deadline.
        self.idle.lock().clear();
        None
    }

    async fn next_shelved(&self) -> Idle {
        loop {
            if let Some(idle) = self.reuse(self.shelved.acquire().await.ok()).await {
                return idle;
            }
        }
    }

    /// Adds connections until one fails. One that is begun is finished, even if nobody waits by
    /// then, or a pool whose connections return quickly would never grow.
    async fn grow(self: &Arc<Self>) -> Result<()> {
        while let Ok(place) = self.places.clone().acquire_owned().await {
            tokio::spawn(self.clone().fill(place)).await.map_err(anyhow::Error::from)??;
        }
        Err(sqlx::Error::PoolClosed.into())
    }

    async fn fill(self: Arc<Self>, place: OwnedSemaphorePermit) -> Result<()> {
        match timeout(self.deadline.time, self.open()).await.map_err(|_| too_late())? {
            Ok(connection) => {
                self.was_full.store(false, Ordering::Relaxed);
                self.shelve(connection, place);
            }
            Err(sqlx::Error::Database(refusal)) if is_full(&*refusal) => {
                if !self.was_full.swap(true, Ordering::Relaxed) {
                    tracing::warn!(
                        "the database has no connection to spare ({}): raise its limit, or lower \
                         PLANROOM_DATABASE_CONNECTIONS",
                        refusal.message()
                    );
                }
                sleep(rand::random_range(FULL_PAUSE)).await;
            }
            // Whatever keeps us out, even a changed password, the caller can only try again.
            Err(error) => return Err(Error::Unavailable(address::cause(&error).into())),
        }
        Ok(())
    }

    async fn open(&self) -> sqlx::Result<PgConnection> {
        let mut connection = PgConnection::connect_with(&self.options).await?;
        connection.execute(self.deadline.set_for_session.clone()).await?;
        Ok(connection)
    }

    fn shelve(&self, connection: PgConnection, place: OwnedSemaphorePermit) {
        let (mut idle, now) = (self.idle.lock(), Instant::now());
        let unused = idle.iter().take_while(|idle| now - idle.since > KEPT_FOR).count();
        for Idle { connection, .. } in idle.drain(..unused) {
            tokio::spawn(timeout(PING_DEADLINE, connection.close()));
        }
        idle.push(Idle { connection, place, since: now, doubted: false });
        self.shelved.add_permits(1);
    }
}

/// Postgres has a code for it, and PgBouncer only words.
fn is_full(refusal: &dyn DatabaseError) -> bool {
    refusal.code().is_some_and(|code| code == "53300")
        || refusal.message().starts_with("no more connections allowed")
}

impl Checkout<'_> {
    pub async fn give_back(mut self) {
        // A dropped transaction only queues its ROLLBACK, and holds its locks until that is sent.
        if self.connection.flush().await.is_ok() && !self.connection.is_in_transaction() {
            if self.began.elapsed() > LONG_WORK {
                self.connection.shrink_buffers();
            }
            self.pool.shelve(self.connection, self.place);
        }
    }
}
