//! What each member folded from snapshots and events is what a fresh read gives.

use std::collections::BTreeMap;

use planroom_protocol::{Author, Entry, Pos};

use super::{Breach, Evidence, Findings};

pub fn check(Evidence { room, fresh, .. }: &Evidence, findings: &mut Findings) {
    let stored: BTreeMap<Pos, &Entry> =
        fresh.entries.iter().map(|entry| (entry.pos, entry)).collect();
    for member in &room.members {
        let name = &member.name;
        for disorder in &member.history.disorder {
            findings.add(Breach::OutOfOrder, format!("for {name}, {disorder}"));
        }
        if !fresh.reached_by(member) {
            findings.add(Breach::Diverged, format!("{name} never caught up"));
        }
        let earlier = member.history.earlier_views.iter().map(|view| (view, false));
        for (view, is_last) in earlier.chain([(&member.view.entries, true)]) {
            for pos in differences(view, is_last, &stored) {
                let (seen, stored) = (view.get(&pos), stored.get(&pos));
                findings.add(Breach::Diverged, format!("{name} has {seen:?} for {stored:?}"));
            }
        }
    }
}

/// The places at which a view is wrong, or has a hole. A view that was given up may be behind on
/// the Planner's entries, since only those change.
fn differences(
    view: &BTreeMap<Pos, Entry>,
    is_last: bool,
    stored: &BTreeMap<Pos, &Entry>,
) -> Vec<Pos> {
    let settled = view.values().filter(|entry| is_last || !entry.streaming);
    let wrong = settled.filter(|entry| stored.get(&entry.pos) != Some(entry));
    let mut places: Vec<Pos> = wrong.map(|entry| entry.pos).collect();
    // The open entry comes with every snapshot, however far before the page it lies.
    let mut fixed = view.values().filter(|entry| entry.author != Author::Agent);
    if let (Some(first), Some(last)) = (fixed.next(), fixed.next_back()) {
        let end = if is_last { Pos::MAX } else { last.pos };
        let between = stored.range(first.pos..end).map(|(_, entry)| entry);
        let owed = between.filter(|entry| is_last || entry.author != Author::Agent);
        places.extend(owed.map(|entry| entry.pos).filter(|pos| !view.contains_key(pos)));
    }
    places
}
