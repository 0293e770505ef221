//! The Rust memory managers. Each peer runs on both allocators, as most spend their time in `malloc`.

use super::{BASELINE, Contender};
use crate::cargo;
use anyhow::Result;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use tenure_benches::catalog::{self, Workload};
use tenure_benches::job::Job;

/// A binary that holds every workload, on one global allocator.
pub struct Runner {
    binary: &'static str,
    profile: &'static str,
    name_suffix: &'static str,
    built: OnceLock<PathBuf>,
}

pub static SYSTEM: Runner = Runner::new("runner", "release", "");
pub static NO_LTO: Runner = Runner::new("runner", "no-lto", "");
static MIMALLOC: Runner = Runner::new("runner-mimalloc", "release", "+mimalloc");

impl Runner {
    const fn new(binary: &'static str, profile: &'static str, name_suffix: &'static str) -> Runner {
        Runner { binary, profile, name_suffix, built: OnceLock::new() }
    }

    /// Builds the binary on first use.
    pub fn command(&self) -> Result<Command> {
        if let Some(path) = self.built.get() {
            return Ok(Command::new(path));
        }
        let path = cargo::build(self.binary, self.profile)?;
        Ok(Command::new(self.built.get_or_init(|| path)))
    }
}

/// A manager whose name starts with one of these is a setting of that peer.
const WITH_SETTINGS: [&str; 4] = ["gc-arena", "boa_gc", "dumpster", "safe-gc"];

struct RustContender {
    manager: &'static str,
    runner: &'static Runner,
}

impl Contender for RustContender {
    fn name(&self) -> String {
        format!("{}{}", self.manager, self.runner.name_suffix)
    }

    fn peer(&self) -> String {
        if self.is_reference() {
            return self.name();
        }
        WITH_SETTINGS.into_iter().find(|peer| self.manager.starts_with(peer)).unwrap_or(self.manager).to_owned()
    }

    fn is_reference(&self) -> bool {
        matches!(self.manager, "box" | "rc")
    }

    fn implements(&self, workload: &Workload) -> bool {
        workload.implementation(self.manager).is_some()
    }

    fn prepare(&self, job: Job) -> Result<Option<Command>> {
        let mut command = self.runner.command()?;
        command.arg(self.manager).arg(job.to_string());
        Ok(Some(command))
    }
}

pub fn contenders() -> Vec<Box<dyn Contender>> {
    let mut contenders: Vec<Box<dyn Contender>> = Vec::new();
    for manager in managers() {
        let mut add = |runner| contenders.push(Box::new(RustContender { manager, runner }));
        add(&SYSTEM);
        // Tenure maps its own memory, whatever its options.
        if !manager.starts_with(BASELINE) {
            add(&MIMALLOC);
        }
    }
    contenders
}

/// Every manager that implements some workload, in order of first mention.
fn managers() -> Vec<&'static str> {
    let mut managers = Vec::new();
    for &(manager, _) in catalog::ALL.iter().flat_map(|w| w.implementations) {
        if !managers.contains(&manager) {
            managers.push(manager);
        }
    }
    managers
}
