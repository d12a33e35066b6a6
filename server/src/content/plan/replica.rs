//! A copy of one plan in memory, and how it is kept in step with the log.

use anyhow::{Context, anyhow};
use planroom_base::{error::Result, task::aside};
use planroom_protocol::{Handle, RoomId};
use planroom_text::document::{Document, Screened};
use sqlx::PgConnection;
use yrs::StateVector;

use super::store;

const LOST: &str = "the plan's document was lost to work that failed";

pub struct Replica {
    pub room: RoomId,
    /// The number of the last update that the document holds.
    pub head: i64,
    /// `None` while it is at work, and for good if that work panicked or was cancelled.
    document: Option<Document>,
    /// Before its first catch-up nobody can have read it, so nobody needs what that brings.
    is_new: bool,
}

impl Replica {
    /// It holds nothing until it has caught up.
    pub fn new(room: RoomId) -> Self {
        Self { room, head: 0, document: Some(Document::default()), is_new: true }
    }

    /// Catches up with the log from its head on, and returns what was new.
    pub async fn take_in(&mut self, tail: store::Tail) -> Result<Option<Vec<u8>>> {
        let store::Tail { head, updates, renewed, .. } = tail;
        let is_new = std::mem::take(&mut self.is_new);
        if updates.is_empty() {
            if head != self.head && head != 0 {
                return Err(anyhow!("the plan of room {} lacks update {head}", self.room).into());
            }
            return Ok(None);
        }
        let take_in = move |document: &mut Document| {
            if is_new || renewed {
                *document = Document::load(&updates)?;
                return Ok((!is_new).then(|| document.whole()));
            }
            document.absorb(&updates)
        };
        let update = self.with(take_in).await?;
        self.head = head;
        Ok(update)
    }

    /// Takes a copy that has one more update, which the caller must [`Self::append`].
    pub fn replace(&mut self, document: Document) {
        let old = self.document.replace(document);
        drop(aside(move || drop(old)));
    }

    pub fn may_be_past(&self, bytes: usize) -> bool {
        self.document.as_ref().is_none_or(|document| document.may_be_past(bytes))
    }

    pub fn is_surely_light<'a>(&self, updates: impl Iterator<Item = &'a Screened>) -> bool {
        self.document.as_ref().is_some_and(|document| document.is_surely_light(updates))
    }

    /// Stores updates that the document holds already. The caller has the room's lock, and caught
    /// up under it. If the transaction then fails, this replica must be thrown away.
    pub async fn append(
        &mut self,
        connection: &mut PgConnection,
        updates: &[&[u8]],
        editors: &[Handle],
    ) -> Result<()> {
        let due = store::append(connection, &self.room, self.head, updates, editors).await?;
        self.head += updates.len() as i64;
        if let Some(through) = due {
            let whole = self.with(|document| Ok(document.whole())).await?;
            store::compact(connection, &self.room, through, &whole).await?;
        }
        Ok(())
    }

    pub fn state(&self) -> Result<StateVector> {
        Ok(self.document.as_ref().context(LOST)?.state())
    }

    pub async fn text(&mut self) -> Result<String> {
        self.with(|document| Ok(document.text())).await
    }

    /// Lends the document to `work` on another thread: a large plan would hold up the runtime.
    pub async fn with<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Document) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut document = self.document.take().context(LOST)?;
        let (outcome, document) = aside(move || (work(&mut document), document)).await?;
        self.document = Some(document);
        outcome
    }
}
