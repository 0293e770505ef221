//! The `compare` subcommand.

use crate::contenders::{self, BASELINE, Contender};
use crate::output_check::OutputCheck;
use crate::rounds::{self, Plan, Series};
use crate::tenure_options::TenureOptions;
use crate::{plot, report};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use tenure_benches::catalog;
use tenure_benches::job::Job;

#[derive(clap::Args)]
pub struct Args {
    /// The workloads to run [default: those that `list` marks]
    #[arg(value_name = "WORKLOAD[:SIZE]")]
    jobs: Vec<Job>,

    /// The peers to run beside tenure, separated by commas [default: all]
    #[arg(long, value_delimiter = ',')]
    peers: Option<Vec<String>>,

    /// Draw the pauses of the `latency` workload in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    plan: Plan,
}

pub fn run(args: Args) -> Result<()> {
    let plottable = args.jobs.iter().filter(|job| times_pauses(job)).count();
    ensure!(args.plot.is_none() || plottable == 1, "`--plot` needs the `latency` workload, at one size");
    let contenders = match &args.peers {
        Some(peers) => contenders::select(peers)?,
        None => contenders::all(),
    };
    // Build everything first, so that a broken build does not wait behind a long run.
    let mut prepared = Vec::new();
    for job in args.jobs_or_default() {
        let series = prepare(job, &contenders, &args.plan.tenure_options)?;
        prepared.push((job, series, OutputCheck::for_job(job)?));
    }

    println!("{}", args.plan.tenure_options.describe());
    println!("Rounds: {}. Each figure is a median over the rounds.", args.plan.rounds);
    println!("A ratio is the row's figure over {BASELINE}'s: above 1, {BASELINE} is ahead.");
    let mut failures = Vec::new();
    for (job, mut series, mut check) in prepared {
        rounds::run(
            job,
            &mut series,
            |name, output| check.check(name, output),
            args.plan.rounds.get(),
            args.plan.timeout,
        );
        println!("\n## {job}\n\n{}", report::table(&series, BASELINE));
        if let Some(source) = check.source() {
            println!("\nOutputs were checked against {source}.");
        }
        if let Some(path) = args.plot.as_ref().filter(|_| times_pauses(&job)) {
            failures.extend(plot::write(path, job, &series).err().map(|error| format!("{error:#}")));
        }
        failures.extend(series.iter().filter_map(Series::failure));
    }
    ensure!(failures.is_empty(), "these runs failed:\n{}", failures.join("\n"));
    Ok(())
}

fn times_pauses(job: &Job) -> bool {
    job.workload.name == catalog::LATENCY.name
}

impl Args {
    fn jobs_or_default(&self) -> Vec<Job> {
        if !self.jobs.is_empty() {
            return self.jobs.clone();
        }
        let defaults = catalog::ALL.iter().filter(|w| w.compared_by_default);
        defaults.map(Job::at_default_size).collect()
    }
}

fn prepare(job: Job, contenders: &[Box<dyn Contender>], options: &TenureOptions) -> Result<Vec<Series>> {
    contenders
        .iter()
        .filter(|contender| contender.implements(job.workload))
        .map(|contender| Series::prepare(&**contender, job, options))
        .collect()
}
