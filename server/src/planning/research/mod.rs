//! Research: a job that runs beside the conversation, and leaves a document with its sources.
//!
//! The room's state lists the running jobs and what pays for them (`job.rs` in the `rules` crate).
//! A job's row holds its brief, its lease and its result.

mod findings;
pub mod jobs;
pub mod store;
mod sweep;

pub use findings::{Findings, spell};
pub use sweep::start_sweeping;
