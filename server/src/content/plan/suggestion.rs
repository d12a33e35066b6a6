//! Puts the replacement that a comment suggests into the plan.
//!
//! The edit and the closing of its thread are one transaction, so a suggestion lands once.

use planroom_base::{clock, error::Result};
use planroom_protocol::{
    Anchor, CommentNumber, Handle, Refusal, Resolution, RevisionNumber, RoomId, Surroundings, Topic,
};
use planroom_rooms::RoomWriter;
use planroom_text::document::{Document, Quoted};
use sqlx::{PgConnection, types::Json};

use crate::content::event::{self, Event};

const OUTDATED: &str =
    "The passage has changed since this was suggested, so the plan was left as it is.";

/// A suggestion whose thread is open.
#[derive(Clone)]
pub(super) struct Suggested {
    pub author: Handle,
    thread: CommentNumber,
    passage: Quoted,
    replacement: String,
}

#[derive(sqlx::FromRow)]
struct Row {
    author: Handle,
    quote: String,
    anchor: Json<Anchor>,
    surroundings: Option<Json<Vec<Surroundings>>>,
    suggestion: String,
    resolved: Option<Json<Resolution>>,
    applied: bool,
}

impl Suggested {
    /// `None` if `by` has applied it already.
    pub async fn read(
        connection: &mut PgConnection,
        room: &RoomId,
        by: &Handle,
        thread: CommentNumber,
    ) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT author, quote, anchor, surroundings, suggestion, resolved,
                applied_in IS NOT NULL AS applied
             FROM comments WHERE room_id = $1 AND number = $2 AND suggestion IS NOT NULL",
        );
        let row: Option<Row> = query.bind(room).bind(thread).fetch_optional(connection).await?;
        let missing = format!("This room has no suggestion {thread}. It may have been deleted.");
        let Row { author, quote, anchor, surroundings, suggestion, resolved, applied } =
            row.ok_or_else(|| Refusal::not_found(missing))?;
        let Some(Json(Resolution { by: closer, decision, .. })) = resolved else {
            let passage = Quoted::new(quote, anchor.0, surroundings.map(|it| it.0));
            return Ok(Some(Self { author, thread, passage, replacement: suggestion }));
        };
        let closed = match decision {
            _ if applied && closer == *by => return Ok(None),
            _ if applied => format!("@{closer} has already accepted this suggestion."),
            Some(number) => format!("@{closer} has made this suggestion decision {number}."),
            None => format!("@{closer} has resolved this suggestion. Reopen it first."),
        };
        Err(Refusal::conflict(closed).into())
    }

    /// The plan as the suggestion would have it.
    pub fn text(&self, document: &Document) -> Result<String, Refusal> {
        let text = document.with_replaced(&self.passage, &self.replacement);
        text.ok_or_else(|| Refusal::conflict(OUTDATED))
    }

    /// Closes the thread for good, and tells the room.
    pub async fn close(
        &self,
        connection: &mut PgConnection,
        writer: &mut RoomWriter,
        room: &RoomId,
        by: &Handle,
        revision: RevisionNumber,
    ) -> Result<()> {
        let resolution = Resolution { by: by.clone(), ts: clock::now(), decision: None };
        let query = sqlx::query(
            "UPDATE comments SET resolved = $3, applied_in = $4 WHERE room_id = $1 AND number = $2",
        );
        let query = query.bind(room).bind(self.thread).bind(Json(resolution)).bind(revision);
        query.execute(&mut *connection).await?;
        let closed = Event::CommentResolved { thread: self.thread };
        event::record(connection, room, Some(by), closed).await?;
        let mut draft = writer.lock(connection, room).await?;
        let whose =
            if self.author == *by { "their own".to_owned() } else { format!("@{}'s", self.author) };
        draft.announce_comment(self.thread, format!("@{by} accepted {whose} suggestion."));
        draft.signal(Topic::Comments);
        writer.write(connection, draft).await
    }
}
