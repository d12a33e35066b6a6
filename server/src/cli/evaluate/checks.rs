//! Prints how a model does at checking plans.

use std::time::Duration;

use planroom_evaluation::{
    checks::{CHECKS, Checked, KIND, Sample},
    run::Team,
};
use planroom_protocol::Usage;

use super::printable;

/// Takes the names of these plans out of `only`. `None` in its place means that none is left.
pub fn choose(mut only: Vec<String>) -> (Vec<&'static Sample>, Option<Vec<String>>) {
    let is_named = |sample: &Sample, name: &String| name == KIND || *name == sample.name();
    let (all, is_everything) = (|| CHECKS.plans.iter(), only.is_empty());
    let chosen = all().filter(|it| is_everything || only.iter().any(|name| is_named(it, name)));
    let chosen = chosen.collect();
    only.retain(|name| !all().any(|sample| is_named(sample, name)));
    (chosen, (is_everything || !only.is_empty()).then_some(only))
}

pub async fn score(team: &Team, samples: &[&'static Sample]) -> anyhow::Result<()> {
    let (mut planted, mut found, mut invented) = (0, 0, 0);
    let (mut usage, mut took) = (Usage::default(), Duration::ZERO);
    for &sample in samples {
        let checked = sample.check(team).await?;
        print(sample, &checked);
        planted += sample.planted.len();
        found += sample.planted.len() - checked.missed.len();
        invented += checked.invented.len();
        (usage, took) = (usage + checked.usage, took + checked.took);
    }
    println!("\nChecks: found {found} of {planted} planted faults, and invented {invented}");
    println!("Tokens: {} in, {} out\nTime: {} s", usage.input, usage.output, took.as_secs());
    Ok(())
}

fn print(sample: &Sample, Checked { missed, invented, failure, usage, took }: &Checked) {
    let planted = sample.planted.len();
    println!(
        "      {:<20}found {} of {planted}, invented {}{:>7} tokens{:>6} s",
        sample.name(),
        planted - missed.len(),
        invented.len(),
        usage.total(),
        took.as_secs()
    );
    failure.iter().for_each(|cause| println!("      Failed:   {}", printable(cause)));
    missed.iter().for_each(|it| println!("      Missed:   {:?} at {:?}", it.kind, it.on));
    for thread in invented {
        println!("      Invented: at {:?}: {}", thread.quote, printable(&thread.comment.text));
    }
}
