//! Has a model read the plan: alone, against the decisions, and against what members said.
//!
//! What does not fit its context is read in parts. A concern is dropped only if no part of the plan
//! deals with it, so those that one part leaves open are put to the next.

use std::{collections::BTreeMap, ops::Range};

use planroom_base::{clipping::clip, error::Result, retry::with_retries};
use planroom_harness::context::prompt_bytes;
use planroom_protocol::{Code, Decision, Finding, FindingKind, Pos, Refusal, limits};
use planroom_text::outline;
use serde_json::Value;

use super::{
    Fault,
    asking::{Asker, Unanswered},
    lease::Write,
    material::{self, Note, batch_length, parts},
    posting::Poster,
    questions::{self, CONSTRAINED_ITEMS, Item, QUESTION_BYTES, Question, SYSTEM},
    quotes::{self, Source, one_line},
};

/// Below this there is no reading a plan.
const SMALLEST_BYTES: usize = 600;
/// However large the context, a longer part is read less carefully.
const LARGEST_BYTES: usize = 400 << 10;
/// Decisions in one call, since each needs a verdict.
const DECISIONS: usize = 40;
/// Characters of a model's reason, or of a member's words, in a comment.
const WORDS_CHARS: usize = 600;

struct Reader<'a, 'b> {
    asker: Asker<'a>,
    poster: &'a mut Poster<'b>,
    plan: &'a str,
    /// What one call may hold of the plan and the notes together.
    bytes: usize,
    /// It has run out of calls.
    is_cut: bool,
}

/// One that no part of the plan has dealt with so far.
struct Concern {
    /// Its message, with only the words that raise it.
    note: Note,
    range: Option<Range<usize>>,
    why: String,
}

/// Returns a sentence on each thing that it left out.
pub(super) async fn read<'a>(
    asker: Asker<'a>,
    poster: &'a mut Poster<'_>,
    plan: &'a str,
    decisions: &[Decision],
) -> Result<Vec<String>, Refusal> {
    let (database, room) = (&asker.planning.database, &asker.lease.job.room);
    let (messages, has_earlier) = with_retries(|| material::messages(database, room)).await?;
    let decisions = Vec::from_iter(decisions.iter().map(Note::of_decision));
    let whole = prompt_bytes(asker.funded.provider.context_tokens()).min(LARGEST_BYTES);
    let bytes = whole.saturating_sub(SYSTEM.len() + QUESTION_BYTES).max(SMALLEST_BYTES);
    let mut reader = Reader { asker, poster, plan, bytes, is_cut: false };
    // Starting over repeats no finding.
    while let Err(cause) = reader.read_all(&decisions, &messages).await {
        match cause {
            Unanswered::TooLong(_) if reader.bytes / 2 >= SMALLEST_BYTES => reader.bytes /= 2,
            Unanswered::Unreadable if !reader.asker.is_constrained => {
                reader.asker.is_constrained = true;
            }
            Unanswered::TooLong(cause) => return Err(Refusal::new(Code::Upstream, cause)),
            Unanswered::Unreadable => {
                let cause = "The model did not answer in the form that it was asked for.";
                return Err(Refusal::new(Code::Upstream, cause));
            }
            Unanswered::Refused(refusal) => return Err(refusal),
        }
    }
    let calls = limits::CHECK_CALLS;
    let cut = reader.is_cut.then(|| {
        format!(
            "The model did not read everything: its context is too small for that in {calls} calls."
        )
    });
    let early = has_earlier.then(|| "The model did not read the oldest messages.".to_owned());
    Ok(cut.into_iter().chain(early).collect())
}

impl Reader<'_, '_> {
    async fn read_all(&mut self, decisions: &[Note], messages: &[Note]) -> Result<(), Unanswered> {
        let parts = parts(self.plan, self.bytes * 3 / 5);
        for (place, part) in parts.iter().enumerate() {
            let step = match parts.len() {
                1 => "Reading the plan".to_owned(),
                count => format!("Reading part {} of {count} of the plan", place + 1),
            };
            self.asker.lease.write(Write::Step(step)).await?;
            self.find_gaps(part).await?;
            self.find_contradictions(part, decisions).await?;
        }
        self.asker.lease.write(Write::Step("Reading the conversation".to_owned())).await?;
        self.find_dropped(&parts, messages).await
    }

