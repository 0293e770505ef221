use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::{CollectionCause, PauseKind};

#[test]
fn it_grows_while_much_survives_and_shrinks_again() {
    let mut heap = Replay::new("");
    heap.run(200 * MIB, Fate::Replace(20));
    assert_eq!(heap.sizer.budget(), 32 * MIB);
    heap.run(200 * MIB, Fate::Replace(5));
    assert_eq!(heap.sizer.budget(), 32 * MIB);
    heap.run(200 * MIB, Fate::DieYoung);
    assert_eq!(heap.sizer.budget(), 4 * MIB);
}

#[test]
fn a_fixed_size_is_kept_whatever_survives() {
    let mut heap = Replay::new("nursery=1M");
    heap.run(50 * MIB, Fate::Live);
    assert_eq!(heap.sizer.budget(), MIB);
    assert!((48..=50).contains(&heap.pauses.len()));
}

#[test]
fn a_collection_that_comes_early_changes_nothing() {
    let mut heap = Replay::new("");
    let budget = heap.sizer.budget();
    for _ in 0..10 {
        heap.allocate(budget / 8, Fate::Live);
        heap.carry_out(Some(PauseKind::Minor.because(CollectionCause::Requested)));
    }
    assert_eq!(heap.sizer.budget(), budget);
}
