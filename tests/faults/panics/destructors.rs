//! Destructors, wherever the heap runs them.

use super::{Fragile, Trial, at_and_after_each_point, at_each_point};
use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{self, TryRecvError},
    thread,
};
use tenure::{CollectingFn, GcCell, GcFn, GcVec, Heap, Mutator, WeakMap};
use tenure_tests::{exact_shared_heap, heap};

/// The roots of objects of every shape. Those that can hold several values have `len`.
fn objects(trial: &'static Trial, mc: &Mutator, len: usize) -> impl Any + use<> {
    let values = || (0..len).map(|_| trial.fragile());
    let (vector, map, key) = (GcVec::new(), WeakMap::new(mc), mc.alloc(0u8));
    vector.extend(mc, values());
    map.insert(mc, key, trial.fragile());
    let held = trial.fragile();
    let closures = (
        GcFn::<(), ()>::new(mc, trial.fragile(), |_, _, ()| ()),
        CollectingFn::<(), ()>::new(mc, (), move |_, _, ()| _ = &held),
    );
    let sized =
        (mc.alloc(trial.fragile()), mc.alloc((trial.fragile(), [0u8; 20_000])), mc.alloc_pinned(trial.fragile()));
    let sequences = (mc.alloc_slice(values()), mc.alloc_with_tail(trial.fragile(), values().take(len - 1)));
    mc.root((sized, sequences, closures, vector, map, key))
}

