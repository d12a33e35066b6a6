//! The server's modules that do no I/O, compiled from their own files.
//!
//! An instrumented build of the whole server takes many minutes, and these need none of it.

pub mod property;

// Those files find these two where the server has them.
extern crate self as planroom_base;

mod error {
    pub use anyhow::Result;
}

mod content {
    pub use crate::plan;
}

#[path = "../../server/crates/harness/src/openai"]
pub mod openai {
    pub mod surrogates;
    pub mod thinking;
}

#[path = "../../server/src/content/plan"]
pub mod plan {
    mod clipping;
    pub mod document;
    pub mod encoding;
    pub mod splice;
    pub mod undo;

    pub use clipping::clip;

    pub mod socket {
        pub mod awareness;
    }
}

/// Spells a text from `words`, one for each byte, so that every input means something.
pub fn spell(bytes: &[u8], words: &[&str]) -> String {
    bytes.iter().map(|&byte| words[usize::from(byte) % words.len()]).collect()
}
