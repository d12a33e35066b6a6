//! Finds the answers that edits have made stale. A keystroke cannot afford to, so the index asks.

use planroom_base::error::Result;
use planroom_protocol::RoomId;
use planroom_rooms::gate;
use sqlx::PgConnection;

use super::{digest::Digests, status::Roll};
use crate::content::{Content, outdated};

/// `head` is the plan's last update. If it has moved on, this does nothing, and is called again.
pub async fn recheck(content: &Content, room: &RoomId, head: i64) -> Result<()> {
    let roll = Roll::load(content, room).await?;
    if roll.rows.iter().all(|row| row.basis.digest.is_empty()) {
        return Ok(());
    }
    let plan = roll.digests(content.plans.text(room).await?).await?;
    content.database.transaction(async |to| store(to, room, head, &roll, &plan).await).await
}

async fn store(
    transaction: &mut PgConnection,
    room: &RoomId,
    head: i64,
    roll: &Roll,
    plan: &Digests,
) -> Result<()> {
    gate::lock(transaction, room).await?;
    for row in roll.rows.iter().filter(|row| !row.basis.digest.is_empty()) {
        // Whoever has answered or been asked anew meanwhile has another digest.
        let query = sqlx::query(
            "UPDATE reviewers SET text_changed = $4
             WHERE room_id = $1 AND handle = $2 AND digest = $3 AND text_changed <> $4
                AND (SELECT head FROM plans WHERE plans.room_id = $1) = $5",
        );
        let changed = plan.basis(&row.sections, &[]).digest != row.basis.digest;
        let query = query.bind(room).bind(&row.handle).bind(&row.basis.digest).bind(changed);
        query.bind(head).execute(&mut *transaction).await?;
    }
    outdated::record(transaction, room, None).await
}
