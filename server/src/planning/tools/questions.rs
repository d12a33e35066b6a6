//! The Planner's tools for putting a question or a proposal to the room, and for taking it back.

use planroom_base::error::Result;
use planroom_harness::ToolResult;
use planroom_protocol::{QuestionNumber, Refusal, Topic, limits, mention::PLANNER};
use planroom_rooms::TurnScope;
use serde::Deserialize;
use serde_json::Value;

use super::{
    arguments::lenient,
    tool::{Function, Tool, object, spec},
};
use crate::content::decision::{question, wording};

const SHAPE: &str = r#"Send {"questions": [{"question": "Which?", "options": ["A", "B"]}]}."#;
/// A proposal's one option.
const ACCEPT: &str = "Accept";

#[derive(Deserialize)]
struct GivenQuestion {
    #[serde(alias = "text")]
    question: String,
    options: Option<Vec<GivenOption>>,
    multiple: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum GivenOption {
    Plain(String),
    Described { label: String, description: Option<String> },
}

#[derive(Default)]
struct NewQuestion {
    text: String,
    options: Vec<String>,
    descriptions: Vec<String>,
    multiple: bool,
    proposal: bool,
}

pub(super) fn tools() -> Vec<Tool> {
    // Not every provider takes a choice of types, so the schema names only the fuller form.
    let option = object(&[("label", "string"), ("description?", "string")]);
    let parts = [("question", "string"), ("options?", "array"), ("multiple?", "boolean")];
    let mut question = object(&parts);
    question["properties"]["options"]["items"] = option;
    let description = "Put the team's choices to the room. Give short options, or none for free \
        text. Answers come in a later turn.";
    let mut asking = spec("ask_room", description, &[("questions", "array")]);
    asking.parameters_mut()["properties"]["questions"]["items"] = question;
    let text = [("text", "string")];
    let proposing = spec("propose_decision", "Propose a decision for a member to accept.", &text);
    let number = [("number", "integer")];
    let withdrawing = spec("withdraw_question", "Withdraw your open question.", &number);
    vec![
        Tool::new(asking, Function::Writes(|call, scope| Box::pin(ask(scope, call.arguments)))),
        Tool::new(proposing, Function::Writes(|it, scope| Box::pin(propose(scope, it.arguments)))),
        Tool::new(
            withdrawing,
            Function::Writes(|it, scope| Box::pin(withdraw(scope, it.arguments))),
        ),
    ]
}

/// Opens the questions and returns at once, so that no turn is held while people think.
async fn ask(scope: &TurnScope, arguments: &Value) -> Result<ToolResult> {
    let next = "The room now sees this, and answers in a later turn. Do not repeat it or guess.";
    match parse(arguments) {
        Ok(questions) => open(scope, &questions, next).await,
        Err(mistake) => Ok(Err(format!("{mistake} Nothing was asked."))),
    }
}

/// A proposal is a question with one option, so only an editor's answer makes it a decision.
async fn propose(scope: &TurnScope, arguments: &Value) -> Result<ToolResult> {
    let Some(text) = arguments["text"].as_str() else {
        return Ok(Err("Give the decision as `text`. Nothing was proposed.".to_owned()));
    };
    let text = match wording::checked(text, "A proposal", limits::QUESTION_CHARS) {
        Ok(text) => text,
        Err(mistake) => return Ok(Err(format!("{mistake} Nothing was proposed."))),
    };
    let options = vec![ACCEPT.to_owned()];
    let proposal = NewQuestion { text, options, proposal: true, ..NewQuestion::default() };
    let next = "The room now sees your proposal. It is not decided until a member accepts it.";
    open(scope, &[proposal], next).await
}

async fn withdraw(scope: &TurnScope, arguments: &Value) -> Result<ToolResult> {
    let Ok(number) = lenient::<QuestionNumber>(&arguments["number"]) else {
        return Ok(Err("Give the question's `number`. Nothing was withdrawn.".to_owned()));
    };
    let room = &scope.room;
    let withdrawn = scope.change(async |transaction, draft| {
        if question::list(transaction, room).await?.iter().all(|it| it.number != number) {
            return Ok(Err(format!("Question {number} is not open. Nothing was withdrawn.")));
        }
        question::close(transaction, room, PLANNER, number, None).await?;
        draft.signal(Topic::Questions);
        Ok(Ok(format!("Question {number} is withdrawn.")))
    });
    withdrawn.await
}

/// Opens those of `questions` that are not open yet. The result is their numbers, then `next`.
async fn open(scope: &TurnScope, questions: &[NewQuestion], next: &str) -> Result<ToolResult> {
    let room = &scope.room;
    let opened = scope.change(async |transaction, draft| {
        let open = question::list(transaction, room).await?;
        let mut texts: Vec<_> = open.iter().map(|it| &it.text).collect();
        let mut new = Vec::new();
        for asked in questions {
            if !texts.contains(&&asked.text) {
                texts.push(&asked.text);
                new.push(asked);
            }
        }
        if texts.len() > limits::OPEN_QUESTIONS {
            let (most, count) = (limits::OPEN_QUESTIONS, open.len());
            return Ok(Err(format!(
                "{most} questions can be open, and {count} are. Nothing was asked."
            )));
        }
        let mut result = String::new();
        for NewQuestion { text, options, descriptions, multiple, proposal } in new {
            let query = sqlx::query_scalar(
                "INSERT INTO questions
                    (room_id, number, turn_id, body, options, descriptions, multiple, proposal)
                 SELECT $1, coalesce(max(number), 0) + 1, $2, $3, $4, $5, $6, $7
                 FROM questions WHERE room_id = $1 RETURNING number",
            );
            let query =
                query.bind(room).bind(&scope.turn).bind(text).bind(options).bind(descriptions);
            let number: QuestionNumber =
                query.bind(multiple).bind(proposal).fetch_one(&mut *transaction).await?;
            result += &format!("Question {number} is open. ");
        }
        draft.signal(Topic::Questions);
        Ok(Ok(result + next))
    });
    opened.await
}

fn parse(arguments: &Value) -> Result<Vec<NewQuestion>, Refusal> {
    let questions: Vec<GivenQuestion> = lenient(&arguments["questions"])
        .ok()
        .filter(|questions: &Vec<_>| (1..=limits::OPEN_QUESTIONS).contains(&questions.len()))
        .ok_or_else(|| {
            let most = limits::OPEN_QUESTIONS;
            Refusal::invalid(format!("`questions` must list 1 to {most} questions. {SHAPE}"))
        })?;
    questions.into_iter().map(check).collect()
}

fn check(given: GivenQuestion) -> Result<NewQuestion, Refusal> {
    let text = wording::checked(&given.question, "A question", limits::QUESTION_CHARS)?;
    let (mut options, mut descriptions) = (Vec::new(), Vec::new());
    for option in given.options.unwrap_or_default() {
        let (label, description) = match option {
            GivenOption::Plain(label) => (label, String::new()),
            GivenOption::Described { label, description } => {
                (label, description.unwrap_or_default())
            }
        };
        options.push(wording::checked(&label, "An option", limits::OPTION_CHARS)?);
        descriptions.push(match description.trim() {
            "" => String::new(),
            words => wording::checked(words, "A description", limits::OPTION_DESCRIPTION_CHARS)?,
        });
    }
    if options.len() > limits::QUESTION_OPTIONS {
        let most = limits::QUESTION_OPTIONS;
        return Err(Refusal::invalid(format!("A question can have {most} options.")));
    }
    if descriptions.iter().all(String::is_empty) {
        descriptions.clear();
    }
    let multiple = given.multiple.unwrap_or(false);
    Ok(NewQuestion { text, options, descriptions, multiple, proposal: false })
}