    async fn find_gaps(&mut self, part: &Range<usize>) -> Result<(), Unanswered> {
        let items = self.ask(Question::Gaps, part, &[]).await?;
        let mut faults = Vec::new();
        for (item, range) in self.faults(Question::Gaps, part, items) {
            let (finding, text) = (FindingKind::Unclear.into(), why(&item));
            let text = format!("This is not enough to go on. {text}");
            faults.push(Fault { finding, range, text, said: None });
        }
        Ok(self.poster.post(faults).await?)
    }

    async fn find_contradictions(
        &mut self,
        part: &Range<usize>,
        mut decisions: &[Note],
    ) -> Result<(), Unanswered> {
        while !decisions.is_empty() {
            let most = if self.asker.is_constrained { CONSTRAINED_ITEMS } else { DECISIONS };
            let batch;
            (batch, decisions) =
                decisions.split_at(batch_length(decisions, self.space(part), most));
            let items = self.ask(Question::Decisions, part, batch).await?;
            let mut faults = Vec::new();
            for (item, range) in self.faults(Question::Decisions, part, items) {
                let number =
                    item.decision.as_i64().or_else(|| item.decision.as_str()?.parse().ok());
                let Some(note) = batch.iter().find(|note| Some(note.number) == number) else {
                    continue;
                };
                let (decided, why) = (clip(&one_line(&note.text), WORDS_CHARS), why(&item));
                let text =
                    format!("This contradicts decision {}: “{decided}”\n\n{why}", note.number);
                let finding = Finding { decision: number, ..FindingKind::Contradiction.into() };
                faults.push(Fault { finding, range, text, said: None });
            }
            self.poster.post(faults).await?;
        }
        Ok(())
    }

    async fn find_dropped(
        &mut self,
        parts: &[Range<usize>],
        messages: &[Note],
    ) -> Result<(), Unanswered> {
        let mut open = BTreeMap::new();
        for (place, part) in parts.iter().enumerate() {
            let (is_first, notes) = (place == 0, notes_of(&open));
            let mut rest = if is_first { messages } else { &notes[..] };
            // Calls are kept back for the other parts, without which no concern counts as dropped.
            while !rest.is_empty() && (!is_first || self.has_calls(parts.len())) {
                // A later message may take a concern back, so the latest are read again with it.
                let mut batch = if is_first { notes_of(&open) } else { Vec::new() };
                batch.reverse();
                batch.truncate(batch_length(&batch, self.space(part) / 3, CONSTRAINED_ITEMS / 2));
                batch.reverse();
                let space = self.space(part).saturating_sub(batch.iter().map(Note::bytes).sum());
                let most =
                    if self.asker.is_constrained { 2 * CONSTRAINED_ITEMS } else { usize::MAX };
                let next;
                (next, rest) = rest.split_at(batch_length(rest, space, most));
                batch.extend_from_slice(next);
                if !self.has_calls(1) {
                    return Ok(());
                }
                let items = self.ask(Question::Concerns, part, &batch).await?;
                self.weigh(part, &batch, items, &mut open);
            }
        }
        let faults = Vec::from_iter(open.into_values().map(|Concern { note, range, why }| Fault {
            finding: Finding { message: Some(note.number), ..FindingKind::Dropped.into() },
            range: range.unwrap_or_else(|| quotes::first_line(self.plan)),
            text: format!(
                "{} raised this, and the plan does not deal with it: “{}”\n\n{why}",
                note.label,
                clip(&one_line(&note.text), WORDS_CHARS)
            ),
            said: Some(note.text),
        }));
        Ok(self.poster.post(faults).await?)
    }

