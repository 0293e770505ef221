use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::{CollectionCause, PauseKind};
use std::time::Duration;

/// A heap that has built 100 MiB.
fn built(options: &str) -> Replay {
    let mut heap = Replay::new(options);
    heap.run(100 * MIB, Fate::Live);
    heap
}

#[test]
fn what_mostly_survives_is_not_copied_and_needs_no_room_for_that() {
    let mut heap = built("");
    heap.run(5000 * MIB, Fate::Replace(60));
    assert!(heap.sizer.is_pretenuring() && heap.copied < 17 * MIB);
    assert!(heap.peak <= 201 * MIB, "{}", heap.peak / MIB);
}

#[test]
fn it_stops_at_the_first_marking_after_survival_falls() {
    let mut heap = built("");
    heap.run(500 * MIB, Fate::Replace(100));
    heap.pauses.clear();
    heap.run(1000 * MIB, Fate::Replace(1));
    assert!(!heap.sizer.is_pretenuring() && heap.full_collections() <= 2);
    assert_eq!(heap.sizer.budget(), 4 * MIB);
}

#[test]
fn moderate_survival_keeps_the_nursery() {
    let mut heap = Replay::new("");
    heap.run(1000 * MIB, Fate::Replace(30));
    assert!(!heap.sizer.is_pretenuring() && heap.copied > 280 * MIB);
}

#[test]
fn a_burst_does_not_cost_a_big_heap_a_marking() {
    let mut heap = Replay::new("");
    heap.run(4000 * MIB, Fate::Live);
    heap.collect();
    heap.pauses.clear();
    for _ in 0..10 {
        heap.run(200 * MIB, Fate::Live);
        heap.run(200 * MIB, Fate::DieYoung);
    }
    assert_eq!(heap.full_collections(), 0);
}

#[test]
fn a_program_that_misleads_it_every_time_is_seldom_believed() {
    let (mut heap, mut starts) = (Replay::new(""), 0);
    for _ in 0..1000 {
        heap.run(MIB, Fate::Replace(100));
        for _ in 0..100 {
            if heap.sizer.is_pretenuring() {
                starts += 1;
                heap.run(9 * MIB, Fate::DieYoung);
            }
            heap.run(MIB / 2, Fate::Replace(100));
        }
    }
    assert!(starts > 3 && starts < heap.full_collections() / 20, "{starts} of {}", heap.full_collections());
}

#[test]
fn options_that_call_for_a_nursery_are_obeyed() {
    for options in ["nursery=4M", "max-pause=2ms"] {
        assert!(built(options).copied > 90 * MIB, "{options}");
    }
}

#[test]
fn a_heap_near_its_limit_keeps_its_cheap_pauses() {
    let mut heap = built("max-heap=160M");
    heap.run(500 * MIB, Fate::Replace(100));
    assert!(!heap.sizer.is_pretenuring() && heap.peak <= 160 * MIB);
}

#[test]
fn a_program_that_chooses_its_pauses_keeps_the_nursery() {
    let choices: [fn(&mut Replay); 2] = [
        |heap| heap.carry_out(Some(PauseKind::Minor.because(CollectionCause::Requested))),
        |heap| _ = heap.idle(Duration::from_micros(60)),
    ];
    for choose in choices {
        let mut heap = Replay::new("");
        for _ in 0..800 {
            heap.run(MIB / 8, Fate::Live);
            choose(&mut heap);
            assert!(!heap.sizer.is_pretenuring());
        }
    }
}

#[test]
fn a_slow_program_does_not_wait_for_its_headroom_to_fill() {
    let mut heap = built("");
    assert!(heap.sizer.is_pretenuring());
    heap.pauses.clear();
    heap.now = Some(Duration::from_secs(3600));
    heap.run(MIB / 4, Fate::DieYoung);
    assert_eq!(heap.full_collections(), 1);
}
