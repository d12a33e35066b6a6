//! What every part of the server stands on: errors, the clock, secrets, child processes and TLS.

pub mod budget;
pub mod child;
pub mod clipping;
pub mod clock;
pub mod error;
pub mod lifetime;
pub mod line_ends;
#[cfg(feature = "mutation")]
pub mod mutation;
pub mod periodic;
pub mod retry;
pub mod secret;
pub mod task;
pub mod tls;
