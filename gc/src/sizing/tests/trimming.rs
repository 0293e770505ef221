use super::MIB;
use crate::sizing::{Goal, PauseKind, Readings, trimming::bytes_to_trim};
use std::time::Duration;

fn heap(occupied: usize, trimmable: usize) -> Readings {
    Readings { occupied: occupied * MIB, trimmable: trimmable * MIB, ..Readings::default() }
}

#[test]
fn only_the_tails_beyond_a_small_part_of_the_heap_are_trimmed() {
    let trimmed = |readings| bytes_to_trim(PauseKind::Minor, &readings, usize::MAX, false);
    assert_eq!(trimmed(heap(8, 3)), 0);
    assert_eq!(trimmed(heap(640, 20)), 0);
    assert_eq!(trimmed(heap(640, 50)), 30 * MIB);
}

#[test]
fn a_small_limit_leaves_less_room_for_tails() {
    assert_eq!(bytes_to_trim(PauseKind::Minor, &heap(8, 3), 32 * MIB, false), 2 * MIB);
}

#[test]
fn compacting_on_request_trims_every_tail() {
    assert_eq!(bytes_to_trim(PauseKind::Compact(Goal::Smallest), &heap(8, 3), usize::MAX, false), 3 * MIB);
}

#[test]
fn a_pause_that_must_be_short_trims_little() {
    let trimmed = |kind, has_pause_goal| bytes_to_trim(kind, &heap(640, 50), usize::MAX, has_pause_goal);
    assert_eq!(trimmed(PauseKind::Minor, true), 2 * MIB);
    assert_eq!(trimmed(PauseKind::Slice(Duration::from_millis(1)), false), 2 * MIB);
    assert_eq!(trimmed(PauseKind::Full(None), true), 30 * MIB);
}
