//! What is true now. It comes after the conversation, since it changes from turn to turn.

use planroom_harness::context::shorten_lines;
use planroom_protocol::Member;
use planroom_text::outline;

use super::{Context, speech, time};

const MEMBERS_NAMED: usize = 12;
/// However large the context, a longer plan is read in parts.
const WHOLE_PLAN_BYTES: usize = 200_000;
const OUTLINE_CHARS: usize = 8_000;
/// Between two notes.
const GAP_BYTES: usize = 2;

/// Whether the plan is shown whole, when the notes have `budget` bytes.
pub fn shows_plan(context: &Context, budget: usize) -> bool {
    context.plan.len() <= (budget * 2 / 5).min(WHOLE_PLAN_BYTES)
}

/// Notes that leave the conversation at least a sixth of `budget`.
pub fn notes(context: &Context, budget: usize) -> Vec<String> {
    let (heading, plan) = (heading(context), plan(context, budget));
    let mut room = budget.saturating_sub(heading.len() + plan.len());
    let mut notes = vec![heading];
    // The talk that led to a decision is cut before the decision is.
    if let Some(decisions) = context.decisions.note(room / 2) {
        room = room.saturating_sub(decisions.len());
        notes.push(decisions);
    }
    // A small model would copy old words, and the example of a citation, into the plan.
    let copied = context.changes.iter().chain(&context.workspace);
    let others = Vec::from_iter(copied.filter(|_| !context.is_constrained).chain(&context.notes));
    // The others share a third of what is left, and a short one leaves its part to the rest.
    room /= 3;
    for (index, note) in others.iter().enumerate() {
        let share = room / (others.len() - index);
        let reserved: usize = others[index + 1..].iter().map(|note| note.len().min(share)).sum();
        let note = shorten_lines(&speech::mark(note), room - reserved).into_owned();
        room = room.saturating_sub(note.len());
        notes.push(note);
    }
    notes.push(plan);
    notes
}

pub fn bytes(notes: &[String]) -> usize {
    notes.iter().map(|note| note.len() + GAP_BYTES).sum()
}

fn heading(context: &Context) -> String {
    if context.is_constrained {
        // With the minute, a slow model would read the plan again for every request.
        return format!("Planroom: Today is {}.", time::day(context.now, context.utc_offset));
    }
    let now = time::local(context.now, context.utc_offset);
    let named = |Member { handle, role, .. }: &Member| format!("@{handle} ({role})");
    let mut members = Vec::from_iter(context.members.iter().take(MEMBERS_NAMED).map(named));
    if context.members.len() > MEMBERS_NAMED {
        members.push(format!("{} more", context.members.len() - MEMBERS_NAMED));
    }
    let title = speech::mark(&Vec::from_iter(context.title.split_whitespace()).join(" "));
    let members = members.join(", ");
    format!("Planroom: This is how things stand.\nNow: {now}. Room: {title:?}. Members: {members}.")
}

fn plan(context: &Context, budget: usize) -> String {
    let text = &context.plan;
    if text.trim().is_empty() {
        return "The plan is empty.".to_owned();
    }
    if shows_plan(context, budget) {
        let text = speech::mark(text.trim_end()).replace("</plan>", "<\u{200b}/plan>");
        return format!("The whole plan:\n<plan>\n{text}\n</plan>");
    }
    let size = format!("The plan has {} lines, too many to show", text.lines().count());
    // A character may take three bytes.
    match outline::describe(text, (budget / 12).min(OUTLINE_CHARS)).trim_end() {
        "" => format!("{size}. Use read_plan."),
        outline => format!("{size}. Use read_plan. Its outline:\n{}", speech::mark(outline)),
    }
}
