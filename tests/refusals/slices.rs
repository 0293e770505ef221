//! One slice of a cycle gets no memory. Refusing in all of them would give up the collection set before its turn.

use crate::{
    allocator::{self, refusing},
    sweep::{in_own_process, overwrite_free_room},
};
use std::iter;
use tenure::{Gc, GcCell, Trace};
use tenure_tests::{DropCounter, Tracked, exact_heap};

const LEN: usize = 60;
/// More than three cycles take.
const SLICES: usize = 100;

#[derive(Trace)]
struct Item<'gc> {
    value: usize,
    next: GcCell<Option<Gc<'gc, Item<'gc>>>>,
    _tracked: Tracked,
}

fn items<'gc>(head: Gc<'gc, Item<'gc>>) -> impl Iterator<Item = Gc<'gc, Item<'gc>>> {
    iter::successors(Some(head), |item| item.next.get())
}

#[test]
fn any_one_slice_can_do_without_memory() {
    in_own_process(|| {
        // A new root costs the collection set if it cannot be noted, so the cut also comes a slice earlier.
        for (starved, delay) in (1..SLICES).flat_map(|starved| [(starved, 0), (starved, 1)]) {
            eprintln!("slice {starved}: refusing all");
            let drops = DropCounter::default();
            exact_heap("workers=1, stress=incremental").enter(|mc| {
                let item =
                    |next, value| Some(mc.alloc(Item { value, next: GcCell::new(next), _tracked: drops.track() }));
                let head = mc.root((0..LEN).rfold(None, item).unwrap());
                mc.collect();
                (delay..starved).for_each(|_| mc.safepoint());
                // If the marker has not come this far, only the minor collection can tell it of the tail.
                let tail = mc.root(items(head.get(mc)).nth(LEN - 4).unwrap().next.replace(None).unwrap());
                (0..delay).for_each(|_| mc.safepoint());
                allocator::plan(allocator::ALL);
                refusing(|| mc.safepoint());
                (starved..SLICES).for_each(|_| mc.safepoint());
                assert!(mc.stats().major_collections > 3);
                overwrite_free_room(mc, 2 * LEN);
                assert!(items(head.get(mc)).chain(items(tail.get(mc))).map(|item| item.value).eq(0..LEN));
                mc.collect();
                assert_eq!(drops.count(), 0);
            });
            assert_eq!(drops.count(), LEN);
        }
    });
}
