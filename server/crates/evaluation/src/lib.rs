//! Finds out how well a model plans, by everyday requests whose results code can judge.
//!
//! [`run`] puts all of them to a server. A connection test puts a few to a plan in memory.

pub mod cases;
pub mod checks;
mod judge;
pub mod run;
