//! Pointers to young objects that lie far apart, which a minor collection puts off and follows later.

#![forbid(unsafe_code)]

use std::{array, iter};
use tenure::{Gc, Mutator, Trace, WithTail};
use tenure_tests::{Link, Node, Rng, eventually, exact_heap};

const NODE_BYTES: u64 = tenure_tests::NODE_BYTES as u64;

/// The most links that a bitmap can name. They span several cards.
type Row<'gc> = [Link<'gc>; 64];

fn alone_and_racing(test: impl Fn(&mut Mutator)) {
    for options in ["verify, workers=1", "verify, workers=4, force-parallel"] {
        exact_heap(options).enter(&test);
    }
}

/// A leaf with garbage on both sides.
fn far_leaf(mc: &Mutator, value: u64) -> Gc<'_, Node<'_>> {
    mc.alloc([0u8; 1100]);
    let leaf = Node::leaf(mc, value);
    mc.alloc([0u8; 1100]);
    leaf
}

fn fill<'a, 'gc: 'a>(mc: &'gc Mutator, links: impl IntoIterator<Item = &'a Link<'gc>>) {
    iter::zip(links, 0..).for_each(|(link, value)| link.set(Some(far_leaf(mc, value))));
}

fn is_filled<'a, 'gc: 'a>(links: impl IntoIterator<Item = &'a Link<'gc>>) -> bool {
    iter::zip(links, 0..).all(|(link, value)| link.get().unwrap().value == value)
}

fn links<'gc, const N: usize>() -> [Link<'gc>; N] {
    array::from_fn(|_| Link::default())
}

fn promoted_by_a_minor(mc: &mut Mutator) -> u64 {
    let before = mc.stats().bytes_promoted;
    mc.collect_minor();
    mc.stats().bytes_promoted - before
}

#[test]
fn a_young_holder_ages_its_targets_and_an_old_one_promotes_them() {
    assert!(Row::POINTERS.bitmap().is_some());
    alone_and_racing(|mc| {
        let old = mc.root(mc.alloc(links::<64>()));
        mc.collect();
        let young = mc.root(mc.alloc(links::<64>()));
        fill(mc, Gc::as_ref(old.get(mc)));
        fill(mc, Gc::as_ref(young.get(mc)));
        assert_eq!(promoted_by_a_minor(mc), 64 * NODE_BYTES);
        assert!(is_filled(&*old.get(mc)) && is_filled(&*young.get(mc)));
    });
}

/// Each kind of object that a minor collection makes old and then scans.
#[derive(Trace)]
struct Holders<'gc> {
    aged: Gc<'gc, Row<'gc>>,
    short_array: Gc<'gc, [Link<'gc>]>,
    pinned: Gc<'gc, Row<'gc>>,
    large: Gc<'gc, Padded<'gc>>,
    /// Its slots are outside the heap, so none can stand for it.
    owner: Gc<'gc, Vec<Link<'gc>>>,
    /// Its elements straddle cards.
    long_array: Gc<'gc, WithTail<Row<'gc>, [Link<'gc>; 7]>>,
}

#[derive(Trace)]
#[repr(C)]
struct Padded<'gc>(Row<'gc>, [u8; 20_000]);

impl<'gc> Holders<'gc> {
    /// So few that no card has two.
    fn some_links(&self) -> impl Iterator<Item = &Link<'gc>> {
        let rows = [&*self.aged, &*self.pinned, &self.large.0, &self.long_array.head];
        let in_arrays = self.long_array.tail.iter().flatten().step_by(67).chain(self.short_array.last());
        rows.into_iter().flat_map(|row| row.last()).chain(in_arrays).chain(self.owner.last())
    }
}

#[test]
fn a_promoted_holder_stays_remembered_if_a_root_has_aged_its_target() {
    alone_and_racing(|mc| {
        let first = mc.root((mc.alloc(links()), mc.alloc_slice(links::<200>()), mc.alloc(Vec::from(links::<40>()))));
        mc.collect_minor();
        let (aged, short_array, owner) = first.into_inner(mc);
        let holders = Holders {
            aged,
            short_array,
            owner,
            pinned: mc.alloc_pinned(links()),
            large: mc.alloc(Padded(links(), [0; 20_000])),
            long_array: mc.alloc_with_tail(links(), (0..1000).map(|_| links())),
        };
        fill(mc, holders.some_links());
        let count = holders.some_links().count() as u64;
        let targets = mc.root(holders.some_links().map(Link::get).collect::<Vec<_>>());
        let holders = mc.root(holders);
        mc.collect_minor();
        drop(targets);

        assert_eq!(promoted_by_a_minor(mc), count * NODE_BYTES);
        assert!(is_filled(holders.get_ref(mc).some_links()));
        let before = mc.stats().cards_scanned;
        mc.collect_minor();
        assert_eq!(mc.stats().cards_scanned, before);
    });
}

