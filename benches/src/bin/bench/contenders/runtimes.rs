//! Other languages' collectors. Each has a program in `runtimes/`, and one setting for all workloads.

use super::Contender;
use crate::cargo;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tenure_benches::catalog::Workload;
use tenure_benches::job::Job;

/// A program and its arguments, separated by spaces.
type Line = &'static str;

#[derive(Clone, Copy)]
struct Runtime {
    name: &'static str,
    workloads: &'static [&'static str],
    source: &'static str,
    /// These all succeed if the runtime is installed, and their output changes with its version.
    probes: &'static [Line],
    /// This and `run` start in a directory that holds a copy of the source.
    build: Line,
    environment: &'static [(&'static str, &'static str)],
    run: Line,
}

const CLASSICS: &[&str] = &["binary-trees", "gcbench", "churn"];

const ALL: &[Runtime] = &[
    Runtime {
        name: "java",
        workloads: CLASSICS,
        source: "Peers.java",
        probes: &["javac -version", "java -version"],
        build: "javac Peers.java",
        environment: &[],
        run: "java -XX:+UseParallelGC -XX:+UseTransparentHugePages -Xms1g -Xmn512m -cp . Peers",
    },
    Runtime {
        name: "ghc",
        workloads: &["binary-trees"],
        source: "Peers.hs",
        probes: &["ghc --version"],
        build: "ghc -O2 -rtsopts -o peers Peers.hs",
        environment: &[("GHCRTS", "-A32m")],
        run: "./peers",
    },
    Runtime {
        name: "ocaml",
        workloads: CLASSICS,
        source: "peers.ml",
        probes: &["ocamlopt -version"],
        build: "ocamlopt -O3 -unsafe -inline 100 -o peers peers.ml",
        environment: &[("OCAMLRUNPARAM", "s=32M,o=200")],
        run: "./peers",
    },
    Runtime {
        name: "mono",
        workloads: CLASSICS,
        source: "Peers.cs",
        probes: &["mcs --version", "mono --version"],
        build: "mcs -optimize+ -out:peers.exe Peers.cs",
        environment: &[("MONO_GC_PARAMS", "nursery-size=128m")],
        run: "mono --gc=sgen peers.exe",
    },
    Runtime {
        name: "boehm",
        workloads: CLASSICS,
        source: "boehm.c",
        probes: &["cc -E -dM -include gc.h -x c -"],
        build: "cc -O2 -o peers boehm.c -lgc",
        environment: &[("GC_INITIAL_HEAP_SIZE", "256M")],
        run: "./peers",
    },
    Runtime {
        name: "go",
        workloads: CLASSICS,
        source: "peers.go",
        probes: &["go version"],
        build: "go build -o peers peers.go",
        environment: &[("GOGC", "400")],
        run: "./peers",
    },
];

pub fn contenders() -> impl Iterator<Item = Box<dyn Contender>> {
    ALL.iter().map(|&runtime| Box::new(runtime) as _)
}

impl Contender for Runtime {
    fn name(&self) -> String {
        self.name.to_owned()
    }

    fn setting(&self) -> Option<String> {
        let variables = self.environment.iter().map(|(name, value)| format!("{name}={value} "));
        Some(variables.collect::<String>() + self.run)
    }

    fn implements(&self, workload: &Workload) -> bool {
        self.workloads.contains(&workload.name)
    }

    fn prepare(&self, job: Job) -> Result<Option<Command>> {
        let Some(version) = self.version() else {
            return Ok(None);
        };
        self.build(&version).with_context(|| format!("cannot build runtimes/{}", self.source))?;
        let mut command = command(self.run);
        command.current_dir(self.directory()).envs(self.environment.iter().copied());
        command.arg(job.workload.name).arg(job.size.to_string());
        Ok(Some(command))
    }
}

impl Runtime {
    /// What the probes print, if the runtime is installed.
    fn version(&self) -> Option<Vec<u8>> {
        let outputs = self.probes.iter().map(|probe| {
            let output = command(probe).output().ok().filter(|output| output.status.success())?;
            Some([output.stdout, output.stderr].concat())
        });
        Some(outputs.collect::<Option<Vec<_>>>()?.concat())
    }

    fn directory(&self) -> PathBuf {
        cargo::package_dir().join("target/runtimes").join(self.name)
    }

    /// Does nothing if the last build had the same source, command and version.
    fn build(&self, version: &[u8]) -> Result<()> {
        let source = fs::read(cargo::package_dir().join("runtimes").join(self.source))?;
        let inputs = [&source, self.build.as_bytes(), version].concat();
        let directory = self.directory();
        let stamp = directory.join("inputs");
        if fs::read(&stamp).is_ok_and(|last| last == inputs) {
            return Ok(());
        }
        eprintln!("Building runtimes/{}", self.source);
        if directory.exists() {
            fs::remove_dir_all(&directory)?;
        }
        fs::create_dir_all(&directory)?;
        fs::write(directory.join(self.source), source)?;
        let output = command(self.build).current_dir(directory).output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{}` ended with {}\n{errors}", self.build, output.status);
        Ok(fs::write(stamp, inputs)?)
    }
}

fn command(line: Line) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().expect("a line starts with its program"));
    command.args(words);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtime_that_is_not_installed_is_absent() {
        let runtime = Runtime { probes: &["no-such-compiler --version"], ..ALL[0] };
        assert!(runtime.prepare("churn:1".parse().unwrap()).unwrap().is_none());
    }

    #[test]
    fn each_runtime_names_a_source_and_workloads_that_exist() {
        for runtime in ALL {
            assert!(cargo::package_dir().join("runtimes").join(runtime.source).is_file(), "{}", runtime.name);
            assert!(runtime.workloads.iter().all(|name| name.parse::<Job>().is_ok()), "{}", runtime.name);
        }
    }
}
