//! How the changes in cells are counted.

use super::{MIB, replay::Replay};
use crate::sizing::{Accounting, Growth, Marked, MinorSummary, PauseKind, Readings};

const NONE: Growth = Growth { young: 0, old: 0, off_heap: 0, estimated: 0 };
const MUCH: isize = 20 << 20;

/// The pause that `growth` makes due, and whether it takes a heap of 16 MiB past its limit.
fn effect(growth: Growth) -> (Option<PauseKind>, bool) {
    let (mut sizer, readings) = (Replay::new("max-heap=16M").sizer, Readings::default());
    sizer.charge_cells(growth);
    (sizer.request_due(&readings, None).map(|request| request.kind), sizer.is_over_limit(&readings))
}

#[test]
fn each_part_makes_its_generation_due_and_only_measured_ones_count_against_the_limit() {
    assert!(matches!(effect(Growth { young: MUCH, ..NONE }), (Some(PauseKind::Minor), true)));
    assert!(matches!(effect(Growth { old: MUCH, ..NONE }), (Some(PauseKind::Full(_)), true)));
    assert!(matches!(effect(Growth { off_heap: MUCH, ..NONE }), (Some(PauseKind::Full(_)), false)));
    assert!(matches!(effect(Growth { estimated: MUCH, ..NONE }), (Some(PauseKind::Minor), false)));
}

#[test]
fn a_loss_cancels_a_gain_only_in_its_own_part() {
    let mut accounting = Accounting::default();
    accounting.charge_cells(Growth { young: MUCH, old: MUCH, ..NONE });
    accounting.charge_cells(Growth { old: -MUCH, off_heap: -MUCH, ..NONE });
    assert_eq!((accounting.allocated(), accounting.owned()), (20 * MIB, 20 * MIB));
}

#[test]
fn old_changes_last_until_a_marking_measures_them() {
    let mut accounting = Accounting::default();
    accounting.charge_cells(Growth { young: MUCH, old: MUCH, off_heap: MUCH, estimated: MUCH });
    accounting.note_minor(&MinorSummary::default());
    assert_eq!((accounting.allocated(), accounting.owned(), accounting.old_total()), (0, 20 * MIB, 40 * MIB));

    // Giving up more than was ever counted earns no credit.
    accounting.charge_cells(Growth { old: -2 * MUCH, ..NONE });
    accounting.note_minor(&MinorSummary::default());
    accounting.charge_cells(Growth { old: MUCH / 2, ..NONE });
    accounting.note_minor(&MinorSummary::default());
    assert_eq!(accounting.owned(), 10 * MIB);

    accounting.note_marking_started();
    accounting.note_marked(Marked { owned: MIB, ..Marked::default() });
    assert_eq!((accounting.owned(), accounting.old_total()), (MIB, MIB));
}
