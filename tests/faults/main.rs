//! The fault run: three real servers and a real Postgres, under load and under faults, judged by
//! what their clients were told. `scripts/faults` starts it, and `cargo test` does a short one.

#[path = "../support/mod.rs"]
mod support;

mod check;
mod load;
mod options;
mod progress;
mod report;
mod run;
mod system;

use std::{panic, process::ExitCode};

use clap::Parser;

use self::options::{NAME, Options};

fn main() -> ExitCode {
    let options = Options::parse();
    if !options.libtest.selects_the_run() {
        return ExitCode::SUCCESS;
    }
    if options.libtest.list {
        println!("{NAME}: test");
        return ExitCode::SUCCESS;
    }
    let runtime = || tokio::runtime::Runtime::new().unwrap();
    let passed = panic::catch_unwind(|| runtime().block_on(run::run(&options))).unwrap_or(false);
    println!("faults: {} passed, {} failed", u8::from(passed), u8::from(!passed));
    ExitCode::from(u8::from(!passed))
}
