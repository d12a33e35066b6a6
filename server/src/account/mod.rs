//! Accounts, and the ways to prove that one is yours.

pub mod password;
pub mod session;
pub mod setup;
pub mod token;
pub mod user;
