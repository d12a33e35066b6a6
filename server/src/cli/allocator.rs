//! Has the server give large blocks of memory back to the system as soon as they are free.
//!
//! Once glibc has freed a large block, it keeps later ones of that size, for each thread. Calling
//! `mallopt` would take unsafe code, and otherwise it reads its settings only as a program starts.

use std::{env, os::unix::process::CommandExt, process::Command};

/// What glibc starts with. It takes in a connection's largest buffer, which would leave a hole.
const LARGE_BLOCK: (&str, &str) = ("MALLOC_MMAP_THRESHOLD_", "131072");
const KEPT_FREE: (&str, &str) = ("MALLOC_TRIM_THRESHOLD_", "4194304");
/// glibc removes its own variables for a binary that has capabilities, which would start for ever.
const DONE: &str = "PLANROOM_ALLOCATOR_IS_SET";

/// Starts this program again in this process, if it is to serve. Call it before reading anything.
/// An operator's own setting stands, and if it cannot start again, the server runs as it is.
pub fn configure() {
    let mut words = env::args_os().peekable();
    let name = words.next().unwrap_or_default();
    let serves =
        words.peek().is_none_or(|it| it == "serve" || it.as_encoded_bytes().starts_with(b"--"));
    if cfg!(all(target_os = "linux", target_env = "gnu"))
        && serves
        && [DONE, LARGE_BLOCK.0].iter().all(|variable| env::var_os(variable).is_none())
        && let Ok(program) = env::current_exe()
    {
        let settings = [LARGE_BLOCK, KEPT_FREE, (DONE, "1")];
        let _ = Command::new(program).arg0(name).args(words).envs(settings).exec();
    }
}
