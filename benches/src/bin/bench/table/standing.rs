//! Reduces one job's runs to one result for each peer: that of its best setting.

use super::race::Entrant;
use crate::child::Finished;
use crate::rounds::{Series, State};
use std::iter;
use tenure_benches::job::Job;
use tenure_benches::statistics::median;

pub struct Column {
    pub job: Job,
    /// The baseline's seconds and MiB, unless it failed.
    pub baseline: Option<(f64, f64)>,
    pub peers: Vec<(String, Standing)>,
}

#[derive(Debug, PartialEq)]
pub enum Standing {
    /// Both figures are ratios to the baseline.
    Measured {
        setting: String,
        time: f64,
        memory: f64,
    },
    /// The median run took more than this multiple of the baseline's time.
    CutOff(u32),
    NotRun,
    Absent,
    Failed,
}

impl Column {
    /// The first entrant is the baseline.
    pub fn new(job: Job, entrants: &[Entrant], cut_off: Option<u32>) -> Column {
        let (baseline, others) = (&entrants[0].series, &entrants[1..]);
        let mut peers: Vec<(String, Standing)> = Vec::new();
        for Entrant { peer, .. } in others {
            if peers.iter().all(|(name, _)| name != peer) {
                let settings: Vec<_> = others.iter().filter(|e| e.peer == *peer).map(|e| &e.series).collect();
                peers.push((peer.clone(), Standing::of(&settings, baseline, cut_off)));
            }
        }
        let baseline = median(baseline.runs.iter().map(seconds)).zip(median(baseline.finished().map(mib)));
        Column { job, baseline, peers }
    }

    pub fn standing(&self, peer: &str) -> Option<&Standing> {
        self.peers.iter().find(|(name, _)| name == peer).map(|(_, standing)| standing)
    }
}

impl Standing {
    fn of(settings: &[&Series], baseline: &Series, cut_off: Option<u32>) -> Standing {
        // A setting that was dropped early has too few runs to win.
        let rounds = settings.iter().map(|series| series.runs.len()).max();
        let finalists = settings.iter().filter(|series| Some(series.runs.len()) == rounds);
        let pairs = |series| paired_runs(series, baseline);
        let times = finalists.filter_map(|&series| {
            Some((series, median(pairs(series).map(|(run, base)| seconds(run) / base.wall_time.as_secs_f64()))?))
        });
        let Some((best, time)) = times.min_by(|a, b| a.1.total_cmp(&b.1)) else {
            return match settings[0].state {
                State::Absent => Standing::Absent,
                State::Failed(_) => Standing::Failed,
                State::Running(_) | State::Dropped => Standing::NotRun,
            };
        };
        match median(pairs(best).filter_map(|(run, base)| Some(mib(run.as_ref()?) / mib(base)))) {
            Some(memory) if time.is_finite() => Standing::Measured { setting: best.name.clone(), time, memory },
            _ => Standing::CutOff(cut_off.expect("a run was cut off")),
        }
    }

    pub fn time_text(&self) -> String {
        match self {
            Standing::Measured { time, .. } => ratio_text(*time),
            Standing::CutOff(multiple) => format!(">{multiple}x"),
            Standing::NotRun => "not run".into(),
            Standing::Absent => "absent".into(),
            Standing::Failed => "failed".into(),
        }
    }

    pub fn memory_text(&self) -> String {
        match self {
            Standing::Measured { memory, .. } => ratio_text(*memory),
            Standing::CutOff(_) => "cut off".into(),
            _ => self.time_text(),
        }
    }
}

fn paired_runs<'a>(series: &'a Series, base: &'a Series) -> impl Iterator<Item = (&'a Option<Finished>, &'a Finished)> {
    iter::zip(&series.runs, base.finished())
}

/// A run that was cut off counts as endless, which leaves a median exact as long as most runs finish.
pub fn seconds(run: &Option<Finished>) -> f64 {
    run.as_ref().map_or(f64::INFINITY, |run| run.wall_time.as_secs_f64())
}

fn mib(run: &Finished) -> f64 {
    run.peak_resident_bytes as f64 / f64::from(1 << 20)
}

fn ratio_text(ratio: f64) -> String {
    format!("{ratio:.*}x", if ratio < 10.0 { 2 } else { 1 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::race::tests::{CUT, entrant};

    fn standing(settings: &[(&str, &[f64])]) -> Standing {
        let baseline = entrant("tenure", &[1.0, 2.0, 1.0]);
        let all: Vec<_> = iter::once(baseline).chain(settings.iter().map(|(name, s)| entrant(name, s))).collect();
        Column::new("churn:1".parse().unwrap(), &all, Some(8)).peers.remove(0).1
    }

    #[test]
    fn the_best_setting_that_ran_every_round_stands_for_its_peer() {
        assert_eq!(
            standing(&[("a", &[3.0]), ("a+x", &[2.0, 10.0, 5.0]), ("a+y", &[2.0, 8.0, 6.0])]),
            Standing::Measured { setting: "a+y".into(), time: 4.0, memory: 1.0 }
        );
    }

    #[test]
    fn a_cut_off_shows_only_if_the_median_run_had_one() {
        assert_eq!(standing(&[("a", &[7.0, CUT, 6.0])]).time_text(), "7.00x");
        assert_eq!(standing(&[("a", &[7.0, CUT, CUT])]).time_text(), ">8x");
        assert_eq!(standing(&[("a", &[])]).time_text(), "not run");
    }
}
