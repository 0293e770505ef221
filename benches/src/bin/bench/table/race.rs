//! Runs one job of the throughput table, and spends no rounds on what cannot change it.

use super::standing::{Column, Standing, seconds};
use crate::contenders::{self, BASELINE};
use crate::output_check::OutputCheck;
use crate::rounds::{Plan, Series, State, turn_order};
use anyhow::Result;
use tenure_benches::job::Job;

/// A setting is dropped if its first run takes this much longer than its peer's best.
const OUTCLASSED: f64 = 1.25;
/// A peer is dropped once this many of its runs have been cut off, and none has finished.
const HOPELESS: usize = 2;

/// One setting of one peer.
pub struct Entrant {
    pub peer: String,
    pub is_reference: bool,
    pub series: Series,
}

/// The baseline comes first in the result. `smaller` is the same workload at a smaller size.
pub fn run(job: Job, smaller: Option<&Column>, cut_off: Option<u32>, plan: &Plan) -> Result<Vec<Entrant>> {
    let mut entrants = Vec::new();
    for contender in contenders::all().iter().filter(|contender| contender.implements(job.workload)) {
        let series = Series::prepare(&**contender, job, &plan.tenure_options)?;
        entrants.push(Entrant { peer: contender.peer(), is_reference: contender.is_reference(), series });
    }
    entrants.sort_by_key(|entrant| entrant.peer != BASELINE);
    let (baseline, peers) = entrants.split_first_mut().expect("tenure implements every workload");
    if let Some(smaller) = smaller {
        keep_winners(peers, smaller);
    }

    let mut outputs = OutputCheck::for_job(job)?;
    let (job, mut check) = (job.to_string(), |name: &str, output: &str| outputs.check(name, output));
    for round in 0..plan.rounds.get() {
        // Its time sets the round's limit.
        baseline.series.take_turn(&job, &mut check, plan.timeout, None);
        let Some(time) = baseline.series.finished().last().map(|run| run.wall_time) else { break };
        for index in turn_order(round, peers.len()) {
            let Entrant { is_reference, series, .. } = &mut peers[index];
            let limit = cut_off.filter(|_| !*is_reference).map(|multiple| time.saturating_mul(multiple));
            series.take_turn(&job, &mut check, plan.timeout, limit);
        }
        drop_losers(peers);
    }
    Ok(entrants)
}

/// Leaves each peer the setting that won at the smaller size, and none if it was cut off there.
fn keep_winners(peers: &mut [Entrant], smaller: &Column) {
    for entrant in peers {
        let keep = match smaller.standing(&entrant.peer) {
            Some(Standing::Measured { setting, .. }) => *setting == entrant.series.name,
            Some(Standing::CutOff(_) | Standing::NotRun) => false,
            Some(Standing::Absent | Standing::Failed) | None => true,
        };
        if !keep {
            entrant.series.state = State::Dropped;
        }
    }
}

fn drop_losers(peers: &mut [Entrant]) {
    for index in 0..peers.len() {
        let Entrant { peer, series: series @ Series { state: State::Running(_), .. }, .. } = &peers[index] else {
            continue;
        };
        let settings = || peers.iter().filter(|other| other.peer == *peer).map(|other| &other.series);
        let first = |series: &Series| series.runs.first().map_or(f64::INFINITY, seconds);
        let outclassed = settings().any(|other| first(series) > OUTCLASSED * first(other));
        let runs = || settings().flat_map(|series| &series.runs);
        if outclassed || (runs().all(Option::is_none) && runs().count() >= HOPELESS) {
            peers[index].series.state = State::Dropped;
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::rounds::tests::series;

    pub const CUT: f64 = f64::INFINITY;

    /// The peer is the part of the name before any `+`.
    pub fn entrant(name: &str, seconds: &[f64]) -> Entrant {
        let peer = name.split('+').next().unwrap().to_owned();
        Entrant { peer, is_reference: false, series: series(name, seconds, 10, "") }
    }

    fn running(peers: &[Entrant]) -> Vec<&str> {
        let all = peers.iter().map(|entrant| &entrant.series);
        all.filter(|series| matches!(series.state, State::Running(_))).map(|series| &*series.name).collect()
    }

    #[test]
    fn only_settings_near_a_peers_best_go_on() {
        let first_round = [("a", 3.0), ("a+x", 2.0), ("a+y", 2.2), ("a+z", CUT), ("b", 7.0)];
        let mut peers = first_round.map(|(name, seconds)| entrant(name, &[seconds]));
        drop_losers(&mut peers);
        assert_eq!(running(&peers), ["a+x", "a+y", "b"]);
    }

    #[test]
    fn a_peer_is_dropped_after_two_cut_offs_unless_it_has_finished() {
        let mut peers =
            [entrant("a", &[CUT]), entrant("a+x", &[CUT]), entrant("b", &[CUT]), entrant("c", &[7.0, CUT, CUT])];
        drop_losers(&mut peers);
        assert_eq!(running(&peers), ["b", "c"]);
    }

    #[test]
    fn a_larger_size_runs_the_winners_of_a_smaller() {
        let mut all = [("tenure", 1.0), ("a", 2.2), ("a+x", 2.0), ("b", CUT)].map(|(name, s)| entrant(name, &[s]));
        let smaller = Column::new("churn:1".parse().unwrap(), &all, Some(8));
        keep_winners(&mut all[1..], &smaller);
        assert_eq!(running(&all), ["tenure", "a+x"]);
    }
}
