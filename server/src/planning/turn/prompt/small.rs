//! What a prompt becomes for a small model, whose replies are constrained.

use std::{collections::HashSet, sync::LazyLock};

use planroom_harness::{Calling, Message, Prompt, ToolSpec, constrained};
use regex::Regex;
use serde_json::json;

use super::Context;
use crate::planning::tools::{
    self,
    attachments::READ_ATTACHMENT,
    comments::READ_COMMENTS,
    plan::{EDIT_PLAN, READ_PLAN, intents},
    references::READ_REFERENCE,
    research::READ_RESEARCH,
    workspace::{GREP, READ_FILE},
};

/// Talk that is moved next to the request, and so is read again in the next turn.
const NEAR_BYTES: usize = 4_000;
/// Parameters of a look-up that a reply may give, besides those that it must.
const LOOKUP_PARAMETERS: [&str; 2] = ["section", "from_line"];
/// A shorter word that a request shares with the talk says nothing of what it is about.
const TELLING_CHARS: usize = 6;
const QUESTION_MARKS: [char; 3] = ['?', '？', '؟'];

/// Each choice is one more that a small model can get wrong, so it gets those that it has use for.
pub fn lookups(context: &Context, tools: &[ToolSpec], shows_plan: bool) -> Vec<ToolSpec> {
    let is_useful = |tool: &&ToolSpec| match tool.name.as_str() {
        READ_PLAN => !shows_plan,
        READ_COMMENTS => context.notes.iter().any(|note| note.contains(READ_COMMENTS)),
        name => [GREP, READ_FILE, READ_ATTACHMENT, READ_REFERENCE, READ_RESEARCH].contains(&name),
    };
    tools.iter().filter(is_useful).cloned().map(plain).collect()
}

fn plain(mut tool: ToolSpec) -> ToolSpec {
    if tool.name == GREP {
        "Search the workspace's files for any of three words.".clone_into(&mut tool.description);
        let words =
            json!({ "type": "array", "items": { "type": "string" }, "minItems": 3, "maxItems": 3 });
        tool.parameters_mut()["properties"]["pattern"] = words;
        tool.parameters_mut()["properties"]["ignore_case"] = json!({ "enum": [true] });
        tool.parameters_mut()["required"] = json!(["pattern", "ignore_case"]);
    }
    let required = tool.parameters["required"].as_array().cloned().unwrap_or_default();
    if let Some(properties) = tool.parameters_mut()["properties"].as_object_mut() {
        properties.retain(|name, _| {
            LOOKUP_PARAMETERS.contains(&name.as_str()) || required.iter().any(|it| it == name)
        });
    }
    tool
}

pub fn constrain(prompt: Prompt, context: &Context, lookups: Vec<ToolSpec>) -> Prompt {
    let may_edit = prompt.tools.iter().any(|tool| tool.name == EDIT_PLAN);
    let edits = if may_edit { intents::specs_for(&context.plan) } else { Vec::new() };
    let is_edit = |name: &str| tools::built_in(name).is_some_and(|tool| tool.edits_plan);
    let mut messages = constrained::recall(prompt.messages, is_edit);
    // It would lose sight of the latest talk if the plan came between that and the request.
    let is_near = |said: &Message| match said {
        Message::User { text, images } => images.is_empty() && text.len() <= NEAR_BYTES,
        Message::Assistant { .. } => false,
    };
    let before = messages.len().checked_sub(2).filter(|&at| is_near(&messages[at]));
    let talk = match before.map(|at| messages.remove(at)) {
        Some(Message::User { text, .. }) => text + "\n\n",
        _ => String::new(),
    };
    let mut unsettled = None;
    if let Some(Message::User { text: request, .. }) = messages.last_mut() {
        let has_plan = may_edit && !context.plan.trim().is_empty();
        unsettled = (has_plan && leaves_it_to(&talk, request)).then(intents::leave_open_spec);
        let has_code = lookups.iter().any(|tool| tool.name == GREP);
        let cue = cue(context, request, has_code, unsettled.is_some());
        *request = format!("{talk}{request}{cue}");
    }
    let calling = Calling::Constrained(constrained::schema(&lookups, &edits, unsettled.as_ref()));
    let tools = [lookups, edits, Vec::from_iter(unsettled)].concat();
    Prompt { messages, calling, tools, ..prompt }
}

