//! Weak pointers, ephemerons, finalizers and bridges.

use crate::{
    allocator::{self, refusing},
    sweep::{Way, in_own_process, overwrite_free_room, sweep},
};
use std::iter;
use tenure::{FinalizationQueue, Gc, Mutator, Weak, WeakMap, WeakSet, foreign::Bridge};
use tenure_tests::{Node, Rng, exact_heap};

/// More than a work list holds without the allocator.
const KEYS: u64 = 400;

fn nodes(mc: &Mutator) -> Vec<Gc<'_, Node<'_>>> {
    (0..KEYS).map(|value| Node::branch(mc, value, Some(Node::leaf(mc, value)), None)).collect()
}

fn is_whole<'gc>(node: Gc<'gc, Node<'gc>>) -> bool {
    node.value < KEYS && Node::values(node).eq([node.value; 2])
}

#[test]
fn weak_pointers_are_cleared_only_for_the_dead() {
    sweep(|mc, way| {
        let mut kept = mc.root(nodes(mc));
        let weak = mc.root(Vec::from_iter(kept.get_ref(mc).iter().map(|&node| Weak::new(mc, node))));
        for step in [2, if way == Way::Minor { 2 } else { 4 }] {
            kept.get_mut(mc).retain(|node| node.value % step == 0);
            way.collect(mc);
            overwrite_free_room(mc, KEYS as usize);
            let alive = weak.get_ref(mc).iter().filter_map(|weak| weak.upgrade(mc));
            assert!(alive.filter(|&node| is_whole(node)).map(|node| node.value).eq((0..KEYS).step_by(step as usize)));
        }
    });
}

#[test]
fn a_chain_of_ephemerons_lives_from_its_rooted_key_on() {
    sweep(|mc, way| {
        let (keys, map, mut rng) = (nodes(mc), WeakMap::new(mc), Rng::new(1));
        let mut order = Vec::from_iter(1..keys.len());
        (1..order.len()).for_each(|index| order.swap(index, rng.below(index)));
        order.into_iter().for_each(|index| _ = map.insert(mc, keys[index - 1], keys[index]));
        let (map, first) = (mc.root(map), mc.root(keys[100]));
        way.collect(mc);
        overwrite_free_room(mc, KEYS as usize);
        let chain = iter::successors(Some(first.get(mc)), |&key| map.get(mc).get(mc, key));
        assert!(chain.filter(|&key| is_whole(key)).map(|key| key.value).eq(100..KEYS));
        assert_eq!(map.get(mc).len(mc) as u64, KEYS - 101);
        drop(first);
        mc.collect();
        assert!(map.get(mc).is_empty(mc));
    });
}

#[test]
fn each_dead_object_is_queued_once_now_or_later() {
    sweep(|mc, way| {
        let (mut kept, queue) = (mc.root(nodes(mc)), mc.root(FinalizationQueue::<Node>::new(mc)));
        kept.get_ref(mc).iter().for_each(|&node| _ = queue.get(mc).register(mc, node));
        kept.get_mut(mc).retain(|node| node.value % 4 == 0);
        let mut queued = Vec::new();
        let mut pop_all = |mc: &mut Mutator| {
            overwrite_free_room(mc, KEYS as usize);
            let popped = iter::from_fn(|| queue.get(mc).pop(mc));
            queued.extend(popped.inspect(|&node| assert!(is_whole(node))).map(|node| node.value));
        };
        way.collect(mc);
        pop_all(mc);
        mc.collect();
        pop_all(mc);
        queued.sort_unstable();
        assert!(queued.into_iter().eq((0..KEYS).filter(|value| value % 4 != 0)));
    });
}

#[test]
fn a_bridge_gets_a_whole_report_or_none() {
    sweep(|mc, way| {
        let (bridge, map, nodes) = (Bridge::new(mc), WeakMap::new(mc), nodes(mc));
        // Each pair is a cycle, one of whose edges is an ephemeron.
        for pair in nodes.chunks(2) {
            pair[0].right.set(Some(pair[1]));
            map.insert(mc, pair[1], pair[0]);
            pair.iter().for_each(|&node| _ = bridge.register(mc, node));
        }
        let (bridge, _map) = (mc.root(bridge), mc.root(map));
        let has_report = |mc: &mut Mutator| {
            overwrite_free_room(mc, KEYS as usize);
            let Some(report) = bridge.get(mc).take_report(mc) else { return false };
            assert_eq!(report.components().len() as u64, KEYS / 2);
            for component in report.components() {
                let &[first, second] = component.objects() else { panic!("a component is not a pair") };
                assert!(is_whole(first) && is_whole(second) && first.value ^ second.value == 1);
            }
            true
        };
        way.collect(mc);
        has_report(mc);
        mc.collect();
        assert!(has_report(mc));
    });
}

#[test]
fn shrinking_a_set_needs_no_memory() {
    in_own_process(|| {
        exact_heap("").enter(|mc| {
            let set = mc.root(WeakSet::<u64>::new(mc));
            let _kept = mc.root(Vec::from_iter((0..KEYS).map(|key| set.get(mc).get_or_insert(mc, mc.alloc(key)))));
            set.get(mc).get_or_insert(mc, mc.alloc(KEYS));
            mc.collect();
            allocator::plan(allocator::ALL);
            refusing(|| set.get(mc).shrink_to_fit(mc));
            assert!(allocator::refusals() > 0);
            assert!((0..=KEYS).all(|key| set.get(mc).get(mc, &key).is_some() == (key < KEYS)));
        });
    });
}
