//! Properties of the code that reads what members and models send.

pub mod property;

// These two are private to their crate, and need nothing of it.
#[path = "../../server/crates/harness/src/openai"]
pub mod openai {
    pub mod surrogates;
    pub mod thinking;
}

/// Spells a text from `words`, one for each byte, so that every input means something.
pub fn spell(bytes: &[u8], words: &[&str]) -> String {
    bytes.iter().map(|&byte| words[usize::from(byte) % words.len()]).collect()
}
