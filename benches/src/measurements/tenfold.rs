//! A table of what a program costs at one size and at ten times that.

use crate::statistics::{median, median_ratio};
use crate::{callgrind, figure};
use anyhow::{Context, Result, ensure};

pub const NODES: [usize; 2] = [1_000_000, 10_000_000];
const ROUNDS: usize = 5;

pub fn print_header() {
    println!("| | {} nodes | {} nodes | Ratio |\n|---|--:|--:|--:|", NODES[0], NODES[1]);
}

/// Counts the two cases, in millions of instructions.
pub fn print_instructions(label: &str, [small, large]: [usize; 2]) -> Result<()> {
    let count = |case| callgrind::count_case(case).map(|count| [count as f64 / 1e6]);
    print_row(label, &count(small)?, &count(large)?)
}

/// Runs the two cases in turns, and prints a row for each of these figures that they report.
pub fn print_figures(labels: &[impl AsRef<str>], [small, large]: [usize; 2]) -> Result<()> {
    let rounds = (0..ROUNDS).map(|_| Ok([figures(small)?, figures(large)?])).collect::<Result<Vec<_>>>()?;
    for label in labels.iter().map(AsRef::as_ref) {
        let [small, large] = [0, 1].map(|size| {
            let all = rounds.iter().flat_map(|round| round[size].lines()).filter_map(figure::parse);
            all.filter_map(|(name, value)| (name == label).then_some(value)).collect::<Vec<_>>()
        });
        print_row(label, &small, &large)?;
    }
    Ok(())
}

/// What one run of a case reports.
fn figures(case: usize) -> Result<String> {
    let output = callgrind::case_without_valgrind(case)?.output()?;
    let stderr = String::from_utf8(output.stderr)?;
    ensure!(output.status.success(), "the run ended with {}\n{stderr}", output.status);
    Ok(stderr)
}

fn print_row(label: &str, small: &[f64], large: &[f64]) -> Result<()> {
    let ratio = median_ratio(large, small).context("the runs reported no figures")?;
    let [small, large] = [small, large].map(|values| median(values.iter().copied()).unwrap_or_default());
    println!("| {label} | {small:.0} | {large:.0} | {ratio:.2} |");
    Ok(())
}
