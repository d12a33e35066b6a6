//! The clients and the model. Each keeps a history of what it did and was told.

pub mod api;
pub mod connection;
pub mod editor;
pub mod lender;
pub mod member;
pub mod room;
pub mod script;

use std::time::Duration;

/// How long a client waits for a silent server before it tries another. It doubles each time, so
/// that a slow machine is waited for in the end.
#[derive(Clone, Copy)]
struct Patience(Duration);

impl Patience {
    const SHORTEST: Self = Self(Duration::from_secs(2));
    const LONGEST: Self = Self(Duration::from_secs(32));

    fn doubled(self) -> Self {
        Self((2 * self.0).min(Self::LONGEST.0))
    }
}

/// The pause before another try.
const RETRY_PAUSE: Duration = Duration::from_millis(150);
