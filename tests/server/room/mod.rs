//! A room over its socket and its routes.

mod invites;
mod managing;
mod messages;
mod planner;
mod queue;
mod recovery;
mod roles;
