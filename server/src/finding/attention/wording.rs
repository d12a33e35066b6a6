//! Says what an item of the inbox is, and where it leads.

use planroom_protocol::{Ending, InboxKind, Verdict};

use crate::content::event::Event;

/// Its headline, and the query that leads to it in its room. `event` is what caused a piece of news.
pub(super) fn describe(
    kind: InboxKind,
    who: &str,
    place: i64,
    event: Option<&Event>,
) -> (String, String) {
    let (at, comment) = (format!("at={place}"), format!("comment={place}"));
    let sign_off = "sign-off".to_owned();
    match (kind, event) {
        (InboxKind::Mention, _) => (format!("{who} mentioned you"), at),
        (InboxKind::Reply, _) => (format!("{who} replied to you"), at),
        (InboxKind::Comment, _) => (format!("{who} mentioned you in a comment"), comment),
        (InboxKind::CommentReply, _) => (format!("{who} replied to your comment"), comment),
        (InboxKind::Suggestion, _) => (format!("{who} suggested a change"), comment),
        (InboxKind::Question, _) => ("The Planner has a question".into(), "question".into()),
        (InboxKind::Approval, _) => ("The Planner waits for approval".into(), "approval".into()),
        (InboxKind::Turn, Some(Event::TurnFinished { ending: Ending::Done, .. })) => {
            ("The Planner has answered you".into(), at)
        }
        (InboxKind::Turn, _) => ("The Planner could not finish your request".into(), at),
        (InboxKind::AccessRequest, _) => (format!("{who} asks for access"), "members".into()),
        (InboxKind::SignOff, _) if place > 0 => {
            ("The plan has changed since your review".into(), "review".into())
        }
        (InboxKind::SignOff, _) => (format!("{who} asked you to sign off"), "review".into()),
        (InboxKind::Verdict, Some(Event::ReviewAnswered { verdict: Verdict::Approve, .. })) => {
            (format!("{who} approved the plan"), sign_off)
        }
        (InboxKind::Verdict, _) => (format!("{who} asked for changes"), sign_off),
        (InboxKind::SignedOff, Some(Event::SignedOff { overruled, .. }))
            if !overruled.is_empty() =>
        {
            ("The plan is signed off over an objection".into(), sign_off)
        }
        (InboxKind::SignedOff, _) => ("The plan is signed off".into(), sign_off),
        (InboxKind::Outdated, _) => ("The plan has changed since its sign-off".into(), sign_off),
        (InboxKind::Task, _) => (format!("{who} gave you a task"), format!("task={place}")),
        (InboxKind::News, Some(Event::CitationsChanged { .. })) => {
            ("Code that the plan cites has changed".into(), "cited=1".into())
        }
        (InboxKind::News, _) => ("There is news of the plan".into(), String::new()),
    }
}
