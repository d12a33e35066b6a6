//! The command line, and the life of the process behind it.

mod allocator;
mod backup;
mod completions;
mod confine;
mod doctor;
mod evaluate;
mod key;
mod local_model;
mod model;
mod options;
mod reset_password;
mod secret_files;
mod serve;
mod shutdown;
mod telemetry;
mod visit;

use std::{env, process::ExitCode, time::Duration};

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use planroom_agents::bridge;
use planroom_base::{child::Confinement, tls};
use planroom_files::document;

use self::options::ServeOptions;

/// How long the exit waits for blocking work, such as a name lookup that hangs.
const EXIT_DEADLINE: Duration = Duration::from_secs(1);

/// A self-hosted server where a team and one AI Planner work out a plan together.
#[derive(Parser)]
#[command(name = "planroom", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: ServeOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server (the default)
    Serve(Box<ServeOptions>),
    /// Write the whole database to one file, while servers run or not
    Backup(backup::BackupOptions),
    /// Load a backup into an empty database
    Restore(backup::RestoreOptions),
    /// Check the database, the key, providers, agents and the public URL, and say what to mend
    Doctor(Box<doctor::DoctorOptions>),
    /// Put everyday planning requests to a model, and print how many it gets right
    Evaluate(Box<evaluate::EvaluateOptions>),
    /// Give an account a new password, or print a link with which its holder chooses one
    ResetPassword(reset_password::ResetOptions),
    /// Encrypt every stored secret with a new secret key
    RotateKey(key::RotateOptions),
    /// After the secret key is lost for good: delete what it encrypted, and use the present one
    ForgetSecrets(key::ForgetOptions),
    #[command(flatten)]
    Terminal(planroom_terminal::Command),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Started by an outside agent, to reach the room's tools
    #[command(hide = true, name = bridge::COMMAND)]
    AgentBridge,
    /// Started by the server, to run a program that can open only the files named
    #[command(hide = true, name = Confinement::COMMAND)]
    Confine(confine::ConfineOptions),
    /// Started by the server, to read the text of a PDF or a Word file within limits
    #[command(hide = true, name = document::COMMAND)]
    ReadDocument,
}

pub fn main() -> ExitCode {
    allocator::configure();
    match read_command().and_then(run) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn read_command() -> anyhow::Result<Command> {
    let command = Arguments::command();
    let words = secret_files::arguments(&command)?;
    let matches = command
        .mut_args(ignore_empty_variable)
        .mut_subcommands(|command| command.mut_args(ignore_empty_variable))
        .get_matches_from(words);
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    Ok(arguments.command.unwrap_or(Command::Serve(Box::new(arguments.serve))))
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    tls::install();
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = match command {
        Command::Serve(options) => runtime.block_on(serve::run(*options)),
        Command::Backup(options) => runtime.block_on(backup::backup(options)),
        Command::Restore(options) => runtime.block_on(backup::restore(options)),
        Command::Doctor(options) => runtime.block_on(doctor::run(*options)),
        Command::Evaluate(options) => runtime.block_on(evaluate::run(*options)),
        Command::ResetPassword(options) => runtime.block_on(reset_password::run(options)),
        Command::RotateKey(options) => runtime.block_on(key::rotate(options)),
        Command::ForgetSecrets(options) => runtime.block_on(key::forget(options)),
        Command::Terminal(command) => return Ok(command.run()),
        Command::Completions { shell } => completions::print(shell, Arguments::command()),
        Command::Confine(options) => confine::run(&options).map(drop),
        Command::ReadDocument => return document::reader::run(),
        Command::AgentBridge => runtime.block_on(bridge::run()),
    };
    runtime.shutdown_timeout(EXIT_DEADLINE);
    outcome.map(|()| ExitCode::SUCCESS)
}

/// Compose files and `.env` files leave a variable empty to mean that it is not set.
fn ignore_empty_variable(argument: Arg) -> Arg {
    let empty = argument.get_env().and_then(env::var_os).is_some_and(|value| value.is_empty());
    if empty { argument.env(None) } else { argument }
}