/// Whether several members talked, and the request names nothing of what they said. One that does,
/// such as "We go with Postgres", settles the matter itself.
fn leaves_it_to(talk: &str, request: &str) -> bool {
    let said = talk.lines().filter_map(|line| line.strip_prefix('@')?.split_once(':'));
    let (speakers, said): (HashSet<_>, String) = said.unzip();
    let (said, asked) = (said.to_lowercase(), request.split_once(':').map_or("", |it| it.1));
    // What follows these is the matter, not a choice.
    let words = asked.split(|c: char| !c.is_alphanumeric());
    let mut words = words.take_while(|word| !["about", "on", "regarding"].contains(word));
    let is_named =
        |word: &str| word.chars().count() >= TELLING_CHARS && said.contains(&word.to_lowercase());
    speakers.len() > 1 && !words.any(is_named)
}

/// A question mark says so in any language. English also asks without one, and orders with one.
fn seems_to_ask(request: &str) -> bool {
    static ASKS: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = "remind|tell me|tell us|explain|summari[sz]e|what|who|where|why|how|which";
        Regex::new(&format!(r"(?im)^@\S+: (please )?({verbs})\b")).expect("a valid pattern")
    });
    static ORDERS: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = "add|change|delete|draft|drop|fix|make|mark|mention|move|note|put|record\
            |remove|rename|replace|set|tick|untick|update|write";
        Regex::new(&format!(r"(?i)\b(can|could|will|would) you (please |also )*({verbs})\b"))
            .expect("a valid pattern")
    });
    !ORDERS.is_match(request) && (request.contains(QUESTION_MARKS) || ASKS.is_match(request))
}

/// A small model heeds what it read last. Without a word on answering it takes every question for
/// an edit, and with one it takes most edits for questions.
fn cue(context: &Context, request: &str, has_code: bool, may_be_unsettled: bool) -> String {
    let may_be_foreign = request.contains(|it: char| it.is_alphabetic() && !it.is_ascii());
    let asker = &context.asked_by;
    let answer = format!(r#"If @{asker} only asks for information, "wants" is "answer"."#);
    let hints = [
        // Told to answer, it would make up what the code says.
        (seems_to_ask(request) && !has_code, answer.as_str()),
        (has_code, r#"If it needs a fact from the code, "wants" is "search"."#),
        (may_be_foreign, r#"Name the request's "language", and write "reply" in that language."#),
        (context.plan.trim().is_empty(), "A draft keeps every date, number and name."),
        (
            may_be_unsettled,
            r#"In "thought", say whether the members above agree in the end, or disagree."#,
        ),
    ];
    let hints = Vec::from_iter(hints.iter().filter(|(is_due, _)| *is_due).map(|(_, it)| *it));
    if hints.is_empty() { String::new() } else { format!("\n\nPlanroom: {}", hints.join(" ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_told_from_an_order_by_more_than_its_mark() {
        for asks in ["Wer macht das?", "Remind me of the date.", "Can you say who is on call?"] {
            assert!(seems_to_ask(&format!("@alice: {asks}")), "{asks}");
        }
        for orders in ["Could you please add a risk?", "Write what we agreed.", "However, cut it."]
        {
            assert!(!seems_to_ask(&format!("@alice: {orders}")), "{orders}");
        }
    }

    #[test]
    fn a_request_that_names_an_option_is_not_left_to_the_talk() {
        let talk = "@bob: Postgres.\n\n@carol: No, SQLite.\n\n";
        assert!(leaves_it_to(talk, "@alice: Write that down."));
        assert!(leaves_it_to(talk, "@alice: Record where we are on Postgres."));
        assert!(!leaves_it_to(talk, "@alice: We go with postgres."));
        assert!(!leaves_it_to("@bob: Postgres.\n\n@bob: No, SQLite.", "@alice: Write that down."));
    }
}
