//! Who is calling, whether they still may, and how often.

mod caller;
mod limits;
pub mod team;
mod watch;

pub use caller::Caller;
pub use limits::Limits;
pub use watch::Watch;
