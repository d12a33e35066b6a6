//! Shortens a text for a place that shows only its start.

/// At most `most_chars`, the last of them an ellipsis if anything is missing.
pub fn clip(text: &str, most_chars: usize) -> String {
    if text.chars().nth(most_chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(most_chars.saturating_sub(1)).chain(['…']).collect()
}
