//! The Planroom server. `docs/architecture.md` is the map.
//!
//! It has no library, so the compiler finds what is unused, and an edit writes no library's metadata.

mod accounts;
mod api;
mod app;
mod cli;
mod content;
mod finding;
mod outside;
mod planning;
mod secret_key;

fn main() -> std::process::ExitCode {
    cli::main()
}
