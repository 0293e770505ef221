//! Which site an object gets, and that its sample lives and dies with it.

use crate::shapes::{at, sampling_all, site_counts};
use std::time::Duration;
use tenure::{
    Gc, GcVec, Mutator, Root,
    profile::{Graph, Sampling},
};
use tenure_tests::{DropCounter, Rng, exact_heap, heap, panic_message};
#[cfg(not(target_family = "wasm"))]
use {
    crate::allocator,
    std::{sync::Barrier, thread},
    tenure_tests::{exact_shared_heap, in_child},
};

#[test]
fn every_kind_of_object_has_its_site() {
    for options in ["", "verify, workers=4, force-parallel"] {
        heap(options).enter(|mc| {
            sampling_all(mc);
            let _kept = mc.root((
                at(mc, "plain").alloc(1u8),
                at(mc, "text").alloc_str("text"),
                at(mc, "slice").alloc_slice((0..100u32).filter(|n| n % 2 == 0)),
                at(mc, "large").alloc_slice(vec![0u8; 100_000]),
                at(mc, "pinned").alloc_pinned(1u16),
                GcVec::<u64>::with_capacity(at(mc, "vector"), 10),
            ));
            for collect in [|_: &mut _| (), Mutator::collect_minor, Mutator::collect_minor, Mutator::compact] {
                collect(mc);
                let graph = Graph::capture(mc);
                let site_of = |name| graph.objects().find(|node| node.name() == name).unwrap().site().unwrap();
                let sites = ["u8", "str", "[u32]", "[u8]", "u16"].map(site_of);
                assert_eq!(sites, ["plain", "text", "slice", "large", "pinned"]);
                let census = graph.census();
                assert!(census.by_site().of("vector").bytes >= 80);
                assert_eq!(census.by_site().total(), census.total());
            }
        });
    }
}

/// Slices, each made at a site that is named after its length.
struct Slices {
    kept: Root<Vec<Gc<'static, [u64]>>>,
    rng: Rng,
}

impl Slices {
    fn new(mc: &Mutator) -> Self {
        Self { kept: mc.root(Vec::<Gc<[u64]>>::new()), rng: Rng::new(1) }
    }

    fn add(&mut self, mc: &mut Mutator, max_len: usize) {
        let len = 1 + self.rng.below(max_len);
        self.kept.get_mut(mc).push(at(mc, &len.to_string()).alloc_slice(vec![0; len]));
        mc.safepoint();
    }

    fn drop_half(&mut self, mc: &Mutator) {
        self.kept.get_mut(mc).retain(|_| self.rng.below(2) == 0);
    }

    /// A lost sample leaves an object without a site. One that outlives its object gives another a second, wrong one.
    #[track_caller]
    fn check(&self, mc: &mut Mutator) {
        let graph = Graph::capture(mc);
        for &slice in self.kept.get_ref(mc) {
            assert_eq!(graph.find(mc, slice).unwrap().site(), Some(&*slice.len().to_string()));
        }
        assert_eq!(graph.census().by_site().total(), graph.census().total());
    }
}

#[test]
fn samples_follow_every_kind_of_collection() {
    for options in [
        "stress=minor",
        "stress=major",
        "stress=compact",
        "stress=incremental",
        "workers=4, force-parallel, nursery=64K",
    ] {
        exact_heap(options).enter(|mc| {
            sampling_all(mc);
            let mut slices = Slices::new(mc);
            for round in 0..20 {
                (0..40).for_each(|_| slices.add(mc, if round % 5 == 0 { 4000 } else { 50 }));
                slices.check(mc);
                slices.drop_half(mc);
            }
            assert!(mc.stats().bytes_copied > 0, "{options}");
        });
    }
}

#[test]
fn samples_follow_promotion_in_place() {
    exact_heap("").enter(|mc| {
        sampling_all(mc);
        let mut slices = Slices::new(mc);
        for _ in 0..5 {
            // Its block cannot be copied, and has dead objects too.
            let _pinned = mc.root(mc.alloc_pinned_slice([0u64; 3]));
            let _pin = mc.pin(mc.alloc(0u8));
            (0..200).for_each(|_| slices.add(mc, 10));
            slices.drop_half(mc);
            mc.collect_minor();
            slices.check(mc);
            mc.collect();
        }
    });
}

