//! The `table` subcommand: every figure about speed, from one command.

mod chart;
mod lox;
mod matrix;
mod race;
mod standing;
mod workers;

use crate::contenders::BASELINE;
use crate::measure;
use crate::rounds::Plan;
use anyhow::{Result, anyhow, ensure};
use standing::Column;
use std::path::PathBuf;
use tenure_benches::catalog;
use tenure_benches::job::Job;
use tenure_benches::measurements::{self, Measurement};

const LARGE_TREES: Job = Job { workload: &catalog::BINARY_TREES, size: 21 };
const AFTER_THROUGHPUT: [&str; 7] = ["pause", "list", "tiny", "scaling", "serial-share", "lox", "instructions"];

#[derive(clap::Args)]
pub struct Args {
    /// The sections to run: `throughput`, `lox`, a WORKLOAD[:SIZE] or a measurement [default: the whole table]
    #[arg(value_name = "SECTION", value_parser = parse_section)]
    sections: Vec<Section>,

    /// Draw the time ratios of the throughput table in this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,

    /// Time the Lox example and loxcraft on the .lox programs in this folder
    #[arg(long, value_name = "FOLDER")]
    lox: Option<PathBuf>,

    /// Stop a peer's run at this multiple of tenure's time in that round
    #[arg(long, value_name = "MULTIPLE", default_value = "8", value_parser = clap::value_parser!(u32).range(2..))]
    cut_off: u32,

    /// Let every run finish
    #[arg(long, conflicts_with = "cut_off")]
    no_cut_off: bool,

    #[command(flatten)]
    plan: Plan,
}

#[derive(Clone)]
enum Section {
    Throughput(Vec<Job>),
    Workers(Job),
    Measurement(&'static Measurement),
    Lox,
}

fn parse_section(text: &str) -> Result<Section> {
    if let Ok(measurement) = measurements::find(text) {
        return Ok(Section::Measurement(measurement));
    }
    Ok(match text {
        "lox" => Section::Lox,
        "throughput" => Section::Throughput(throughput_jobs()),
        _ => match text.parse().map_err(|error| anyhow!("{error}; or name `throughput`, `lox` or a measurement"))? {
            job if workers::are_compared_in(job) => Section::Workers(job),
            job => Section::Throughput(vec![job]),
        },
    })
}

fn throughput_jobs() -> Vec<Job> {
    let defaults = catalog::ALL.iter().filter(|w| w.compared_by_default);
    let mut jobs: Vec<_> = defaults.map(Job::at_default_size).collect();
    jobs.insert(1, LARGE_TREES);
    jobs
}

fn whole_table() -> Result<Vec<Section>> {
    ["throughput"].into_iter().chain(AFTER_THROUGHPUT).map(parse_section).collect()
}

pub fn run(args: Args) -> Result<()> {
    let sections = if args.sections.is_empty() { whole_table()? } else { args.sections.clone() };
    let jobs: Vec<Job> = sections
        .iter()
        .flat_map(|section| if let Section::Throughput(jobs) = section { &jobs[..] } else { &[] })
        .copied()
        .collect();
    ensure!(args.chart.is_none() || !jobs.is_empty(), "`--chart` needs a throughput workload");
    // Read now, so that a wrong path does not wait behind a long run.
    let programs = args.lox.as_deref().map(lox::programs).transpose()?;

    let plan = &args.plan;
    println!("{}", plan.tenure_options.describe());
    println!("Rounds: {}. Each figure is a median over the rounds.", plan.rounds);
    let mut failures = Vec::new();
    if !jobs.is_empty() {
        throughput(&jobs, &args, &mut failures)?;
    }
    for section in sections {
        let result = match section {
            Section::Throughput(_) => continue,
            Section::Workers(job) => workers::run(job, plan),
            Section::Measurement(measurement) => measure::take(measurement, &plan.tenure_options),
            Section::Lox => lox::run(programs.as_deref(), plan),
        };
        failures.extend(result.err().map(|error| format!("{error:#}")));
    }
    ensure!(failures.is_empty(), "these runs failed:\n{}", failures.join("\n"));
    Ok(())
}

fn throughput(jobs: &[Job], args: &Args, failures: &mut Vec<String>) -> Result<()> {
    let cut_off = (!args.no_cut_off).then_some(args.cut_off);
    println!("\n## Throughput\n\nA ratio is the peer's figure over {BASELINE}'s: above 1, {BASELINE} is ahead.\n");
    let mut columns: Vec<Column> = Vec::new();
    for &job in jobs {
        let is_smaller = |other: Job| other.workload.name == job.workload.name && other.size < job.size;
        let entrants = race::run(job, columns.iter().rfind(|column| is_smaller(column.job)), cut_off, &args.plan)?;
        failures.extend(entrants.iter().filter_map(|entrant| entrant.series.failure()));
        let column = Column::new(job, &entrants, cut_off);
        println!("- {}", matrix::summary(&column));
        columns.push(column);
    }
    matrix::print(&columns);
    if let Some(path) = &args.chart {
        failures.extend(chart::write(path, &columns).err().map(|error| format!("{error:#}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_of_the_whole_table_exists() {
        let sections = whole_table().unwrap();
        assert_eq!(sections.iter().filter(|section| matches!(section, Section::Workers(_))).count(), 3);
    }
}
