//! Compaction of the old generation.

use crate::{MIB, NODE_BYTES, old_list, thin_out};
use std::collections::HashSet;
use tenure::{Gc, Mutator};
use tenure_tests::{DropCounter, Link, Node, eventually, exact_heap, serial_and_parallel};

const BUILT: usize = 64 * MIB;

/// The bytes in use after `collect`, when all but one node in 16 are dead.
fn used_after(options: &str, collect: fn(&mut Mutator)) -> usize {
    exact_heap(options).enter(|mc| {
        let list = old_list(mc, BUILT);
        thin_out(mc, &list, 16);
        collect(mc);
        assert!(Node::values(list.get(mc)).eq((0..(BUILT / NODE_BYTES) as u64).step_by(16)));
        mc.stats().used_bytes
    })
}

#[test]
fn each_setting_does_as_it_says() {
    assert!(used_after("compaction=never", Mutator::collect) >= BUILT);
    assert!(used_after("compaction=auto", Mutator::collect) < BUILT / 15);
    assert!(used_after("compaction=always, workers=1", Mutator::collect) < BUILT / 15);
    assert!(used_after("compaction=never", Mutator::compact) < BUILT / 15);
}

#[test]
fn auto_leaves_holes_that_promotion_will_fill() {
    for (options, compacts) in [("compaction=auto", false), ("compaction=always", true)] {
        exact_heap(options).enter(|mc| {
            let list = old_list(mc, 16 * MIB);
            thin_out(mc, &list, 2);
            mc.collect();
            assert_eq!(mc.stats().used_bytes < 9 * MIB, compacts);
        });
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs worker threads")]
fn it_runs_in_parallel_and_borrows_little() {
    let attempt = |mc: &mut Mutator| {
        let list = old_list(mc, BUILT);
        mc.compact();
        // Every fourth node dies, so all blocks move, and three quarters of the heap is copied.
        let nodes = std::iter::successors(Some(list.get(mc)), |node| node.left.get());
        nodes.step_by(4).for_each(|node| node.left.set(node.left.get().and_then(|next| next.left.get())));
        let before = mc.stats();
        mc.compact();
        let after = mc.stats();
        assert!(after.bytes_copied - before.bytes_copied > (BUILT / 10 * 7) as u64);
        // All that was ever mapped is either still so or was returned at the end.
        let peak = after.mapped_bytes + (after.bytes_returned - before.bytes_returned) as usize;
        assert!(peak < BUILT / 4 * 5 && after.mapped_bytes < BUILT / 5 * 4, "{peak} {after}");
        after.parallel_collections > before.parallel_collections
    };
    eventually("a worker joined", || exact_heap("compaction=never, workers=2").enter(attempt));
}

#[test]
fn stress_moves_everything_that_can_move() {
    exact_heap("stress=compact, verify").enter(|mc| {
        let nodes = mc.root(mc.alloc_slice((0..5000).map(|value| Node::leaf(mc, value))));
        let addresses =
            |mc: &Mutator| nodes.get(mc).iter().map(|&node| Gc::as_ptr(node).addr()).collect::<HashSet<_>>();
        for _ in 0..3 {
            mc.safepoint();
            let before = addresses(mc);
            mc.safepoint();
            assert!(addresses(mc).is_disjoint(&before));
        }
        assert!(nodes.get(mc).iter().map(|node| node.value).eq(0..5000));
    });
}

#[test]
fn moved_objects_keep_their_destructors_and_their_watches() {
    serial_and_parallel(|mc| {
        let drops = DropCounter::default();
        let owner = |_| mc.alloc((drops.track(), Box::new(Link::default())));
        let mut owners = mc.root((0..8000).map(owner).collect::<Vec<_>>());
        mc.collect();
        *owners.get_mut(mc) = owners.get_ref(mc).iter().copied().step_by(8).collect();
        mc.compact();
        assert_eq!(drops.count(), 7000);
        owners.get_ref(mc)[500].1.set(Some(Node::leaf(mc, 9)));
        mc.collect_minor();
        assert_eq!(owners.get_ref(mc)[500].1.get().unwrap().value, 9);
        drop(owners);
        mc.collect();
        assert_eq!(drops.count(), 8000);
    });
}

#[test]
fn it_works_when_outside_memory_has_passed_the_limit() {
    exact_heap("max-heap=64M, compaction=never").enter(|mc| {
        let list = old_list(mc, 32 * MIB);
        thin_out(mc, &list, 4);
        let _texture = mc.report_external(100 * MIB);
        mc.compact();
        assert!(mc.stats().used_bytes < 9 * MIB);
    });
}
