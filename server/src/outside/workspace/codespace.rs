//! Reaches a member's Codespaces: through `gh` on their token, or else by the operator's alias.

use anyhow::Context;
use planroom_base::{
    child::{Bounds, Ending, Launch, Program, make_home},
    error::Result,
    secret::Secret,
};
use planroom_protocol::{Codespace, Handle, Refusal, pasted};
use planroom_settings::config::workspaces::Alias;

use super::{
    git::program::NETWORK,
    loan::{TokenLoan, no_token},
    machine::{SSH_FLAGS, ssh},
    reading::{FILE_BYTES, READ_TIME},
    shell::job::{Finished, ShellRun, probe},
    upstream,
};
use crate::{accounts::credential::github, outside::workspace::Workspaces};

const NAME_BYTES: usize = 100;
const PATH_BYTES: usize = 512;
/// `gh` fetches them 100 to a page, and stops at 30 unless it is told otherwise.
const LISTED: &str = "500";

/// Takes the address of its editor too, such as `https://NAME.github.dev/`.
pub(super) fn parse_name(text: &str) -> Result<String, Refusal> {
    let text = pasted::bare(text).trim_start_matches("https://");
    let name = text.split_once(".github.dev").map_or(text, |(name, _)| name);
    let plain = name.len() <= NAME_BYTES
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    plain.then(|| name.to_ascii_lowercase()).ok_or_else(|| {
        Refusal::invalid("A Codespace's name has letters, digits and hyphens, as in its address.")
    })
}

pub(super) fn parse_path(text: Option<&str>) -> Result<Option<String>, Refusal> {
    let Some(path) = text.map(pasted::bare).filter(|path| !path.is_empty()) else {
        return Ok(None);
    };
    if !path.starts_with('/') || path.len() > PATH_BYTES || path.contains(char::is_control) {
        return Err(Refusal::invalid("Give the folder's whole path, such as /workspaces/billing."));
    }
    Ok(Some(path.to_owned()))
}

/// `gh` as one member, with a home of their own: it never sees the operator's login.
pub fn gh(workspaces: &Workspaces, handle: &Handle, token: &Secret) -> Result<Launch> {
    let home = workspaces.directory("gh")?.join(format!("@{handle}"));
    make_home(&home).with_context(|| format!("cannot make {}", home.display()))?;
    let program = workspaces.config.codespaces.gh.clone().unwrap_or_else(|| Program::new("gh"));
    Ok(Launch::new(&program)
        .inherit(NETWORK)
        .home(&home)
        .env("GH_HOST", workspaces.settings.github.github_url.authority())
        .env("GH_PROMPT_DISABLED", "1")
        .env("GH_NO_UPDATE_NOTIFIER", "1")
        .secret("GH_TOKEN", token))
}

pub(super) fn alias<'a>(
    workspaces: &'a Workspaces,
    name: &str,
    owner: &Handle,
) -> Option<&'a Alias> {
    workspaces.config.codespaces.aliases.get(name).filter(|alias| alias.owner == *owner)
}

pub(super) async fn run(
    workspaces: &Workspaces,
    name: &str,
    loan: &TokenLoan,
    job: &ShellRun<'_>,
) -> Result<Finished> {
    let borrowed = loan.borrow(workspaces).await?;
    let through_gh = || -> Result<Launch> {
        let gh = gh(workspaces, &loan.lender, borrowed.secret()?)?;
        let gh = gh.args(["codespace", "ssh", "--codespace", name, "--"]).args(SSH_FLAGS);
        Ok(gh.args(["-F", "/dev/null", "sh"]))
    };
    let work = async {
        let connect = match alias(workspaces, name, &loan.lender) {
            // A job whose connection broke may have run, so the way is chosen before it is sent.
            Some(alias) if !connects(through_gh()).await => ssh(&alias.host, None, &alias.args),
            _ => through_gh()?,
        };
        Ok(job.run(connect).await?)
    };
    borrowed.during(work).await
}

async fn connects(launch: Result<Launch>) -> bool {
    let Ok(launch) = launch else { return false };
    probe(launch).await.is_ok()
}

/// A member's own Codespaces, to choose from.
pub async fn list(workspaces: &Workspaces, handle: &Handle) -> Result<Vec<Codespace>> {
    workspaces.config.codespaces.require(handle)?;
    let _permit = workspaces.requests.admit(handle)?;
    let token = workspaces
        .database
        .run(async |from| github::get(from, &workspaces.vault, handle).await)
        .await?;
    let gh = gh(workspaces, handle, &token.ok_or_else(|| no_token(handle))?.secret)?;
    let list = gh.args(["codespace", "list", "--json", "name,displayName,repository,state"]);
    let list = list.args(["--limit", LISTED]);
    let output = list.run(b"", Bounds { output_bytes: FILE_BYTES, time: READ_TIME }).await;
    let output = output.map_err(|error| upstream(format!("{error}.")))?;
    if output.ending != Ending::Succeeded {
        return Err(upstream(format!("gh {}", output.exit)).into());
    }
    let listed = serde_json::from_slice(&output.stdout);
    Ok(listed.map_err(|_| upstream("gh did not answer with a list of Codespaces."))?)
}
