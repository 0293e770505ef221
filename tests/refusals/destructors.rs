//! Each destructor runs exactly once.

use crate::{
    allocator::{self, refusing},
    sweep::{Way, each_refusal, in_own_process, sweep},
};
use std::sync::{
    Arc,
    atomic::{AtomicU8, Ordering::Relaxed},
};
use tenure::{Gc, Leaf, Root, Trace};
use tenure_tests::exact_heap;

const VALUES: usize = 1000;

/// How often each value was dropped.
#[derive(Clone)]
struct Drops(Arc<[AtomicU8]>);

#[derive(Trace)]
struct Value(usize, Leaf<Drops>);

impl Drop for Value {
    fn drop(&mut self) {
        self.1.0.0[self.0].fetch_add(1, Relaxed);
    }
}

impl Drops {
    fn new() -> Self {
        Self((0..VALUES).map(|_| AtomicU8::new(0)).collect())
    }

    fn value(&self, index: usize) -> Value {
        Value(index, Leaf(self.clone()))
    }

    #[track_caller]
    fn assert_dropped(&self, is_dropped: impl Fn(usize) -> bool) {
        for (index, count) in self.0.iter().enumerate() {
            assert_eq!(count.load(Relaxed), u8::from(is_dropped(index)), "the drops of value {index}");
        }
    }
}

#[test]
fn the_dead_are_dropped_young_and_old() {
    sweep(|mc, way| {
        let drops = Drops::new();
        let mut kept = mc.root(Vec::from_iter((0..VALUES).map(|index| mc.alloc((mc.alloc(drops.value(index)),)))));
        kept.get_mut(mc).retain(|value| value.0.0 % 2 == 0);
        way.collect(mc);
        drops.assert_dropped(|index| index % 2 != 0);
        kept.get_mut(mc).retain(|value| value.0.0 % 4 == 0);
        way.collect(mc);
        drops.assert_dropped(|index| index % if way == Way::Minor { 2 } else { 4 } != 0);
        drop(kept);
        mc.collect();
        drops.assert_dropped(|_| true);
    });
}

#[test]
fn a_value_that_cannot_be_listed_is_dropped_and_reported() {
    in_own_process(|| {
        each_refusal("try_alloc", || {
            let drops = Drops::new();
            exact_heap("").enter(|mc| {
                let mut kept = Root::<Vec<Option<Gc<Value>>>>::new(mc, Vec::with_capacity(VALUES));
                for index in 0..VALUES {
                    let result = refusing(|| mc.try_alloc(drops.value(index)));
                    kept.get_mut(mc).push(result.ok());
                }
                let has_failed: Vec<_> = kept.get_ref(mc).iter().map(Option::is_none).collect();
                assert_eq!(has_failed.contains(&true), allocator::refusals() > 0);
                drops.assert_dropped(|index| has_failed[index]);
                mc.safepoint();
                mc.compact();
                drops.assert_dropped(|index| has_failed[index]);
            });
            drops.assert_dropped(|_| true);
        });
    });
}

#[test]
fn a_slice_that_cannot_be_listed_is_dropped_and_reported() {
    in_own_process(|| {
        let drops = Drops::new();
        exact_heap("").enter(|mc| {
            allocator::plan(allocator::ALL);
            let result = refusing(|| mc.try_alloc_slice((0..VALUES).map(|index| drops.value(index))).map(drop));
            assert!(result.unwrap_err().to_string().contains("the system refused"));
        });
        drops.assert_dropped(|_| true);
    });
}

#[test]
fn dropping_a_heap_needs_no_memory_in_any_phase_of_a_cycle() {
    in_own_process(|| {
        for slices in (0..400).step_by(7) {
            let (drops, heap) = (Drops::new(), exact_heap("stress=incremental"));
            let _outlives_the_heap = heap.enter(|mc| {
                let mut kept = mc.root(Vec::from_iter((0..VALUES - 1).map(|index| mc.alloc(drops.value(index)))));
                mc.collect();
                kept.get_mut(mc).truncate(VALUES / 2);
                (0..slices).for_each(|_| mc.safepoint());
                mc.alloc(drops.value(VALUES - 1));
                kept
            });
            allocator::plan(allocator::ALL);
            refusing(|| drop(heap));
            drops.assert_dropped(|_| true);
        }
    });
}
