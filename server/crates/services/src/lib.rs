//! The clients of the operator's mail server and sign-in services.
//!
//! They run rarely and are large, so a release leaves this crate unoptimised. Their futures are
//! boxed, or each would be compiled again in the crate that awaits it.

pub mod mail;
pub mod sign_in;
