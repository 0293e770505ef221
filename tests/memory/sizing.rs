//! When collections happen, and when memory goes back.

use crate::{MIB, make_garbage, old_list};
use tenure::{Mutator, Stats};
use tenure_tests::{Node, exact_heap};

/// Promotes `bytes` of objects that die soon after.
fn promote_garbage(mc: &mut Mutator, bytes: usize) {
    let holder = mc.root(mc.alloc(tenure::GcCell::new(None::<tenure::Gc<Node>>)));
    for _ in 0..bytes / MIB {
        holder.get(mc).set(Some(Node::list(mc, (MIB / crate::NODE_BYTES) as u64)));
        mc.safepoint();
    }
}

fn stats_after_promoting(options: &str) -> Stats {
    exact_heap(&format!("nursery=512K, {options}")).enter(|mc| {
        let _live = old_list(mc, 32 * MIB);
        let before = mc.stats().major_collections;
        promote_garbage(mc, 130 * MIB);
        let mut stats = mc.stats();
        stats.major_collections -= before;
        stats
    })
}

#[test]
fn the_growth_factor_and_a_suggested_size_trade_memory_for_collections() {
    let [tight, usual, roomy] = ["growth-factor=1.25", "", "suggested-heap=256M"].map(stats_after_promoting);
    assert!(tight.major_collections >= 12 && tight.mapped_bytes < 52 * MIB, "{tight}");
    assert!((3..=4).contains(&usual.major_collections) && usual.mapped_bytes < 76 * MIB, "{usual}");
    assert!(roomy.major_collections == 0 && roomy.mapped_bytes > 150 * MIB, "{roomy}");
}

#[test]
fn the_nursery_grows_with_survival_and_shrinks_again() {
    exact_heap("").enter(|mc| {
        make_garbage(mc, 70 * MIB);
        let first = mc.stats().nursery_bytes;
        let _live = old_list(mc, 40 * MIB);
        assert!(mc.stats().nursery_bytes >= 4 * first);
        make_garbage(mc, 200 * MIB);
        assert!(mc.stats().nursery_bytes <= first);
    });
}

#[test]
fn free_memory_goes_back_by_steps() {
    exact_heap("nursery=1M").enter(|mc| {
        drop(old_list(mc, 100 * MIB));
        let mapped = [(); 5].map(|()| {
            // A major collection that the program did not ask for.
            mc.report_growth(200 * MIB);
            mc.safepoint();
            mc.stats().mapped_bytes
        });
        assert!(mapped[0] > 90 * MIB && mapped[1] > 10 * MIB && mapped[4] < 5 * MIB, "{mapped:?}");
    });
}

#[test]
fn dropped_data_goes_back_though_nothing_is_promoted() {
    exact_heap("").enter(|mc| {
        drop(old_list(mc, 24 * MIB));
        (0..2).for_each(|_| make_garbage(mc, 2048 * MIB));
        assert!(mc.stats().mapped_bytes < 16 * MIB, "{}", mc.stats());
    });
}

#[test]
fn a_steady_state_gives_nothing_back() {
    exact_heap("nursery=512K").enter(|mc| {
        let _live = old_list(mc, 16 * MIB);
        promote_garbage(mc, 60 * MIB);
        let before = mc.stats();
        promote_garbage(mc, 120 * MIB);
        assert!(mc.stats().major_collections > before.major_collections + 4);
        assert!(mc.stats().bytes_returned - before.bytes_returned < 2 * MIB as u64);
    });
}

#[test]
fn a_tiny_live_set_stays_small_under_a_huge_limit() {
    exact_heap("max-heap=3G").enter(|mc| {
        let _live = mc.root(Node::list(mc, 100));
        make_garbage(mc, 300 * MIB);
        assert!(mc.stats().mapped_bytes <= 8 * MIB);
    });
}

#[test]
fn a_steady_state_with_a_big_nursery_does_not_compact() {
    exact_heap("nursery=16M").enter(|mc| {
        let table = mc.root(mc.alloc_slice((0..12_000).map(|_| tenure::GcCell::new(Node::list(mc, 32)))));
        let mut rng = tenure_tests::Rng::new(1);
        let mut replace_at_random = |mc: &mut Mutator| {
            for _ in 0..150_000 {
                table.get(mc)[rng.below(12_000)].set(Node::list(mc, 32));
                mc.safepoint();
            }
            mc.stats()
        };
        let (before, after) = (replace_at_random(mc), replace_at_random(mc));
        assert!(after.major_collections > before.major_collections + 1, "{after}");
        assert_eq!((after.compactions, after.bytes_returned), (before.compactions, before.bytes_returned));
    });
}
