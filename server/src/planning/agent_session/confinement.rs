//! Which files an agent may open: its home, and what the operator has added.

use std::{env, path::PathBuf};

use planroom_base::child::Confinement;
use planroom_harness::Failure;
use planroom_settings::config::agents::AgentConfig;

use super::home::Home;

/// `None` if the operator has freed it. With no means to confine it, it does not run.
pub(super) fn of(
    config: &AgentConfig,
    home: &Home,
    uses_machine: bool,
) -> Result<Option<Confinement>, Failure> {
    if !config.confined {
        return Ok(None);
    }
    if !Confinement::is_available() {
        return Err(Failure::Other(
            "This server cannot confine an agent: that takes Linux with Landlock. To run it all \
             the same, able to read the server's secret key and database, the operator sets \
             `confined = false` in its section of the config file."
                .into(),
        ));
    }
    if uses_machine && config.sign_in_paths.is_empty() {
        return Err(Failure::Other(
            "The agent is confined, so it cannot find the machine's sign-in. The operator names \
             the folders that hold it in `sign_in_paths`, in its section of the config file."
                .into(),
        ));
    }
    let cache = config.env.get("XDG_CACHE_HOME").map_or_else(|| home.cache.clone(), PathBuf::from);
    let mut writable = vec![home.path.clone(), cache];
    writable.extend(config.writable.iter().map(expand));
    writable.extend(config.sign_in_paths.iter().filter(|_| uses_machine).map(expand));
    let readable = config.readable.iter().map(expand).collect();
    Ok(Some(Confinement { readable, writable, private: Some(home.data_directory.clone()) }))
}

/// `~` is the home of the server's user.
fn expand(path: impl Into<PathBuf>) -> PathBuf {
    let path = path.into();
    let expanded = path.strip_prefix("~").ok().and_then(|rest| Some(env::home_dir()?.join(rest)));
    expanded.unwrap_or(path)
}
