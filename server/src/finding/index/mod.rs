//! The index of words and mentions. It follows each room from behind, so no write waits for it.
//!
//! It holds no text, and only suggests: whoever shows a result reads the source again.

mod follow;
mod mentions;
mod notes;
pub mod parts;
mod plan;
mod store;
mod transcript;
pub mod words;

pub use follow::{catch_up, start};
