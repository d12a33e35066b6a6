//! Starts and stops a machine: a Codespace through `gh api`, a host by the operator's commands.

use std::time::Duration;

use planroom_base::{
    child::{Bounds, Ending, Launch, Program},
    error::{Error, Result},
};
use planroom_protocol::Refusal;
use planroom_settings::config::workspaces::{SleepCommands, SshOffer};
use serde::Deserialize;
use tokio::time::sleep;

use super::store::Claim;
use crate::outside::workspace::{
    Workspaces,
    codespace::gh,
    loan::TokenLoan,
    machine::{Machine, ssh},
    shell::job::probe,
    upstream,
};

const COMMAND_BOUNDS: Bounds = Bounds { output_bytes: 4 << 20, time: Duration::from_secs(240) };
const REQUEST_BOUNDS: Bounds = Bounds { output_bytes: 1 << 20, time: Duration::from_secs(30) };
const ASK_EVERY: Duration = Duration::from_secs(1);

const AVAILABLE: &str = "Available";
const STOPPED: [&str; 2] = ["Shutdown", "Archived"];
const STOPPING: &str = "ShuttingDown";
const BROKEN: [&str; 3] = ["Failed", "Deleted", "Moved"];
/// What `gh api` says when a Codespace that it is to start has been started already.
const STARTED_ALREADY: &str = "HTTP 409";
/// What `ssh` says of a host that it does not know. A refused login can pass as the host boots.
const UNKNOWN_HOST: &str = "Host key verification failed";

/// From GitHub's API, whose other fields are not those of `gh codespace list`.
#[derive(Deserialize)]
struct Described {
    state: String,
}

pub(super) async fn is_up(workspaces: &Workspaces, machine: &Machine) -> Result<bool> {
    Ok(match machine {
        Machine::Ssh { offer, .. } => reach(offer).await.is_ok(),
        Machine::Codespace { name, loan } => state(workspaces, name, loan).await? == AVAILABLE,
    })
}

/// Returns once the machine answers. One that runs already is not counted as woken by this server.
pub(super) async fn start(claim: &Claim, machine: &Machine) -> Result<()> {
    match machine {
        Machine::Ssh { offer, .. } => start_host(claim, offer).await,
        Machine::Codespace { name, loan } => start_codespace(claim, name, loan).await,
    }
}

async fn start_host(claim: &Claim, offer: &SshOffer) -> Result<()> {
    if reach(offer).await.is_ok() {
        return Ok(());
    }
    starting(claim, "Running its wake command.".to_owned()).await?;
    command(&commands(&claim.workspaces, &offer.machine_id())?.wake).await?;
    starting(claim, "Waiting for SSH to answer.".to_owned()).await?;
    while let Err(refusal) = reach(offer).await {
        if refusal.message.contains(UNKNOWN_HOST) {
            return Err(refusal.into());
        }
        starting(claim, format!("Waiting for SSH to answer. {}", refusal.message)).await?;
        sleep(ASK_EVERY).await;
    }
    Ok(())
}

async fn reach(offer: &SshOffer) -> Result<(), Refusal> {
    probe(ssh(&offer.host, offer.port, &offer.args)).await
}

pub(super) async fn stop_host(workspaces: &Workspaces, id: &str) -> Result<()> {
    command(&commands(workspaces, id)?.pause).await
}

pub(super) async fn stop_codespace(
    workspaces: &Workspaces,
    name: &str,
    loan: &TokenLoan,
) -> Result<()> {
    let state = state(workspaces, name, loan).await?;
    if state == STOPPING || STOPPED.contains(&state.as_str()) {
        return Ok(());
    }
    request(workspaces, loan, "POST", &format!("{name}/stop")).await.map(drop)
}

/// One that is still shutting down cannot be started, so it is waited for.
async fn start_codespace(claim: &Claim, name: &str, loan: &TokenLoan) -> Result<()> {
    let (workspaces, mut started) = (&claim.workspaces, false);
    loop {
        let state = state(workspaces, name, loan).await?;
        if state == AVAILABLE {
            return Ok(());
        }
        let says = format!("GitHub gives its state as {state}.");
        if BROKEN.contains(&state.as_str()) {
            return Err(upstream(says).into());
        }
        if !started && STOPPED.contains(&state.as_str()) {
            starting(claim, "Asking GitHub to start it.".to_owned()).await?;
            match request(workspaces, loan, "POST", &format!("{name}/start")).await {
                Err(Error::Refused(refusal)) if refusal.message.contains(STARTED_ALREADY) => {}
                outcome => outcome.map(drop)?,
            }
            started = true;
        } else {
            claim.write(move |row, _| row.detail = Some(says)).await?;
            sleep(ASK_EVERY).await;
        }
    }
}

async fn starting(claim: &Claim, progress: String) -> Result<()> {
    if claim.write(move |row, facts| row.starting(progress, facts)).await? {
        return Ok(());
    }
    Err(upstream("Another server has taken over.").into())
}

async fn state(workspaces: &Workspaces, name: &str, loan: &TokenLoan) -> Result<String> {
    let answer = request(workspaces, loan, "GET", name).await?;
    let state = serde_json::from_slice::<Described>(&answer).map(|it| it.state).unwrap_or_default();
    if !(1..=32).contains(&state.len()) || !state.chars().all(|c| c.is_ascii_alphabetic()) {
        return Err(upstream("gh did not answer with the Codespace's state.").into());
    }
    Ok(state)
}

async fn request(
    workspaces: &Workspaces,
    loan: &TokenLoan,
    method: &str,
    path: &str,
) -> Result<Vec<u8>> {
    let borrowed = loan.borrow(workspaces).await?;
    let path = format!("user/codespaces/{path}");
    let gh = gh(workspaces, &loan.lender, borrowed.secret()?)?;
    let launch = gh.args(["api", "--method", method, path.as_str()]);
    borrowed.during(finish("gh", launch, REQUEST_BOUNDS)).await
}

fn commands<'a>(workspaces: &'a Workspaces, id: &str) -> Result<&'a SleepCommands> {
    let commands = workspaces.config.sleep_commands(id);
    Ok(commands.ok_or_else(|| upstream("This server has no commands for it."))?)
}

async fn command(program: &Program) -> Result<()> {
    let launch = Launch::new(program).inherit(["HOME", "SSH_AUTH_SOCK"]);
    finish("The operator's command", launch, COMMAND_BOUNDS).await.map(drop)
}

/// Only stderr is quoted, since that is what is scrubbed of secrets.
async fn finish(what: &str, launch: Launch, bounds: Bounds) -> Result<Vec<u8>> {
    let output = launch.run(b"", bounds).await.map_err(|error| upstream(format!("{error}.")))?;
    let cause = match output.ending {
        Ending::Succeeded => return Ok(output.stdout),
        Ending::Failed => output.exit.to_string(),
        Ending::TimedOut => format!("took more than {} s.", bounds.time.as_secs()),
        Ending::TooMuchOutput => format!("printed more than {} bytes.", bounds.output_bytes),
    };
    Err(upstream(format!("{what} {cause}").replace('\0', " ")).into())
}
