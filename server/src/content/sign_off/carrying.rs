//! Keeps reviewers' answers current across an edit that changes nothing for them to review.

use planroom_base::error::Result;
use planroom_protocol::RoomId;
use sqlx::PgConnection;

use super::status::Roll;
use crate::content::Content;

/// The digests of a text, and in the same order those of its successor.
#[derive(Default)]
pub struct Carried(Vec<String>, Vec<String>);

impl Carried {
    pub async fn between(
        content: &Content,
        room: &RoomId,
        old: String,
        new: String,
    ) -> Result<Self> {
        if old == new {
            return Ok(Self::default());
        }
        let roll = Roll::load(content, room).await?;
        let (old, new) = (roll.digests(old).await?, roll.digests(new).await?);
        let scopes = roll.rows.iter().map(|row| row.sections.clone()).chain([Vec::new()]);
        let pairs = scopes.map(|it| (old.basis(&it, &[]).digest, new.basis(&it, &[]).digest));
        let (old, new) = pairs.unzip();
        Ok(Self(old, new))
    }

    /// Call it in the transaction that stores the edit. An answer that was stale stays so.
    pub async fn store(&self, transaction: &mut PgConnection, room: &RoomId) -> Result<()> {
        let query = sqlx::query(
            "UPDATE reviewers SET digest = pair.later
             FROM unnest($2::text[], $3::text[]) AS pair (earlier, later)
             WHERE room_id = $1 AND digest = pair.earlier",
        );
        query.bind(room).bind(&self.0).bind(&self.1).execute(transaction).await?;
        Ok(())
    }
}
