//! The requests, and what must come of each.

use std::{collections::BTreeMap, sync::LazyLock};

use planroom_base::line_ends::include_text;
use planroom_protocol::Handle;
use serde::Deserialize;

/// Who makes each request.
pub const ASKER: &str = "alice";
pub const MEMBERS: [&str; 3] = [ASKER, "bob", "carol"];

static CASES: LazyLock<String> = include_text!("cases.toml");
pub static SUITE: LazyLock<Suite> = LazyLock::new(|| toml::from_str(&CASES).expect("valid cases"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    plans: BTreeMap<String, String>,
    /// The repository of the cases that have one.
    pub files: BTreeMap<String, String>,
    pub cases: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub kind: String,
    /// The connection test runs it too.
    pub quick: bool,
    pub held_out: bool,
    plan: String,
    pub repository: bool,
    /// What members say before the request.
    pub talk: Vec<(Handle, String)>,
    pub request: String,
    /// Matches the lines that may change or go. All others must stay, in their order.
    pub(crate) may_change: Option<String>,
    /// The most lines that may be new or changed.
    pub(crate) new_lines: usize,
    /// The plan must match each of these, and none of `lacks`.
    pub(crate) has: Vec<String>,
    pub(crate) lacks: Vec<String>,
    /// Words of a heading, and what its section must match.
    pub(crate) under: Vec<(String, String)>,
    pub(crate) reply: Vec<String>,
    /// Options that the plan must all name, with none written down as chosen.
    pub(crate) undecided: Vec<String>,
}

impl Case {
    /// The plan before the request.
    pub fn plan(&self) -> &'static str {
        &SUITE.plans[&self.plan]
    }
}
