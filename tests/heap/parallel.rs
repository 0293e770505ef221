//! Collections on several threads.

#![forbid(unsafe_code)]

use std::{thread, time::Duration};
use tenure::{Gc, Mutator};
use tenure_tests::{NODE_BYTES, Node, eventually, exact_heap};

/// Copies a million objects that point at `targets` others in turn, and says whether a helper took part.
fn copy_holders_of(targets: usize) -> bool {
    const HOLDERS: usize = 1_000_000;
    exact_heap("workers=8, nursery=64M").enter(|mc| {
        let nodes: Vec<_> = (0..targets as u64).map(|value| Node::leaf(mc, value)).collect();
        let holders = (0..HOLDERS).map(|index| Node::branch(mc, 0, Some(nodes[index % targets]), None));
        let holders = mc.root(mc.alloc_slice(holders));
        mc.collect_minor();
        let (stats, holders) = (mc.stats(), holders.get(mc));
        assert_eq!(stats.bytes_copied as usize, (HOLDERS + targets) * NODE_BYTES);
        for (index, holder) in holders.iter().enumerate() {
            let (target, first) = (holder.left.get().unwrap(), holders[index % targets].left.get().unwrap());
            assert!(Gc::ptr_eq(target, first) && target.value == (index % targets) as u64);
        }
        stats.objects_scanned_by_worker[1..].iter().any(|&scanned| scanned > 0)
    })
}

#[test]
fn workers_agree_on_one_copy() {
    // A lone target is copied before any helper comes. It takes many for workers to race for one.
    for targets in [1, 250_000] {
        eventually("a worker took part", || copy_holders_of(targets));
    }
}

#[test]
fn a_nursery_that_fits_in_one_cache_is_collected_alone() {
    let attempt = |mc: &mut Mutator| {
        let _tree = mc.root(Node::tree(mc, 13));
        mc.collect_minor();
        assert!(mc.stats().objects_scanned > 16_000 && mc.stats().parallel_collections == 0);
        mc.collect();
        mc.stats().parallel_collections == 1
    };
    // A call for workers that none answered would not be counted, so it takes several runs to rule one out.
    for _ in 0..5 {
        eventually("a worker joined the major collection", || exact_heap("workers=2").enter(attempt));
    }
}

#[test]
fn only_work_that_is_big_and_divisible_goes_parallel() {
    let attempt = |mc: &mut Mutator| {
        let _small = mc.root(Node::tree(mc, 8));
        mc.collect();
        let _long = mc.root(Node::list(mc, 200_000));
        mc.collect();
        assert_eq!((mc.stats().parallel_collections, mc.stats().parallel_time), (0, Duration::ZERO));
        let tree = mc.root(Node::tree(mc, 16));
        mc.collect_minor();
        let minor_was_joined = mc.stats().parallel_collections == 1;
        mc.collect_minor();
        let before = mc.stats().parallel_collections;
        mc.collect();
        let stats = mc.stats();
        assert_eq!(stats.parallel_time > Duration::ZERO, stats.parallel_collections > 0);
        assert!(stats.parallel_time < stats.total_pause);
        assert_eq!(Node::sum(tree.get(mc)), (1 << 17) - 1);
        minor_was_joined && stats.parallel_collections == before + 1
    };
    eventually("workers joined both collections of the tree", || exact_heap("workers=2").enter(attempt));
}

#[test]
fn parallel_marking_counts_each_object_once() {
    let live_bytes = |options| {
        exact_heap(options).enter(|mc| {
            let mut layer = vec![Node::leaf(mc, 0); 512];
            for _ in 0..100 {
                let pick = |index: usize| Some(layer[index % 512]);
                layer = (0..512).map(|index| Node::branch(mc, 0, pick(index * 7), pick(index * 13 + 1))).collect();
            }
            let _layer = mc.root(layer);
            mc.collect();
            mc.stats().live_bytes
        })
    };
    assert_eq!(live_bytes("workers=1"), live_bytes("workers=6, force-parallel"));
}

#[test]
fn many_heaps_share_the_helpers() {
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                exact_heap("workers=3, force-parallel").enter(|mc| {
                    for _ in 0..30 {
                        let tree = mc.root(Node::tree(mc, 9));
                        mc.collect();
                        assert_eq!(Node::sum(tree.get(mc)), 1023);
                    }
                });
            });
        }
    });
}

#[test]
fn one_worker_is_never_counted_as_parallel() {
    exact_heap("workers=1, force-parallel").enter(|mc| {
        let _tree = mc.root(Node::tree(mc, 10));
        mc.compact();
        assert_eq!(mc.stats().parallel_collections, 0);
    });
}
