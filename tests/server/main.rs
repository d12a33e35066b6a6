//! Tests of the real `planroom` binary from outside, on real sockets and a real Postgres.

#[path = "../support/mod.rs"]
mod support;

mod account;
mod bus;
mod database;
mod embedded;
mod endpoints;
mod start;
mod stop;
