//! A room's rows: reading them into a [`Room`](planroom_rules::Room), and writing a commit.

mod append;
mod catch_up;
mod entries;
mod load;
mod write;

pub use append::append;
pub use catch_up::{history_page, read};
pub use entries::{Budget, Span, page};
pub use load::{load, remembered};
pub use write::{write, write_locked};
