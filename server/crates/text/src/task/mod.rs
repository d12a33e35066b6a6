//! What a plan's Markdown says of its tasks.

pub mod boxes;
pub mod faults;
pub mod waits;
pub mod words;
pub mod written;
