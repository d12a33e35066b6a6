//! Holds the clients' and the model's histories against a fresh read of each room.

mod plan;
mod sends;
mod turns;
mod views;

use std::collections::{BTreeMap, HashMap};

use tokio::time::Instant;

use crate::load::{
    room::{FreshRead, Room},
    script::Exchange,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breach {
    Lost,
    Doubled,
    OutOfOrder,
    PastFence,
    Diverged,
    Stuck,
    Unexpected,
}

impl Breach {
    pub const NAMED: [(Self, &str); 7] = [
        (Self::Lost, "lost"),
        (Self::Doubled, "doubled"),
        (Self::OutOfOrder, "out of order"),
        (Self::PastFence, "past a fence"),
        (Self::Diverged, "unlike a fresh read"),
        (Self::Stuck, "stuck"),
        (Self::Unexpected, "unexpected"),
    ];
}

#[derive(Default)]
pub struct Findings(BTreeMap<Breach, Vec<String>>);

impl Findings {
    pub fn add(&mut self, breach: Breach, what: impl Into<String>) {
        self.0.entry(breach).or_default().push(what.into());
    }

    pub fn of(&self, breach: Breach) -> &[String] {
        self.0.get(&breach).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn expect_once(&mut self, count: usize, what: &str, place: &str) {
        match count {
            0 => self.add(Breach::Lost, format!("{what} was acknowledged, and is not in {place}")),
            1 => {}
            _ => self.add(Breach::Doubled, format!("{what} is in {place} {count} times")),
        }
    }
}

/// All that is known of one room.
pub struct Evidence<'a> {
    pub room: &'a Room,
    pub fresh: &'a FreshRead,
    pub exchanges: &'a HashMap<String, Exchange>,
    pub withdrawn: &'a HashMap<String, Instant>,
}

impl Evidence<'_> {
    pub fn check(&self, findings: &mut Findings) {
        sends::check(self, findings);
        views::check(self, findings);
        let mut lines = plan::Lines::of(&self.fresh.plan);
        turns::check(self, &mut lines, findings);
        plan::check(self, lines, findings);
        let members = self.room.members.iter().map(|member| &member.connection);
        let editors = self.room.editors.iter().map(|editor| &editor.connection);
        for surprise in members.chain(editors).flat_map(|connection| &connection.surprises) {
            findings.add(Breach::Unexpected, surprise);
        }
    }
}
