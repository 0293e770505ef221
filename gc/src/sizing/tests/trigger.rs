use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::PauseKind;
use std::time::Duration;

/// The sizes of the old generation, in MiB, at which a heap with 100 MiB alive collects it.
fn sizes_at_major(options: &str) -> Vec<usize> {
    let mut heap = Replay::new(&format!("nursery=1M, {options}"));
    heap.run(100 * MIB, Fate::Live);
    heap.collect();
    heap.pauses.clear();
    heap.run(2000 * MIB, Fate::Replace(50));
    let majors = heap.pauses.iter().filter(|pause| pause.request.kind != PauseKind::Minor);
    majors.map(|pause| pause.old / MIB).collect()
}

#[test]
fn a_major_collection_comes_at_the_growth_factor() {
    for (options, size) in [("", 200), ("growth-factor=1.5", 150), ("suggested-heap=400M", 300)] {
        let sizes = sizes_at_major(options);
        assert!(sizes.len() >= 4 && sizes.iter().all(|&at| at.abs_diff(size) <= 1), "{options}: {sizes:?}");
    }
}

#[test]
fn a_growing_heap_is_marked_in_linear_time() {
    let mut heap = Replay::new("");
    heap.run(8192 * MIB, Fate::Live);
    let marked: usize =
        heap.pauses.iter().filter(|pause| pause.request.kind != PauseKind::Minor).map(|pause| pause.old).sum();
    assert!(heap.full_collections() > 3 && marked < 2 * heap.live);
}

#[test]
fn old_garbage_goes_even_if_nothing_is_promoted() {
    let mut heap = Replay::new("");
    heap.run(64 * MIB, Fate::Live);
    heap.collect();
    heap.live = 0;
    heap.run(16_384 * MIB, Fate::DieYoung);
    assert_eq!(heap.readings().old_blocks, 0);
}

#[test]
fn reported_growth_and_external_memory_count_as_old() {
    let charges: [fn(&mut Replay); 2] = [
        |heap| heap.sizer.charge_growth(MIB),
        |heap| {
            heap.external += MIB;
            heap.sizer.charge(MIB);
        },
    ];
    for charge in charges {
        let mut heap = Replay::new("");
        for _ in 0..20 {
            charge(&mut heap);
            heap.safepoint();
        }
        assert!(heap.full_collections() > 0);
    }
}

/// A heap with 100 MiB alive whose program has taken `time` for each MiB that it replaced.
fn replacing(options: &str, time: Duration) -> Replay {
    let mut heap = Replay::new(options);
    heap.now = Some(Duration::ZERO);
    heap.run(100 * MIB, Fate::Live);
    for _ in 0..2000 {
        heap.now = heap.now.map(|now| now + time);
        heap.run(MIB, Fate::Replace(100));
    }
    heap
}

/// The headroom of such a heap, in percent.
fn headroom_at(options: &str, time: Duration) -> usize {
    replacing(options, time).sizer.budget() / MIB
}

#[test]
fn the_headroom_follows_the_root_of_what_marking_costs() {
    // Marking takes about a millisecond for each MiB.
    let [fast, slower, slow] = [1, 21, 60].map(|millis| headroom_at("", Duration::from_millis(millis)));
    assert!(fast == 100 && (66..=70).contains(&slower) && slow == 50, "{fast}, {slower} and {slow}");
    assert_eq!(headroom_at("growth-factor=2", Duration::from_millis(60)), 100);
}

#[test]
fn a_pause_goal_keeps_the_whole_headroom_for_its_slices() {
    let [default, fixed] = ["max-pause=2ms", "max-pause=2ms, growth-factor=2"].map(|options| {
        replacing(options, Duration::from_millis(60)).pauses.iter().map(|pause| pause.old).collect::<Vec<_>>()
    });
    assert!(default == fixed);
}
