//! A marking keeps the entries for cells outside the heap, and makes them again only if most are stale.

use tenure::{Gc, GcCell, GcRefCell, Mutator, Root};
use tenure_tests::exact_heap;

/// Its middle shares a card with nothing else.
type Cells<'gc> = Box<[GcCell<Option<Gc<'gc, u64>>>; 256]>;
type Owner = Root<Gc<'static, GcRefCell<Vec<Cells<'static>>>>>;

fn old_owner(mc: &mut Mutator, boxes: usize) -> Owner {
    let cells = (0..boxes).map(|_| Box::new([const { GcCell::new(None::<Gc<u64>>) }; 256]));
    let owner = mc.root(mc.alloc(GcRefCell::new(Vec::from_iter(cells))));
    mc.collect();
    owner
}

/// Moves boxes to a root, which leaves their entries stale.
fn take(mc: &Mutator, owner: &Owner, boxes: usize) -> Root<Vec<Cells<'static>>> {
    mc.root(Vec::from_iter(owner.get(mc).borrow_mut().drain(..boxes)))
}

/// Whether a write to a box dirties an old object. That ends the entry.
fn has_entry(mc: &mut Mutator, boxes: &Root<Vec<Cells<'static>>>, index: usize) -> bool {
    let before = mc.stats().cards_scanned;
    boxes.get_ref(mc)[index][128].set(None);
    mc.collect_minor();
    mc.stats().cards_scanned > before
}

#[test]
fn a_few_stale_entries_cause_no_refresh() {
    exact_heap("verify, compaction=never").enter(|mc| {
        let owner = old_owner(mc, 10);
        let taken = take(mc, &owner, 1);
        (0..3).for_each(|_| mc.collect());
        assert!(has_entry(mc, &taken, 0));
    });
}

#[test]
fn many_stale_entries_go_and_the_others_stay() {
    for options in ["workers=1", "workers=3, force-parallel"] {
        exact_heap(&format!("verify, compaction=never, {options}")).enter(|mc| {
            let owner = old_owner(mc, 10);
            let taken = take(mc, &owner, 8);
            mc.collect();
            assert!(has_entry(mc, &taken, 0));
            mc.collect();
            assert!(!has_entry(mc, &taken, 1));
            owner.get(mc).borrow()[1][128].set(Some(mc.alloc(7)));
            mc.collect_minor();
            assert_eq!(*owner.get(mc).borrow()[1][128].get().unwrap(), 7);
        });
    }
}

#[test]
fn the_entries_of_the_dead_go_at_once() {
    exact_heap("verify, compaction=never").enter(|mc| {
        // It keeps the block in use, so that a stale entry would find a card to dirty.
        let _neighbour = old_owner(mc, 10);
        let owner = old_owner(mc, 2);
        let taken = take(mc, &owner, 2);
        mc.collect_minor();
        assert!(has_entry(mc, &taken, 0));
        drop(owner);
        mc.collect();
        assert!(!has_entry(mc, &taken, 1));
    });
}
