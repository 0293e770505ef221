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
fn the_slots_of_weak_tables_do_not_make_it_grow() {
    let mut heap = Replay::new("");
    heap.has_only_weak_slots = true;
    heap.run(200 * MIB, Fate::Replace(20));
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

#[test]
fn allocation_earns_it() {
    let mut heap = Replay::new("");
    let budgets = [5, 15, 100, 1000].map(|mib| {
        heap.run(mib * MIB, Fate::DieYoung);
        heap.sizer.budget()
    });
    assert_eq!(budgets, [MIB / 4, MIB, 4 * MIB, 4 * MIB]);
}

#[test]
fn rescanning_a_growing_table_takes_linear_time() {
    let [small, big] = [2000, 20_000].map(|steps| {
        let mut heap = Replay::new("");
        for _ in 0..steps {
            heap.table += MIB / 128;
            heap.allocate(MIB / 64, Fate::Live);
            heap.run(MIB, Fate::DieYoung);
        }
        heap.pauses.iter().map(|pause| pause.time.as_secs_f64()).sum::<f64>()
    });
    assert!(big < 20.0 * small, "{small} and {big}");
}

#[test]
fn it_shrinks_once_the_table_is_left_alone() {
    let mut heap = Replay::new("");
    heap.table = 6 * MIB;
    heap.run(1000 * MIB, Fate::DieYoung);
    assert!((23..=24).contains(&(heap.sizer.budget() / MIB)));
    heap.table = 0;
    heap.run(200 * MIB, Fate::DieYoung);
    assert_eq!(heap.sizer.budget(), 4 * MIB);
}
