//! That sampling is fair, and that its estimates add up. Each test has a fixed seed.

use crate::shapes::at;
use tenure::{
    Gc, Mutator, Trace,
    profile::{Graph, Sampling},
};
use tenure_tests::exact_heap;

const WORD: usize = size_of::<usize>();

#[track_caller]
fn assert_near(estimate: i64, real: usize, percent: u64) {
    assert!(estimate.abs_diff(real as i64) * 100 <= real as u64 * percent, "{estimate} for {real}");
}

/// A slice that takes `bytes` with its header and length.
fn sized(mc: &Mutator, bytes: usize) -> Gc<'_, [u8]> {
    mc.alloc_slice(std::iter::repeat_n(0, bytes - 2 * WORD))
}

#[test]
fn a_program_whose_period_is_the_interval_is_sampled_fairly() {
    const ROUNDS: usize = 40_000;
    let sizes = [32, 64, 160];
    // With `verify`, no object takes the fast path.
    for options in ["", "nursery=64K", "verify, nursery=16M"] {
        exact_heap(options).enter(|mc| {
            mc.start_sampling(Sampling::every_bytes(sizes.iter().sum()));
            let sites = sizes.map(|bytes| (mc.site(&bytes.to_string()), bytes));
            let mut kept = mc.root(Vec::<Gc<[u8]>>::new());
            for round in 0..ROUNDS {
                for (site, bytes) in sites {
                    mc.set_site(site);
                    kept.get_mut(mc).push(sized(mc, bytes));
                }
                if round % 1000 == 0 {
                    mc.safepoint();
                }
            }
            let graph = Graph::capture(mc);
            let census = graph.census().by_site();
            for bytes in sizes {
                assert_near(census.of(&bytes.to_string()).count, ROUNDS, 5);
            }
            assert_near(census.total().bytes, ROUNDS * 256, 2);
            assert!(graph.objects().filter(|node| node.site().is_some()).count() < ROUNDS);
        });
    }
}

#[test]
fn objects_that_straddle_the_end_of_a_block_are_sampled_fairly() {
    exact_heap("").enter(|mc| {
        mc.start_sampling(Sampling::every_bytes(16 << 10));
        let _kept = mc.root(Vec::from_iter((0..5000).map(|_| sized(mc, 12_000))));
        assert_near(Graph::capture(mc).census().by_site().total().count, 5000, 4);
    });
}

#[test]
fn padding_and_pinning_do_not_change_an_objects_chance() {
    #[derive(Trace)]
    #[repr(align(64))]
    struct Aligned(u8);

    exact_heap("").enter(|mc| {
        mc.start_sampling(Sampling::every_bytes(200));
        let pair = |_| (at(mc, "aligned").alloc(Aligned(0)), at(mc, "pinned").alloc_pinned([0u64; 8]));
        let _kept = mc.root((Vec::from_iter((0..20_000).map(pair)), at(mc, "run").alloc(())));
        let _run = mc.root(Vec::from_iter((0..20_000).map(|_| mc.alloc(Aligned(0)))));
        let census = Graph::capture(mc).census().by_site();
        ["aligned", "pinned", "run"].into_iter().for_each(|site| assert_near(census.of(site).count, 20_000, 4));
    });
}

#[test]
fn stays_that_are_shorter_than_the_interval_are_sampled_fairly() {
    let heap = exact_heap("");
    heap.enter(|mc| mc.start_sampling(Sampling::every_bytes(256)));
    let _kept = Vec::from_iter((0..20_000).map(|_| heap.enter(|mc| mc.handle((sized(mc, 48), sized(mc, 48)).1))));
    heap.enter(|mc| assert_near(Graph::capture(mc).census().by_site().total().count, 20_000, 5));
}

#[test]
fn a_large_object_counts_once_at_its_own_size() {
    exact_heap("").enter(|mc| {
        mc.start_sampling(Sampling::default());
        let _kept = mc.root(sized(at(mc, "large"), 1 << 20));
        let census = Graph::capture(mc).census();
        assert_eq!(census.by_site().of("large"), census.total());
    });
}

#[test]
fn owned_bytes_are_scaled_too() {
    exact_heap("").enter(|mc| {
        mc.start_sampling(Sampling::every_bytes(64));
        let _kept = mc.root(Vec::from_iter((0..20_000).map(|_| mc.alloc(String::with_capacity(100)))));
        assert_near(Graph::capture(mc).census().by_site().total().owned_bytes, 2_000_000, 5);
    });
}

#[test]
fn the_seed_decides_the_samples() {
    let sampled = |seed| {
        exact_heap("").enter(|mc| {
            mc.start_sampling(Sampling::every_bytes(100).seed(seed));
            let _kept = mc.root(Vec::from_iter((0..1000).map(|n| mc.alloc(n))));
            Vec::from_iter(Graph::capture(mc).objects().map(|node| node.site().is_some()))
        })
    };
    assert!(sampled(1) == sampled(1) && sampled(1) != sampled(2));
}
