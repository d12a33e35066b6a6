//! The load benchmark of Planroom and its peers. Its README gives its method.
//!
//! All load but large files comes from one thread, which shares its counts without locks and leaves the other
//! cores to what is measured.

mod load;
mod options;
mod report;
mod system;
mod work;

use std::time::Instant;

use anyhow::{Result, bail, ensure};
pub use load::{Answer, Faults, Histogram, Ledger};
pub use options::Options;
use tokio::signal::unix::{SignalKind, signal};

use crate::{report::Report, system::Rig};

/// A missed target is only reported. A lost, doubled or misplaced message is an error.
pub fn run(options: &Options) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        let mut hangup = signal(SignalKind::hangup())?;
        // Dropping the work ends its processes and removes its files.
        tokio::select! {
            biased;
            _ = interrupt.recv() => bail!("interrupted"),
            _ = terminate.recv() => bail!("terminated"),
            _ = hangup.recv() => bail!("the terminal closed"),
            outcome = Box::pin(measure(options)) => outcome,
        }
    })
}

async fn measure(options: &Options) -> Result<()> {
    let began = Instant::now();
    let rig = Rig::start(options).await?;
    let mut report = Report::new(rig.describe().await?, options.quick);
    for work in options.works() {
        eprintln!("[{:>3} s] {}", began.elapsed().as_secs(), work.name());
        let outcome = work.run(&rig).await;
        if let Err(error) = &outcome {
            eprintln!("{} failed: {error:#}", work.name());
        }
        report.add(work.name(), outcome);
    }
    report.seconds = began.elapsed().as_secs();
    print!("{}", report.markdown());
    report.save(&options.out)?;
    eprintln!("The results are in {}.", options.out.display());
    ensure!(report.failures.is_empty(), "{} of the works failed", report.failures.len());
    Ok(())
}