/// A second panic within one object aborts, as it does in a `Vec`. So where many panic, each has an object to itself.
fn alone_and_many_at_once(test: impl Fn(&'static Trial, usize)) {
    at_each_point(|trial| test(trial, 3));
    at_and_after_each_point(|trial| test(trial, 1));
}

/// `collect` must drop objects that died after `age`, and no other.
fn check(options: &str, age: fn(&mut Mutator), collect: fn(&'static Trial, &mut Mutator)) {
    alone_and_many_at_once(|trial, len| {
        trial.in_heap(options, |mc| {
            let (doomed, kept) = (objects(trial, mc, len), mc.root(mc.alloc(trial.ledger.token())));
            age(mc);
            drop(doomed);
            collect(trial, mc);
            assert!(trial.ledger.alive() == 1 && kept.get(mc).is_alive());
        });
    });
}

#[test]
fn in_a_minor_collection() {
    check("", |_| (), |trial, mc| _ = trial.catch(|| mc.collect_minor()));
}

#[test]
fn in_a_major_collection() {
    check("workers=3, force-parallel", Mutator::collect, |trial, mc| _ = trial.catch(|| mc.collect()));
}

#[test]
fn before_a_compaction_which_still_follows() {
    check("", Mutator::collect, |trial, mc| {
        let before = mc.stats().compactions;
        trial.catch(|| mc.compact());
        assert_eq!(mc.stats().compactions, before + 1);
    });
}

#[test]
fn while_making_room() {
    check("max-heap=8M", Mutator::collect, |trial, mc| _ = trial.catch(|| mc.reserve(9 << 20).unwrap_err()));
}

#[test]
fn in_slices() {
    check("stress=incremental", Mutator::collect, |trial, mc| {
        let before = mc.stats();
        for _ in (0..1000).take_while(|_| trial.ledger.alive() > 1) {
            trial.catch(|| mc.safepoint());
        }
        assert!(mc.stats().slices > before.slices + 1);
    });
}

#[test]
fn on_entering() {
    alone_and_many_at_once(|trial, len| {
        trial.with_heap("stress=major", |heap| {
            heap.enter(|mc| drop(objects(trial, mc, len)));
            let captured = trial.ledger.token();
            trial.catch(|| heap.enter(|_| drop(captured)));
            assert_eq!(trial.ledger.alive(), 0);
        });
    });
}

/// A heap with old, aged and new objects, and their roots.
fn heap_of_all_ages(trial: &'static Trial, len: usize) -> (Heap, impl Any) {
    let heap = heap("verify");
    let ages: [fn(&mut Mutator); _] = [Mutator::collect, Mutator::collect_minor, |_| ()];
    let roots = heap.enter(|mc| ages.map(|age| (objects(trial, mc, len), age(mc))));
    (heap, roots)
}

#[test]
fn when_the_heap_is_dropped() {
    alone_and_many_at_once(|trial, len| {
        let (heap, _roots) = heap_of_all_ages(trial, len);
        trial.catch(|| drop(heap));
        assert!(Heap::new_shared().try_enter(|_| ()).is_ok());
    });
}

#[test]
fn when_another_panic_drops_the_heap() {
    at_and_after_each_point(|trial| {
        let (heap, _roots) = heap_of_all_ages(trial, 1);
        let unwind = move || {
            let _heap = heap;
            panic::resume_unwind(Box::new(7u8))
        };
        assert_eq!(panic::catch_unwind(AssertUnwindSafe(unwind)).unwrap_err().downcast_ref(), Some(&7u8));
    });
}

#[test]
fn in_a_shared_heap_whose_other_threads_go_on() {
    at_and_after_each_point(|trial| {
        let heap = exact_shared_heap("verify, workers=3, force-parallel");
        thread::scope(|scope| {
            let ((entered, has_entered), (finish, has_finished)) = (mpsc::channel(), mpsc::channel::<()>());
            let heap = &heap;
            scope.spawn(move || {
                heap.enter(|mc| {
                    let kept = mc.root(mc.alloc(trial.fragile()));
                    entered.send(()).unwrap();
                    while has_finished.try_recv() == Err(TryRecvError::Empty) {
                        mc.safepoint();
                        thread::yield_now();
                    }
                    mc.compact();
                    assert!(kept.get(mc).0.is_alive());
                });
            });
            has_entered.recv().unwrap();
            // The panic takes this thread out of the heap.
            trial.catch(|| {
                heap.enter(|mc| {
                    (0..3).for_each(|_| _ = mc.alloc(trial.fragile()));
                    mc.collect();
                });
            });
            assert_eq!(trial.ledger.alive(), 1);
            drop(finish);
        });
        trial.catch(|| drop(heap));
    });
}

#[test]
fn of_values_that_are_replaced_or_removed() {
    at_and_after_each_point(|trial| {
        trial.in_heap("", |mc| {
            let holder = mc.root(mc.alloc((GcCell::new(trial.fragile()), GcVec::<Fragile>::new())));
            holder.get(mc).1.extend(mc, (0..4).map(|_| trial.fragile()));
            mc.collect();
            let (cell, vector) = &*holder.get(mc);
            trial.catch(|| cell.set(trial.fragile()));
            trial.catch(|| vector.set(1, trial.fragile()));
            assert_eq!(trial.ledger.alive(), 5);
            trial.catch(|| vector.truncate(2));
            trial.catch(|| vector.clear());
            assert_eq!(trial.ledger.alive(), 1 + vector.len());
        });
    });
}

#[test]
fn of_rooted_values_inside_and_outside_the_heap() {
    // With `WORDS` more, the value no longer fits in its slot.
    fn check<const WORDS: usize>(trial: &'static Trial) {
        let value = || (trial.fragile(), [0usize; WORDS]);
        trial.with_heap("", |heap| {
            let [mut replaced, inside, outside] = heap.enter(|mc| [(); 3].map(|()| mc.root(value())));
            heap.enter(|mc| {
                trial.catch(|| replaced.set(mc, value()));
                trial.catch(|| drop(inside));
                mc.collect();
            });
            trial.catch(|| drop(outside));
            assert!(trial.ledger.alive() == 1 && heap.enter(|mc| replaced.get_ref(mc).0.0.is_alive()));
            trial.catch(|| drop(replaced));
        });
    }
    at_and_after_each_point(check::<0>);
    at_and_after_each_point(check::<8>);
}
