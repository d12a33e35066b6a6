//! Runs the research jobs that are leased to this server, each from its first step to its document.

mod conversation;
mod lease;
mod parts;
mod sources;

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use planroom_base::task;
use planroom_protocol::Refusal;
use tokio::{sync::mpsc, time::sleep};

use self::lease::{ResearchLease, Write};
use crate::{
    accounts::credential::funding::Funded,
    planning::{
        Planning,
        job::JobScope,
        leased,
        research::{Findings, jobs::ResearchRun},
    },
};

#[derive(Clone, Copy)]
struct Running<'a> {
    planning: &'a Planning,
    lease: &'a ResearchLease,
    funded: &'a Funded,
    for_guest: bool,
}

pub fn start(planning: &Planning, mut orders: mpsc::UnboundedReceiver<ResearchRun>) {
    let planning = planning.clone();
    task::spawn(async move {
        while let Some(order) = orders.recv().await {
            planning.lifetime.spawn(run(planning.clone(), order));
        }
    });
}

async fn run(planning: Planning, order: ResearchRun) {
    let ResearchRun { funded, for_guest, number, run, brief, web } = order;
    let (rooms, seconds) = (planning.content.rooms.clone(), planning.settings.turn_seconds);
    let job = JobScope::new(rooms, funded.room.id.clone(), run, seconds);
    let lease = Arc::new(ResearchLease::new(job, number));
    let work = async {
        let funded = funded.sized(&planning.accounts).await;
        let running = Running { planning: &planning, lease: &lease, funded: &funded, for_guest };
        let claim = funded.claim(&planning.accounts, &lease.job.run);
        let used = || lease.job.meter.total().total();
        claim.during(used, research(running, &brief, web).boxed()).await
    };
    let out_of_time = sleep(Duration::from_secs(seconds.into()));
    leased::run(&lease, &planning.lifetime.closing, out_of_time, work).await;
}

async fn research(
    running: Running<'_>,
    brief: &str,
    mut web: Option<Findings>,
) -> Result<Findings, Refusal> {
    if web.is_none() {
        web = parts::search_web(running, brief).await?;
        if let Some(found) = &web {
            running.lease.write(Write::Web(found.clone())).await?;
        }
    }
    parts::write_report(running, brief, web).await
}
