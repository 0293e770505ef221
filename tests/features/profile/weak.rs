//! What weak structures keep alive, and what they do not.

use crate::shapes::{Tag, assert_snapshot_agrees, named};
use tenure::{FinalizationQueue, Weak, WeakMap, profile::Graph};
use tenure_tests::{Node, heap};

#[test]
fn a_weak_pointer_retains_nothing() {
    heap("").enter(|mc| {
        let target = mc.alloc(Tag::<'t'>);
        let _weak = mc.root((Weak::new(mc, target), Weak::new(mc, mc.alloc(Tag::<'d'>))));
        let _strong = mc.root(mc.alloc(mc.alloc([target])));
        let graph = Graph::capture(mc);
        assert_eq!(graph.census().of::<Tag<'d'>>().count, 0);

        let target = named(&graph, "Tag<'t'>");
        let weak_edges = graph.objects().flat_map(|node| node.edges()).filter(|edge| edge.is_weak);
        assert!(weak_edges.map(|edge| edge.target).eq([target]));
        assert_eq!(target.dominator(), Some(named(&graph, "[Gc<Tag<'t'>>; 1]")));
        assert_eq!(target.path().nodes().len(), 4);
        assert_eq!(graph.retainers().of(target).names().unwrap().len(), 1);
        assert_snapshot_agrees(mc);
    });
}

#[test]
fn a_weak_map_keeps_the_values_of_live_keys() {
    heap("").enter(|mc| {
        let map = WeakMap::new(mc);
        // Each value is the next key, and only the first key has a root.
        let keys: Vec<_> = (0..100u64).map(|n| mc.alloc(n)).collect();
        for pair in keys.windows(2).rev() {
            map.insert(mc, pair[0], pair[1]);
        }
        let dead = mc.alloc(0u64);
        map.insert(mc, dead, dead);
        let (_map, first) = (mc.root(map), mc.root(keys[0]));

        assert_eq!(Graph::capture(mc).census().of::<u64>().count, 100);
        assert_snapshot_agrees(mc);
        drop(first);
        assert_eq!(Graph::capture(mc).census().of::<u64>().count, 0);
    });
}

#[test]
fn a_finalizer_is_a_retainer_of_last_resort() {
    heap("").enter(|mc| {
        let (queue, list) = (FinalizationQueue::new(mc), Node::list(mc, 20));
        let last = std::iter::successors(Some(list), |node| node.left.get()).last().unwrap();
        queue.register(mc, last);
        let (_queue, list) = (mc.root(queue), mc.root(list));

        let graph = Graph::capture(mc);
        let head = graph.find(mc, list.get(mc)).unwrap();
        assert_eq!(head.retained_bytes(), 20 * head.bytes());
        assert_eq!(graph.objects().last().unwrap().path().nodes().nth(1), Some(head));

        drop(list);
        let graph = Graph::capture(mc);
        assert!(named(&graph, "Node").dominator().unwrap().name().starts_with("Entry<"));
        assert_snapshot_agrees(mc);
    });
}
