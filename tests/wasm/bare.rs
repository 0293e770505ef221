//! Tests for `wasm32-unknown-unknown`, which has no clock, environment, threads or output.
//!
//! The usual harness could report nothing there, so `run.mjs` calls each export that starts with `test_`.

#![cfg(all(target_family = "wasm", target_os = "unknown"))]

mod panic_hook;

use std::{arch::wasm32::memory_size, time::Duration};
use tenure::{CollectionCause, CollectionKind, Gc, GcCell, GcVec, Heap, Mutator, WeakMap};
use tenure_tests::{DropCounter, Link, Node, Rng, Tracked, heap, serial_and_parallel};

const MIB: usize = 1 << 20;

fn memory_bytes() -> usize {
    memory_size::<0>() << 16
}

/// Keeps about 6 MiB alive in short lists, and replaces 100,000 of them.
fn churn(mc: &mut Mutator, mut after_each: impl FnMut(&mut Mutator, usize)) {
    let (table, mut rng) = (mc.root(mc.alloc_slice((0..8192).map(|_| Link::default()))), Rng::new(1));
    for step in 0..100_000 {
        table.get(mc)[rng.below(8192)].set(Some(Node::list(mc, 32)));
        after_each(mc, step);
    }
    assert!(table.get(mc).iter().filter_map(GcCell::get).all(|list| Node::values(list).eq(0..32)));
}

#[unsafe(no_mangle)]
extern "C" fn test_every_kind_of_collection_works_and_takes_no_time() {
    serial_and_parallel(|mc| {
        let (drops, map) = (DropCounter::default(), mc.root(WeakMap::<Node, Gc<Tracked>>::new(mc)));
        let tree = mc.root(Node::tree(mc, 12));
        for key in [tree.get(mc), Node::leaf(mc, 0)] {
            map.get(mc).insert(mc, key, mc.alloc(drops.track()));
        }
        mc.collect_minor();
        mc.collect();
        mc.compact();
        assert_eq!((Node::sum(tree.get(mc)), map.get(mc).len(mc), drops.count()), (8191, 1, 1));

        let stats = mc.stats();
        assert_eq!([stats.elapsed, stats.total_pause, stats.pause_percentile(100.0)], [Duration::ZERO; 3]);
        assert!(stats.to_string().ends_with("paused (0.0%)"), "{stats}");
    });
}

#[unsafe(no_mangle)]
extern "C" fn test_a_shared_heap_times_no_stalls() {
    Heap::builder().shared().options("log, stall-warning=1ms").build().unwrap().enter(|mc| {
        let number = mc.root(mc.alloc(7));
        mc.collect();
        assert_eq!(*number.get(mc), 7);
    });
}

#[unsafe(no_mangle)]
extern "C" fn test_max_pause_bounds_the_work_of_a_pause() {
    heap("max-pause=2ms").enter(|mc| {
        let (mut scanned, mut most) = (0, 0);
        churn(mc, |mc, _| {
            if mc.wants_safepoint() {
                mc.safepoint();
                let before = std::mem::replace(&mut scanned, mc.stats().objects_scanned);
                most = most.max(scanned - before);
            }
        });
        let stats = mc.stats();
        // A whole marking scans 270,000.
        assert!(most < 40_000, "{most}");
        assert!(
            stats.major_collections >= 3 && stats.count(CollectionKind::Major, CollectionCause::Outrun) == 0,
            "{stats}"
        );
    });
}

#[unsafe(no_mangle)]
extern "C" fn test_idle_time_collects_in_slices() {
    heap("nursery=1M").enter(|mc| {
        churn(mc, |mc, step| {
            mc.safepoint();
            while step % 500 == 0 && mc.collect_for(Duration::from_millis(5)) {}
        });
        let stats = mc.stats();
        assert!(stats.major_collections >= 3 && stats.slices > 5 * stats.major_collections, "{stats}");
    });
}

#[unsafe(no_mangle)]
extern "C" fn test_memory_grows_little_more_than_the_heap_and_is_reused() {
    let before = memory_bytes();
    for _ in 0..3 {
        heap("").enter(|mc| (0..64 * 1024).for_each(|_| _ = mc.alloc([0u8; 1020])));
        assert!((64 * MIB..80 * MIB).contains(&(memory_bytes() - before)), "{}", memory_bytes() - before);
    }
}

#[unsafe(no_mangle)]
extern "C" fn test_a_heap_can_fill_the_address_space_and_recover() {
    heap("max-heap=8G").enter(|mc| {
        let mut vectors = mc.root(Vec::<GcVec<u8>>::with_capacity(200));
        while let vector = GcVec::new()
            && vector.try_reserve(mc, 31 * MIB).is_ok()
        {
            vectors.get_mut(mc).push(vector);
            mc.safepoint();
        }
        assert!(mc.stats().used_bytes > 3500 * MIB, "{}", mc.stats());
        vectors.get_mut(mc).truncate(1);
        mc.safepoint();
        assert_eq!(Node::sum(Node::tree(mc, 10)), 2047);
    });
}
