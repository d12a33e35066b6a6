//! One turn writes at a time, each runs once, and none writes after its fence has fallen.

use planroom_protocol::{Activity, ActivityStatus, Author, Ending, Entry};
use tokio::time::Instant;

use super::{Breach, Evidence, Findings, plan::Lines};
use crate::load::script::{self, Exchange};

/// What the transcript holds between a request and its receipt.
struct Turn<'a> {
    request: &'a Entry,
    text: String,
    tools: Vec<&'a Activity>,
    ending: Option<Ending>,
}

pub fn check(evidence: &Evidence, lines: &mut Lines, findings: &mut Findings) {
    let turns = split(&evidence.fresh.entries, findings);
    for turn in &turns {
        let edits = lines.take(&script::line(&turn.request.text));
        turn.follows_script(edits, findings);
        let stopped = turn.stopped_at(evidence);
        if stopped.is_some() && turn.ending != Some(Ending::Stopped) {
            turn.blame(findings, Breach::Lost, "was stopped, and its receipt does not say so");
        }
        let Some(exchange) = evidence.exchanges.get(&turn.request.text) else { continue };
        if exchange.openings.len() > 1 || exchange.sequels.len() > 1 {
            turn.blame(findings, Breach::Doubled, "ran twice");
        }
        let keys = exchange.openings.iter().chain(&exchange.sequels).flatten();
        let withdrawn = keys.filter_map(|key| evidence.withdrawn.get(key).copied()).min();
        if let Some(fell) = stopped.into_iter().chain(withdrawn).min() {
            turn.ends_at(fell, exchange, edits, findings);
        }
        if withdrawn.zip(turn.asked_at(evidence)).is_some_and(|(gone, asked)| gone < asked) {
            turn.blame(findings, Breach::PastFence, "ran on a key that was withdrawn before it");
        }
    }
}

fn split<'a>(entries: &'a [Entry], findings: &mut Findings) -> Vec<Turn<'a>> {
    let mut turns: Vec<Turn> = Vec::new();
    for entry in entries.iter().filter(|entry| entry.turn.is_some()) {
        let running = turns.last_mut().filter(|turn| turn.ending.is_none());
        if matches!(entry.author, Author::Member { .. }) {
            if let Some(turn) = running {
                turn.blame(findings, Breach::PastFence, "was running when the next turn began");
            }
            turns.push(Turn { request: entry, text: String::new(), tools: vec![], ending: None });
        } else if let Some(turn) = running.filter(|turn| turn.request.turn == entry.turn) {
            if entry.author == Author::Agent {
                turn.text.push_str(&entry.text);
            }
            turn.tools.extend(&entry.tools);
            turn.ending = entry.receipt.as_ref().map(|receipt| receipt.ending);
        } else {
            let what = format!("{:?} was written after its turn had ended", entry.text);
            findings.add(Breach::PastFence, what);
        }
        if entry.streaming {
            findings.add(Breach::Stuck, format!("{:?} is still streaming", entry.text));
        }
    }
    if let Some(turn) = turns.last().filter(|turn| turn.ending.is_none()) {
        turn.blame(findings, Breach::Stuck, "has no receipt");
    }
    turns
}

impl Turn<'_> {
    /// It holds the start of its own answer, or all of it if it is done, and nothing of another's.
    fn follows_script(&self, edits: usize, findings: &mut Findings) {
        let request = &self.request.text;
        let (whole, edit) = (script::words(request).concat(), Some(script::edit(request)));
        if !whole.starts_with(&self.text) || self.tools.iter().any(|tool| tool.args != edit) {
            self.blame(findings, Breach::PastFence, "holds what the model did not say to it");
        } else if self.ending == Some(Ending::Done) && self.text != whole {
            self.blame(findings, Breach::Lost, "is done without its whole answer");
        }
        if edits > 0 && self.tools.is_empty() {
            self.blame(findings, Breach::PastFence, "edited the plan with no call on record");
        }
        if edits > 1 || self.tools.iter().any(|tool| tool.status == ActivityStatus::Done) {
            findings.expect_once(edits, &script::line(request), "the plan");
        }
    }

    /// Nothing is stored that the model said after someone was told that the fence had fallen.
    fn ends_at(&self, fell: Instant, exchange: &Exchange, edits: usize, findings: &mut Findings) {
        let line = script::line(&self.request.text);
        for (late, _) in exchange.said.iter().filter(|&(_, &said)| said > fell) {
            let acted_on = *late == line && (edits > 0 || !exchange.sequels.is_empty());
            if acted_on || self.text.contains(late) {
                self.blame(findings, Breach::PastFence, &format!("took {late} after its fence"));
            }
        }
    }

    fn stopped_at(&self, evidence: &Evidence) -> Option<Instant> {
        let mut stops = evidence.room.members.iter().flat_map(|member| &member.history.stops);
        stops.find(|(turn, _)| self.request.turn.as_ref() == Some(turn)).map(|&(_, at)| at)
    }

    fn asked_at(&self, evidence: &Evidence) -> Option<Instant> {
        let mut sends = evidence.room.members.iter().flat_map(|member| &member.history.sends);
        sends.find(|sent| sent.text == self.request.text).map(|sent| sent.began)
    }

    fn blame(&self, findings: &mut Findings, breach: Breach, what: &str) {
        let (request, text) = (&self.request.text, &self.text);
        findings.add(breach, format!("the turn for {request} {what} (its text: {text:?})"));
    }
}
