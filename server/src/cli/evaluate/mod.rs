//! `planroom evaluate`: puts everyday planning requests to a model, and prints how it did.

mod checks;
mod stage;

use std::time::Duration;

use anyhow::{bail, ensure};
use clap::{Args, ValueEnum, value_parser};
use planroom_evaluation::{
    cases::{Case, SUITE},
    run::{Outcome, Team},
};
use planroom_protocol::{ProviderName, ToolUse, Usage};

use self::stage::Stage;
use super::{ServeOptions, shutdown::Signals};

#[derive(Args)]
pub struct EvaluateOptions {
    /// A stored provider, on its shared key [default: the model that flags name, else the default]
    #[arg(long, value_name = "NAME")]
    provider: Option<ProviderName>,

    /// Only these cases or kinds, separated by commas. `tuning` and `held-out` name the two sets,
    /// and `check` the plans with planted faults.
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,

    /// How the model edits [default: as a connection test finds]
    #[arg(long, value_name = "WAY")]
    tool_use: Option<Way>,

    /// Fail if fewer than this share of the cases pass
    #[arg(long, value_name = "PERCENT", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u8).range(..=100))]
    at_least: u8,

    #[command(flatten)]
    serve: ServeOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Way {
    Native,
    Constrained,
}

pub async fn run(options: EvaluateOptions) -> anyhow::Result<()> {
    let EvaluateOptions { provider, only, tool_use, at_least, serve } = options;
    let (samples, only) = checks::choose(only);
    let cases = only.as_deref().map(choose).transpose()?.unwrap_or_default();
    let tool_use = tool_use.map(|way| match way {
        Way::Native => ToolUse::Native,
        Way::Constrained => ToolUse::Constrained,
    });
    let (mut signals, mut stage) = (Signals::listen()?, Stage::new()?);
    let work = async {
        let admin = stage.open(serve, provider, tool_use).await?;
        let team = Team::form(&admin).await?;
        let passed = if cases.is_empty() { 0 } else { score(&team, &cases).await? };
        if !samples.is_empty() {
            checks::score(&team, &samples).await?;
        }
        anyhow::Ok(passed)
    };
    let passed = tokio::select! {
        passed = Box::pin(work) => passed,
        () = signals.next() => Err(anyhow::anyhow!("the evaluation was interrupted")),
    };
    stage.close(&mut signals).await;
    ensure!(passed? * 100 >= usize::from(at_least) * cases.len(), "fewer than {at_least}% passed");
    Ok(())
}

fn choose(only: &[String]) -> anyhow::Result<Vec<&'static Case>> {
    let is_named = |case: &Case, name: &String| {
        let set = if case.held_out { "held-out" } else { "tuning" };
        [&case.name, &case.kind, set].contains(&name.as_str())
    };
    let all = || SUITE.cases.iter();
    if let Some(unknown) = only.iter().find(|name| !all().any(|case| is_named(case, name))) {
        let names = Vec::from_iter(all().map(|case| case.name.as_str())).join(", ");
        bail!("no case or kind is called {unknown:?}: the cases are {names}");
    }
    Ok(all().filter(|case| only.is_empty() || only.iter().any(|it| is_named(case, it))).collect())
}

/// Prints each case as it ends, and returns how many passed.
async fn score(team: &Team, cases: &[&Case]) -> anyhow::Result<usize> {
    let (mut passed, mut usage, mut took) = (Vec::<&Case>::new(), Usage::default(), Duration::ZERO);
    for case in cases {
        let outcome = team.try_case(case).await?;
        print(case, &outcome);
        passed.extend(outcome.fault.is_none().then_some(*case));
        (usage, took) = (usage + outcome.usage, took + outcome.took);
    }
    let held_out = cases.iter().filter(|case| case.held_out).count();
    println!(
        "\nScore: {} of {} ({}%)",
        passed.len(),
        cases.len(),
        passed.len() * 100 / cases.len()
    );
    if held_out > 0 {
        println!("Held out: {} of {held_out}", passed.iter().filter(|case| case.held_out).count());
    }
    let estimated = if usage.estimated { ", in part estimated" } else { "" };
    println!("Tokens: {} in, {} out{estimated}", usage.input, usage.output);
    println!("Time: {} s", took.as_secs());
    Ok(passed.len())
}

fn print(case: &Case, Outcome { fault, plan, said, calls, usage, took }: &Outcome) {
    let (verdict, tokens) = (if fault.is_some() { "FAIL" } else { "pass" }, usage.total());
    println!(
        "{verdict}  {:<20}{:<14}{tokens:>7} tokens{:>6} s",
        case.name,
        case.kind,
        took.as_secs()
    );
    let Some(fault) = fault else { return };
    // Escaped, so that a model's words cannot steer the terminal.
    println!("      Asked: {}\n      Fault: {}", case.request, printable(fault));
    calls.iter().for_each(|call| println!("      Call:  {}", printable(call)));
    println!("      Said:  {}", printable(said));
    if calls.len() > 1 && plan != case.plan() {
        println!("      Plan:  {}", printable(plan));
    }
}

fn printable(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(shown).collect()
}
