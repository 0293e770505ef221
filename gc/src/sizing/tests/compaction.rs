use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::{Goal, PauseKind};

/// The compaction that follows a collection which leaves 40 MiB alive among `holes`.
fn goal_with(options: &str, holes: usize) -> Option<Goal> {
    let mut heap = Replay::new(&format!("nursery=1M, {options}"));
    heap.run(40 * MIB, Fate::Live);
    heap.holes = holes;
    heap.collect();
    if let PauseKind::Compact(goal) = heap.pauses.last()?.request.kind { Some(goal) } else { None }
}

#[test]
fn holes_that_promotion_will_fill_are_left() {
    assert_eq!(goal_with("", 50 * MIB), None);
    assert_eq!(goal_with("", 80 * MIB), Some(Goal::Sparse));
}

#[test]
fn near_the_limit_fewer_holes_are_worth_it() {
    assert_eq!(goal_with("max-heap=64M", 15 * MIB), Some(Goal::Dense));
}

#[test]
fn the_option_overrides_the_holes() {
    assert_eq!(goal_with("compaction=never", 500 * MIB), None);
    assert_eq!(goal_with("compaction=always", 0), Some(Goal::Dense));
}
