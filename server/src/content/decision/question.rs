//! The Planner's open questions: members pick, and one editor decides.

use planroom_base::error::Result;
use planroom_protocol::{
    Answer, Choice, Code, Decision, DecisionNumber, DecisionOrigin, Handle, MemberPick, Question,
    QuestionNumber, Refusal, Role, RoomId, Topic, limits, mention::PLANNER,
};
use planroom_rooms::Rooms;
use planroom_rules::name_decisions;
use sqlx::{PgConnection, types::Json};

use super::{
    applying, ledger,
    store::{self, Grounds, Ruling},
    wording::{self, quoted},
};

#[derive(sqlx::FromRow)]
struct Asked {
    body: String,
    options: Vec<String>,
    multiple: bool,
    proposal: bool,
    closed_by: Option<String>,
    decision: Option<DecisionNumber>,
}

/// A room's open questions, oldest first. It checks nobody's access.
pub async fn list(connection: &mut PgConnection, room: &RoomId) -> Result<Vec<Question>> {
    let query = sqlx::query_as(
        "SELECT number, turn_id AS turn, ts, body AS text, options, descriptions, proposal,
            multiple, (
                SELECT coalesce(jsonb_agg(choice || jsonb_build_object('handle', handle)
                    ORDER BY handle), '[]')
                FROM picks WHERE room_id = $1 AND question = number) AS picks
         FROM questions WHERE room_id = $1 AND closed_by IS NULL ORDER BY number",
    );
    Ok(query.bind(room).fetch_all(connection).await?)
}

/// Reminds the Planner of what it is waiting for.
pub async fn note(connection: &mut PgConnection, room: &RoomId) -> Result<Option<String>> {
    let line = |Question { number, text, proposal, options, picks, .. }: &Question| {
        let kind = if *proposal { ", your proposal" } else { "" };
        let pick = |MemberPick { handle, choice }: &MemberPick| {
            format!("\n  @{handle} picks {}", wording::picked(options, choice))
        };
        let picks: String = picks.iter().map(pick).collect();
        format!("{} (question {number}{kind}){picks}", quoted(text))
    };
    let open: Vec<_> = list(connection, room).await?.iter().map(line).collect();
    let heading = "You asked these, and the room has not decided yet. Do not ask again:";
    Ok((!open.is_empty()).then(|| format!("{heading}\n{}", open.join("\n"))))
}

/// Shows the room what `by` would answer. An empty choice takes their pick back.
pub async fn pick(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    number: QuestionNumber,
    choice: &Choice,
) -> Result<()> {
    let picked = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        draft.room().access.require_open(by, Role::Viewer)?;
        let asked = read(transaction, room, number).await?;
        asked.require_open()?;
        let choice = asked.check(choice)?;
        let query = sqlx::query(
            "INSERT INTO picks (room_id, question, handle, choice) VALUES ($1, $2, $3, $4)
             ON CONFLICT (room_id, question, handle) DO UPDATE SET choice = excluded.choice",
        );
        let query = if choice == Choice::default() {
            let gone = "DELETE FROM picks WHERE room_id = $1 AND question = $2 AND handle = $3";
            sqlx::query(gone).bind(room).bind(number).bind(by)
        } else {
            query.bind(room).bind(number).bind(by).bind(Json(choice))
        };
        query.execute(&mut *transaction).await?;
        draft.signal(Topic::Questions);
        writer.write(transaction, draft).await
    });
    picked.await
}

/// Decides all of the questions or none, and queues one turn. The first decision wins a race, and
/// its maker's repeat of it changes nothing.
pub async fn decide(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    answers: &[Answer],
) -> Result<Vec<Decision>> {
    let decided = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        draft.room().access.require_open(by, Role::Editor)?;
        if !(1..=limits::OPEN_QUESTIONS).contains(&answers.len()) {
            let most = limits::OPEN_QUESTIONS;
            return Err(Refusal::invalid(format!("Give 1 to {most} answers.")).into());
        }
        let (mut new, mut repeated) = (Vec::new(), Vec::new());
        for &Answer { question, ref choice, ref reason } in answers {
            let asked = read(transaction, room, question).await?;
            let choice = asked.check(choice)?;
            let (text, reason) = (asked.words(&choice)?, wording::reason(reason.as_deref())?);
            if let Some(earlier) =
                asked.decision.filter(|_| asked.closed_by.as_deref() == Some(by.as_str()))
                && store::read(transaction, room, earlier).await?.text == text
            {
                repeated.push(earlier);
                continue;
            }
            asked.require_open()?;
            let origin = DecisionOrigin::Answer { question };
            // An accepted proposal is the decision itself, and answers no question.
            let subject = (!asked.proposal || choice.options.is_empty()).then_some(asked.body);
            let mut picks = others_picks(transaction, room, question, by).await?;
            // Nor is there a choice to record, unless someone else spoke to it.
            let grounds = if asked.proposal && picks.is_empty() {
                Grounds { reason, ..Grounds::default() }
            } else {
                picks.insert(0, MemberPick { handle: by.clone(), choice });
                Grounds { reason, options: asked.options, picks }
            };
            let ruling = Ruling { origin, subject, text, request: None, grounds };
            let number = ledger::settle(transaction, &mut draft, by, &ruling).await?;
            close(transaction, room, by.as_str(), question, Some(number)).await?;
            new.push(number);
        }
        if !new.is_empty() {
            let deed = format!("@{by} answered the Planner with {}.", name_decisions(&new));
            draft.announce_about(&new, deed);
            draft.signal(Topic::Questions);
            applying::request_or_announce(transaction, &mut draft, by, &new).await?;
        }
        writer.write(transaction, draft).await?;
        store::read_each(transaction, room, &[new, repeated].concat()).await
    });
    decided.await
}

