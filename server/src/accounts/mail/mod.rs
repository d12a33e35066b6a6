//! Each account's address, and its choices of what is mailed.
//!
//! A link in a message always starts with the operator's public URL, never with a request's host.

pub mod address;
pub mod choices;
