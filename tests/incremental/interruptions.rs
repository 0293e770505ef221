//! Pins, weak references and remembered cells that are made at each step of a cycle that moves everything.

use crate::run_markings;
use tenure::{FinalizationQueue, Gc, Mutator, Trace, Weak, WeakMap};
use tenure_tests::{DropCounter, Link, Node, Tracked, exact_heap};

#[derive(Trace)]
struct Item<'gc> {
    id: u64,
    boxed: Box<Link<'gc>>,
    _tracked: Tracked,
    /// So that the items fill several blocks.
    _padding: [u8; 2000],
}

const ITEMS: u64 = 48;

/// Interrupts the second cycle after `slices`, and says whether the third had ended its marking by then.
fn interrupt(options: &str, slices: usize, go_on: fn(&mut Mutator)) -> bool {
    let drops = DropCounter::default();
    exact_heap(&format!("stress=incremental, verify, {options}")).enter(|mc| {
        let item = |id| mc.alloc(Item { id, boxed: Box::default(), _tracked: drops.track(), _padding: [0; 2000] });
        let mut items = mc.root((0..ITEMS).map(item).collect::<Vec<_>>());
        let tables = mc.root((WeakMap::<Item, Gc<Item>>::new(mc), FinalizationQueue::<Item>::new(mc)));
        let _makes_marking_take_slices = mc.root(Node::list(mc, 200));
        mc.collect();
        // The end of the first cycle chooses the batches that the second empties.
        run_markings(mc, 1, |_| ());
        let markings = mc.stats().major_collections;
        (0..slices).for_each(|_| mc.safepoint());
        let is_past = mc.stats().major_collections >= markings + 2;

        let [pinned, key, value, finalized, dead_key, dead_value] =
            [0, 9, 18, 27, 36, 45].map(|at| items.get_ref(mc)[at]);
        let (map, queue) = tables.get(mc);
        map.insert(mc, key, value);
        map.insert(mc, dead_key, dead_value);
        queue.register(mc, finalized);
        value.boxed.set(Some(Node::list(mc, 3)));
        let (pin, hash) = (mc.pin(pinned), Gc::identity_hash(value));
        let weak = mc.root([pinned, value, dead_value].map(|item| Weak::<Item>::new(mc, item)));
        items.set(mc, vec![key]);
        go_on(mc);

        let (map, queue) = tables.get(mc);
        let [pinned, value, dead_value] = weak.get(mc).map(|weak: Weak<Item>| weak.upgrade(mc));
        assert_eq!((Gc::as_ptr(pinned.unwrap()).addr(), pin.get(mc).id), (pin.as_ptr().addr(), 0));
        let found = map.get(mc, items.get_ref(mc)[0]).unwrap();
        assert!(Gc::ptr_eq(found, value.unwrap()) && Node::values(found.boxed.get().unwrap()).eq(0..3));
        assert_eq!((found.id, Gc::identity_hash(found), queue.pop(mc).unwrap().id), (18, hash, 27));
        assert!(dead_value.is_none() && map.len(mc) == 1);
        assert_eq!(drops.count() as u64, ITEMS - 4);
        is_past
    })
}

fn interrupt_at_every_slice(options: &str, go_on: fn(&mut Mutator)) {
    let slices = (0..1000).take_while(|&slices| !interrupt(options, slices, go_on)).count();
    assert!((21..1000).contains(&slices), "two cycles took {slices} slices");
}

#[test]
fn and_slices_go_on() {
    for options in ["workers=1", "workers=3, force-parallel"] {
        interrupt_at_every_slice(options, |mc| run_markings(mc, 3, |_| ()));
    }
}

#[test]
fn and_a_compaction_abandons_the_cycle() {
    interrupt_at_every_slice("workers=1", Mutator::compact);
}

#[test]
fn and_minor_collections_come_between_the_slices() {
    interrupt_at_every_slice("workers=1", |mc| run_markings(mc, 3, Mutator::collect_minor));
}
