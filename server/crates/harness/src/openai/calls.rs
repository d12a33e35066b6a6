//! Puts tool calls together from fragments, whose `index` and `id` cannot be trusted alone.

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::{fault::Fault, fields, limits, reply::WrittenCall};

/// Gemini refuses the next step unless the thought signature in this field comes back.
const ECHOED: &str = "extra_content";

#[derive(Default)]
pub struct Calls(Vec<Draft>);

#[derive(Default)]
struct Draft {
    index: Option<u64>,
    call: WrittenCall,
    echo: Map<String, Value>,
}

impl Calls {
    /// Takes a fragment, which `follows` another of the same chunk. Returns the bytes it added.
    pub fn push(&mut self, fragment: &Value, follows: bool) -> Result<usize, Fault> {
        let index = fragment["index"].as_u64();
        let piece = WrittenCall {
            id: fields::text(&fragment["id"]).to_owned(),
            name: fields::text(&fragment["function"]["name"]).to_owned(),
            arguments: fields::arguments(&fragment["function"]["arguments"]),
        };
        let echo = fragment.get(ECHOED).filter(|echo| !echo.is_null());
        if piece == WrittenCall::default() && echo.is_none() {
            return Ok(0);
        }
        let known = self.continued(index, &piece, follows);
        if known.is_none() {
            if self.0.len() == limits::STEP_CALLS {
                return Err(Fault::too_many_calls());
            }
            self.0.push(Draft { index, ..Draft::default() });
        }
        let at = known.unwrap_or(self.0.len() - 1);
        let draft = &mut self.0[at];
        draft.echo.extend(echo.map(|echo| (ECHOED.to_owned(), echo.clone())));
        draft.extend(piece)
    }

    pub fn finish(self) -> (Vec<WrittenCall>, Vec<Map<String, Value>>) {
        let drafts = self.0.into_iter().filter(|draft| draft.call != WrittenCall::default());
        drafts.map(|draft| (draft.call, draft.echo)).unzip()
    }

    /// Which call `piece` is more of, unless it starts one.
    fn continued(&self, index: Option<u64>, piece: &WrittenCall, follows: bool) -> Option<usize> {
        let at_index = |draft: &Draft| index.is_none() || draft.index == index;
        let same_id = |draft: &Draft| !piece.id.is_empty() && draft.call.id == piece.id;
        let found = (self.0.iter().rposition(|draft| at_index(draft) && same_id(draft)))
            .or_else(|| self.0.iter().rposition(at_index));
        // Some servers give each fragment of one call a new id or a new index.
        if piece.name.is_empty() {
            let open = |&at: &usize| piece.id.is_empty() && !is_whole(&self.0[at].call.arguments);
            return found.or_else(|| self.0.len().checked_sub(1).filter(open));
        }
        found.filter(|&at| !is_another(&self.0[at].call, piece, follows))
    }
}

/// Whether a `piece` with a name starts a call of its own, in the place of the `known` one.
fn is_another(known: &WrittenCall, piece: &WrittenCall, follows: bool) -> bool {
    if known.name.is_empty() {
        return false;
    }
    let other_id = !piece.id.is_empty() && !known.id.is_empty() && piece.id != known.id;
    let other_name = piece.name != known.name;
    if known.arguments.trim().is_empty() {
        // Another name on its own is the rest of the known one.
        return other_id || (other_name && (follows || !piece.arguments.is_empty()));
    }
    let opens = other_id || other_name || piece.arguments.trim_start().starts_with('{');
    (other_id && other_name) || (opens && is_whole(&known.arguments))
}

impl Draft {
    fn extend(&mut self, piece: WrittenCall) -> Result<usize, Fault> {
        let call = &mut self.call;
        let before = call.name.len() + call.arguments.len();
        if call.id.is_empty() {
            call.id = piece.id;
        }
        // A name comes once, again with each fragment, or in pieces.
        if piece.name.starts_with(&call.name) {
            call.name = piece.name;
        } else {
            call.name.push_str(&piece.name);
        }
        // Some gateways open with empty arguments, and then send the real ones.
        if call.arguments == "{}" && piece.arguments.starts_with('{') {
            call.arguments.clear();
        }
        call.arguments.push_str(&piece.arguments);
        if call.arguments.len() > limits::ARGUMENT_BYTES {
            return Err(Fault::long_arguments());
        }
        Ok((call.name.len() + call.arguments.len()).saturating_sub(before))
    }
}

fn is_whole(arguments: &str) -> bool {
    arguments.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(arguments).is_ok()
}
