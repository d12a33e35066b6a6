//! What a reviewer reads before answering. Nothing here checks access.

use std::collections::HashSet;

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{Handle, PlanSection, ReviewChanges, ReviewCopy, RoomId};
use planroom_text::{diff::diff, outline};

use super::{excerpt::Sections, status::Roll};
use crate::content::{
    Content, decision,
    plan::history::{revisions, turn_to_compare},
};

pub async fn copy(content: &Content, room: &RoomId, reader: &Handle) -> Result<ReviewCopy> {
    let rows = content.database.snapshot(async |from| {
        Ok((Roll::read(from, room).await?, decision::list(from, room).await?))
    });
    let (roll, mut decisions) = rows.await?;
    let text = content.plans.text(room).await?;
    let plan = roll.digests(text.clone()).await?;
    let own = roll.reviewer(reader);
    let asked = own.map(|row| row.sections.clone()).unwrap_or_default();
    let basis = plan.basis(&asked, &roll.standing);
    let is_whole = basis.decisions.is_some();
    let sections = if is_whole { Vec::new() } else { asked };

    // Changes are enough only for someone who has answered for this much of the plan before.
    let comparable =
        own.filter(|row| !row.basis.digest.is_empty() && row.basis.decisions.is_some() == is_whole);
    let earlier = comparable.and_then(|row| roll.review(row, &plan)).filter(|it| it.stale);
    let mut changes = None;
    if let Some(earlier) = earlier {
        let (revision, _turn) = (earlier.revision, turn_to_compare(room).await?);
        let old = content.database.run(async |from| revisions::text(from, room, revision).await);
        let (old, new, titles) = (old.await?, text.clone(), sections.clone());
        let diff = aside(move || diff(&part(old, &titles), &part(new, &titles))).await?;
        let changed = decisions.iter().filter(|it| earlier.changed_decisions.contains(&it.number));
        changes = Some(ReviewChanges { diff, decisions: changed.cloned().collect() });
    }
    decisions.retain(|decision| is_whole && decision.retired.is_none());
    Ok(ReviewCopy { text, digest: basis.name(), sections, decisions, changes })
}

fn part(text: String, titles: &[String]) -> String {
    let excerpt = if titles.is_empty() { None } else { Sections::of(&text).excerpt(titles) };
    excerpt.unwrap_or(text)
}

/// The headings that a reviewer can be asked for, each title once.
pub async fn sections(content: &Content, room: &RoomId) -> Result<Vec<PlanSection>> {
    let text = content.plans.text(room).await?;
    let work = aside(move || {
        let mut seen = HashSet::new();
        let sections = outline::sections(&text).into_iter().map(|section| PlanSection {
            title: section.title.trim().to_owned(),
            level: section.level,
            line: section.first_line,
        });
        sections.filter(|it| !it.title.is_empty() && seen.insert(it.title.clone())).collect()
    });
    work.await
}
