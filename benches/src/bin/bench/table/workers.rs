//! Compares tenure's one worker with two, and with gc-arena where it has the workload.

use crate::contenders;
use crate::output_check::OutputCheck;
use crate::report;
use crate::rounds::{self, Plan, Series};
use anyhow::{Result, ensure};
use tenure_benches::job::Job;

const ONE_WORKER: &str = "tenure-1-worker";
const ROWS: [&str; 4] = [ONE_WORKER, "tenure-2-workers", "gc-arena", "gc-arena+mimalloc"];
/// The runs without a peer are short, and the differences between them are small.
const ROUNDS_FACTOR_WITHOUT_PEER: usize = 3;

pub fn are_compared_in(job: Job) -> bool {
    job.workload.implementation(ONE_WORKER).is_some()
}

pub fn run(job: Job, plan: &Plan) -> Result<()> {
    let all = contenders::all();
    let rows = ROWS.iter().filter_map(|row| all.iter().find(|c| c.name() == *row && c.implements(job.workload)));
    let mut series = rows.map(|c| Series::prepare(&**c, job, &plan.tenure_options)).collect::<Result<Vec<_>>>()?;
    let rounds = plan.rounds.get() * if series.len() == 2 { ROUNDS_FACTOR_WITHOUT_PEER } else { 1 };
    let mut check = OutputCheck::for_job(job)?;
    rounds::run(job, &mut series, |name, output| check.check(name, output), rounds, plan.timeout);

    println!("\n## {job}\n\nRounds: {rounds}. A ratio is the row's figure over that of one worker.\n");
    println!("{}", report::table(&series, ONE_WORKER));
    let failures: Vec<_> = series.iter().filter_map(Series::failure).collect();
    ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}
