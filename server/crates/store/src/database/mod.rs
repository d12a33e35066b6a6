//! The way to Postgres. Every wait on it has a deadline.

mod address;
pub mod deadline;
pub mod directory;
pub mod disk;
pub mod embedded;
pub mod inspection;
pub mod installation;
pub mod migrate;
mod pool;
mod session;
mod tls;

use std::{
    future::poll_fn,
    path::PathBuf,
    pin::{Pin, pin},
    sync::{Arc, atomic::Ordering::Relaxed},
    task::{Context, Poll},
    time::Duration,
};

pub use address::parse_url;
use anyhow::anyhow;
use futures_util::future::{BoxFuture, LocalBoxFuture};
use planroom_base::error::{Error, Result};
use sqlx::{Connection, PgConnection, SqlStr, postgres::PgConnectOptions};
use tokio::{
    task::unconstrained,
    time::{Sleep, sleep_until, timeout},
};

use self::{deadline::Deadline, pool::Pool, session::Session};

/// The longest that the first connection may take. A hosted database may have to wake up.
const FIRST_CONNECTION: Duration = Duration::from_secs(15);

/// One connection outside any pool, to a database whose schema it leaves as it is.
pub fn connect_alone(options: &PgConnectOptions) -> BoxFuture<'_, anyhow::Result<PgConnection>> {
    Box::pin(async move {
        timeout(FIRST_CONNECTION, PgConnection::connect_with(&portable(options.clone())))
            .await
            .map_err(|_| "no answer in time".to_owned())
            .and_then(|outcome| outcome.map_err(|error| address::cause(&error)))
            .map_err(|cause| anyhow!("cannot connect to {}: {cause}", address::describe(options)))
    })
}

/// PgBouncer refuses this start-up parameter, and Postgres 12 made it needless.
fn portable(options: PgConnectOptions) -> PgConnectOptions {
    options.extra_float_digits(None)
}

fn too_late() -> Error {
    Error::Unavailable("no answer in time".into())
}

/// A timeout that hides the work's type. Otherwise the optimiser goes over the work's code again
/// for each future around it.
#[inline(never)]
fn poll_until<T>(
    due: Pin<&mut Sleep>,
    work: Pin<&mut dyn Future<Output = Result<T>>>,
    context: &mut Context,
) -> Poll<Result<T>> {
    match work.poll(context) {
        // Work that has used up the task's budget must not hide its deadline.
        Poll::Pending => pin!(unconstrained(due)).poll(context).map(|()| Err(too_late())),
        done => done,
    }
}

#[derive(Clone)]
pub struct Database {
    pool: Arc<Pool>,
}

impl Database {
    /// Connects and brings the schema up to date. It will use at most `connections` at once.
    pub async fn connect(options: PgConnectOptions, connections: usize) -> anyhow::Result<Self> {
        Self::connect_with_deadline(options, connections, deadline::DEFAULT_SECONDS).await
    }

    /// The same, with `seconds` for each piece of work.
    pub fn connect_with_deadline(
        options: PgConnectOptions,
        connections: usize,
        seconds: u8,
    ) -> LocalBoxFuture<'static, anyhow::Result<Self>> {
        Box::pin(async move {
            let deadline = Deadline::new(seconds);
            let mut connection = connect_alone(&options).await?;
            migrate::run(&mut connection).await?;
            let _ = timeout(deadline.time, connection.close()).await;
            Ok(Self { pool: Arc::new(Pool::new(portable(options), connections, deadline)) })
        })
    }

    /// How to open a connection outside the pool.
    pub fn options(&self) -> &PgConnectOptions {
        &self.pool.options
    }

    /// Runs `work` on one connection. Each of its statements commits by itself.
    pub fn run<T>(
        &self,
        work: impl AsyncFnOnce(&mut PgConnection) -> Result<T>,
    ) -> impl Future<Output = Result<T>> {
        self.within(None, work)
    }

    /// Runs `work` in one transaction, which commits if it returns `Ok`. It may begin no other.
    pub fn transaction<T>(
        &self,
        work: impl AsyncFnOnce(&mut PgConnection) -> Result<T>,
    ) -> impl Future<Output = Result<T>> {
        self.within(Some(&self.pool.deadline.begin_transaction), work)
    }

    /// Runs `work`, which only reads, on one unchanging view of the database.
    pub fn snapshot<T>(
        &self,
        work: impl AsyncFnOnce(&mut PgConnection) -> Result<T>,
    ) -> impl Future<Output = Result<T>> {
        self.within(Some(&self.pool.deadline.begin_snapshot), work)
    }

    /// Every caller has a copy of this compiled, so all that can be is left to the [`Session`].
    async fn within<T>(
        &self,
        begin: Option<&SqlStr>,
        work: impl AsyncFnOnce(&mut PgConnection) -> Result<T>,
    ) -> Result<T> {
        let mut session = Session::open(self, begin).await?;
        let outcome = {
            let mut due = pin!(sleep_until(session.due));
            let mut work = pin!(work(session.connection()));
            poll_fn(|context| poll_until(due.as_mut(), work.as_mut(), context)).await
        };
        match outcome {
            Ok(value) => session.commit().await.map(|()| value),
            Err(error) => Err(session.roll_back(error).await),
        }
    }

    fn noted(&self, mut error: Error) -> Error {
        if let Error::Unavailable(outage) = &mut error {
            metrics::counter!("planroom_database_unavailable_total").increment(1);
            self.pool.doubt_idle_connections();
            self.pool.disk.has_refused.fetch_or(outage.is_disk_full, Relaxed);
            // A Postgres that has stopped for lack of space cannot say so itself.
            outage.is_disk_full = self.is_disk_full();
        }
        error
    }

    /// Says where on this machine Postgres keeps its files, so that their space can be watched.
    pub fn watch_disk(&self, folder: PathBuf) {
        let _ = self.pool.disk.folder.set(folder);
    }

    /// As far as is known without asking Postgres.
    pub fn is_disk_full(&self) -> bool {
        self.pool.disk.is_full()
    }

    /// After Postgres has refused a write for lack of space, finds out whether it still does.
    pub async fn try_disk_again(&self) {
        let has_refused = &self.pool.disk.has_refused;
        if has_refused.load(Relaxed)
            && let Ok(false) = self.run(async |it| disk::refuses_a_write(it).await).await
        {
            has_refused.store(false, Relaxed);
            tracing::info!("the database's disk has space again");
        }
    }

    /// Whether Postgres answers now.
    pub async fn check(&self) -> Result<()> {
        self.run(async |connection| {
            sqlx::query("SELECT 1").execute(connection).await?;
            Ok(())
        })
        .await
    }
}
