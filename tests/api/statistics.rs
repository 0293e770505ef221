//! The counters and the callback.

use std::{cell::RefCell, rc::Rc, time::Duration};
use tenure::{Collection, CollectionCause, CollectionKind, Mutator};
use tenure_tests::{DropCounter, Node, exact_heap, panic_message};

fn record(mc: &Mutator) -> Rc<RefCell<Vec<Collection>>> {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = Rc::clone(&seen);
    mc.on_collection(move |collection| log.borrow_mut().push(collection.clone()));
    seen
}

#[test]
fn each_space_has_its_own_sizes() {
    const NODE: usize = tenure_tests::NODE_BYTES;
    const BUFFER: usize = size_of::<usize>() + size_of::<String>();
    exact_heap("compaction=never, workers=1").enter(|mc| {
        let large = (Vec::<u8>::with_capacity(70_000), [0u8; 40_000]);
        let old = mc.root((Node::list(mc, 4096), mc.alloc(String::with_capacity(50_000)), mc.alloc(large)));
        mc.collect();
        // Cutting the list halfway leaves about half of the old blocks' room as holes.
        let nodes: Vec<_> = std::iter::successors(Some(old.get(mc).0), |node| node.left.get()).step_by(2).collect();
        nodes.windows(2).for_each(|pair| pair[0].left.set(Some(pair[1])));
        mc.collect();
        let _young = mc.root((Node::list(mc, 10), mc.alloc(String::with_capacity(300))));
        mc.collect_minor();

        let stats = mc.stats();
        assert_eq!(
            (stats.young.live_bytes, stats.young.mapped_bytes, stats.young.owned_bytes),
            (10 * NODE + BUFFER, 32 << 10, 300)
        );
        assert_eq!((stats.old.live_bytes, stats.old.owned_bytes), (2049 * NODE + BUFFER, 50_000));
        assert_eq!(
            (stats.large.live_bytes, stats.large.mapped_bytes, stats.large.owned_bytes),
            (40_000 + BUFFER, 64 << 10, 70_000)
        );
        assert_eq!(stats.young.mapped_bytes + stats.old.mapped_bytes + stats.large.mapped_bytes, stats.used_bytes);
        assert!((0.45..0.65).contains(&stats.fragmentation()), "{stats}");
    });
}

#[test]
fn collections_are_counted_by_kind_and_cause() {
    exact_heap("nursery=64K, max-heap=32M").enter(|mc| {
        let seen = record(mc);
        let mut kept = mc.root(vec![Node::leaf(mc, 0)]);
        while mc.stats().major_collections == 0 {
            kept.get_mut(mc).push(Node::tree(mc, 11));
            mc.safepoint();
        }
        assert!(mc.try_alloc_slice(vec![0u8; 40 << 20]).is_err());
        mc.safepoint();
        mc.collect_minor();

        let (stats, seen) = (mc.stats(), seen.borrow());
        assert!(stats.count(CollectionKind::Minor, CollectionCause::Allocation) > 50);
        assert_eq!(stats.count(CollectionKind::Minor, CollectionCause::Requested), 1);
        assert_eq!(stats.count(CollectionKind::Major, CollectionCause::OldGrowth), 1);
        assert_eq!(stats.count(CollectionKind::Compaction, CollectionCause::OutOfMemory), 1);
        assert!(seen.iter().map(|collection| collection.number).eq(1..=stats.minor_collections + 3));
        assert_eq!(seen.iter().map(|collection| collection.bytes_copied as u64).sum::<u64>(), stats.bytes_copied);
        assert_eq!(stats.objects_scanned_by_worker.iter().sum::<u64>(), stats.objects_scanned);

        let mut pauses: Vec<_> = seen.iter().map(|collection| collection.pause).collect();
        pauses.sort();
        assert_eq!(
            (pauses.iter().sum::<Duration>(), stats.pause_percentile(100.0)),
            (stats.total_pause, stats.longest_pause)
        );
        let median = pauses[pauses.len().div_ceil(2) - 1];
        assert!((median..=median + median / 16).contains(&stats.pause_percentile(50.0)));
        assert!(panic_message(|| stats.pause_percentile(101.0)).contains("0 to 100"));

        let summary = stats.to_string();
        assert!(
            ["allocated", "% holes", "1 old growth, 1 out of memory", "work by worker"]
                .iter()
                .all(|part| summary.contains(part)),
            "{summary}"
        );
    });
}

#[test]
fn an_observer_runs_after_the_destructors_and_may_panic() {
    exact_heap("verify").enter(|mc| {
        let drops = DropCounter::default();
        mc.alloc(drops.track());
        mc.on_collection(move |collection| assert!(drops.count() == 1 && collection.objects_dropped == 0, "observed"));
        assert_eq!(panic_message(|| mc.compact()), "observed");
        mc.collect();
        assert_eq!((mc.stats().major_collections, mc.stats().compactions), (2, 1));
    });
}
