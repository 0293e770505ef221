//! Entering a shared heap never waits for ever.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};
use tenure::{AtomicGc, Gc, Handle, Heap, Mutator, Shared, Trace};
use tenure_tests::{eventually, exact_heap, exact_shared_heap, panic_message};

#[test]
fn workers_enter_while_their_parent_waits_inside_and_a_collection_is_due() {
    let heap = exact_shared_heap("verify, nursery=64K");
    heap.enter(|mc| {
        let all = mc.handle(mc.alloc_slice((0..10_000u64).map(|number| mc.alloc(number))));
        assert!(mc.wants_safepoint());
        let read = || (0..10_000).map(|index| heap.enter(|mc| *all.get(mc)[index])).sum::<u64>();
        thread::scope(|scope| {
            let sums = [(); 3].map(|()| scope.spawn(read)).map(|worker| worker.join().unwrap());
            assert_eq!(sums, [49_995_000; 3]);
        });
    });
    assert_eq!(heap.stats().minor_collections, 0);
    assert_eq!(heap.enter(|mc| mc.stats().minor_collections), 1);
}

#[test]
fn a_worker_enters_and_comes_back_from_outside_while_a_collection_waits_for_its_parent() {
    let heap = exact_shared_heap("verify, stall-warning=off");
    thread::scope(|scope| {
        heap.enter(|mc| {
            let (heap, number) = (&heap, mc.handle(mc.alloc(7u64)));
            scope.spawn(|| heap.enter(Mutator::collect));
            eventually("the collection began", || mc.wants_safepoint());
            let worker = scope.spawn(move || {
                heap.enter(|mc| {
                    mc.outside(|| ());
                    *number.get(mc)
                })
            });
            assert_eq!((worker.join().unwrap(), mc.stats().major_collections), (7, 0));
        });
    });
    assert_eq!(heap.stats().major_collections, 1);
}

/// Has three threads run `serve` over and over, until the heap has collected a few times.
fn collects_under(serve: fn(&Heap<Shared>, &dyn Fn())) {
    let (heap, is_done, entries) = (exact_shared_heap("nursery=64K"), AtomicBool::new(false), AtomicUsize::new(0));
    // A thread leaves only once another has entered, or has been kept from that for a long time.
    let until_relieved = || {
        let (own, start) = (entries.fetch_add(1, Relaxed), Instant::now());
        while entries.load(Relaxed) == own + 1 && start.elapsed() < Duration::from_millis(30) {
            thread::yield_now();
        }
    };
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    serve(&heap, &until_relieved);
                }
            });
        }
        let watcher = scope.spawn(|| eventually("it collected", || heap.stats().minor_collections >= 4));
        let outcome = watcher.join();
        is_done.store(true, Relaxed);
        outcome.unwrap();
    });
}

fn allocate(mc: &mut Mutator<Shared>) {
    mc.alloc([0u8; 10_000]);
}

#[test]
fn a_heap_that_always_has_a_thread_inside_still_collects_on_entry() {
    collects_under(|heap, until_relieved| {
        heap.enter(|mc| {
            allocate(mc);
            until_relieved();
            thread::sleep(Duration::from_millis(1));
        });
    });
}

#[test]
fn so_does_one_that_always_has_a_parent_inside_that_waits_for_workers() {
    collects_under(|heap, until_relieved| {
        heap.enter(|_| {
            until_relieved();
            for _ in 0..5 {
                thread::sleep(Duration::from_millis(1));
                thread::scope(|scope| _ = scope.spawn(|| heap.enter(allocate)));
            }
        });
    });
}

#[test]
fn a_stay_that_is_held_does_not_step_outside() {
    let heap = exact_shared_heap("");
    heap.enter(|mc| {
        let messages = [
            heap.enter(|again| panic_message(|| again.outside(|| ()))),
            heap.enter(|_| panic_message(|| mc.outside(|| ()))),
            Heap::new().enter(|_| panic_message(|| mc.outside(|| ()))),
        ];
        assert!(messages.iter().all(|message| message.contains("cannot leave a shared heap")), "{messages:#?}");
        mc.outside(|| ());
    });
}

#[test]
fn it_is_not_entered_inside_another_heap() {
    let shared = exact_shared_heap("");
    let refused = || assert!(panic_message(|| shared.enter(|_| ())).contains("Mutator::outside"));
    exact_shared_heap("").enter(|_| refused());
    Heap::new().enter(|outer| {
        refused();
        Heap::new().enter(|inner| inner.outside(refused));
        outer.outside(|| shared.enter(|_| ()));
    });
}

#[derive(Trace)]
struct Job<'gc> {
    length: usize,
    next: Option<Gc<'gc, Job<'gc>>>,
}

type Stack<'gc> = AtomicGc<'gc, Job<'gc>>;

fn push<'gc>(mc: &'gc Mutator<Shared>, stack: Gc<'gc, Stack<'gc>>) {
    mc.alloc([0u8; 3000]);
    stack.update(|next| Some(mc.alloc(Job { length: next.map_or(1, |job| job.length + 1), next })));
}

fn nest_in_every_way(heap: &Heap<Shared>, stack: &Handle<Stack<'static>>, rounds: usize) {
    let private = exact_heap("");
    for round in 0..rounds {
        heap.enter(|mc| {
            let held = stack.get(mc);
            match round % 3 {
                0 => heap.enter(|again| {
                    again.collect_minor();
                    push(again, stack.get(again));
                }),
                1 => private.enter(|inner| {
                    inner.compact();
                    push(mc, held);
                }),
                _ => thread::scope(|scope| _ = scope.spawn(|| heap.enter(|mc| push(mc, stack.get(mc))))),
            }
            assert!(held.load().unwrap().length > round);
            mc.safepoint();
        });
    }
}

#[test]
fn threads_nest_in_every_way_while_the_heap_collects() {
    for options in ["nursery=64K", "verify, stress=incremental"] {
        let heap = exact_shared_heap(&format!("stall-warning=off, {options}"));
        let stack = heap.enter(|mc| mc.handle(mc.alloc(Stack::new(None))));
        thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| nest_in_every_way(&heap, &stack, 90))));
        heap.enter(|mc| {
            assert!(
                std::iter::successors(stack.get(mc).load(), |job| job.next).map(|job| job.length).eq((1..=270).rev())
            );
            assert!(crate::pauses(mc.stats()) > 3);
        });
    }
}
