//! One test of each mechanism, on a heap small enough for Miri to interpret.
//!
//! Miri cannot start a process or load a library, and is thousands of times slower than a processor. So a test here has
//! a few dozen objects, and leaves out `verify`, which reads whole blocks. The library starts no workers under Miri.

#![forbid(unsafe_code)]

use std::{fmt::Display, thread};
use tenure::{FinalizationQueue, Gc, GcVec, Mutator, Weak, WeakMap, unsize};
use tenure_tests::{DropCounter, Link, Node, exact_heap, exact_shared_heap, through_every_collection};

const OPTIONS: &str = "nursery=64K, workers=1";

fn in_small_heap(test: impl FnOnce(&mut Mutator)) {
    exact_heap(OPTIONS).enter(test);
}

#[test]
fn a_cycle_is_copied_promoted_marked_and_compacted() {
    in_small_heap(|mc| {
        let list = mc.root(Node::list(mc, 10));
        list.get(mc).right.set(Some(list.get(mc)));
        through_every_collection(mc, |mc| {
            let head = list.get(mc);
            assert!(Node::values(head).eq(0..10));
            assert!(Gc::ptr_eq(head.right.get().unwrap(), head));
        });
    });
}

#[test]
fn unsized_objects_keep_their_contents() {
    in_small_heap(|mc| {
        let numbers = mc.alloc_slice((0..5u32).map(|number| mc.alloc(number)));
        let root = mc.root((mc.alloc_str("text"), unsize!(mc.alloc(7) => dyn Display), numbers));
        through_every_collection(mc, |mc| {
            let (text, shown, numbers) = root.get(mc);
            assert_eq!(format!("{text} {shown}"), "text 7");
            assert!(numbers.iter().map(|number| **number).eq(0..5));
        });
    });
}

#[test]
fn the_barrier_remembers_cells_in_an_old_object_and_in_its_box() {
    in_small_heap(|mc| {
        let old = mc.root((Node::leaf(mc, 0), mc.alloc(Box::new(Link::default()))));
        mc.collect();
        old.get(mc).0.left.set(Some(Node::leaf(mc, 1)));
        old.get(mc).1.set(Some(Node::leaf(mc, 2)));
        through_every_collection(mc, |mc| {
            let (inline, boxed) = old.get(mc);
            assert_eq!((inline.left.get().unwrap().value, boxed.get().unwrap().value), (1, 2));
        });
    });
}

#[test]
fn an_old_vector_grows() {
    in_small_heap(|mc| {
        let vector = mc.root(mc.alloc(GcVec::<Gc<u64>>::new()));
        mc.collect();
        (0..20).for_each(|number| vector.get(mc).push(mc, mc.alloc(number)));
        through_every_collection(mc, |mc| assert!((0..20).all(|at| *vector.get(mc).get(at).unwrap() == at as u64)));
    });
}

#[test]
fn young_old_and_surviving_objects_are_each_dropped_once() {
    let drops = DropCounter::default();
    in_small_heap(|mc| {
        let old = mc.root(mc.alloc(drops.track()));
        mc.alloc(drops.track());
        mc.collect();
        assert_eq!(drops.count(), 1);
        drop(old);
        mc.compact();
        assert_eq!(drops.count(), 2);
        mc.alloc(drops.track());
    });
    assert_eq!(drops.count(), 3);
}

#[test]
fn a_dead_object_is_cleared_then_finalized_and_then_loses_its_entry() {
    in_small_heap(|mc| {
        let (queue, map, object) = (FinalizationQueue::new(mc), WeakMap::new(mc), mc.alloc(1u8));
        queue.register(mc, object);
        map.insert(mc, object, mc.alloc_str("entry"));
        let state = mc.root((queue, map, Weak::new(mc, object)));
        mc.collect();

        let (queue, map, weak) = state.get(mc);
        assert!(weak.upgrade(mc).is_none());
        assert_eq!(map.get(mc, queue.pop(mc).unwrap()).as_deref(), Some("entry"));
        mc.collect();
        assert!(state.get(mc).1.is_empty(mc));
    });
}

#[test]
fn a_subtree_that_moves_between_slices_survives() {
    exact_heap(&format!("{OPTIONS}, stress=incremental")).enter(|mc| {
        let tree = mc.root(Node::tree(mc, 5));
        mc.collect();
        let before = mc.stats();
        while mc.stats().major_collections == before.major_collections {
            let top = tree.get(mc);
            top.left.set(top.right.replace(top.left.get()));
            mc.safepoint();
        }
        assert!(mc.stats().slices > before.slices + 1, "the marking was not split");
        assert_eq!(Node::sum(tree.get(mc)), 63);
    });
}

#[test]
fn two_threads_collect_a_shared_heap() {
    let heap = exact_shared_heap(OPTIONS);
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                heap.enter(|mc| {
                    let text = mc.root(mc.alloc(mc.alloc_str("text")));
                    mc.collect_minor();
                    mc.collect();
                    assert_eq!(&**text.get(mc), "text");
                });
            });
        }
    });
}
