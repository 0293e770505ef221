//! Entering a shared heap never waits for ever.

use std::{
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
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

#[test]
fn a_heap_that_always_has_a_thread_inside_still_collects_on_entry() {
    let (heap, is_done) = (exact_shared_heap("nursery=64K"), AtomicBool::new(false));
    // Each thread leaves only once the other has entered again, or has been kept waiting for this long.
    let relay = |entered: mpsc::Sender<()>, relieved: mpsc::Receiver<()>| {
        while !is_done.load(Relaxed) {
            heap.enter(|mc| {
                mc.alloc([0u8; 10_000]);
                relieved.try_iter().for_each(drop);
                _ = entered.send(());
                _ = relieved.recv_timeout(Duration::from_millis(20));
                thread::sleep(Duration::from_millis(1));
            });
        }
    };
    let [(to_first, of_first), (to_second, of_second)] = [mpsc::channel(), mpsc::channel()];
    thread::scope(|scope| {
        scope.spawn(|| relay(to_second, of_first));
        scope.spawn(|| relay(to_first, of_second));
        let outcome = thread::spawn({
            let heap = heap.clone();
            move || eventually("it collected", || heap.stats().minor_collections >= 3)
        });
        let outcome = outcome.join();
        is_done.store(true, Relaxed);
        outcome.unwrap();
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
