//! Who is in a plan, on any server, and which socket may speak for each Yjs client.

use std::{collections::HashMap, time::Duration};

use planroom_protocol::{Handle, Refusal};
use planroom_text::awareness::{STATES, State};
use tokio::time::Instant;
use yrs::ID;

use super::SocketId;

/// Clients renew their state every 15 s, and forget one that is this old.
const LIFETIME: Duration = Duration::from_secs(30);
const PLANNER_LINGERS: Duration = Duration::from_secs(5);
/// A browser's tabs relay each other's states.
const STATES_PER_SOCKET: usize = 8;

/// Each method returns the states that changed, for everyone to be told.
#[derive(Default)]
pub struct Cursors(HashMap<u32, Cursor>);

/// It outlives its client for a while. Stock clients send back every state that they hear, and a
/// late echo must not bring one back under another's name.
struct Cursor {
    state: State,
    name: String,
    source: Source,
    expires: Instant,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Socket(SocketId),
    Planner,
    OtherServer,
}

impl Cursors {
    /// Those that have gone too: a client that hears of its own going announces itself again.
    pub fn all(&self) -> Vec<State> {
        self.0.values().map(|cursor| cursor.state.clone()).collect()
    }

    /// Those that other servers can learn only from this one.
    pub fn own(&self) -> Vec<State> {
        let own = self.0.values().filter(|cursor| cursor.source != Source::OtherServer);
        own.map(|cursor| cursor.state.clone()).collect()
    }

    pub fn hear_socket(
        &mut self,
        socket: SocketId,
        handle: &Handle,
        states: Vec<State>,
    ) -> Result<Vec<State>, Refusal> {
        let source = Source::Socket(socket);
        let mut accepted = Vec::new();
        for mut state in states {
            let allowed = match self.0.get(&state.client) {
                Some(known) if known.source == source => state.follows(&known.state),
                // The same member, back on a new socket. A mere echo has a clock that is known.
                Some(known) => {
                    known.name == handle.as_str()
                        && state.clock > known.state.clock
                        && self.has_room(source)
                }
                None => state.fields.is_some() && self.has_room(source),
            };
            if allowed {
                state.sign(handle);
                state.check_size()?;
                accepted.push(state.clone());
                self.keep(state, source, LIFETIME);
            }
        }
        Ok(accepted)
    }

    pub fn hear_server(&mut self, mut states: Vec<State>) -> Vec<State> {
        states.retain(|state| {
            let allowed = match self.0.get(&state.client) {
                Some(known) if state.name().is_some_and(|name| name != known.name) => false,
                Some(known) if known.source == Source::OtherServer => state.follows(&known.state),
                Some(known) => state.clock > known.state.clock,
                None => state.fields.is_some() && self.0.len() < STATES,
            };
            if allowed {
                self.keep(state.clone(), Source::OtherServer, LIFETIME);
            }
            allowed
        });
        states
    }

    pub fn show_planner(&mut self, after: Option<ID>) -> Vec<State> {
        let known = self.0.values().find(|cursor| cursor.source == Source::Planner);
        let (client, clock) =
            known.map_or_else(|| (rand::random(), 1), |it| (it.state.client, it.state.clock + 1));
        let state = State::planner(client, clock, after);
        self.keep(state.clone(), Source::Planner, PLANNER_LINGERS);
        vec![state]
    }

    pub fn leave(&mut self, socket: SocketId) -> Vec<State> {
        self.end(|cursor| cursor.source == Source::Socket(socket))
    }

    pub fn expire(&mut self) -> Vec<State> {
        let now = Instant::now();
        self.0.retain(|_, cursor| cursor.state.fields.is_some() || cursor.expires > now);
        self.end(|cursor| cursor.expires <= now)
    }

    fn end(&mut self, ends: impl Fn(&Cursor) -> bool) -> Vec<State> {
        let ending = self.0.values_mut().filter(|it| it.state.fields.is_some() && ends(it));
        let end = |cursor: &mut Cursor| {
            cursor.state = cursor.state.gone();
            cursor.expires = Instant::now() + LIFETIME;
            cursor.state.clone()
        };
        ending.map(end).collect()
    }

    fn has_room(&self, source: Source) -> bool {
        self.0.len() < STATES
            && self.0.values().filter(|cursor| cursor.source == source).count() < STATES_PER_SOCKET
    }

    fn keep(&mut self, state: State, source: Source, lifetime: Duration) {
        let known = self.0.remove(&state.client).map(|cursor| cursor.name);
        let name = known.unwrap_or_else(|| state.name().unwrap_or_default().to_owned());
        let expires = Instant::now() + lifetime;
        self.0.insert(state.client, Cursor { state, name, source, expires });
    }
}
