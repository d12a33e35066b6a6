//! Each acknowledged send is in the transcript once, and in its place.

use std::collections::HashMap;

use planroom_protocol::{Author, Destination, Entry, EntryId, Pos, RequestId};

use super::{Breach, Evidence, Findings};
use crate::load::member::{Member, Sent};

struct Transcript<'a>(HashMap<&'a EntryId, Vec<&'a Entry>>);

impl Transcript<'_> {
    fn copies(&self, id: RequestId) -> Vec<&Entry> {
        self.0.get(&EntryId::from(id)).cloned().unwrap_or_default()
    }

    fn place(&self, id: RequestId) -> Option<Pos> {
        self.copies(id).first().map(|entry| entry.pos)
    }
}

pub fn check(Evidence { room, fresh, .. }: &Evidence, findings: &mut Findings) {
    let mut transcript = Transcript(HashMap::new());
    for entry in fresh.entries.iter().filter(|entry| matches!(entry.author, Author::Member { .. }))
    {
        transcript.0.entry(&entry.id).or_default().push(entry);
    }
    let mut placed = Vec::new();
    for member in &room.members {
        let first = placed.len();
        for sent in &member.history.sends {
            let copies = transcript.copies(sent.id);
            findings.expect_once(copies.len(), &sent.text, "the transcript");
            let Some(entry) = copies.first() else { continue };
            if entry.text != sent.text || entry.to != Some(sent.to) {
                findings.add(Breach::Lost, format!("{} was stored as {entry:?}", sent.text));
            }
            placed.push((entry.pos, sent));
        }
        keeps_socket_order(&placed[first..], findings);
        keeps_queue_order(member, &transcript, findings);
    }
    if let strays @ 1.. = transcript.0.len() - placed.len() {
        findings.add(Breach::Unexpected, format!("{strays} messages were never acknowledged"));
    }
    placed.sort_by_key(|&(pos, _)| pos);
    keeps_time_order(&placed, findings);
}

/// A request enters the transcript only when its turn starts, so each destination has its order.
const DESTINATIONS: [Destination; 2] = [Destination::Room, Destination::Planner];

/// What took effect on one socket did so in the order sent, which is that of the answers.
fn keeps_socket_order(answered: &[(Pos, &Sent)], findings: &mut Findings) {
    for to in DESTINATIONS {
        let firsts = answered.iter().filter(|(_, sent)| sent.to == to && sent.socket.is_some());
        for ((before, earlier), (after, later)) in firsts.clone().zip(firsts.skip(1)) {
            if earlier.socket == later.socket && before > after {
                let what = format!("{} overtook {} on one socket", later.text, earlier.text);
                findings.add(Breach::OutOfOrder, what);
            }
        }
    }
}

/// What was acknowledged before another send began comes before it, whoever sent either.
fn keeps_time_order(by_place: &[(Pos, &Sent)], findings: &mut Findings) {
    for to in DESTINATIONS {
        let mut newest: Option<&Sent> = None;
        for &(_, sent) in by_place.iter().filter(|(_, sent)| sent.to == to) {
            if let Some(newest) = newest.filter(|newest| sent.acknowledged < newest.began) {
                let what = format!("{} overtook the acknowledged {}", newest.text, sent.text);
                findings.add(Breach::OutOfOrder, what);
            }
            newest = newest.filter(|newest| newest.began > sent.began).or(Some(sent));
        }
    }
}

fn keeps_queue_order(member: &Member, transcript: &Transcript, findings: &mut Findings) {
    for &(ahead, behind) in &member.history.queued {
        if transcript.place(ahead).zip(transcript.place(behind)).is_some_and(|(a, b)| a > b) {
            findings.add(Breach::OutOfOrder, format!("{behind} overtook {ahead} in the queue"));
        }
    }
}
