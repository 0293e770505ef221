use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::{CollectionCause, Goal, PauseKind};
use std::time::Duration;

#[test]
fn a_steady_program_gives_nothing_back() {
    let mut heap = Replay::new("");
    heap.run(100 * MIB, Fate::Live);
    heap.run(2000 * MIB, Fate::Replace(30));
    heap.returned = 0;
    heap.run(20_000 * MIB, Fate::Replace(30));
    assert_eq!(heap.returned, 0);
}

fn after_a_burst(options: &str) -> Replay {
    let mut heap = Replay::new(options);
    heap.run(1000 * MIB, Fate::Live);
    heap.live = 0;
    heap
}

#[test]
fn memory_that_lies_idle_goes_back_down_to_the_suggested_size() {
    for (options, kept) in [("", 0..20), ("suggested-heap=200M", 200..240)] {
        let mut heap = after_a_burst(options);
        heap.carry_out(Some(PauseKind::Full(None).because(CollectionCause::OldGrowth)));
        heap.run(5000 * MIB, Fate::DieYoung);
        let mapped = (heap.free + heap.readings().occupied) / MIB;
        assert!(kept.contains(&mapped), "{options}: {mapped} MiB");
    }
}

#[test]
fn compacting_on_request_returns_everything() {
    let mut heap = after_a_burst("suggested-heap=200M");
    heap.carry_out(Some(PauseKind::Full(Some(Goal::Smallest)).because(CollectionCause::Requested)));
    assert_eq!(heap.free, 0);
}

#[test]
fn collecting_on_request_returns_all_but_the_suggested_size() {
    for (options, kept) in [("", 0), ("suggested-heap=200M", 200)] {
        let mut heap = after_a_burst(options);
        heap.collect();
        assert_eq!(heap.free / MIB, kept, "{options}");
    }
}

#[test]
fn idle_time_returns_memory_in_steps_that_fit() {
    let mut heap = after_a_burst("");
    let mut returned = heap.returned;
    while heap.idle(Duration::from_millis(100)) {
        assert!(heap.returned - std::mem::replace(&mut returned, heap.returned) <= 200 * MIB);
    }
    assert!(heap.free + heap.readings().occupied < 150 * MIB, "{} MiB", heap.free / MIB);
}