/// Closes a question with no decision and no turn.
pub async fn dismiss(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    number: QuestionNumber,
) -> Result<()> {
    let dismissed = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        draft.room().access.require_open(by, Role::Editor)?;
        let asked = read(transaction, room, number).await?;
        if asked.closed_by.is_some() && asked.decision.is_none() {
            return Ok(());
        }
        asked.require_open()?;
        close(transaction, room, by.as_str(), number, None).await?;
        let kind = if asked.proposal { "proposals" } else { "questions" };
        draft.announce(format!("@{by} dismissed one of the Planner's {kind}."));
        draft.signal(Topic::Questions);
        writer.write(transaction, draft).await
    });
    dismissed.await
}

async fn read(connection: &mut PgConnection, room: &RoomId, number: i64) -> Result<Asked> {
    let query = sqlx::query_as(
        "SELECT body, options, multiple, proposal, closed_by, decision
         FROM questions WHERE room_id = $1 AND number = $2",
    );
    let asked = query.bind(room).bind(number).fetch_optional(connection).await?;
    Ok(asked.ok_or_else(|| Refusal::not_found(format!("This room has no question {number}.")))?)
}

async fn others_picks(
    connection: &mut PgConnection,
    room: &RoomId,
    question: QuestionNumber,
    decider: &Handle,
) -> Result<Vec<MemberPick>> {
    let query = sqlx::query_as(
        "SELECT handle, choice FROM picks
         WHERE room_id = $1 AND question = $2 AND handle <> $3 ORDER BY handle",
    );
    let rows: Vec<(Handle, Json<Choice>)> =
        query.bind(room).bind(question).bind(decider).fetch_all(connection).await?;
    Ok(rows.into_iter().map(|(handle, Json(choice))| MemberPick { handle, choice }).collect())
}

pub async fn close(
    connection: &mut PgConnection,
    room: &RoomId,
    by: &str,
    number: QuestionNumber,
    decision: Option<DecisionNumber>,
) -> Result<()> {
    let query = sqlx::query(
        "WITH spent AS (DELETE FROM picks WHERE room_id = $1 AND question = $2)
         UPDATE questions SET closed_by = $3, decision = $4 WHERE room_id = $1 AND number = $2",
    );
    query.bind(room).bind(number).bind(by).bind(decision).execute(connection).await?;
    Ok(())
}

impl Asked {
    fn require_open(&self) -> Result<(), Refusal> {
        let Some(by) = &self.closed_by else { return Ok(()) };
        Err(Refusal::conflict(match self.decision {
            Some(number) => format!("@{by} has already decided this, in decision {number}."),
            None if by == PLANNER => "The Planner has withdrawn this question.".to_owned(),
            None => format!("@{by} has dismissed this question."),
        }))
    }

    /// The choice with its options in order and its text trimmed, if this question allows it.
    fn check(&self, choice: &Choice) -> Result<Choice, Refusal> {
        let mut options = choice.options.clone();
        options.sort_unstable();
        options.dedup();
        if options.last().is_some_and(|&last| last >= self.options.len()) {
            let count = self.options.len();
            return Err(Refusal::invalid(format!("The question has {count} options, from 0.")));
        }
        if options.len() > 1 && !self.multiple {
            return Err(Refusal::invalid("This question takes one option."));
        }
        let text = match choice.text.trim() {
            "" => String::new(),
            text => wording::checked(text, "An answer", limits::ANSWER_CHARS)?,
        };
        Ok(Choice { options, text })
    }

    fn words(&self, choice: &Choice) -> Result<String, Refusal> {
        let meanings = if self.proposal { std::slice::from_ref(&self.body) } else { &self.options };
        let chosen = choice.options.iter().filter_map(|&place| meanings.get(place));
        let parts = chosen.chain([&choice.text]).filter(|part| !part.is_empty());
        match parts.map(String::as_str).collect::<Vec<_>>().join("; ") {
            words if words.is_empty() => {
                Err(Refusal::new(Code::Empty, "An answer needs an option or some text."))
            }
            words => Ok(words),
        }
    }
}
