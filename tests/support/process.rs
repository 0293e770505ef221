//! Tests that need a process of their own: to abort, to print, or to measure or limit the process.

use crate::platform::emulator;
use std::{
    env,
    io::{BufRead, BufReader},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
};

const IS_CHILD: &str = "TENURE_TEST_IS_CHILD";

/// How a child process ended.
#[derive(Debug)]
pub struct ChildRun {
    pub status: ExitStatus,
    pub stderr: String,
}

impl ChildRun {
    /// Waits for `child`, of whose standard error `stderr` has been read.
    fn of(child: Child, stderr: String) -> Self {
        let output = child.wait_with_output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("running 1 test"), "the child did not find its test");
        Self { status: output.status, stderr: stderr + &String::from_utf8_lossy(&output.stderr) }
    }

    #[track_caller]
    pub fn assert_success(&self) {
        assert!(self.status.success(), "{}:\n{}", self.status, self.stderr);
    }

    /// Asserts that the process ended by `abort`, and not by a failed test, after printing `text`.
    #[track_caller]
    pub fn assert_aborted(&self, text: &str) {
        let aborted = !self.status.success() && self.status.code() != Some(101);
        assert!(aborted && self.stderr.contains(text), "{}:\n{}", self.status, self.stderr);
    }
}

/// Runs the calling test again in a new process whose `TENURE_OPTIONS` is `options`. There this
/// call runs `body` and ends the process.
pub fn in_child(options: &str, body: impl FnOnce()) -> ChildRun {
    ChildRun::of(start_child(options, body), String::new())
}

/// As [`in_child`], and the child's standard input ends once its standard error has had a line with `cue`.
pub fn in_child_with_cue(options: &str, cue: &str, body: impl FnOnce()) -> ChildRun {
    let mut child = start_child(options, body);
    let mut stderr = String::new();
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        child.stdin.take_if(|_| line.contains(cue));
        stderr += &(line + "\n");
    }
    ChildRun::of(child, stderr)
}

fn start_child(options: &str, body: impl FnOnce()) -> Child {
    crate::platform::require("processes", !cfg!(target_family = "wasm"));
    if env::var_os(IS_CHILD).is_some() {
        body();
        std::process::exit(0);
    }
    this_program()
        .args([thread::current().name().expect("a test's thread has its name"), "--exact", "--nocapture"])
        .envs([(IS_CHILD, "1"), ("TENURE_OPTIONS", options)])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn this_program() -> Command {
    let program = env::current_exe().unwrap();
    let Some(emulator) = emulator() else { return Command::new(program) };
    let mut command = Command::new(emulator);
    command.arg(program);
    command
}
