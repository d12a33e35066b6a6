//! The command line: the run's size, and whatever `cargo test` passes to every test binary.

use clap::{Args, Parser};

use crate::system::schedule::DECK;

pub const NAME: &str = "faults::nothing_acknowledged_is_lost_or_doubled";

/// Runs three servers and a Postgres on loopback under faults, and checks what clients were told.
#[derive(Parser)]
#[command(name = "faults", bin_name = "scripts/faults")]
pub struct Options {
    /// The load goes on until this many sends are acknowledged, and the faults are over.
    #[arg(long, default_value_t = 2_000)]
    pub sends: u32,
    /// How many faults to spread over those sends. The default has every kind.
    #[arg(long, default_value_t = DECK.len() as u16)]
    pub faults: u16,
    /// Decides the faults' order, targets and lengths, and the clients' choices.
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub libtest: Libtest,
}

#[derive(Args)]
pub struct Libtest {
    #[arg(hide = true)]
    filters: Vec<String>,
    #[arg(long, hide = true)]
    skip: Vec<String>,
    #[arg(long, hide = true)]
    exact: bool,
    #[arg(long, hide = true)]
    ignored: bool,
    #[arg(long, hide = true)]
    pub list: bool,
    /// Flags that mean nothing to a single test that prints as it goes.
    #[arg(long, hide = true, short = 'q', action = clap::ArgAction::Count)]
    #[arg(aliases = ["include-ignored", "nocapture", "no-capture", "show-output", "test"])]
    quiet: u8,
    /// The same, with a value.
    #[arg(long, hide = true, short = 'Z', aliases = ["test-threads", "color", "logfile"])]
    format: Vec<String>,
}

impl Libtest {
    pub fn selects_the_run(&self) -> bool {
        let matches = |part: &String| if self.exact { NAME == part } else { NAME.contains(part) };
        let named = self.filters.is_empty() || self.filters.iter().any(matches);
        named && !self.ignored && !self.skip.iter().any(matches)
    }
}
