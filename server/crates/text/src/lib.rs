//! A plan's text: its shared document, edits by whole words, undo, diffs, outline and tasks.
//!
//! Nothing here does I/O, or knows of rooms.

pub mod awareness;
pub mod diff;
pub mod document;
pub mod encoding;
pub mod file;
pub mod outline;
pub mod splice;
pub mod task;
pub mod undo;
