//! One run: load and faults together, then quiet, a fresh read and the checks.

use futures_util::future::join_all;
use rand::prelude::*;
use tokio::time::{Instant, sleep, timeout};

use crate::{
    check::{Breach, Evidence, Findings},
    load::{
        api::Api,
        room::{FreshRead, Room, furnish},
        script::Script,
    },
    options::Options,
    progress::{POLL, Progress, STUCK_AFTER},
    report,
    system::{System, schedule},
};

/// Returns whether every promise held.
pub async fn run(&Options { sends, faults, seed, .. }: &Options) -> bool {
    println!("seed {seed}: at least {sends} sends under {faults} faults");
    let mut random = SmallRng::seed_from_u64(seed);
    let faults = schedule::deal(faults, sends, &mut random);
    let mut system = System::start().await;
    let script = Script::start(SmallRng::seed_from_u64(random.random())).await;
    let api = Api::new(system.doors());
    let (mut rooms, mut lender) = furnish(&api, &script.model, &mut random).await;
    let (progress, mut findings, started) =
        (Progress::default(), Findings::default(), Instant::now());

    let conduct = async {
        tokio::join!(system.suffer(&faults, &progress), progress.reach(sends.into()));
        // Without one whole turn, the checks of turns would pass on nothing.
        let healed = Instant::now();
        while !progress.answered.get() && healed.elapsed() < STUCK_AFTER {
            sleep(POLL).await;
        }
        progress.settling.set(true);
    };
    let story = async {
        let clients = join_all(rooms.iter_mut().map(|room| room.work(&progress)));
        tokio::select! {
            _ = async { tokio::join!(conduct, clients, lender.work(&api, &progress)) } => {}
            () = progress.stalled() => findings.add(Breach::Stuck, "clients got no more answers"),
        }
        progress.settling.set(true);
        settle(&mut rooms, &api, &progress, &mut findings).await
    };
    let reads = tokio::select! {
        reads = story => reads,
        never = script.serve(&progress) => match never {},
    };

    if !progress.answered.get() {
        findings.add(Breach::Stuck, "the Planner finished no turn");
    }
    for accident in system.accidents() {
        findings.add(Breach::Unexpected, accident);
    }
    let (exchanges, withdrawn) = (&script.exchanges.take(), &lender.withdrawn);
    for (room, fresh) in rooms.iter().zip(&reads) {
        Evidence { room, fresh, exchanges, withdrawn }.check(&mut findings);
    }
    report::load(&rooms, &reads, withdrawn.len(), started.elapsed());
    report::faults(&faults, progress.faults.get());
    report::findings(&findings);
    if !findings.is_empty() {
        println!("The servers' logs are in {}", system.keep_logs().display());
    }
    findings.is_empty()
}

/// Lets the queues run out, reads each room afresh, and gives its clients time to come as far.
async fn settle(
    rooms: &mut [Room],
    api: &Api,
    progress: &Progress,
    findings: &mut Findings,
) -> Vec<FreshRead> {
    if timeout(STUCK_AFTER, join_all(rooms.iter().map(|room| room.idle(api)))).await.is_err() {
        findings.add(Breach::Stuck, "a room stays busy");
    }
    let reads = join_all(rooms.iter().map(|room| room.read(api))).await;
    let clients = rooms.iter_mut().zip(&reads).map(|(room, fresh)| room.catch_up(fresh, progress));
    // The checks name whoever did not get there.
    let _ = timeout(STUCK_AFTER, join_all(clients)).await;
    reads
}
