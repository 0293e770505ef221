use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::{CollectionCause, Goal, PauseKind};

#[test]
fn garbage_never_takes_the_heap_to_its_limit() {
    for options in ["max-heap=100M", "max-heap=100M, max-pause=2ms"] {
        let mut heap = Replay::new(options);
        heap.run(70 * MIB, Fate::Live);
        heap.run(5000 * MIB, Fate::Replace(60));
        assert!(heap.peak < 97 * MIB, "{options}: {} MiB", heap.peak / MIB);
    }
}

#[test]
fn a_heap_that_fills_up_gets_there_in_few_collections() {
    let mut heap = Replay::new("max-heap=1G");
    heap.run(1023 * MIB, Fate::Live);
    assert!(heap.full_collections() < 25, "{}", heap.full_collections());
}

#[test]
fn owned_and_external_memory_lower_the_ceiling() {
    let mut heap = Replay::new("max-heap=100M");
    heap.sizer.charge_owned(30 * MIB);
    heap.external = 20 * MIB;
    assert_eq!(heap.sizer.ceiling(&heap.readings()), 50 * MIB);
    assert!(!heap.sizer.is_over_limit(&heap.readings()));
    heap.external = 71 * MIB;
    assert!(heap.sizer.is_over_limit(&heap.readings()));
}

#[test]
fn a_failure_brings_one_full_collection_and_a_compaction() {
    for (options, goal) in [("", Some(Goal::Dense)), ("compaction=never", None)] {
        let mut heap = Replay::new(options);
        heap.sizer.note_failure();
        heap.safepoint();
        heap.safepoint();
        let kinds: Vec<_> = heap.pauses.iter().map(|pause| pause.request.kind).collect();
        assert_eq!(kinds, Vec::from_iter([PauseKind::Full(goal)].into_iter().chain(goal.map(PauseKind::Compact))));
        assert_eq!(heap.count(|request| request.cause == CollectionCause::OutOfMemory), kinds.len());
    }
}
