//! Sends mail.

mod letter;
mod smtp;
mod tls;

pub use letter::{Letter, parse_address};
pub use smtp::{Failure, Mailer};
