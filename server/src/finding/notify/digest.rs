//! Gathers items of an inbox into one message.

use planroom_protocol::{Handle, InboxItem, InboxKind, MailTopic};

/// The rest are counted, and left to the inbox.
const ITEMS_SHOWN: usize = 20;

/// `None` is never mailed: an approval lapses about as soon as a message would arrive.
pub(super) fn topic(kind: InboxKind) -> Option<MailTopic> {
    use InboxKind::*;
    Some(match kind {
        SignOff | Verdict | SignedOff | Outdated | News => MailTopic::Reviews,
        Mention | Comment | Reply | CommentReply => MailTopic::Mentions,
        Suggestion => MailTopic::Suggestions,
        Question | Turn => MailTopic::Planner,
        Task => MailTopic::Tasks,
        AccessRequest => MailTopic::Access,
        Approval => return None,
    })
}

/// `items` are newest first, and there is at least one.
pub(super) fn subject(items: &[InboxItem]) -> String {
    // What ends a review matters more than what came with it.
    let rank = |item: &&InboxItem| match item.kind {
        InboxKind::SignedOff => 0,
        InboxKind::SignOff | InboxKind::Verdict => 1,
        _ => 2,
    };
    let Some(first) = items.iter().min_by_key(rank) else { return String::new() };
    let more = match items.len() - 1 {
        0 => String::new(),
        count => format!(", and {count} more"),
    };
    format!("[{}] {}{more}", first.title, first.headline)
}

/// `base` is the public URL. Members' words stand behind `>`, each on one line.
pub(super) fn text(handle: &Handle, items: &[InboxItem], base: &str, unsubscribe: &str) -> String {
    let mut shown = Vec::from_iter(items.iter().take(ITEMS_SHOWN).rev());
    shown.sort_by(|one, other| one.room.cmp(&other.room));
    let mut text = String::new();
    for InboxItem { title, headline, snippet, path, .. } in shown {
        text += &format!("{headline} in “{title}”\n");
        let words: String = snippet.iter().map(|piece| piece.text.as_str()).collect();
        if !words.trim().is_empty() {
            text += &format!("> {}\n", words.replace(char::is_control, " ").trim());
        }
        text += &format!("{base}{}\n\n", path.trim_start_matches('/'));
    }
    if items.len() > ITEMS_SHOWN {
        text += &format!("{} more are in your inbox:\n{base}inbox\n\n", items.len() - ITEMS_SHOWN);
    }
    format!(
        "{text}-- \nPlanroom mails what @{handle} has not seen. Replies are not read.\n\
         Choose what you get: {base}settings/notifications\n\
         Unsubscribe: {base}unsubscribe#{unsubscribe}\n"
    )
}
