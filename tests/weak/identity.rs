//! Weak pointers and handles as keys.

use indexmap::IndexSet;
use std::{
    collections::{HashMap, HashSet},
    sync::Barrier,
    thread,
};
use tenure::{FinalizationQueue, Gc, Mutator, Weak};
use tenure_tests::{Node, Rng, exact_heap, exact_shared_heap, serial_and_parallel, through_every_collection};

#[test]
fn a_weak_pointer_stays_a_key_when_its_target_moves_or_dies() {
    serial_and_parallel(|mc| {
        let targets = Vec::from_iter((0..200).map(|_| mc.alloc_str("same")));
        let weak = || targets.iter().map(|&target| Weak::new(mc, target));
        let kept = mc.root((IndexSet::<_>::from_iter(weak()), Vec::from_iter(weak()), targets[..100].to_vec()));
        through_every_collection(mc, |mc| {
            let (set, twins, alive) = kept.get_ref(mc);
            assert!(twins.iter().map(|twin| set.get_index_of(twin).unwrap()).eq(0..200));
            assert!(twins[100..].iter().all(|twin| twin.upgrade(mc).is_none()));
            assert!(alive.iter().map(|&target| set.get_index_of(&Weak::new(mc, target)).unwrap()).eq(0..100));
            assert!((0..200).all(|_| !set.contains(&Weak::new(mc, mc.alloc_str("same")))));
        });
    });
}

#[test]
fn a_revived_object_has_its_old_identity() {
    serial_and_parallel(|mc| {
        let (queue, object) = (FinalizationQueue::<u8>::new(mc), mc.alloc(7));
        queue.register(mc, object);
        let (before, handle) = (mc.root(Weak::new(mc, object)), mc.weak_handle(object));
        let queue = mc.root(queue);
        mc.collect();
        let revived = queue.get(mc).pop(mc).unwrap();
        assert!(before.get(mc).upgrade(mc).is_none());
        assert!(before.get(mc) == Weak::new(mc, revived) && handle == mc.handle(revived).downgrade(mc));
    });
}

/// Replaces half of some old objects in each round, and identifies the new ones only once they are old too. Returns
/// how many of them had the identity hash of another.
fn replace_old_objects(mc: &mut Mutator, collect: fn(&mut Mutator)) -> usize {
    const LEN: usize = 2000;
    let mut nodes = mc.root(Vec::from_iter((0..LEN as u64).map(|value| Node::leaf(mc, value))));
    let (mut rng, mut next, mut values, mut hashes) = (Rng::new(1), LEN as u64, HashMap::new(), HashSet::new());
    let mut seen = HashSet::new();
    for round in 0..12 {
        mc.collect();
        nodes.get_ref(mc).iter().for_each(|&node| _ = hashes.insert(Gc::identity_hash(node)));
        if round % 6 == 2 {
            collect(mc);
        }
        for &node in nodes.get_ref(mc) {
            assert_eq!(*values.entry(mc.weak_handle(node)).or_insert(node.value), node.value);
            seen.insert(node.value);
        }
        assert_eq!(values.len(), seen.len());
        nodes.get_mut(mc).retain(|_| rng.below(2) == 0);
        if round % 3 == 2 {
            collect(mc)
        } else {
            mc.collect()
        }
        while nodes.get_ref(mc).len() < LEN {
            nodes.get_mut(mc).push(Node::leaf(mc, next));
            next += 1;
        }
    }
    seen.len() - hashes.len()
}

#[test]
fn an_object_is_not_taken_for_one_that_had_its_place() {
    let in_slices = |mc: &mut Mutator| (0..200).for_each(|_| mc.safepoint());
    for (options, collect) in [
        ("compaction=never", Mutator::collect as fn(&mut Mutator)),
        ("verify, compaction=never", Mutator::compact),
        ("stress=incremental", in_slices),
        ("stress=major", Mutator::safepoint),
    ] {
        let collisions = exact_heap(options).enter(|mc| replace_old_objects(mc, collect));
        assert!(collisions > 0, "with {options}, no object took another's place");
    }
}

#[test]
fn threads_agree_on_the_identity_of_an_object_in_a_hole() {
    let heap = exact_shared_heap("compaction=never");
    let nodes = heap.enter(|mc| {
        let mut nodes = mc.root(Vec::from_iter((0..4000).map(|value| mc.alloc([value; 4]))));
        mc.collect();
        nodes.get_mut(mc).retain(|node| Gc::identity_hash(*node).is_multiple_of(2));
        mc.collect();
        nodes.get_mut(mc).extend((0..2000).map(|value| mc.alloc([value; 4])));
        mc.collect();
        mc.handle(mc.alloc_slice(nodes.into_inner(mc)))
    });
    let start = Barrier::new(2);
    let identify = || {
        start.wait();
        heap.enter(|mc| Vec::from_iter(nodes.get(mc).iter().map(|&node| mc.handle(node))))
    };
    let (first, second) = thread::scope(|scope| {
        let other = scope.spawn(identify);
        (identify(), other.join().unwrap())
    });
    assert!(first == second);
    assert_eq!(HashSet::<_>::from_iter(&first).len(), first.len());
}
