//! How much fits a model's context. Every model counts tokens its own way, so sizes are in bytes.

use std::borrow::Cow;

use serde_json::Value;

use super::{Message, Prompt, ToolCall, ToolResult, ToolSpec};

/// Assumed, with a warning, when neither an admin nor the endpoint names a context size.
pub const DEFAULT_TOKENS: u32 = 32_768;
/// Opens a history whose start was dropped.
pub const CUT_NOTICE: &str = "Planroom: Earlier messages were left out to fit your context.";
/// What a chat template puts around a message, a tool or a call.
pub const FRAMING_BYTES: usize = 24;
/// What an image counts for. Providers scale a large one down to about 1,500 tokens.
pub const IMAGE_BYTES: usize = 4_800;

const GAP: &str = " [… cut to fit the context …] ";
const REPLY_TOKENS_MAX: usize = 8_192;
/// About right for English.
const TYPICAL_TOKEN_BYTES: usize = 4;
/// About right for code and for Chinese, so it errs on the safe side for prose.
const DENSE_TOKEN_BYTES: usize = 3;

/// How many bytes of prompt leave room for a reply.
pub fn prompt_bytes(context_tokens: Option<u32>) -> usize {
    let tokens = context_tokens.unwrap_or(DEFAULT_TOKENS) as usize;
    (tokens - (tokens / 4).min(REPLY_TOKENS_MAX)).saturating_mul(DENSE_TOKEN_BYTES)
}

pub fn estimate_tokens(bytes: usize) -> u64 {
    bytes.div_ceil(TYPICAL_TOKEN_BYTES) as u64
}

pub fn tools_bytes(tools: &[ToolSpec]) -> usize {
    let bytes = |tool: &ToolSpec| {
        FRAMING_BYTES + tool.name.len() + tool.description.len() + tool.parameters.to_string().len()
    };
    tools.iter().map(bytes).sum()
}

/// A prompt without its tools.
pub fn words_bytes(prompt: &Prompt) -> usize {
    let present: usize = prompt.present.iter().map(String::len).sum();
    prompt.system.len() + present + prompt.messages.iter().map(message_bytes).sum::<usize>()
}

pub fn message_bytes(message: &Message) -> usize {
    FRAMING_BYTES
        + match message {
            Message::User { text, images } => text.len() + images.len() * IMAGE_BYTES,
            Message::Assistant { text, tools } => {
                text.len() + tools.iter().map(call_bytes).sum::<usize>()
            }
        }
}

fn call_bytes((call, result): &(ToolCall, ToolResult)) -> usize {
    let (Ok(result) | Err(result)) = result;
    let arguments = call.arguments.as_ref().map_or(0, |arguments| arguments.to_string().len());
    2 * FRAMING_BYTES + call.name.len() + arguments + result.len()
}

/// `value` in the same shape, with each of its strings in at most `bytes`.
pub fn shorten_strings(value: &Value, bytes: usize) -> Value {
    match value {
        Value::String(text) => shorten(text, bytes).into(),
        Value::Array(items) => items.iter().map(|item| shorten_strings(item, bytes)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| (name, shorten_strings(field, bytes))).collect()
        }
        other => other.clone(),
    }
}

/// `text` in at most `bytes`, without its middle. What is left always says that it was cut.
pub fn shorten(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes.max(GAP.len()) {
        return text.into();
    }
    let (head, tail) = ends(text, bytes);
    format!("{head}{GAP}{tail}").into()
}

/// As [`shorten`], but lines go whole where they can, and the gap has a line of its own. Otherwise
/// the start of one member's words could be joined to the end of another's.
pub fn shorten_lines(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes.max(GAP.len()) {
        return text.into();
    }
    let (head, tail) = ends(text, bytes);
    let head = head.rsplit_once('\n').map_or(head, |(whole, _)| whole);
    let tail = tail.split_once('\n').map_or(tail, |(_, whole)| whole);
    format!("{head}\n{}\n{tail}", GAP.trim()).into()
}

/// What fits in `bytes` on both sides of a gap.
fn ends(text: &str, bytes: usize) -> (&str, &str) {
    let half = bytes.saturating_sub(GAP.len()) / 2;
    (&text[..text.floor_char_boundary(half)], &text[text.ceil_char_boundary(text.len() - half)..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_between_lines_joins_no_two_of_them() {
        let lines = Vec::from_iter((0..9).map(|it| format!("@m{it} wrote \"żółć {it}\"")));
        let text = lines.join("\n");
        for bytes in 90..text.len() {
            let short = shorten_lines(&text, bytes);
            assert!(short.len() <= bytes);
            let strange = short.lines().filter(|line| !lines.iter().any(|it| it == line));
            assert_eq!(Vec::from_iter(strange), [GAP.trim()], "{short}");
        }
    }
}
