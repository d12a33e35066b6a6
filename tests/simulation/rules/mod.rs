//! The state machine and the replica, one rule at a time.

mod lending;
mod properties;
mod queue;
mod replica;
mod story;
mod turns;
