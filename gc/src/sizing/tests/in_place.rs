use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::{
    memory::BLOCK_BYTES,
    sizing::{CollectionCause, PauseKind},
};

fn growing(options: &str) -> Replay {
    let mut heap = Replay::new(options);
    heap.run(64 * MIB, Fate::Live);
    heap
}

fn is_in_place(heap: &mut Replay) -> bool {
    heap.sizer.plan_minor(1, &heap.readings()).is_in_place
}

#[test]
fn only_a_heap_with_a_pause_goal_does_it() {
    assert!(is_in_place(&mut growing("max-pause=2ms")));
    assert!(!is_in_place(&mut growing("")));
    assert!(!is_in_place(&mut Replay::new("max-pause=2ms")));
}

#[test]
fn it_follows_survival_both_ways() {
    let mut heap = growing("max-pause=2ms");
    for (fate, expected) in [(Fate::Replace(80), false), (Fate::Live, true), (Fate::DieYoung, false)] {
        heap.run(2 * MIB, fate);
        assert_eq!(is_in_place(&mut heap), expected);
    }
}

#[test]
fn a_tiny_nursery_changes_nothing() {
    let mut heap = growing("max-pause=2ms");
    for _ in 0..3 {
        heap.carry_out(Some(PauseKind::Minor.because(CollectionCause::Requested)));
        heap.allocate(BLOCK_BYTES, Fate::DieYoung);
    }
    assert!(is_in_place(&mut heap));
}

#[test]
fn holes_are_filled_first() {
    let mut heap = growing("max-pause=2ms");
    for (holes, expected) in [(MIB, true), (4 * MIB, false), (0, true)] {
        heap.holes = holes;
        assert_eq!(is_in_place(&mut heap), expected, "{holes}");
    }
}

#[test]
fn it_stops_while_what_is_promoted_dies() {
    let mut heap = growing("max-pause=2ms");
    heap.run(300 * MIB, Fate::Replace(100));
    assert!(!is_in_place(&mut heap));
    heap.run(600 * MIB, Fate::Live);
    assert!(is_in_place(&mut heap));
}
