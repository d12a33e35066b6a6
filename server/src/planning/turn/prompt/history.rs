//! Turns the transcript into messages that fit, and that read the same in every later prompt.

use std::collections::HashMap;

use planroom_base::clipping::clip;
use planroom_harness::{
    Message, ToolCall, ToolResult,
    context::{CUT_NOTICE, FRAMING_BYTES, message_bytes, shorten, shorten_strings},
};
use planroom_protocol::{Activity, ActivityStatus, Author, Destination, Entry};
use serde_json::json;

use super::{Context, Past, attachments, speech, time};
use crate::content::attachment::showing::Shown;

const SEPARATOR: &str = "\n\n";
const OPENING_NOTICE: &str = "Planroom: The conversation so far follows.";
const NOT_KEPT: &str = "This result was not kept. Call again if you need it.";
/// The request is never cut below this, even for a context that has no room for it.
const REQUEST_BYTES_MIN: usize = 400;
/// Nor is an earlier answer or argument cut below this.
const PART_BYTES_MIN: usize = 64;
/// What is recalled of an earlier turn's result.
const RESULT_CHARS: usize = 200;

/// What a prompt has for its conversation.
#[derive(Debug, Clone, Copy)]
pub struct Space {
    pub bytes: usize,
    /// For one earlier entry. It does not depend on the request or the plan, so that an entry is
    /// cut the same way each time.
    pub longest: usize,
}

/// A message, and whether it is kept apart from its neighbours. A request is, as it was in its own
/// turn, so that a provider finds the talk before it in its cache.
type Part = (Message, bool);

/// The last one is the request.
pub fn messages(context: &Context, entries: &[Entry], space: Space) -> Vec<Message> {
    let Past { summary, has_earlier, shown } = &context.past;
    let (before, request) = split(context, entries);
    let pause = before.last().zip(request).and_then(|(last, it)| time::pause(last.ts, it.ts));
    let notices = CUT_NOTICE.len() + pause.as_ref().map_or(0, |it| it.len() + FRAMING_BYTES);
    let room = space.bytes.saturating_sub(notices + 2 * FRAMING_BYTES);
    let asked = request.map(words).unwrap_or_default();
    let asked = speech::member(&context.asked_by, Some(Destination::Planner), &asked);
    let asked = shorten(&asked, room.max(REQUEST_BYTES_MIN)).into_owned();
    let (files, spare) = (request.map(|it| &it.attachments[..]), room.saturating_sub(asked.len()));
    let request = attachments::message(asked, files.unwrap_or_default(), shown, spare);
    let mut room = (room + FRAMING_BYTES).saturating_sub(message_bytes(&request));

    let summary = summary.as_ref().map(|summary| super::summary::recalled(summary, space.longest));
    let summary = summary.filter(|summary| message_bytes(summary) <= room);
    room -= summary.as_ref().map_or(0, message_bytes);
    let is_lost = *has_earlier || summary.is_some() != context.past.summary.is_some();

    let (before, is_cut) = latest(parts(before, shown, space.longest), room);
    let opening = match before.first() {
        _ if is_cut || is_lost => Some(CUT_NOTICE),
        Some((Message::Assistant { .. }, _)) if summary.is_none() => Some(OPENING_NOTICE),
        _ => None,
    };
    let opening = summary.into_iter().chain(opening.map(Message::user)).map(|it| (it, false));
    let pause = pause.map(|notice| (Message::user(notice), false));
    join(opening.chain(before).chain(pause).chain([(request, true)]))
}

/// The entries before the turn's request, and that request.
pub fn split<'a>(context: &Context, entries: &'a [Entry]) -> (&'a [Entry], Option<&'a Entry>) {
    let is_ours = |entry: &Entry| is_request(entry) && entry.turn.as_ref() == Some(&context.turn);
    match entries.iter().rposition(is_ours) {
        Some(at) => (&entries[..at], Some(&entries[at])),
        None => (entries, None),
    }
}

fn is_request(entry: &Entry) -> bool {
    entry.turn.is_some() && matches!(entry.author, Author::Member { .. })
}

fn parts(entries: &[Entry], shown: &Shown, longest: usize) -> Vec<Part> {
    let mut parts = Vec::new();
    for at in in_hearing_order(entries) {
        let entry = &entries[at];
        let Some(message) = message(entry, shown, longest) else { continue };
        let before = at.checked_sub(1).filter(|_| entry.author != Author::Agent);
        let pause = before.and_then(|before| time::pause(entries[before].ts, entry.ts));
        parts.extend(pause.map(|notice| (Message::user(notice), false)));
        parts.push((message, is_request(entry)));
    }
    parts
}

/// The entries' places, with what the room said during a turn after that turn: the Planner had not
/// heard it when it answered.
fn in_hearing_order(entries: &[Entry]) -> Vec<usize> {
    let answers = entries.iter().enumerate().filter(|(_, entry)| entry.author == Author::Agent);
    let ends: HashMap<_, _> =
        answers.filter_map(|(at, it)| Some((it.turn.as_ref()?, at))).collect();
    let (mut order, mut unheard, mut end) = (Vec::new(), Vec::new(), 0);
    for (at, entry) in entries.iter().enumerate() {
        match entry.turn.as_ref().and_then(|turn| ends.get(turn)) {
            None if at < end => unheard.push(at),
            turn_end => {
                end = end.max(turn_end.copied().unwrap_or(0));
                order.push(at);
            }
        }
        if at >= end {
            order.append(&mut unheard);
        }
    }
    order
}

