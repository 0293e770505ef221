use super::{
    MIB,
    replay::{Fate, Replay},
};
use crate::sizing::PauseKind;

fn remedies(heap: &Replay) -> usize {
    heap.count(|request| request.kind == PauseKind::OldOnly)
}

#[test]
fn a_queue_stops_being_promoted_and_does_not_relapse() {
    let mut heap = Replay::new("");
    heap.run(200 * MIB, Fate::Queue);
    let majors = heap.full_collections();
    heap.run(MIB, Fate::Live);
    heap.run(10_000 * MIB, Fate::Queue);
    assert!(majors <= 3 && heap.full_collections() > majors);
    assert_eq!(heap.full_collections() - remedies(&heap), 1);
    assert_eq!(heap.sizer.budget(), 4 * MIB);
}

#[test]
fn a_remedy_that_does_not_help_is_seldom_tried() {
    let mut heap = Replay::new("");
    heap.run(20_000 * MIB, Fate::Replace(50));
    assert!(remedies(&heap) > 0 && remedies(&heap) < heap.full_collections() / 15);
}

#[test]
fn objects_that_live_are_no_sign() {
    let mut heap = Replay::new("");
    heap.run(2000 * MIB, Fate::Live);
    assert_eq!(remedies(&heap), 0);
}
