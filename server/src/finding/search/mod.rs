//! Full-text search. The index suggests, and each suggestion is tested against its source, so
//! what was deleted or edited away is never shown, however far behind the index is.

mod candidates;
pub mod open_rooms;
mod order;
mod plurals;
mod query;
mod rooms;

use std::{sync::Arc, time::Duration};

use planroom_base::{
    error::{Error, Result},
    task::aside,
};
use planroom_protocol::{
    Author, Code, Handle, Refusal, RoomId, SearchHit, SearchKind, SearchOrder, SearchPage,
    SearchRequest, limits, mention::PLANNER,
};
use tokio::time::Instant;

use self::{
    candidates::{Candidate, Scope},
    order::{Cursor, Key, Merit, Tier},
    query::Query,
    rooms::Searched,
};
use crate::{
    accounts::access::Caller,
    content::Content,
    finding::{index, snippet::snippet},
};

/// After this long among texts that have the words but not the phrase, a page ends short.
const PAGE_TIME: Duration = Duration::from_secs(3);

/// Searches the rooms that the caller is in, and that their token reaches.
pub async fn search(
    content: &Content,
    caller: &Caller,
    request: &SearchRequest,
) -> Result<SearchPage> {
    let only = request.room.as_ref();
    let mut rooms = rooms::list(&content.database, Some(caller.handle()?), only).await?;
    rooms.retain(|room| caller.reaches(&room.id));
    if only.is_some() && rooms.is_empty() {
        return Err(Refusal::no_room().into());
    }
    page(content, rooms, request).await
}

/// It checks nobody's access.
pub async fn search_in(
    content: &Content,
    room: &RoomId,
    request: &SearchRequest,
) -> Result<SearchPage> {
    page(content, rooms::list(&content.database, None, Some(room)).await?, request).await
}

async fn page(
    content: &Content,
    rooms: Vec<Searched>,
    request: &SearchRequest,
) -> Result<SearchPage> {
    let query = Arc::new(Query::parse(&request.q)?);
    let after = request.after.as_deref().map(Cursor::decode).transpose()?;
    let author = request.by.as_deref().map(author_named).transpose()?;
    let indexed = Vec::from_iter(rooms.iter().filter(|it| it.has_text).map(|it| it.id.clone()));
    let behind = match index::catch_up(content, &indexed).await {
        // A room was deleted meanwhile, or its plan is busy. The others can still be searched.
        Err(Error::Refused(_)) => true,
        current => !current?,
    };
    let order = request.order.unwrap_or_default();
    let tiers = order::tiers(&query, order, request.kind);
    let scope = Scope { database: &content.database, rooms: Arc::new(rooms), indexed, author };
    let (mut hits, next) = gather(content, &scope, &query, &tiers, after).await?;
    if order == SearchOrder::Best {
        hits.sort_by(|(one, _), (other, _)| other.cmp(one));
    }
    let hits = hits.into_iter().map(|(_, hit)| hit).collect();
    Ok(SearchPage { hits, next: next.as_ref().map(Cursor::encode), behind })
}

fn author_named(name: &str) -> Result<String, Refusal> {
    if name.trim_start_matches('@').eq_ignore_ascii_case(PLANNER) {
        return Ok(PLANNER.to_owned());
    }
    Ok(name.parse::<Handle>()?.to_string())
}

/// The hits of one page, and where the next goes on if there may be one.
async fn gather(
    content: &Content,
    scope: &Scope<'_>,
    query: &Arc<Query>,
    tiers: &[Tier],
    mut after: Option<Cursor>,
) -> Result<(Vec<(Merit, SearchHit)>, Option<Cursor>)> {
    let deadline = Instant::now() + PAGE_TIME;
    let mut hits = Vec::new();
    let mut tier = after.as_ref().map_or(0, |cursor| cursor.tier);
    while let Some(texts) = tiers.get(tier) {
        let from = after.as_ref().filter(|cursor| cursor.tier == tier).map(|cursor| &cursor.key);
        let batch = candidates::read(scope, query, texts, from).await?;
        let is_last = batch.len() < candidates::BATCH;
        for candidate in batch {
            let key = candidate.key.clone();
            let hit = confirm(content, query.clone(), candidate).await?;
            if hit.is_some() && hits.len() == limits::SEARCH_HITS {
                return Ok((hits, after));
            }
            hits.extend(hit);
            after = Some(Cursor { tier, key });
            if Instant::now() > deadline {
                return Ok((hits, after));
            }
        }
        tier += usize::from(is_last);
    }
    Ok((hits, None))
}

async fn confirm(
    content: &Content,
    query: Arc<Query>,
    candidate: Candidate,
) -> Result<Option<(Merit, SearchHit)>> {
    let Candidate { key, title, author, text, retired, decision } = candidate;
    let Key { ts, room_id: room, kind, place } = key;
    let text = match text {
        Some(text) => text,
        None => match content.plans.text(&room).await {
            Err(Error::Refused(refusal)) if refusal.code == Code::NotFound => return Ok(None),
            text => text?,
        },
    };
    let by = match author.as_deref() {
        None => None,
        Some(PLANNER) => Some(Author::Agent),
        Some(handle) => Some(Author::Member { handle: handle.parse()? }),
    };
    let work = aside(move || {
        let found = query.find(&text)?;
        let place = match kind {
            SearchKind::Plan => text[..found.best].encode_utf16().count() as i64,
            _ => place,
        };
        let snippet = snippet(&text, found.best, &found.ranges);
        let hit = SearchHit { kind, room, title, place, by, ts, snippet, retired, decision };
        Some((Merit::of(kind, retired, &found), hit))
    });
    work.await
}
