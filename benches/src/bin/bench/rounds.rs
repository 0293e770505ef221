//! Runs the contenders of one job in alternation.

use crate::child::{self, Finished, TimedOut};
use crate::contenders::Contender;
use crate::tenure_options::TenureOptions;
use anyhow::Result;
use std::num::NonZeroUsize;
use std::process::Command;
use std::time::Duration;
use tenure_benches::job::Job;

/// The options of every subcommand that runs rounds.
#[derive(clap::Args)]
pub struct Plan {
    /// How many times to run each implementation
    #[arg(long, default_value = "5")]
    pub rounds: NonZeroUsize,

    /// The longest that one run may take, such as 90s or 5m
    #[arg(long, default_value = "10m", value_parser = humantime::parse_duration)]
    pub timeout: Duration,

    #[command(flatten)]
    pub tenure_options: TenureOptions,
}

/// One contender's part in one job.
pub struct Series {
    pub name: String,
    /// One for each round so far: none if the run was cut off.
    pub runs: Vec<Option<Finished>>,
    pub state: State,
}

pub enum State {
    Running(Box<Command>),
    /// The contender is not installed.
    Absent,
    /// A failure ends only its own series, so that it does not cost the rest of a long comparison.
    Failed(anyhow::Error),
    /// More runs are not worth their time.
    Dropped,
}

impl Series {
    pub fn new(name: &str, command: Option<Command>) -> Series {
        let state = command.map_or(State::Absent, |command| State::Running(command.into()));
        Series { name: name.to_owned(), runs: Vec::new(), state }
    }

    pub fn prepare(contender: &dyn Contender, job: Job, options: &TenureOptions) -> Result<Series> {
        let mut command = contender.prepare(job)?;
        command.iter_mut().for_each(|command| options.apply(command));
        Ok(Series::new(&contender.name(), command))
    }

    pub fn finished(&self) -> impl Iterator<Item = &Finished> {
        self.runs.iter().flatten()
    }

    pub fn failure(&self) -> Option<String> {
        let State::Failed(error) = &self.state else { return None };
        Some(format!("{error:#}"))
    }

    /// Runs once more, if the series has not ended. To pass `timeout` is to fail, and to pass `cut_off` is not.
    pub fn take_turn(&mut self, job: &str, check: &mut impl Check, timeout: Duration, cut_off: Option<Duration>) {
        let State::Running(command) = &mut self.state else { return };
        let label = format!("{job} on {}, round {}", self.name, self.runs.len() + 1);
        let cut_off = cut_off.filter(|&limit| limit < timeout);
        let result = child::run(command, cut_off.unwrap_or(timeout));
        match result.and_then(|run| check(&self.name, &run.stdout).map(|()| run)) {
            Ok(run) => {
                eprintln!("{label}: {:.3} s", run.wall_time.as_secs_f64());
                self.runs.push(Some(run));
            }
            Err(error) if cut_off.is_some() && error.is::<TimedOut>() => {
                eprintln!("{label}: cut off");
                self.runs.push(None);
            }
            Err(error) => {
                eprintln!("{label}: {error:#}");
                self.runs.clear();
                self.state = State::Failed(error.context(label));
            }
        }
    }
}

/// Judges a run, given its contender's name and its output.
pub trait Check: FnMut(&str, &str) -> Result<()> {}
impl<F: FnMut(&str, &str) -> Result<()>> Check for F {}

pub fn run(job: Job, all: &mut [Series], mut check: impl Check, rounds: usize, timeout: Duration) {
    for round in 0..rounds {
        for index in turn_order(round, all.len()) {
            all[index].take_turn(&job.to_string(), &mut check, timeout, None);
        }
    }
}

/// Each round starts one place later, so that nobody always goes first.
pub fn turn_order(round: usize, contenders: usize) -> impl Iterator<Item = usize> {
    (0..contenders).map(move |turn| (round + turn) % contenders)
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A series whose runs took these times. An infinite one was cut off.
    pub fn series(name: &str, seconds: &[f64], mib: u64, stderr: &str) -> Series {
        let run = |&seconds| {
            let wall_time = Duration::try_from_secs_f64(seconds).ok()?;
            Some(Finished { wall_time, peak_resident_bytes: mib << 20, stdout: String::new(), stderr: stderr.into() })
        };
        Series { runs: seconds.iter().map(run).collect(), ..Series::new(name, Some(Command::new(name))) }
    }

    #[cfg(unix)]
    fn command(name: &str, program: &str, argument: &str) -> Series {
        let mut command = Command::new(program);
        command.arg(argument);
        Series::new(name, Some(command))
    }

    #[test]
    fn the_order_rotates() {
        assert!(turn_order(0, 3).eq([0, 1, 2]));
        assert!(turn_order(4, 3).eq([1, 2, 0]));
    }

    #[test]
    #[cfg(unix)]
    fn a_wrong_output_names_its_run_and_spares_the_others() {
        let mut all = [("tenure", "1"), ("liar", "2"), ("rc", "1")].map(|(name, output)| command(name, "echo", output));
        let mut check = crate::output_check::OutputCheck::default();
        run("churn:7".parse().unwrap(), &mut all, |name, output| check.check(name, output), 3, Duration::MAX);

        let [tenure, liar, rc] = all;
        assert_eq!((tenure.runs.len(), rc.runs.len()), (3, 3));
        assert!(liar.failure().unwrap().starts_with("churn:7 on liar, round 1"));
    }

    #[test]
    #[cfg(unix)]
    fn a_timeout_is_a_failure_and_a_cut_off_is_not() {
        let (mut slow, short) = (command("slow", "sleep", "60"), Duration::from_millis(20));
        slow.take_turn("job", &mut |_, _| Ok(()), Duration::MAX, Some(short));
        assert!(matches!((&slow.runs[..], slow.failure()), ([None], None)));
        slow.take_turn("job", &mut |_, _| Ok(()), short, Some(Duration::MAX));
        assert!(slow.failure().unwrap().contains("timed out"));
    }
}
