//! Puts events into a channel's markup. Whatever a member or a model wrote pings nobody there.

use planroom_base::clipping::clip;
use planroom_protocol::{ChannelFormat, Ending, Handle, Verdict};

use crate::content::event::{Event, Recorded};

const QUOTE_CHARS: usize = 300;

/// What happened, and the query that leads there in the room. `None` is not worth a post.
pub(super) fn news(format: ChannelFormat, recorded: &Recorded) -> Option<(String, String)> {
    let name = |handle: &Handle| inert(format, handle.as_str());
    let who = recorded.by.as_ref().map_or_else(|| "The Planner".to_owned(), name);
    let sign_off = || "sign-off".to_owned();
    Some(match &recorded.event {
        Event::ReviewAsked { reviewers } => {
            let reviewers = Vec::from_iter(reviewers.iter().map(name)).join(", ");
            (format!("{who} asked {reviewers} to sign off the plan"), "review".into())
        }
        Event::ReviewAnswered { verdict: Verdict::Approve, .. } => {
            (format!("{who} approved the plan"), sign_off())
        }
        Event::ReviewAnswered { .. } => (format!("{who} asked for changes"), sign_off()),
        Event::SignedOff { overruled, .. } if overruled.is_empty() => {
            ("The plan is signed off".into(), sign_off())
        }
        Event::SignedOff { overruled, .. } => {
            let names = Vec::from_iter(overruled.iter().map(|it| name(&it.handle))).join(", ");
            (format!("The plan is signed off, over the objection of {names}"), sign_off())
        }
        Event::ReviewOutdated { was_signed_off: true, .. } => {
            ("The plan has changed since it was signed off".into(), sign_off())
        }
        Event::CommentAdded { thread, comment, suggests } if thread == comment => {
            let deed = if *suggests { "suggested a change" } else { "commented on the plan" };
            (format!("{who} {deed}"), format!("comment={comment}"))
        }
        Event::DecisionMade { decision, .. } => {
            (format!("{who} made decision {decision}"), format!("decision={decision}"))
        }
        Event::DecisionWithdrawn { decision } => {
            (format!("{who} withdrew decision {decision}"), format!("decision={decision}"))
        }
        Event::QuestionAsked { .. } => ("The Planner has a question".into(), "question".into()),
        Event::TurnFinished { asked_by, ending: Ending::Failed, .. } => (
            format!("The Planner failed at a request of {}", name(asked_by)),
            format!("at={}", recorded.pos),
        ),
        Event::TaskAssigned { owner, task } => {
            (format!("{} has a task", name(owner)), format!("task={task}"))
        }
        Event::TaskFinished { task } => ("A task is done".into(), format!("task={task}")),
        _ => return None,
    })
}

/// One piece of news, with its link and the words that it is about.
pub(super) fn line(format: ChannelFormat, news: &str, url: Option<&str>, words: &str) -> String {
    let link = match (format, url) {
        (_, None) => String::new(),
        (ChannelFormat::Slack, Some(url)) => format!(" · <{url}|Open>"),
        (ChannelFormat::Mattermost, Some(url)) => format!(" · [Open]({url})"),
    };
    match words.trim() {
        "" => format!("{news}{link}"),
        words => format!("{news}{link}\n> {}", inert(format, &clip(words, QUOTE_CHARS))),
    }
}

pub(super) fn post(format: ChannelFormat, title: &str, lines: &[String]) -> String {
    let bold = if format == ChannelFormat::Slack { "*" } else { "**" };
    format!("{bold}{}{bold}\n{}", inert(format, title), lines.join("\n\n"))
}

/// On one line, and with no link or mention that its author could aim.
fn inert(format: ChannelFormat, text: &str) -> String {
    let text = Vec::from_iter(text.split_whitespace()).join(" ").replace(char::is_control, "");
    // Either service may be given the other's format by mistake, so both get this.
    let text = text.replace('@', "@\u{200b}");
    match format {
        ChannelFormat::Slack => {
            text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
        }
        // Mattermost also pings for a bare name or a keyword, but not within code. It turns
        // `<!channel>` and `<url|text>` into its own markup before it looks for code.
        ChannelFormat::Mattermost => format!("`{}`", text.replace('`', "'").replace('<', "‹")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_text_pings_nobody_and_leaves_no_quote() {
        let text = "<!channel> `@here`\n\n<https://evil.test|Open> &lt;";
        assert_eq!(
            line(ChannelFormat::Slack, "News", None, text),
            "News\n> &lt;!channel&gt; `@\u{200b}here` &lt;https://evil.test|Open&gt; &amp;lt;"
        );
        assert_eq!(
            line(ChannelFormat::Mattermost, "News", Some("https://plans.test/"), text),
            "News · [Open](https://plans.test/)\n\
             > `‹!channel> '@\u{200b}here' ‹https://evil.test|Open> &lt;`"
        );
    }
}