#[test]
fn samples_follow_pretenuring_into_holes() {
    let ways_out: [fn(&mut Mutator); 3] =
        [Mutator::collect_minor, Mutator::compact, |mc| while mc.collect_for(Duration::from_millis(5)) {}];
    for leave in ways_out {
        exact_heap("").enter(|mc| {
            sampling_all(mc);
            let mut slices = Slices::new(mc);
            let pretenures_for_a_cycle = |mc: &mut Mutator, slices: &mut Slices| {
                let before = mc.stats();
                while mc.stats().major_collections == before.major_collections {
                    (0..10).for_each(|_| slices.add(mc, 1500));
                }
                mc.stats().minor_collections == before.minor_collections
            };
            assert!((0..4).any(|_| pretenures_for_a_cycle(mc, &mut slices)), "it never pretenures");
            slices.drop_half(mc);
            assert!(pretenures_for_a_cycle(mc, &mut slices));
            (0..500).for_each(|_| slices.add(mc, 100));
            slices.check(mc);
            slices.drop_half(mc);
            leave(mc);
            (0..500).for_each(|_| slices.add(mc, 100));
            slices.check(mc);
        });
    }
}

#[test]
fn a_sample_keeps_nothing_alive() {
    heap("").enter(|mc| {
        sampling_all(mc);
        let drops = DropCounter::default();
        let old = mc.root(mc.alloc(drops.track()));
        mc.collect();
        mc.alloc(drops.track());
        mc.collect_minor();
        assert_eq!(drops.count(), 1);
        drop(old);
        mc.collect();
        assert_eq!(drops.count(), 2);
    });
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn neither_collecting_nor_allocating_fails_for_want_of_memory_for_samples() {
    let test = |mc: &mut Mutator| {
        sampling_all(mc);
        let mut slices = Slices::new(mc);
        (0..4000).for_each(|_| slices.add(mc, 10));
        allocator::plan(allocator::ALL);
        for collect in [Mutator::collect_minor, Mutator::collect, Mutator::compact, Mutator::collect] {
            slices.drop_half(mc);
            allocator::refusing(|| collect(mc));
            slices.check(mc);
        }
        allocator::plan(allocator::ALL);
        allocator::refusing(|| (0..10_000).for_each(|n| _ = mc.alloc(n)));
        assert!(allocator::refusals() > 0);
        slices.check(mc);
    };
    // The allocator never refuses the main thread.
    in_child("", || thread::spawn(move || exact_heap("workers=1").enter(test)).join().unwrap()).assert_success();
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn each_thread_has_its_own_site() {
    let (heap, all_set) = (exact_shared_heap(""), Barrier::new(3));
    heap.enter(|mc| sampling_all(mc));
    let make = |name, count| {
        heap.enter(|mc| {
            mc.set_site(mc.site(name));
            mc.outside(|| all_set.wait());
            let mut kept = mc.root(Vec::<Gc<u64>>::new());
            for _ in 0..count {
                kept.get_mut(mc).push(mc.alloc(0));
                mc.collect_minor();
            }
            mc.handle(mc.alloc_slice(kept.get_ref(mc).iter().copied()))
        })
    };
    let _kept = thread::scope(|scope| {
        let threads = [("a", 10), ("b", 20), ("c", 30)].map(|(name, count)| scope.spawn(move || make(name, count)));
        threads.map(|thread| thread.join().unwrap())
    });
    heap.enter(|mc| {
        // This stay has a context that one of those threads had.
        let _unnamed = mc.root(mc.alloc(0u8));
        assert_eq!(site_counts(mc), "(no site): 1, a: 11, b: 21, c: 31");
    });
}

#[test]
fn a_second_stay_shares_the_site_and_another_heap_has_its_own() {
    let (outer, inner) = (heap(""), heap(""));
    outer.enter(|mc| {
        sampling_all(mc);
        at(mc, "outer");
        let _second = outer.enter(|mc| mc.handle(mc.alloc(1u8)));
        inner.enter(|inner_mc| {
            sampling_all(inner_mc);
            let _kept = inner_mc.root((inner_mc.alloc(1u8), at(inner_mc, "inner").alloc(2u8)));
            assert_eq!(site_counts(inner_mc), "(no site): 1, inner: 1");
        });
        let _from_outside = mc.outside(|| outer.enter(|mc| mc.handle((mc.alloc(1u8), at(mc, "later")).0)));
        let _last = mc.root(mc.alloc(3u8));
        assert_eq!(site_counts(mc), "(no site): 1, outer: 2");
    });
}

#[test]
fn a_site_of_another_heap_is_refused() {
    let site = heap("").enter(|mc| mc.site("line"));
    heap("").enter(|mc| assert!(panic_message(|| mc.set_site(site)).contains("another heap")));
}

#[test]
fn a_heap_that_samples_keeps_its_limit() {
    exact_heap("max-heap=1M").enter(|mc| {
        mc.start_sampling(Sampling::every_bytes(1 << 30));
        mc.alloc(0u8);
        let excess = mc.report_external(2 << 20);
        assert!(mc.try_alloc(0u8).is_err());
        drop(excess);
        assert!(mc.try_alloc(0u8).is_ok());
    });
}
