//! Writes to old objects, when neither the barrier's log nor the remembered set can grow.

use crate::{
    allocator::{self, refusing},
    sweep::{Way, in_own_process, overwrite_free_room, sweep},
};
use tenure::{Gc, Mutator, Trace};
use tenure_tests::{DropCounter, Link, Node, Rng, exact_heap};

/// A cell in each sort of place that the barrier tells apart.
#[derive(Trace)]
struct Holders<'gc> {
    small: Gc<'gc, [Gc<'gc, Link<'gc>>]>,
    large: Gc<'gc, [Link<'gc>]>,
    in_vecs: Gc<'gc, [Gc<'gc, Vec<Link<'gc>>>]>,
}

const CELLS: usize = 600;

impl<'gc> Holders<'gc> {
    fn new(mc: &'gc Mutator) -> Self {
        Self {
            small: mc.alloc_slice((0..CELLS / 3).map(|_| mc.alloc(Link::default()))),
            large: mc.alloc_slice((0..CELLS / 3 * 21).map(|_| Link::default())),
            in_vecs: mc.alloc_slice((0..CELLS / 30).map(|_| mc.alloc(vec![Link::default(); 100]))),
        }
    }

    fn cell(&self, index: usize) -> &Link<'gc> {
        match (index % 3, index / 3) {
            (0, index) => &self.small[index],
            (1, index) => &self.large[index * 21],
            (_, index) => &self.in_vecs[index / 10][index % 10 * 10],
        }
    }
}

/// Stores new nodes and swaps old ones between the pauses, and refuses memory to the barrier if `starves_barrier`.
fn writes_survive(starves_barrier: bool) {
    sweep(|mc, way| {
        let holders = mc.root(Holders::new(mc));
        mc.collect();
        let (mut rng, mut values, mut rounds) = (Rng::new(1), vec![None; CELLS], 0);
        way.collect_with(mc, |mc| {
            rounds += 1;
            let holders = holders.get_ref(mc);
            for _ in 0..if rounds <= 2 { CELLS } else { usize::from(rounds % 16 == 0) } {
                let [first, second, third] = [(); 3].map(|()| rng.below(CELLS));
                let node = Node::leaf(mc, rng.below(1 << 30) as u64);
                values[first] = Some(node.value);
                values.swap(second, third);
                let write = || {
                    holders.cell(first).set(Some(node));
                    let moved = holders.cell(second).get();
                    holders.cell(second).set(holders.cell(third).get());
                    holders.cell(third).set(moved);
                };
                if starves_barrier { refusing(write) } else { write() }
            }
        });
        // The barrier must be armed again everywhere.
        for index in (0..CELLS).step_by(7) {
            holders.get_ref(mc).cell(index).set(Some(Node::leaf(mc, 7)));
            values[index] = Some(7);
        }
        mc.collect_minor();
        overwrite_free_room(mc, 2 * CELLS);
        let holders = holders.get_ref(mc);
        assert!((0..CELLS).map(|index| holders.cell(index).get().map(|node| node.value)).eq(values));
    });
}

#[test]
fn logged_writes_survive() {
    writes_survive(false);
}

#[test]
fn writes_that_could_not_be_logged_survive() {
    writes_survive(true);
}

#[test]
fn a_promoted_object_keeps_a_target_that_stays_young() {
    sweep(|mc, way| {
        let cells = mc.root(mc.alloc_slice((0..CELLS).map(|_| mc.alloc(Link::default()))));
        mc.collect_minor();
        // The roots have these copied as young, before the cells that are promoted come to them.
        let nodes = mc.root(Vec::from_iter((0..CELLS).map(|value| Node::leaf(mc, value as u64))));
        cells.get(mc).iter().zip(nodes.get_ref(mc)).for_each(|(cell, &node)| cell.set(Some(node)));
        refusing(|| mc.collect_minor());
        drop(nodes);
        way.collect(mc);
        overwrite_free_room(mc, 2 * CELLS);
        assert!(cells.get(mc).iter().map(|cell| cell.get().unwrap().value).eq(0..CELLS as u64));
    });
}

#[test]
fn slices_free_garbage_although_every_old_object_is_rescanned() {
    in_own_process(|| {
        exact_heap("workers=1, stress=incremental").enter(|mc| {
            let (drops, list) = (DropCounter::default(), mc.root(Node::list(mc, 100)));
            let garbage = mc.root(mc.alloc(mc.alloc(mc.alloc(mc.alloc(mc.alloc(drops.track()))))));
            mc.collect();
            drop(garbage);
            allocator::plan(allocator::ALL);
            Way::Slices.collect_with(mc, |mc| refusing(|| list.get(mc).right.set(None)));
            assert_eq!(drops.count(), 1);
        });
    });
}
