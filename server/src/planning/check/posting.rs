//! Turns faults into comments: finds each passage in the plan as it is by now, and drops repeats.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use planroom_base::{
    clipping::clip,
    error::{Error, Result},
    retry::with_retries,
    task::aside,
};
use planroom_protocol::{Code, FindingKind, Refusal, RequestId, limits};
use uuid::Uuid;

use super::{
    Fault,
    lease::{CheckLease, Post, Write},
};
use crate::content::{
    Content,
    comment::{
        finding,
        finding::{Given, NewFinding, lines_of},
    },
};

pub(super) struct Poster<'a> {
    content: &'a Content,
    lease: &'a CheckLease,
    /// As the check read it.
    plan: Arc<str>,
    posted: BTreeMap<FindingKind, usize>,
    has_more: bool,
}

/// A fault that is news.
struct Fresh {
    fault: Arc<Fault>,
    quote: String,
    occurrence: usize,
}

impl<'a> Poster<'a> {
    pub fn new(content: &'a Content, lease: &'a CheckLease, plan: Arc<str>) -> Self {
        Self { content, lease, plan, posted: BTreeMap::new(), has_more: false }
    }

    pub async fn post(&mut self, faults: Vec<Fault>) -> Result<(), Refusal> {
        if faults.is_empty() {
            return Ok(());
        }
        let faults = Vec::from_iter(faults.into_iter().map(Arc::new));
        let (posts, has_more) = with_retries(|| self.prepare(faults.clone())).await?;
        self.has_more |= has_more;
        for (new, _) in &posts {
            *self.posted.entry(new.finding.kind).or_default() += 1;
        }
        self.lease.write(Write::Findings(posts)).await
    }

    pub fn left_out(&self) -> Option<String> {
        let more = "It found more than there is space for. Resolve some comments, and check again.";
        self.has_more.then(|| more.to_owned())
    }

    /// Also says whether a limit kept any out.
    async fn prepare(&self, faults: Vec<Arc<Fault>>) -> Result<(Vec<Post>, bool)> {
        let (Content { database, plans, .. }, room) = (self.content, &self.lease.job.room);
        let given = finding::given(self.content, room).await?;
        let (then, now, posted) = (self.plan.clone(), plans.text(room).await?, self.posted.clone());
        let (mut fresh, has_more) = aside(move || sift(faults, &then, &now, given, posted)).await?;
        let space = database.run(async |from| finding::space(from, room).await).await?;
        let has_more = has_more || fresh.len() > space;
        fresh.truncate(space);
        let mut posts = Vec::new();
        for Fresh { fault, quote, occurrence } in fresh {
            let quoted = match plans.quote(room, quote, None, Some(occurrence)).await {
                // Someone has just edited it away.
                Err(Error::Refused(refusal)) if refusal.code == Code::Invalid => continue,
                quoted => quoted?,
            };
            let (request, text) =
                (RequestId(Uuid::new_v4()), clip(&fault.text, limits::REMARK_CHARS));
            let text = text.replace('\0', "\u{fffd}");
            let new = NewFinding { request, finding: fault.finding, text, quoted };
            posts.push((new, fault.said.clone()));
        }
        Ok((posts, has_more))
    }
}

fn sift(
    faults: Vec<Arc<Fault>>,
    then: &str,
    now: &str,
    mut given: Vec<Given>,
    mut posted: BTreeMap<FindingKind, usize>,
) -> (Vec<Fresh>, bool) {
    let breaks = Vec::from_iter(now.match_indices('\n').map(|(at, _)| at));
    let (mut fresh, mut has_more) = (Vec::new(), false);
    for fault in faults {
        let Some(start) = start_in(now, then, &fault.range) else { continue };
        let quote = String::from_iter(then[fault.range.clone()].chars().take(limits::QUOTE_CHARS));
        let lines = lines_of(1 + breaks.partition_point(|&at| at < start), &quote);
        if quote.is_empty() || given.iter().any(|it| it.covers(&fault.finding, &lines, &quote)) {
            continue;
        }
        let count = posted.entry(fault.finding.kind).or_default();
        if *count >= limits::CHECK_FINDINGS {
            has_more = true;
            continue;
        }
        *count += 1;
        let occurrence = now.match_indices(&quote).take_while(|&(at, _)| at <= start).count();
        given.push(Given { finding: fault.finding, passage: Some((lines, quote.clone())) });
        fresh.push(Fresh { fault, quote, occurrence });
    }
    (fresh, has_more)
}

/// Where a passage of `then` starts in `now`, if its lines or else its own words are still there.
fn start_in(now: &str, then: &str, passage: &Range<usize>) -> Option<usize> {
    if now == then {
        return Some(passage.start);
    }
    let start = then[..passage.start].rfind('\n').map_or(0, |at| at + 1);
    let end = then[passage.end..].find('\n').map_or(then.len(), |at| passage.end + at);
    [start..end, passage.clone()].into_iter().find_map(|part| {
        let words = &then[part.clone()];
        let (earlier, all) =
            (then[..part.start].matches(words).count(), then.matches(words).count());
        let places = Vec::from_iter(now.match_indices(words).map(|(at, _)| at));
        let at = places.get(earlier).filter(|_| places.len() == all)?;
        Some(at + passage.start - part.start)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_is_found_after_edits_elsewhere_and_not_once_it_is_mended() {
        let (then, second) = ("Cost: TBD\nDate: TBD\n", 16..19);
        assert_eq!(start_in("# New\nCost: 5\nDate: TBD\n", then, &second), Some(20));
        assert_eq!(start_in("Cost: TBD\nDate: May\n", then, &second), None);
    }
}
