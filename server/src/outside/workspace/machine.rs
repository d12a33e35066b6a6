//! A remote machine: what names it, and the one door through which anything runs on it.

use planroom_base::{
    child::{Launch, Program},
    error::Result,
};
use planroom_settings::config::workspaces::SshOffer;

use super::{
    codespace,
    loan::TokenLoan,
    shell::job::{Finished, ShellRun},
    sleep,
};
use crate::outside::workspace::Workspaces;

/// No terminal, no prompt, and nothing of the server's forwarded to the machine.
pub(super) const SSH_FLAGS: [&str; 3] = ["-T", "-a", "-x"];
const SSH_OPTIONS: [&str; 6] = [
    "BatchMode=yes",
    "ClearAllForwardings=yes",
    "RemoteCommand=none",
    "ConnectTimeout=15",
    "ServerAliveInterval=10",
    "LogLevel=ERROR",
];

#[derive(Debug, Clone)]
pub enum Machine {
    Ssh { name: String, offer: Box<SshOffer> },
    Codespace { name: String, loan: TokenLoan },
}

impl Machine {
    /// The same on every server and in every room, whichever folder or user an offer names.
    pub fn id(&self) -> String {
        match self {
            Self::Ssh { offer, .. } => offer.machine_id(),
            // With its lender, or anyone who knew the name could meddle with its row.
            Self::Codespace { name, loan } => format!("codespace:{}:{name}", loan.lender),
        }
    }

    /// Every tool, probe and citation of a remote workspace comes through here.
    pub(super) async fn run(
        &self,
        workspaces: &Workspaces,
        job: &ShellRun<'_>,
    ) -> Result<Finished> {
        sleep::while_awake(workspaces, self, Box::pin(self.connect(workspaces, job))).await
    }

    async fn connect(&self, workspaces: &Workspaces, job: &ShellRun<'_>) -> Result<Finished> {
        match self {
            Self::Ssh { offer, .. } => {
                Ok(job.run(ssh(&offer.host, offer.port, &offer.args)).await?)
            }
            Self::Codespace { name, loan } => codespace::run(workspaces, name, loan, job).await,
        }
    }
}

/// The operator's `args` come first, since `ssh` takes the first value that an option is given.
pub(super) fn ssh(host: &str, port: Option<u16>, args: &[String]) -> Launch {
    Launch::new(&Program::new("ssh"))
        .inherit(["HOME", "SSH_AUTH_SOCK"])
        .args(args)
        .args(port.map(|port| format!("-p{port}")))
        .args(SSH_FLAGS)
        .args(SSH_OPTIONS.iter().flat_map(|&option| ["-o", option]))
        .args(["--", host, "sh"])
}
