//! The cells and closures of a shared heap, used by several threads while each of them collects.

use std::{
    iter,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};
use tenure::{
    AnyGc, AtomicGc, CollectingFn, Gc, GcFn, GcOnceLock, GcRwLock, GcRwLockUpgradableReadGuard as Upgradable, Heap,
    Mutator, Shared, Trace,
};

const THREADS: usize = 4;
const STEPS: usize = 600;

#[derive(Trace)]
struct Cons<'gc>(usize, Option<Gc<'gc, Cons<'gc>>>);

fn items<'gc>(list: Option<Gc<'gc, Cons<'gc>>>) -> impl Iterator<Item = usize> {
    iter::successors(list, |cons| cons.1).map(|cons| cons.0)
}

fn heaps() -> [Heap<Shared>; 2] {
    ["verify, workers=1", "verify, workers=4, force-parallel"]
        .map(|options| Heap::builder().shared().options("repeatable").options(options).build().unwrap())
}

/// Calls `step` once with each number below `THREADS * STEPS`, with collections of every kind between.
fn race(heap: &Heap<Shared>, step: impl Fn(&mut Mutator<Shared>, usize) + Sync) {
    heap.enter(Mutator::collect);
    let run = |mc: &mut Mutator<Shared>, thread| {
        for index in 0..STEPS {
            step(mc, thread * STEPS + index);
            match index % 200 {
                99 => mc.collect(),
                199 => mc.compact(),
                phase if phase % 20 == 0 => mc.collect_minor(),
                _ => mc.safepoint(),
            }
        }
    };
    thread::scope(|scope| {
        for thread in 0..THREADS {
            scope.spawn(move || heap.enter(|mc| run(mc, thread)));
        }
    });
}

fn assert_each_step_once(mut steps: Vec<usize>) {
    steps.sort_unstable();
    assert!(steps.into_iter().eq(0..THREADS * STEPS));
}

#[test]
fn lock_free_stacks_lose_nothing() {
    for heap in heaps() {
        let stacks =
            heap.enter(|mc| mc.handle(mc.alloc((AtomicGc::<Cons>::default(), Box::<AtomicGc<Cons>>::default()))));
        race(&heap, |mc, step| {
            let (inline, boxed) = Gc::as_ref(stacks.get(mc));
            inline.update(|rest| Some(mc.alloc(Cons(step, rest))));
            if step % 2 == 0 {
                let popped = inline.try_update(|top| Some(top?.1)).ok().flatten().expect("this thread pushed one");
                boxed.update(|rest| Some(mc.alloc(Cons(popped.0, rest))));
            }
        });
        heap.enter(|mc| {
            let stacks = stacks.get(mc);
            assert_each_step_once(items(stacks.0.load()).chain(items(stacks.1.load())).collect());
        });
    }
}

#[test]
fn each_once_lock_is_filled_by_one_thread_for_all() {
    for heap in heaps() {
        let cells =
            heap.enter(|mc| mc.handle(mc.alloc_slice((0..STEPS).map(|_| Box::<GcOnceLock<Gc<usize>>>::default()))));
        let made = AtomicUsize::new(0);
        race(&heap, |mc, step| {
            let index = step % STEPS;
            let make = || {
                made.fetch_add(1, Relaxed);
                mc.alloc(index)
            };
            assert_eq!(**cells.get(mc)[index].get_or_init(make), index);
        });
        assert_eq!(made.into_inner(), STEPS);
        heap.enter(|mc| assert!(cells.get(mc).iter().map(|cell| **cell.wait()).eq(0..STEPS)));
    }
}

#[test]
fn writers_and_readers_of_a_lock_both_store_pointers() {
    for heap in heaps() {
        let table = heap.enter(|mc| mc.handle(mc.alloc(GcRwLock::new(Vec::<AtomicGc<Cons>>::new()))));
        race(&heap, |mc, step| {
            let (table, push) = (table.get(mc), |rest| Some(mc.alloc(Cons(step, rest))));
            match step % 10 {
                0 => table.write().push(AtomicGc::new(push(None))),
                1 => Upgradable::upgrade(table.upgradable_read()).push(AtomicGc::new(push(None))),
                _ => {
                    let buckets = table.read();
                    buckets[step % buckets.len()].update(push);
                }
            }
        });
        heap.enter(|mc| assert_each_step_once(table.get(mc).read().iter().flat_map(|it| items(it.load())).collect()));
    }
}

#[test]
fn closures_are_called_by_many_threads_at_once() {
    type Push<'gc> = GcFn<'gc, usize, (), Shared>;
    type CollectAndPush<'gc> = CollectingFn<'gc, usize, (), Shared>;

    for heap in heaps() {
        let (stack, native) = heap.enter(|mc| {
            let stack = mc.alloc(AtomicGc::<Cons>::default());
            let push = Push::new(mc, AnyGc::new(mc, stack), |mc, stack, step| {
                stack.downcast::<AtomicGc<Cons>>().unwrap().update(|rest| Some(mc.alloc(Cons(*step, rest))));
            });
            let native = CollectAndPush::new(mc, push, |mc, push, step| {
                if *step % 50 == 0 {
                    mc.compact();
                }
                push.get(mc).call(mc, step);
            });
            (mc.handle(stack), mc.root(native))
        });
        race(&heap, |mc, mut step| native.call(mc, &mut step));
        heap.enter(|mc| assert_each_step_once(items(stack.get(mc).load()).collect()));
    }
}
