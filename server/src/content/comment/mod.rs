//! Threads of comments on passages of the plan, and how one becomes a decision.

pub mod asking;
mod closing;
pub mod finding;
pub mod store;
mod writing;

pub use closing::{accept, set_resolved};
use planroom_base::error::Result;
use planroom_protocol::{RoomId, Thread};
use planroom_store::database::Database;
use planroom_text::document::Quoted;
pub use writing::{delete, open, reply};

use crate::content::plan::Plans;

/// A room's threads, with each open one's passage as it is now. It checks nobody's access.
pub async fn list(database: &Database, plans: &Plans, room: &RoomId) -> Result<Vec<Thread>> {
    let mut threads = database.run(async |from| store::threads(from, room, None).await).await?;
    let open: Vec<_> = threads.iter_mut().filter(|thread| thread.resolved.is_none()).collect();
    if !open.is_empty() {
        let quoted = open.iter().map(|thread| Quoted {
            quote: thread.quote.clone(),
            anchor: thread.anchor,
            surroundings: thread.surroundings.clone(),
        });
        let quoted = quoted.collect();
        for (thread, passage) in open.into_iter().zip(plans.passages(room, quoted).await?) {
            thread.passage = passage;
        }
    }
    Ok(threads)
}
