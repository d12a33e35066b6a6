//! The tools that read. They leave out what would only fill a model's context.

use planroom_base::error::Result;
use planroom_protocol::{Code, Entry, Pos, Refusal, Role, RoomId, RoomSummary, limits};
use planroom_rooms::{
    gate,
    store::{self, Budget, Span},
};
use planroom_text::file;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{McpRequest, feedback::Cursor};
use crate::{
    accounts::room_directory,
    content::{decision, decision::question, sign_off},
};

const LISTED_ROOMS: usize = 100;
/// Of a version, in the name of a page.
const MARK_CHARS: usize = 12;
const MESSAGES: Budget = Budget { entries: 30, bytes: 64 << 10 };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListRooms {
    title: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadPlan {
    room: RoomId,
    from: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadMessages {
    room: RoomId,
    before: Option<Pos>,
    after: Option<Pos>,
}

impl McpRequest {
    pub(super) async fn list_rooms(&self, ListRooms { title }: ListRooms) -> Result<Value> {
        let (database, member) = (&self.content.database, self.member()?);
        let mut rooms = database.run(async |from| room_directory::list(from, member).await).await?;
        let wanted = title.unwrap_or_default().to_lowercase();
        rooms.retain(|room| self.caller.reaches(&room.id));
        rooms.retain(|room| room.title.to_lowercase().contains(&wanted));
        let line = |RoomSummary { id, title, role, archived, .. }: &RoomSummary| {
            let url = self.link(id);
            json!({ "id": id, "title": title, "role": role, "archived": archived, "url": url })
        };
        let listed: Vec<_> = rooms.iter().take(LISTED_ROOMS).map(line).collect();
        Ok(json!({ "you": member, "rooms": listed, "more": rooms.len() > LISTED_ROOMS }))
    }

    pub(super) async fn read_plan(&self, ReadPlan { room, from }: ReadPlan) -> Result<Value> {
        let (content, member) = (&self.content, self.member()?);
        if let Some(from) = from {
            self.require(&room, Role::Viewer).await?;
            return Ok(plan_page(&content.plans.text(&room).await?, Some(&from))?);
        }
        // The cursor first, so that whatever this reading lacks comes after it.
        let rows = content.database.snapshot(async |from| {
            let (state, _) = store::load(from, &room).await?;
            state.access.require(member, Role::Viewer)?;
            let cursor = Cursor::now(from, &room).await?;
            let decisions = decision::list(from, &room).await?;
            Ok((state.info(), cursor, decisions, question::list(from, &room).await?))
        });
        let (info, cursor, mut decisions, questions) = rows.await?;
        decisions.retain(|decision| decision.retired.is_none());
        let text = content.plans.text(&room).await?;
        let mut answer = plan_page(&text, None)?;
        let sign_off = sign_off::status_of(content, &room, text).await?;
        let (comments, more_comments) = self.open_comments(&room, 0).await?;
        answer["room"] = json!(info);
        answer["url"] = json!(self.link(&room));
        answer["cursor"] = json!(cursor.to_string());
        answer["decisions"] = json!(decisions);
        answer["openQuestions"] = json!(questions);
        answer["openComments"] = json!(comments);
        if let Some(from) = more_comments {
            answer["moreComments"] = json!(from);
        }
        answer["signedOff"] = json!(sign_off.is_complete());
        answer["signOff"] = json!(sign_off);
        Ok(answer)
    }

    pub(super) async fn read_messages(&self, wanted: ReadMessages) -> Result<Value> {
        let (room, member) = (&wanted.room, self.member()?);
        let span = Span::asked(wanted.before, wanted.after)?;
        let page = self.content.database.snapshot(async |from| {
            gate::access(from, room).await?.require(member, Role::Viewer)?;
            store::page(from, room, span, MESSAGES).await
        });
        let page = page.await?;
        let messages: Vec<_> = page.entries.iter().map(message).collect();
        Ok(json!({ "messages": messages, "more": page.more }))
    }
}

/// Only the last page has the `version`, so no agent replaces a plan of which it has read a part.
fn plan_page(text: &str, from: Option<&str>) -> Result<Value, Refusal> {
    let version = file::version(text);
    let mark = &version[..MARK_CHARS];
    let malformed = || Refusal::invalid("`from` must be the `next` of the page before.");
    let start = match from.map(|from| from.split_once('-')) {
        None => 0,
        Some(None) => return Err(malformed()),
        Some(Some((start, of))) if of == mark => start.parse().map_err(|_| malformed())?,
        Some(Some(_)) => {
            let cause =
                "The plan has changed since your first page. Read it again, without `from`.";
            return Err(Refusal::new(Code::Stale, cause));
        }
    };
    let rest = text.get(start..).ok_or_else(malformed)?;
    if rest.len() <= limits::AGENT_PAGE_BYTES {
        return Ok(json!({ "text": rest, "version": version }));
    }
    let most = &rest[..rest.floor_char_boundary(limits::AGENT_PAGE_BYTES)];
    let end = most.rfind('\n').map_or(most.len(), |at| at + 1);
    Ok(json!({ "text": &most[..end], "next": format!("{}-{mark}", start + end) }))
}

pub(super) fn message(entry: &Entry) -> Value {
    let Entry { pos, author, text, ts, reply_to, .. } = entry;
    let mut message = json!({ "pos": pos, "author": author, "text": text, "ts": ts });
    if let Some(pos) = reply_to {
        message["replyTo"] = json!(pos);
    }
    if let Some(receipt) = &entry.receipt {
        message["endsTurn"] = json!(receipt.ending);
    }
    for (name, holds) in
        [("streaming", entry.streaming), ("deleted", entry.deleted), ("byAgent", entry.by_agent)]
    {
        if holds {
            message[name] = json!(true);
        }
    }
    message
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_add_up_to_the_plan_and_only_the_last_has_its_version() {
        for text in
            [String::new(), "計画 🦊\n".repeat(9_000), format!("a\n{}", "🦊".repeat(20_000))]
        {
            let (mut read, mut from) = (String::new(), None);
            let version = loop {
                let page = plan_page(&text, from.as_deref()).unwrap();
                let part = page["text"].as_str().unwrap();
                assert!(part.len() <= limits::AGENT_PAGE_BYTES);
                read += part;
                from = page["next"].as_str().map(str::to_owned);
                match page["version"].as_str() {
                    Some(version) => break version.to_owned(),
                    None => assert!(from.is_some()),
                }
            };
            assert_eq!((&read, from, version), (&text, None, file::version(&text)));
        }
    }

    #[test]
    fn a_page_of_another_text_or_at_no_character_is_refused() {
        let text = "🦊".repeat(20_000);
        let first = plan_page(&text, None).unwrap();
        let next = first["next"].as_str().unwrap();
        assert_eq!(plan_page("changed", Some(next)).unwrap_err().code, Code::Stale);
        let mark = next.split_once('-').unwrap().1;
        for from in [format!("1-{mark}"), format!("999999-{mark}"), "7".into()] {
            assert_eq!(plan_page(&text, Some(&from)).unwrap_err().code, Code::Invalid);
        }
    }
}
