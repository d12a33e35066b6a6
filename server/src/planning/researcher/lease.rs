//! A run's right to write, which it keeps by writing. Each write passes the fence and the budget.

use std::time::Duration;

use parking_lot::Mutex;
use planroom_base::{
    error::{Error, Result},
    retry::with_retries,
};
use planroom_protocol::{Ending, Refusal, ResearchNumber, Topic};
use planroom_rules::{Draft, LEASE};
use sqlx::{PgConnection, types::Json};

use crate::planning::{
    job::JobScope,
    leased::{End, Lease},
    research::{Findings, store},
};

pub(super) enum Write {
    /// A model is about to be called with about this many tokens, or with 0 it is not.
    Renew {
        input_tokens: u64,
    },
    Web(Findings),
    Done(Findings),
    Failed(String),
    /// The server is shutting down, and another need not wait for the lease to run out.
    Release,
}

pub(super) struct ResearchLease {
    pub job: JobScope,
    number: ResearchNumber,
    progress: Mutex<Progress>,
}

#[derive(Clone, Default)]
struct Progress {
    tools: Vec<String>,
    steps: Vec<String>,
}

impl Lease for ResearchLease {
    type Done = Findings;

    async fn renew(&self) -> Result<(), Refusal> {
        self.try_write(&Write::Renew { input_tokens: 0 }).await.map_err(Error::into_refusal)
    }

    async fn finish(&self, end: End<Findings>) {
        let last = match end {
            End::Done(report) => Write::Done(report),
            End::Refused(refusal) => Write::Failed(refusal.message),
            End::OutOfTime => Write::Failed(self.job.out_of_time()),
            End::Closing => Write::Release,
        };
        let _ = self.write(last).await;
    }
}

impl ResearchLease {
    pub fn new(job: JobScope, number: ResearchNumber) -> Self {
        Self { job, number, progress: Mutex::default() }
    }

    /// It is refused once the fence has fallen.
    pub async fn write(&self, write: Write) -> Result<(), Refusal> {
        with_retries(|| self.try_write(&write)).await
    }

    /// Shows the room what the job does next. This is the check of the fence before a tool runs.
    pub async fn step(&self, words: &str, tool: Option<&str>) -> Result<(), Refusal> {
        {
            let mut progress = self.progress.lock();
            progress.steps.push(store::title(words));
            progress.tools.extend(tool.map(String::from));
        }
        self.write(Write::Renew { input_tokens: 0 }).await
    }

    async fn try_write(&self, write: &Write) -> Result<()> {
        let written = self.job.change(async |to, draft| self.apply(to, draft, write).await);
        written.await
    }

    async fn apply(&self, to: &mut PgConnection, draft: &mut Draft, write: &Write) -> Result<bool> {
        let shown: Option<Vec<String>> = sqlx::query_scalar(
            "SELECT steps FROM research
             WHERE room_id = $1 AND run = $2 AND lease_until > clock_timestamp()",
        )
        .bind(&self.job.room)
        .bind(&self.job.run)
        .fetch_optional(&mut *to)
        .await?;
        let Some(shown) = shown else { return Ok(false) };
        let Progress { tools, steps } = self.progress.lock().clone();
        let more = if let Write::Renew { input_tokens } = write { *input_tokens } else { 0 };
        if !self.job.charge(draft, &tools, more) {
            return self.store(to, None, &shown, &Write::Release).await.map(|()| false);
        }
        if steps != shown {
            draft.signal(Topic::Research);
        }
        let lease = match write {
            Write::Renew { .. } | Write::Web(_) => Some(LEASE),
            Write::Release => Some(Duration::ZERO),
            Write::Done(_) => {
                draft.end_job(&self.job.run, Ending::Done, "is ready.");
                None
            }
            Write::Failed(cause) => {
                draft.end_job(&self.job.run, Ending::Failed, &format!("failed. {cause}"));
                None
            }
        };
        self.store(to, lease, &steps, write).await.map(|()| true)
    }

    async fn store(
        &self,
        transaction: &mut PgConnection,
        lease: Option<Duration>,
        steps: &[String],
        write: &Write,
    ) -> Result<()> {
        let (web, report, cause) = match write {
            Write::Web(web) => (Some(web), None, None),
            Write::Done(report) => (None, Some(report), None),
            Write::Failed(cause) => (None, None, Some(cause)),
            Write::Renew { .. } | Write::Release => (None, None, None),
        };
        sqlx::query(
            "UPDATE research SET lease_until = clock_timestamp() + $3 * interval '1 second',
                steps = $4, web = coalesce($5, web), body = $6, sources = coalesce($7, sources),
                title = coalesce($8, title), cause = $9
             WHERE room_id = $1 AND number = $2",
        )
        .bind(&self.job.room)
        .bind(self.number)
        .bind(lease.map(|lease| lease.as_secs_f64()))
        .bind(steps)
        .bind(web.map(Json))
        .bind(report.map(|report| &report.text))
        .bind(report.map(|report| Json(&report.sources)))
        .bind(report.and_then(Findings::heading).map(store::title))
        .bind(cause)
        .execute(transaction)
        .await?;
        Ok(())
    }
}
