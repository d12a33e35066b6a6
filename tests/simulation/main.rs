//! The room's real rules without sockets, Postgres or a clock.
//!
//! `rules` tests them one at a time. `cluster` runs them on several servers under seeded faults,
//! and `oracle` judges what comes of it. `SIMULATION_SEED=7` replays one seed and prints its trace;
//! `SIMULATION_SEEDS=100000` runs more of them.

mod cluster;
mod database;
mod oracle;
mod rules;
mod seeds;
mod values;
