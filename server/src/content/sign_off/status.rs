//! Where a sign-off stands. Staleness is not stored: each reading compares with the plan and its
//! decisions, so no change, on any server, can forget to mark it.

use planroom_base::error::Result;
use planroom_protocol::{
    DecisionNumber, Handle, Objection, Overruled, Review, Reviewer, RevisionNumber, RoomId,
    SignOff, Timestamp, Verdict,
};
use sqlx::PgConnection;

use super::digest::{Basis, Digests};
use crate::content::Content;

#[derive(sqlx::FromRow)]
pub(super) struct Row {
    pub handle: Handle,
    asked_by: Handle,
    asked_at: Timestamp,
    pub sections: Vec<String>,
    departed: bool,
    listed: bool,
    removed_by: Option<Handle>,
    pub verdict: Option<Verdict>,
    pub note: String,
    pub revision: RevisionNumber,
    #[sqlx(flatten)]
    pub basis: Basis,
    answered_at: Timestamp,
}

/// All that a sign-off depends on, but for the plan's text.
pub(super) struct Roll {
    pub rows: Vec<Row>,
    pub standing: Vec<DecisionNumber>,
}

impl Roll {
    pub async fn read(connection: &mut PgConnection, room: &RoomId) -> Result<Self> {
        let rows = sqlx::query_as(
            "SELECT handle, asked_by, asked_at, sections, role IS NULL AS departed, listed,
                removed_by, verdict, note, revision, digest, decisions, answered_at
             FROM reviewers LEFT JOIN members USING (room_id, handle)
             WHERE room_id = $1 ORDER BY asked_at, handle",
        );
        let rows = rows.bind(room).fetch_all(&mut *connection).await?;
        let standing = sqlx::query_scalar(
            "SELECT number FROM decisions WHERE room_id = $1 AND retired IS NULL ORDER BY number",
        );
        Ok(Self { rows, standing: standing.bind(room).fetch_all(connection).await? })
    }

    pub async fn load(content: &Content, room: &RoomId) -> Result<Self> {
        content.database.snapshot(async |from| Self::read(from, room).await).await
    }

    pub fn reviewer(&self, handle: &Handle) -> Option<&Row> {
        self.rows.iter().find(|row| row.listed && row.handle == *handle)
    }

    pub async fn digests(&self, text: String) -> Result<Digests> {
        Digests::of(text, self.rows.iter().map(|row| row.sections.clone()).collect()).await
    }

    pub fn tally(&self, plan: &Digests) -> SignOff {
        let reviewer = |row: &Row| Reviewer {
            handle: row.handle.clone(),
            asked_by: row.asked_by.clone(),
            asked_at: row.asked_at,
            sections: row.sections.clone(),
            missing_sections: plan.missing(&row.sections),
            left: row.departed,
            review: self.review(row, plan),
        };
        let objection = |row: &Row| Objection {
            overruled: Overruled { handle: row.handle.clone(), by: row.removed_by.clone() },
            note: row.note.clone(),
            revision: row.revision,
            ts: row.answered_at,
        };
        let objectors = self.rows.iter().filter(|row| row.verdict == Some(Verdict::Changes));
        let overruled =
            objectors.filter(|row| row.departed || !row.listed).map(objection).collect();
        let reviewers: Vec<_> = self.rows.iter().filter(|row| row.listed).map(reviewer).collect();
        let present = || reviewers.iter().filter(|reviewer| !reviewer.left);
        let answers = present().filter_map(|reviewer| reviewer.review.as_ref());
        let approved = answers.filter(|it| it.verdict == Verdict::Approve && !it.stale).count();
        SignOff { asked: present().count(), approved, reviewers, overruled }
    }

    pub fn review(&self, row: &Row, plan: &Digests) -> Option<Review> {
        let verdict = row.verdict?;
        let now = plan.basis(&row.sections, &self.standing);
        let mut changed_decisions = Vec::new();
        if let (Some(then), Some(now)) = (&row.basis.decisions, &now.decisions) {
            let differs = |number: &&i64| then.contains(number) != now.contains(number);
            changed_decisions.extend(then.iter().chain(now).filter(differs).copied());
        }
        Some(Review {
            verdict,
            note: row.note.clone(),
            revision: row.revision,
            ts: row.answered_at,
            stale: row.basis != now || (plan.is_empty && verdict == Verdict::Approve),
            changed_decisions,
        })
    }
}

/// Against the plan as it is now. It checks nobody's access.
pub async fn status(content: &Content, room: &RoomId) -> Result<SignOff> {
    let roll = Roll::load(content, room).await?;
    if roll.rows.iter().all(|row| row.verdict.is_none() && row.sections.is_empty()) {
        return Ok(roll.tally(&Digests::default()));
    }
    Ok(roll.tally(&roll.digests(content.plans.text(room).await?).await?))
}

/// Against a text that the caller has read already.
pub async fn status_of(content: &Content, room: &RoomId, text: String) -> Result<SignOff> {
    let roll = Roll::load(content, room).await?;
    Ok(roll.tally(&roll.digests(text).await?))
}

/// What the room's reviewers would answer for, if the plan were `text`.
pub async fn digests(content: &Content, room: &RoomId, text: String) -> Result<Digests> {
    Roll::load(content, room).await?.digests(text).await
}
