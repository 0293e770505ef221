use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::{CollectionCause, PauseKind};
use std::time::Duration;

#[test]
fn slices_fit_and_keep_ahead_on_any_machine() {
    for speed in [300, 1000, 10_000] {
        let mut heap = Replay::new("max-pause=2ms");
        heap.speed = speed;
        heap.run(100 * MIB, Fate::Live);
        heap.run(2000 * MIB, Fate::Replace(50));
        assert!(heap.count(|request| matches!(request.kind, PauseKind::Slice(_))) > 20);
        assert_eq!(heap.full_collections(), 0, "at {speed}");
        assert!(heap.pauses.iter().all(|pause| pause.time <= Duration::from_millis(2)), "at {speed}");
        assert!(heap.peak < 400 * MIB, "{} MiB at {speed}", heap.peak / MIB);
    }
}

#[test]
fn the_copy_reserve_covers_the_survivors_and_goes_when_they_do() {
    let reserve_when_due = |heap: &mut Replay, fate| {
        heap.run(200 * MIB, fate);
        heap.carry_out(Some(PauseKind::Minor.because(CollectionCause::Requested)));
        assert_eq!(heap.sizer.copy_reserve(), 0, "nothing is young");
        heap.allocate(heap.sizer.budget(), fate);
        heap.sizer.copy_reserve() * 100 / heap.sizer.budget()
    };
    let mut heap = Replay::new("max-pause=1h, nursery=1M");
    assert_eq!(reserve_when_due(&mut heap, Fate::Live), 100);
    assert!((20..=50).contains(&reserve_when_due(&mut heap, Fate::Replace(20))));
    assert_eq!(reserve_when_due(&mut heap, Fate::DieYoung), 0);
    assert_eq!(reserve_when_due(&mut Replay::new("nursery=1M"), Fate::Live), 0);
}

#[test]
fn a_program_that_outruns_the_slices_gets_one_long_pause() {
    let mut heap = Replay::new("max-pause=2ms");
    heap.run(100 * MIB, Fate::Live);
    for _ in 0..10 {
        heap.allocate(100 * MIB, Fate::Replace(100));
        heap.safepoint();
    }
    assert!(heap.count(|request| request == PauseKind::Finish.because(CollectionCause::Outrun)) > 0);
}

#[test]
fn idle_time_starts_a_cycle_early_and_then_has_nothing_to_do() {
    let (mut heap, time) = (Replay::new("nursery=1M"), Duration::from_millis(10));
    heap.run(100 * MIB, Fate::Live);
    heap.collect();
    heap.run(50 * MIB, Fate::Replace(100));
    assert!(!heap.idle(Duration::from_micros(10)));
    assert!((10..100).contains(&(0..1000).take_while(|_| heap.idle(time)).count()));
    assert_eq!(heap.readings().old_blocks, 100 * MIB);
}

#[test]
fn a_table_that_puts_the_goal_out_of_reach_costs_no_throughput() {
    let [plain, hurried] = ["", "max-pause=2ms"].map(|options| {
        let mut heap = Replay::new(options);
        heap.run(50 * MIB, Fate::Live);
        heap.table = 10 * MIB;
        heap.pauses.clear();
        heap.run(4000 * MIB, Fate::Replace(1));
        heap
    });
    assert!(hurried.pauses.len() < 2 * plain.pauses.len(), "{} for {}", hurried.pauses.len(), plain.pauses.len());
    assert!(hurried.sizer.raised_pause_goal().is_some_and(|goal| goal > Duration::from_millis(5)));
    assert_eq!((hurried.full_collections(), plain.sizer.raised_pause_goal()), (0, None));
}

#[test]
fn the_goal_holds_beside_a_small_table_and_returns_after_a_big_one() {
    let mut heap = Replay::new("max-pause=2ms");
    heap.table = 10 * MIB;
    heap.run(500 * MIB, Fate::DieYoung);
    heap.table = MIB;
    heap.run(2000 * MIB, Fate::DieYoung);
    heap.pauses.clear();
    heap.run(200 * MIB, Fate::Replace(50));
    assert_eq!(heap.sizer.raised_pause_goal(), None);
    assert!(heap.pauses.iter().all(|pause| pause.time <= Duration::from_millis(2)));
    assert!(heap.sizer.budget() > MIB / 8, "{}", heap.sizer.budget());
}

#[test]
fn writes_alone_bring_pauses_that_fit() {
    for (options, pauses, longest) in [("max-pause=2ms", 100..1000, 2), ("", 1..10, 100)] {
        let mut heap = Replay::new(options);
        heap.run(MIB, Fate::Live);
        heap.pauses.clear();
        for _ in 0..200 * 16 {
            heap.write(MIB / 16);
            heap.safepoint();
        }
        assert!(pauses.contains(&heap.count(|request| request.cause == CollectionCause::Writes)), "{options}");
        assert!(heap.pauses.iter().all(|pause| pause.time <= Duration::from_millis(longest)), "{options}");
    }
}