/// What members sent to the running turn, as one message.
pub fn steers(entries: &[Entry]) -> String {
    let said = entries.iter().filter_map(|entry| match &entry.author {
        Author::Member { handle } => Some(speech::member(handle, entry.to, &words(entry))),
        _ => None,
    });
    said.collect::<Vec<_>>().join(SEPARATOR)
}

/// As many of the last parts as there is `room` for, and whether any had to go.
fn latest(mut parts: Vec<Part>, room: usize) -> (Vec<Part>, bool) {
    let mut bytes = 0;
    let too_old = parts.iter().rposition(|(message, _)| {
        bytes += message_bytes(message);
        bytes > room
    });
    (parts.split_off(too_old.map_or(0, |at| at + 1)), too_old.is_some())
}

pub fn message(entry: &Entry, shown: &Shown, longest: usize) -> Option<Message> {
    let longest = longest.max(REQUEST_BYTES_MIN);
    let user = |text: String| {
        let text = shorten(&text, longest).into_owned();
        let spare = longest.saturating_sub(text.len());
        attachments::message(text, &entry.attachments, shown, spare)
    };
    let blank = entry.text.trim().is_empty() && entry.attachments.is_empty();
    match &entry.author {
        _ if entry.summary => None,
        _ if blank && (entry.tools.is_empty() || entry.author != Author::Agent) => None,
        Author::Member { handle } => Some(user(speech::member(handle, entry.to, &words(entry)))),
        Author::System | Author::Unknown => Some(user(speech::notice(&entry.text))),
        Author::Agent => {
            let cut_to = |part: usize| Message::Assistant {
                text: if blank { String::new() } else { shorten(&entry.text, part).into_owned() },
                tools: entry.tools.iter().map(|activity| call(activity, part)).collect(),
            };
            // The longest parts give way first, and only as far as they must.
            let parts = std::iter::successors(Some(longest), |part| Some(part * 3 / 4));
            let mut versions = parts.take_while(|&part| part > PART_BYTES_MIN).map(cut_to);
            let fitting = versions.find(|message| message_bytes(message) <= longest);
            Some(fitting.unwrap_or_else(|| cut_to(PART_BYTES_MIN)))
        }
    }
}

/// A member's text, and the ids by which its references can be read.
fn words(entry: &Entry) -> String {
    let ids: Vec<_> = entry.references.iter().map(|reference| reference.id.as_str()).collect();
    let text = match ids[..] {
        [] => entry.text.clone(),
        _ => format!("{}\n(cites, for read_reference: {})", entry.text, ids.join(", ")),
    };
    if entry.by_agent { text + "\n(written by their coding agent)" } else { text }
}

/// Its id is left to [`join`].
fn call(activity: &Activity, longest: usize) -> (ToolCall, ToolResult) {
    let arguments = activity.args.as_ref().map(|args| shorten_strings(args, longest));
    let arguments = Ok(arguments.unwrap_or_else(|| json!({})));
    let text = activity.result.as_deref().map(recalled);
    let result = match activity.status {
        ActivityStatus::Done => Ok(text.unwrap_or_else(|| NOT_KEPT.to_owned())),
        _ => Err(text.unwrap_or_else(|| "The call did not finish.".to_owned())),
    };
    (ToolCall { id: String::new(), name: activity.name.clone(), arguments }, result)
}

/// One line. What was read may have changed since, and would crowd out the talk.
fn recalled(result: &str) -> String {
    let result = result.trim();
    match clip(result.lines().next().unwrap_or_default(), RESULT_CHARS) {
        whole if whole == result => whole,
        start => format!("{start} [The rest is not kept. Read it again if you need it.]"),
    }
}

/// Merges neighbours of one role, and numbers the calls: stored ids repeat from turn to turn, and
/// may be in a form that the room's present provider refuses.
fn join(parts: impl Iterator<Item = Part>) -> Vec<Message> {
    let mut messages = Vec::new();
    let (mut calls, mut follows_request) = (0, false);
    for (mut part, is_request) in parts {
        let is_apart = std::mem::replace(&mut follows_request, is_request) || is_request;
        if let Message::Assistant { tools, .. } = &mut part {
            for (call, _) in tools {
                calls += 1;
                call.id = format!("past{calls:05}");
            }
        }
        match (messages.last_mut(), part) {
            (Some(Message::User { text, images }), Message::User { text: more, images: next })
                if !is_apart =>
            {
                text.extend([SEPARATOR, &more]);
                images.extend(next);
            }
            (
                Some(Message::Assistant { text, tools }),
                Message::Assistant { text: more, tools: next },
            ) if tools.is_empty() => {
                text.extend([SEPARATOR, &more]);
                *tools = next;
            }
            (_, part) => messages.push(part),
        }
    }
    messages
}
