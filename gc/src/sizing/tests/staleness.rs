use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::PauseKind;
use std::time::Duration;

fn with_old(bytes: usize) -> Replay {
    let mut heap = Replay::new("");
    heap.now = Some(Duration::ZERO);
    heap.run(bytes, Fate::Live);
    heap.collect();
    heap.pauses.clear();
    heap
}

fn time_paused(heap: &Replay) -> f64 {
    heap.pauses.iter().map(|pause| pause.time.as_secs_f64()).sum()
}

#[test]
fn major_collections_take_a_fiftieth_of_the_time() {
    for old in [20 * MIB, 500 * MIB] {
        let mut heap = with_old(old);
        for _ in 0..2000 {
            heap.now = heap.now.map(|now| now + Duration::from_millis(100));
            heap.run(MIB, Fate::DieYoung);
        }
        let share = time_paused(&heap) / heap.now.unwrap().as_secs_f64();
        assert!((0.01..0.021).contains(&share), "{share} for {old}");
    }
}

#[test]
fn a_small_old_generation_is_collected_by_the_clock_or_without_one() {
    for (now, mib) in [(Some(Duration::from_secs(1)), 8), (None, 1100)] {
        let mut heap = with_old(MIB);
        (heap.live, heap.now) = (0, now);
        heap.run(mib * MIB, Fate::DieYoung);
        assert_eq!((heap.full_collections(), heap.readings().old_blocks), (1, 0));
    }
}

#[test]
fn an_empty_old_generation_is_left_alone() {
    let mut heap = with_old(0);
    heap.now = Some(Duration::from_secs(1000));
    heap.run(2000 * MIB, Fate::DieYoung);
    (0..1000).for_each(|_| _ = heap.idle(Duration::from_secs(1)));
    assert_eq!(heap.count(|request| request.kind != PauseKind::Minor), 0);
}

#[test]
fn offers_of_idle_time_find_garbage_and_back_off_while_there_is_none() {
    let (mut heap, time) = (with_old(100 * MIB), Duration::from_millis(100));
    heap.now = None;
    (0..100_000).for_each(|_| _ = heap.idle(time));
    assert!((0.5..2.0).contains(&time_paused(&heap)), "{}", time_paused(&heap));

    let mut heap = with_old(100 * MIB);
    (0..10_000).for_each(|_| _ = heap.idle(Duration::MAX));
    assert!(heap.pauses.len() < 30, "{}", heap.pauses.len());

    let mut heap = with_old(100 * MIB);
    heap.live = 0;
    (0..100).for_each(|_| _ = heap.idle(time));
    assert_eq!(heap.readings().old_blocks, 0);
}

#[test]
fn big_objects_are_collected_after_less_allocation() {
    let majors = [32, 256].map(|object_bytes| {
        let mut heap = Replay::new("");
        heap.object_bytes = object_bytes;
        heap.run(64 * MIB, Fate::Live);
        heap.collect();
        heap.pauses.clear();
        heap.run(9000 * MIB, Fate::DieYoung);
        heap.full_collections()
    });
    assert_eq!(majors, [1, 4]);
}
