//! A check's right to write, which it keeps by writing. Each write passes the fence and the budget.

use planroom_base::{
    error::{Error, Result},
    retry::with_retries,
};
use planroom_protocol::{Ending, Handle, Refusal, Role, Topic};
use planroom_rules::{Draft, LEASE};
use sqlx::PgConnection;

use super::store::{self, Row};
use crate::{
    content::{
        comment::finding::{self, NewFinding},
        message,
    },
    planning::{
        job::{INTERRUPTED, JobScope},
        leased::{End, Lease},
    },
};

/// A finding, and the words of its message that it quotes.
pub(super) type Post = (NewFinding, Option<String>);

pub(super) enum Write {
    /// A model is about to be called with about this many tokens, or with 0 it is not.
    Renew {
        input_tokens: u64,
    },
    /// Shows the room what the check does next.
    Step(String),
    Findings(Vec<Post>),
    /// With what it left out, if anything.
    Done(Option<String>),
    Failed(String),
    Interrupted,
}

pub(super) struct CheckLease {
    pub job: JobScope,
    pub by: Handle,
    pub has_model: bool,
}

impl Lease for CheckLease {
    type Done = Vec<String>;

    async fn renew(&self) -> Result<(), Refusal> {
        self.try_write(&Write::Renew { input_tokens: 0 }).await.map_err(Error::into_refusal)
    }

    async fn finish(&self, end: End<Vec<String>>) {
        let last = match end {
            End::Done(left_out) => Write::Done((!left_out.is_empty()).then(|| left_out.join(" "))),
            End::Refused(refusal) => Write::Failed(refusal.message),
            End::OutOfTime => Write::Failed(self.job.out_of_time()),
            End::Closing => Write::Interrupted,
        };
        let _ = self.write(last).await;
    }
}

impl CheckLease {
    /// It is refused once the fence has fallen.
    pub async fn write(&self, write: Write) -> Result<(), Refusal> {
        with_retries(|| self.try_write(&write)).await
    }

    async fn try_write(&self, write: &Write) -> Result<()> {
        let written = self.job.change(async |transaction, draft| {
            let row = self.standing(transaction, draft, write).await?;
            if let Some(row) = &row {
                self.apply(transaction, draft, row, write).await?;
            }
            Ok(row.is_some())
        });
        written.await
    }

    /// Its row, unless the fence has fallen.
    async fn standing(
        &self,
        transaction: &mut PgConnection,
        draft: &mut Draft,
        write: &Write,
    ) -> Result<Option<Row>> {
        let row = store::get(transaction, &self.job.room).await?;
        let row =
            row.filter(|row| row.run == self.job.run && row.is_leased && row.ending.is_none());
        let Some(row) = row else { return Ok(None) };
        let more = if let Write::Renew { input_tokens } = write { *input_tokens } else { 0 };
        let is_paid = self.job.charge(draft, &[], more);
        if self.has_model && !is_paid {
            return Ok(None);
        }
        // Its comments are made in this member's name.
        if draft.room().access.require_open(&self.by, Role::Editor).is_err() {
            let fate = format!("was cancelled, since @{} can no longer edit here.", self.by);
            store::end(transaction, draft, &row, Ending::Stopped, &fate, None).await?;
            return Ok(None);
        }
        Ok(Some(row))
    }

    async fn apply(
        &self,
        transaction: &mut PgConnection,
        draft: &mut Draft,
        row: &Row,
        write: &Write,
    ) -> Result<()> {
        let made = match row.found {
            0 => "no new comments".to_owned(),
            1 => "1 new comment".to_owned(),
            count => format!("{count} new comments"),
        };
        let (ending, fate, detail) = match write {
            Write::Renew { .. } => return self.go_on(transaction, draft, row, None, 0).await,
            Write::Step(step) => {
                return self.go_on(transaction, draft, row, Some(step.as_str()), 0).await;
            }
            Write::Findings(posts) => {
                let found = self.insert(transaction, posts).await?;
                return self.go_on(transaction, draft, row, None, found).await;
            }
            Write::Done(left_out) => {
                let fate = format!("made {made}. {}", left_out.as_deref().unwrap_or_default());
                (Ending::Done, fate.trim_end().to_owned(), left_out.as_deref())
            }
            Write::Failed(cause) => {
                let after = if row.found > 0 { format!(" after {made}") } else { String::new() };
                (Ending::Failed, format!("failed{after}. {cause}"), Some(cause.as_str()))
            }
            Write::Interrupted => (Ending::Interrupted, INTERRUPTED.to_owned(), None),
        };
        store::end(transaction, draft, row, ending, &fate, detail).await
    }

    async fn go_on(
        &self,
        transaction: &mut PgConnection,
        draft: &mut Draft,
        row: &Row,
        step: Option<&str>,
        found: i32,
    ) -> Result<()> {
        if found > 0 {
            draft.signal(Topic::Comments);
        }
        if found > 0 || step.is_some_and(|step| row.detail.as_deref() != Some(step)) {
            draft.signal(Topic::Check);
        }
        let query = sqlx::query(
            "UPDATE plan_checks SET lease_until = clock_timestamp() + $2 * interval '1 second',
                detail = coalesce($3, detail), found = found + $4
             WHERE room_id = $1",
        );
        let query = query.bind(&self.job.room).bind(LEASE.as_secs_f64()).bind(step).bind(found);
        query.execute(transaction).await?;
        Ok(())
    }

    async fn insert(&self, transaction: &mut PgConnection, posts: &[Post]) -> Result<i32> {
        let room = &self.job.room;
        let space = finding::space(transaction, room).await?;
        let mut found = 0;
        for (new, said) in &posts[..space.min(posts.len())] {
            // The message may have been edited or deleted while the model read it.
            if let (Some(pos), Some(said)) = (new.finding.message, said)
                && !message::read(transaction, room, pos).await?.text.contains(said.as_str())
            {
                continue;
            }
            found += i32::from(finding::insert(transaction, room, &self.by, new).await?);
        }
        Ok(found)
    }
}
