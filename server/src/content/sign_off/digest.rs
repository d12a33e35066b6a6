//! Names what a reviewer answers for, in a way that ticking a task box does not change.

use std::collections::{BTreeMap, BTreeSet};

use planroom_base::{error::Result, task::aside};
use planroom_protocol::DecisionNumber;
use planroom_text::task::boxes;
use sha2::{Digest, Sha256};

use super::excerpt::Sections;

/// What an answer is for. It is stale once that differs.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub(super) struct Basis {
    /// Of the text.
    pub digest: String,
    /// Those that stand. They belong to no section, so only a review of the whole plan has them.
    pub decisions: Option<Vec<DecisionNumber>>,
}

impl Basis {
    /// The `digest` of the API.
    pub fn name(&self) -> String {
        let numbers = self.decisions.iter().flatten().map(|number| format!(" {number}"));
        hash(&(self.digest.clone() + &numbers.collect::<String>()))
    }
}

/// A plan's text, whole and as each reviewer of sections has it.
#[derive(Default)]
pub struct Digests {
    pub whole: String,
    pub(super) is_empty: bool,
    /// For each set of titles, its digest or else the titles that are missing.
    parts: BTreeMap<Vec<String>, Result<String, Vec<String>>>,
}

impl Digests {
    /// Parsing a long plan takes a while, so it is done off the async threads.
    pub(super) async fn of(text: String, mut scopes: BTreeSet<Vec<String>>) -> Result<Self> {
        scopes.retain(|titles| !titles.is_empty());
        let work = aside(move || {
            let text = unticked(&text);
            let mut parts = BTreeMap::new();
            if !scopes.is_empty() {
                let sections = Sections::of(&text);
                for titles in scopes {
                    let digest = sections.excerpt(&titles).map(|excerpt| hash(&excerpt));
                    let part = digest.ok_or_else(|| sections.missing(&titles));
                    parts.insert(titles, part);
                }
            }
            Self { whole: hash(&text), is_empty: text.trim().is_empty(), parts }
        });
        work.await
    }

    /// What a reviewer of these sections would answer for now.
    pub(super) fn basis(&self, titles: &[String], standing: &[DecisionNumber]) -> Basis {
        match self.parts.get(titles) {
            Some(Ok(digest)) => Basis { digest: digest.clone(), decisions: None },
            _ => Basis { digest: self.whole.clone(), decisions: Some(standing.to_vec()) },
        }
    }

    pub(super) fn missing(&self, titles: &[String]) -> Vec<String> {
        self.parts.get(titles).and_then(|part| part.clone().err()).unwrap_or_default()
    }

    /// For SQL to compare with: the key is the titles, a line each.
    pub fn by_titles(&self) -> BTreeMap<String, String> {
        let entry = |titles: &Vec<String>| (titles.join("\n"), self.basis(titles, &[]).digest);
        self.parts.keys().map(entry).collect()
    }
}

fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

fn unticked(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for task in boxes::list(text).iter().filter(|task| task.done) {
        if let Some(mark) = bytes.get_mut(task.mark) {
            *mark = b' ';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_in_any_task_box_makes_no_difference() {
        let open =
            "- [ ] 計画 x\n  * [ ] nested\n\n1. [ ] first\n\n2. [ ] loose\n\n> - [ ] quoted\n";
        for tick in ["[x]", "[X]"] {
            assert_eq!(unticked(&open.replace("[ ]", tick)), open);
        }
    }

    #[test]
    fn what_only_looks_like_a_task_box_is_content() {
        for text in ["```\n- [x] code\n```\n", "Set a[x] to 1.\n", "- see [x]\n", "- [x](url)\n"] {
            assert_eq!(unticked(text), text);
        }
    }
}
