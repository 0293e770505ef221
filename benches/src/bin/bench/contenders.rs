//! What can be compared: anything that runs a workload as a process.

mod runtimes;
pub mod rust;

use anyhow::{Result, ensure};
use std::process::Command;
use tenure_benches::catalog::Workload;
use tenure_benches::job::Job;

/// The contender that every ratio is taken against.
pub const BASELINE: &str = "tenure";

pub trait Contender {
    fn name(&self) -> String;

    /// The table shows the fastest of the contenders that are settings of one peer.
    fn peer(&self) -> String {
        self.name()
    }

    /// Whether it is a yardstick, whose runs the table never cuts off.
    fn is_reference(&self) -> bool {
        false
    }

    /// How it is set up, if its name does not say.
    fn setting(&self) -> Option<String> {
        None
    }

    fn implements(&self, workload: &Workload) -> bool;

    /// Builds whatever is needed, and returns a command that prints the job's output. There is none
    /// if the contender is not installed.
    fn prepare(&self, job: Job) -> Result<Option<Command>>;
}

pub fn all() -> Vec<Box<dyn Contender>> {
    rust::contenders().into_iter().chain(runtimes::contenders()).collect()
}

/// The baseline and the named peers.
pub fn select(peers: &[String]) -> Result<Vec<Box<dyn Contender>>> {
    let mut contenders = all();
    let known: Vec<_> = contenders.iter().map(|c| c.name()).collect();
    for peer in peers {
        ensure!(known.contains(peer), "no peer is named `{peer}`; there are {}", known.join(", "));
    }
    contenders.retain(|c| c.name() == BASELINE || peers.contains(&c.name()));
    Ok(contenders)
}
