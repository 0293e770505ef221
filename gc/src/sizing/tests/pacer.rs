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
    assert_eq!(heap.sizer.request_for_idle(Duration::from_micros(10), &heap.readings()), None);
    let steps = (0..1000).take_while(|_| {
        let request = heap.sizer.request_for_idle(time, &heap.readings());
        heap.carry_out(request);
        request.is_some()
    });
    assert!((10..100).contains(&steps.count()));
    assert_eq!(heap.readings().old_blocks, 100 * MIB);
}
