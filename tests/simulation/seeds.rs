//! Runs the simulation over many seeds, and replays the first that fails.

use std::{
    env, panic,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::Instant,
};

use crate::cluster::{Coverage, World};

const SEEDS: u64 = 2_000;
/// Fewer seeds than this may miss a rare path by chance.
const SEEDS_FOR_COVERAGE: u64 = 1_000;

fn variable(name: &str) -> Option<u64> {
    let text = env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}")))
}

#[test]
fn every_promise_holds_under_faults() {
    if let Some(seed) = variable("SIMULATION_SEED") {
        World::new(seed).traced().run();
        return;
    }
    let seeds = variable("SIMULATION_SEEDS").unwrap_or(SEEDS);
    let started = Instant::now();
    let coverage = explore(seeds).unwrap_or_else(|seed| {
        let _ = panic::catch_unwind(|| drop(World::new(seed).traced().run()));
        panic!("replay it: SIMULATION_SEED={seed} cargo test --test simulation every_promise");
    });
    let rate = seeds as f64 / started.elapsed().as_secs_f64();
    println!("{coverage}{seeds} seeds, {rate:.0} a second");
    let missed = coverage.missed();
    assert!(seeds < SEEDS_FOR_COVERAGE || missed.is_empty(), "no seed reached {missed:?}");
}

#[test]
fn a_seed_always_gives_the_same_run() {
    let run = |seed| {
        let world = World::new(seed).run();
        (world.database.entries, world.coverage)
    };
    for seed in 0..10 {
        assert_eq!(run(seed), run(seed));
    }
    assert_ne!(run(0), run(1));
}

/// Shares the seeds among the cores. The error is the lowest seed that failed.
fn explore(seeds: u64) -> Result<Coverage, u64> {
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(seeds));
    let work = || {
        let mut coverage = Coverage::default();
        loop {
            let seed = next.fetch_add(1, Relaxed);
            if seed >= end.load(Relaxed) {
                return coverage;
            }
            match panic::catch_unwind(|| World::new(seed).run().coverage) {
                Ok(more) => coverage.add(&more),
                Err(_) => drop(end.fetch_min(seed, Relaxed)),
            }
        }
    };
    let mut coverage = Coverage::default();
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().for_each(|worker| coverage.add(&worker.join().unwrap()));
    });
    match end.into_inner() {
        failed if failed < seeds => Err(failed),
        _ => Ok(coverage),
    }
}
