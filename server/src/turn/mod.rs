//! One turn of the Planner, from its prompt to its last write.

pub mod prompt;
