//! A heap's memory follows its program: it starts small, finds old garbage unasked, and gives back.

use crate::{MIB, make_garbage, old_list};
use std::time::Duration;
use tenure::{CollectionCause, CollectionKind, FinalizationQueue, Heap, Mutator};
use tenure_tests::{NODE_BYTES, Node, eventually, exact_heap, in_child};

#[test]
fn a_heap_starts_small_and_earns_its_nursery() {
    exact_heap("").enter(|mc| {
        make_garbage(mc, 5 * MIB);
        assert!(mc.stats().mapped_bytes <= MIB / 2, "{}", mc.stats());
        make_garbage(mc, 70 * MIB);
        assert_eq!(mc.stats().nursery_bytes, 4 * MIB);
    });
}

#[test]
fn collect_gives_up_all_free_memory() {
    exact_heap("").enter(|mc| {
        let _kept = mc.root(mc.alloc_str("kept"));
        drop(old_list(mc, 20 * MIB));
        mc.collect();
        assert_eq!(mc.stats().mapped_bytes, mc.stats().used_bytes);
        assert!(mc.stats().mapped_bytes < MIB / 8);
    });
}

#[test]
fn idle_time_finds_dead_memory_and_gives_it_back() {
    exact_heap("nursery=1M").enter(|mc| {
        drop(old_list(mc, 60 * MIB));
        (0..10_000).for_each(|_| _ = mc.collect_for(Duration::MAX));
        assert!(mc.stats().mapped_bytes < 15 * MIB, "{}", mc.stats());
    });
}

#[test]
fn a_small_old_generation_is_collected_as_time_passes() {
    exact_heap("repeatable=off").enter(|mc| {
        let (queue, file) = (mc.root(FinalizationQueue::<str>::new(mc)), mc.root(mc.alloc_str("file")));
        queue.get(mc).register(mc, file.get(mc));
        mc.collect();
        drop(file);
        eventually("the finalizer has fired", || {
            std::thread::sleep(Duration::from_millis(50));
            make_garbage(mc, MIB / 4);
            queue.get(mc).pop(mc).is_some()
        });
        assert!(mc.stats().bytes_allocated < 512 * MIB as u64);
    });
}

/// In a process of its own, as other tests would use the pool.
#[test]
fn the_free_blocks_of_a_heap_that_is_left_serve_another() {
    in_child("", || {
        let [first, second] = [(); 2].map(|()| Heap::builder().ignore_env().options("nursery=2M").build().unwrap());
        let fill = |mc: &mut Mutator| Vec::from_iter((0..1024).map(|_| (&raw const *mc.alloc([0u8; 1016])).addr()));
        let used = first.enter(|mc| {
            let used = fill(mc);
            mc.collect_minor();
            used
        });
        assert!(first.enter(|mc| mc.stats().mapped_bytes) < MIB / 8);
        let range = *used.iter().min().unwrap()..=*used.iter().max().unwrap();
        assert!(second.enter(fill).iter().filter(|address| range.contains(address)).count() > 512);
    })
    .assert_success();
}

#[test]
fn a_queue_with_one_live_node_stops_being_promoted() {
    exact_heap("verify, nursery=1M").enter(|mc| {
        let mut tail = mc.root(Node::leaf(mc, 0));
        mc.collect();
        let mut extend = |mc: &mut Mutator, bytes: usize| {
            for value in 0..(bytes / NODE_BYTES) as u64 {
                let node = Node::leaf(mc, value);
                tail.get(mc).left.set(Some(node));
                tail.set(mc, node);
                mc.safepoint();
            }
            mc.stats().bytes_promoted
        };
        let promoted = extend(mc, 24 * MIB);
        assert!(promoted > 8 * MIB as u64);
        assert_eq!(extend(mc, 8 * MIB), promoted);
    });
}

#[test]
fn writes_alone_make_a_collection_due() {
    exact_heap("max-pause=1ms, workers=1").enter(|mc| {
        let list = old_list(mc, 16 * MIB);
        let mut node = mc.root(list.get(mc));
        while let Some(next) = node.get(mc).left.get() {
            next.right.set(None);
            node.set(mc, next);
            mc.safepoint();
        }
        assert!(mc.stats().count(CollectionKind::Minor, CollectionCause::Writes) > 0, "{}", mc.stats());
    });
}