    /// Opens the concerns that `items` call dropped, and closes those that they call handled.
    fn weigh(
        &self,
        part: &Range<usize>,
        batch: &[Note],
        mut items: Vec<Item>,
        open: &mut BTreeMap<Pos, Concern>,
    ) {
        let source = Source::new(&self.plan[part.clone()]);
        let said = batch.iter().filter(|note| note.is_subject);
        let said = Vec::from_iter(said.map(|note| (note, Source::new(&note.text))));
        // A message may raise two concerns, and stays open if one of them is dropped.
        items.sort_by_key(|item| Question::Concerns.is_fault(item));
        for item in items {
            let words = item.said.as_deref().unwrap_or_default();
            let found = said.iter().find_map(|(note, text)| Some((*note, text.find(words)?)));
            let Some((note, words)) = found else { continue };
            let quote = item.quote.as_deref().unwrap_or_default().trim();
            let range = source.find(quote).map(|it| part.start + it.start..part.start + it.end);
            match Question::Concerns.is_fault(&item) {
                _ if range.is_none() && !quote.is_empty() => {}
                Some(false) => drop(open.remove(&note.number)),
                Some(true) => {
                    let note = Note { text: note.text[words].to_owned(), ..note.clone() };
                    let concern = Concern { note, range: None, why: why(&item) };
                    let concern = open.entry(concern.note.number).or_insert(concern);
                    concern.range = concern.range.take().or(range);
                }
                None => {}
            }
        }
    }

    /// The items that name a fault and really quote the plan, each with its passage.
    fn faults(
        &self,
        question: Question,
        part: &Range<usize>,
        items: Vec<Item>,
    ) -> Vec<(Item, Range<usize>)> {
        let source = Source::new(&self.plan[part.clone()]);
        let faults = items.into_iter().filter(|item| question.is_fault(item) == Some(true));
        let placed = faults.filter_map(|item| {
            let found = source.find(item.quote.as_deref()?)?;
            Some((item, part.start + found.start..part.start + found.end))
        });
        placed.collect()
    }

    /// What a call has left for notes beside this part, and beside the outline if there is one.
    fn space(&self, part: &Range<usize>) -> usize {
        self.bytes.saturating_sub(part.len() + self.bytes / 10)
    }

    fn has_calls(&mut self, count: usize) -> bool {
        let has_calls = self.asker.calls + count <= limits::CHECK_CALLS;
        self.is_cut |= !has_calls;
        has_calls
    }

    async fn ask(
        &mut self,
        question: Question,
        part: &Range<usize>,
        notes: &[Note],
    ) -> Result<Vec<Item>, Unanswered> {
        let subjects = notes.iter().filter(|note| note.is_subject).map(|note| match question {
            Question::Decisions => Value::from(note.number),
            _ => Value::from(questions::choice(&one_line(&note.text))),
        });
        let subjects = Vec::from_iter(subjects);
        if (question != Question::Gaps && subjects.is_empty()) || !self.has_calls(1) {
            return Ok(Vec::new());
        }
        let text = &self.plan[part.clone()];
        let mut words = format!("<plan>\n{}\n</plan>\n\n", text.trim().replace("<|", "< |"));
        if part.len() < self.plan.len() {
            let headings = outline::describe(self.plan, self.bytes / 10);
            let headings = &headings[..headings.floor_char_boundary(self.bytes / 10)];
            words += &format!(
                "That is one part of the plan. What another may hold is not missing. All its \
                 headings:\n{headings}\n"
            );
        }
        let most = (self.space(part) * 2 / 3).max(SMALLEST_BYTES / 4);
        words.extend(notes.iter().map(|note| note.line(most)));
        words += if notes.is_empty() { "" } else { "\n" };
        self.asker.ask(words + question.words(), question.schema(text, subjects)).await
    }
}

fn notes_of(open: &BTreeMap<Pos, Concern>) -> Vec<Note> {
    open.values().map(|concern| concern.note.clone()).collect()
}

fn why(item: &Item) -> String {
    clip(&one_line(item.why.as_deref().unwrap_or_default()), WORDS_CHARS)
}
