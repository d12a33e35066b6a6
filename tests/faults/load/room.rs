//! The rooms and who is in them, and what a newcomer reads there when all is over.

use futures_util::future::join_all;
use planroom_protocol::{CreatedRoom, Entry, EntryPage, RoomId, RoomList, limits};
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{api::Api, connection::Connection, editor::Editor, lender::Lender, member::Member};
use crate::{
    progress::{POLL, Progress},
    support::{
        model::Model,
        server::ADMIN_TOKEN,
        stage::{PROVIDER, SHARED_KEY},
    },
};

const ROOMS: usize = 3;
const HANDLES: [&str; 2] = ["alice", "bob"];
/// Small, so that prompts are cheap.
const CONTEXT_TOKENS: u32 = 4_096;

pub struct Room {
    pub members: Vec<Member>,
    pub editors: Vec<Editor>,
    id: RoomId,
    /// Of the room's admin, who has no socket.
    token: String,
}

pub struct FreshRead {
    pub entries: Vec<Entry>,
    pub plan: String,
}

/// Makes the provider, the accounts and the rooms. Carol is their admin, and lends her key.
pub async fn furnish(api: &Api, model: &Model, random: &mut SmallRng) -> (Vec<Room>, Lender) {
    let provider = json!({
        "kind": "openai",
        "baseUrl": model.url(),
        "model": "scripted",
        "secret": SHARED_KEY,
        "contextTokens": CONTEXT_TOKENS,
    });
    api.call(ADMIN_TOKEN, "PUT", &format!("/providers/{PROVIDER}"), provider).await;
    let carol = account(api, "carol").await;
    let tokens = join_all(HANDLES.map(|handle| account(api, handle))).await;
    let mut fork = || SmallRng::seed_from_u64(random.random());
    let mut rooms = Vec::new();
    for number in 1..=ROOMS {
        let new = json!({ "title": format!("Room {number}"), "provider": PROVIDER });
        let CreatedRoom { id } = api.post(&carol, "/rooms", new).await;
        let (mut members, mut editors) = (Vec::new(), Vec::new());
        for (handle, token) in HANDLES.iter().zip(&tokens) {
            let path = format!("/rooms/{id}/members/{handle}");
            api.call(&carol, "PUT", &path, json!({ "role": "editor" })).await;
            let name = format!("{handle}{number}");
            let connection = || Connection::new(&api.doors, token);
            members.push(Member::new(name.clone(), id.clone(), connection(), fork()));
            editors.push(Editor::new(name, id.clone(), connection(), fork()));
        }
        rooms.push(Room { members, editors, id, token: carol.clone() });
    }
    // No stop or withdrawal ends a turn in the first room, so only its lease can end a dead one.
    rooms[0].members.iter_mut().for_each(|member| member.stops = false);
    let ids = rooms[1..].iter().map(|room| room.id.clone()).collect();
    (rooms, Lender::new(carol, ids, fork()))
}

async fn account(api: &Api, handle: &str) -> String {
    api.call(ADMIN_TOKEN, "POST", "/users", json!({ "handle": handle })).await;
    let path = format!("/users/{handle}/tokens");
    let created: Value = api.post(ADMIN_TOKEN, &path, json!({ "name": "faults" })).await;
    created["token"].as_str().unwrap().to_owned()
}

impl Room {
    /// Returns once the load is over, and all that was sent or typed is acknowledged.
    pub async fn work(&mut self, progress: &Progress) {
        tokio::join!(
            join_all(self.members.iter_mut().map(|member| member.work(progress))),
            join_all(self.editors.iter_mut().map(|editor| editor.work(progress))),
        );
    }

    pub async fn idle(&self, api: &Api) {
        loop {
            let RoomList { rooms } = api.get(&self.token, "/rooms").await;
            if rooms.iter().any(|room| room.id == self.id && !room.busy) {
                return;
            }
            sleep(4 * POLL).await;
        }
    }

    pub async fn read(&self, api: &Api) -> FreshRead {
        let (id, limit) = (&self.id, limits::PAGE_ENTRIES_MAX);
        let mut entries: Vec<Entry> = Vec::new();
        loop {
            let after = entries.last().map_or(0, |entry| entry.pos);
            let path = format!("/rooms/{id}/entries?after={after}&limit={limit}");
            let page: EntryPage = api.get(&self.token, &path).await;
            entries.extend(page.entries);
            if !page.more {
                break;
            }
        }
        let plan = api.call(&self.token, "GET", &format!("/rooms/{id}/plan"), Value::Null).await;
        FreshRead { entries, plan }
    }

    /// Returns once every client has come as far as `fresh`, on the socket that it has.
    pub async fn catch_up(&mut self, fresh: &FreshRead, progress: &Progress) {
        let members = self
            .members
            .iter_mut()
            .map(|member| member.go_on(progress, |own| fresh.reached_by(own)));
        let editors = self
            .editors
            .iter_mut()
            .map(|editor| editor.go_on(progress, |own| own.text() == fresh.plan));
        tokio::join!(join_all(members), join_all(editors));
    }
}

impl FreshRead {
    /// By then the room is idle, and its lender has gone.
    pub fn reached_by(&self, Member { view, .. }: &Member) -> bool {
        let idle = !view.busy && view.turn.is_none() && view.waiting.is_empty();
        let last = self.entries.last().map(|entry| &entry.pos);
        idle && view.owner.is_none() && view.entries.keys().next_back() >= last
    }
}