#[test]
fn a_far_target_keeps_its_pin_its_hash_and_its_alignment() {
    #[derive(Trace)]
    #[repr(align(128))]
    struct Aligned(u64);

    alone_and_racing(|mc| {
        let (pinned, hashed) = (far_leaf(mc, 1), far_leaf(mc, 2));
        let (pin, hash) = (mc.pin(pinned), Gc::identity_hash(hashed));
        let aligned = mc.alloc(Aligned(3));
        far_leaf(mc, 0);
        let holders = mc.root(mc.alloc_slice((0..50).map(|_| mc.alloc((pinned, hashed, aligned)))));
        for _ in 0..2 {
            mc.collect_minor();
            for holder in holders.get(mc).iter() {
                let (pinned, hashed, aligned) = **holder;
                assert_eq!((pinned.value, hashed.value, aligned.0), (1, 2, 3));
                assert_eq!((Gc::as_ptr(pinned).addr(), Gc::identity_hash(hashed)), (pin.as_ptr().addr(), hash));
                assert!(Gc::as_ptr(aligned).is_aligned());
            }
        }
    });
}

/// Enough nodes that a worker stops several times with pointers still waiting.
const TANGLE_NODES: usize = 50_000;

/// A ring through `left` in shuffled order, in which `right` leads anywhere.
fn tangle(mc: &Mutator) -> Gc<'_, Node<'_>> {
    let mut rng = Rng::new(1);
    let mut values: Vec<_> = (0..TANGLE_NODES as u64).collect();
    (1..TANGLE_NODES).for_each(|index| values.swap(index, rng.below(index + 1)));
    let mut nodes: Vec<_> = values.into_iter().map(|value| Node::leaf(mc, value)).collect();
    nodes.sort_by_key(|node| node.value);
    for (index, node) in nodes.iter().enumerate() {
        node.left.set(Some(nodes[(index + 1) % TANGLE_NODES]));
        node.right.set(Some(nodes[index * 7 % TANGLE_NODES]));
    }
    nodes[0]
}

fn check_tangle<'gc>(first: Gc<'gc, Node<'gc>>) {
    let nodes: Vec<_> = iter::successors(Some(first), |node| node.left.get()).take(TANGLE_NODES + 1).collect();
    assert!(Gc::ptr_eq(nodes[TANGLE_NODES], first));
    for (index, node) in nodes[..TANGLE_NODES].iter().enumerate() {
        assert_eq!(node.value, index as u64);
        assert!(Gc::ptr_eq(node.right.get().unwrap(), nodes[index * 7 % TANGLE_NODES]));
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs worker threads")]
fn each_object_of_a_tangle_is_copied_once_however_the_work_is_shared() {
    for (options, parallel) in [("workers=1", 0), ("workers=3", 2), ("workers=4, force-parallel", 2)] {
        let attempt = |mc: &mut Mutator| {
            let first = mc.root(tangle(mc));
            for copies in 1..=2 {
                mc.collect_minor();
                assert_eq!(mc.stats().bytes_copied, copies * TANGLE_NODES as u64 * NODE_BYTES);
                check_tangle(first.get(mc));
            }
            mc.stats().parallel_collections
        };
        if options == "workers=3" {
            eventually("workers joined both collections", || exact_heap(options).enter(attempt) == parallel);
        } else {
            assert_eq!(exact_heap(options).enter(attempt), parallel);
        }
    }
}

#[test]
fn a_tangle_stays_whole_when_the_room_for_copies_runs_out() {
    let bytes = TANGLE_NODES as u64 * NODE_BYTES;
    for options in ["workers=1", "workers=4, force-parallel"] {
        exact_heap(&format!("max-heap={}, compaction=never, {options}", bytes * 3 / 2)).enter(|mc| {
            let first = mc.root(tangle(mc));
            mc.collect_minor();
            assert!((1..bytes).contains(&mc.stats().bytes_copied));
            check_tangle(first.get(mc));
            mc.collect();
            check_tangle(first.get(mc));
        });
    }
}
