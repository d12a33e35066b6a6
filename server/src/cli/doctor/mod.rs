//! `planroom doctor`: checks what a server with the same flags depends on, and changes nothing.

mod address;
mod database;
mod finding;
mod key;
mod local_model;
mod mail;
mod providers;

use anyhow::ensure;
use clap::Args;
use planroom_settings::config::Config;

use self::finding::{Finding, Report};
use super::ServeOptions;

#[derive(Args)]
pub struct DoctorOptions {
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    serve: ServeOptions,
}

pub async fn run(DoctorOptions { json, serve: options }: DoctorOptions) -> anyhow::Result<()> {
    let mut report = Report::new(json);
    let (finding, contents) = Box::pin(database::check(&options.storage)).await;
    report.add(finding);
    let (finding, vault) = key::check(&options.storage, contents.as_ref());
    report.add(finding);
    let running = address::check_listen(&options.settings, &mut report).await;
    report.add(address::check_public_url(&options.settings, running).await);
    if let Some(finding) = mail::check(&options.settings).await {
        report.add(finding);
    }

    let config = Config::load(options.config.as_deref());
    if let Err(error) = &config {
        let remedy = "Mend the file, or unset PLANROOM_CONFIG.";
        report.add(Finding::failed("config", format!("{error:#}"), remedy));
    }
    if let Some(choice) = &options.local.local_model {
        let data_dir = options.storage.data_dir.as_deref();
        report.add(local_model::check(choice, &options.local, data_dir));
    }
    let stored = contents.and_then(|contents| contents.providers);
    let checks = providers::check(&options, config.ok(), stored, vault, &mut report);
    Box::pin(checks).await?;

    let failures = report.finish();
    ensure!(failures == 0, "{failures} of the checks failed");
    Ok(())
}
