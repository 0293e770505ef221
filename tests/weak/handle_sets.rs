//! `HandleSet` and its tokens.

use std::{
    fmt::Display,
    future::{self, Future},
    pin::Pin,
    sync::mpsc,
    task::{Context, Waker},
    thread,
};
use tenure::{Admits, Gc, GcRefCell, Handle, HandleSet, HandleToken, Heap, Leaf, Mutator, Trace, unsize};
use tenure_tests::{
    DropCounter, Rng, Tracked, exact_heap, exact_shared_heap, heap, panic_message, serial_and_parallel,
    through_every_collection, with_each_collection,
};

#[derive(Trace)]
struct Owner<'gc, F: 'static> {
    set: HandleSet<'gc>,
    #[trace(skip)]
    code: std::cell::RefCell<Option<F>>,
    _tracked: Tracked,
}

fn owner<'gc, F: 'static>(mc: &'gc Mutator, drops: &DropCounter) -> Gc<'gc, Owner<'gc, F>> {
    mc.alloc(Owner { set: HandleSet::new(mc), code: None.into(), _tracked: drops.track() })
}

#[test]
fn a_cycle_through_a_closure_dies_with_its_owner() {
    type Closure = Box<dyn Fn(HandleSet<'_>) -> usize>;
    with_each_collection(|mc, collect| {
        for survives in [false, true] {
            let drops = DropCounter::default();
            let owner = owner::<Closure>(mc, &drops);
            let token = owner.set.insert(mc, mc.alloc((owner, mc.alloc_str("seven"))));
            *owner.code.borrow_mut() = Some(Box::new(move |set| set.get(&token).1.len()));
            if survives {
                let owner = mc.root(owner);
                through_every_collection(mc, |mc| {
                    assert_eq!(owner.get(mc).code.borrow().as_ref().unwrap()(owner.get(mc).set), 5);
                });
                assert_eq!(drops.count(), 0);
            }
            if survives {
                mc.collect()
            } else {
                collect(mc)
            }
            assert_eq!(drops.count(), 1);
        }
    });
}

#[test]
fn a_cycle_through_a_suspended_future_dies_with_its_owner() {
    serial_and_parallel(|mc| {
        let drops = DropCounter::default();
        let owner = owner::<Pin<Box<dyn Future<Output = ()> + Send>>>(mc, &drops);
        let (token, local) = (owner.set.insert(mc, mc.alloc((owner, drops.track()))), drops.track());
        let mut future = Box::pin(async move {
            let held = (token, local);
            future::pending::<()>().await;
            drop(held);
        });
        assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        *owner.code.borrow_mut() = Some(future);
        let owner = mc.root(owner);
        through_every_collection(mc, |_| assert_eq!(drops.count(), 0));
        drop(owner);
        mc.collect();
        assert_eq!(drops.count(), 3);
    });
}

#[test]
fn wide_and_large_targets_are_followed() {
    serial_and_parallel(|mc| {
        let set = HandleSet::new(mc);
        let shown = set.insert(mc, unsize!(mc.alloc(7) => dyn Display));
        let (text, large) = (set.insert(mc, mc.alloc_str("text")), set.insert(mc, mc.alloc_slice(vec![1u8; 50_000])));
        let set = mc.root(set);
        through_every_collection(mc, |mc| {
            let set = set.get(mc);
            assert_eq!(format!("{} {} {}", set.get(&shown), set.get(&text), set.get(&large).len()), "7 text 50000");
        });
    });
}

#[test]
fn a_target_dies_with_the_last_clone_or_with_the_set() {
    serial_and_parallel(|mc| {
        let (drops, set) = (DropCounter::default(), mc.root(HandleSet::new(mc)));
        let [first, _outlasting] = [(); 2].map(|()| set.get(mc).insert(mc, mc.alloc(drops.track())));
        let clone = first.clone();
        drop(first);
        through_every_collection(mc, |_| assert_eq!(drops.count(), 0));
        drop(clone);
        mc.collect();
        assert_eq!(drops.count(), 1);
        through_every_collection(mc, |_| assert_eq!(drops.count(), 1));
        drop(set);
        mc.collect();
        assert_eq!(drops.count(), 2);
    });
}

#[test]
fn a_token_is_dropped_by_a_destructor_or_after_its_heap() {
    let drops = DropCounter::default();
    let outlasting = heap("verify").enter(|mc| {
        let set = mc.root(HandleSet::new(mc));
        let insert = |mc: &Mutator| set.get(mc).insert(mc, mc.alloc(drops.track()));
        mc.alloc(insert(mc));
        mc.collect();
        mc.collect();
        assert_eq!((drops.count(), set.get(mc).len()), (1, 0));
        std::mem::forget(mc.root(mc.alloc(GcRefCell::new(Leaf(insert(mc))))));
        insert(mc)
    });
    assert_eq!(drops.count(), 3);
    heap("").enter(|mc| assert!(HandleSet::new(mc).try_get(&outlasting.clone()).is_err()));
}

#[test]
fn another_set_refuses_a_token_for_a_slot_that_it_has_too() {
    heap("").enter(|mc| {
        let (numbers, texts) = (HandleSet::new(mc), HandleSet::new(mc));
        let (number, text) = (numbers.insert(mc, mc.alloc(7u8)), texts.insert(mc, mc.alloc_str("seven")));
        assert!(numbers.try_get(&text).is_err() && texts.try_get(&number).is_err());
        assert!(panic_message(|| numbers.get(&text)).contains("belongs to another set"));
        assert_eq!(*numbers.get(&number), 7);
    });
}

#[test]
fn slots_are_reused() {
    exact_heap("").enter(|mc| {
        let (set, target) = (HandleSet::new(mc), mc.alloc(7u8));
        let burst = || Vec::from_iter((0..1000).map(|_| set.insert(mc, target)));
        drop(burst());
        let before = mc.stats().bytes_allocated;
        (0..10).for_each(|_| drop(burst()));
        assert_eq!((mc.stats().bytes_allocated, set.len()), (before, 0));
    });
}

#[test]
fn a_minor_collection_rescans_only_near_an_insertion() {
    exact_heap("").enter(|mc| {
        let set = mc.root(HandleSet::new(mc));
        let _tokens = Vec::from_iter((0..50_000).map(|value| set.get(mc).insert(mc, mc.alloc(value))));
        mc.collect();
        let (before, token) = (mc.stats().bytes_rescanned, set.get(mc).insert(mc, mc.alloc(7u8)));
        mc.collect_minor();
        let rescanned = mc.stats().bytes_rescanned - before;
        assert!((1..2048).contains(&rescanned), "{rescanned}");
        assert_eq!(*set.get(mc).get(&token), 7);
    });
}

#[test]
fn a_full_heap_refuses_an_insertion_and_loses_nothing() {
    exact_heap("max-heap=1M").enter(|mc| {
        let (set, target) = (mc.root(HandleSet::new(mc)), mc.alloc(7u8));
        let mut tokens = Vec::from_iter(std::iter::from_fn(|| set.get(mc).try_insert(mc, target).ok()));
        mc.collect();
        assert_eq!(set.get(mc).len(), tokens.len());
        assert!(tokens.iter().all(|token| *set.get(mc).get(token) == 7));
        tokens.pop();
        assert!(set.get(mc).try_insert(mc, set.get(mc).get(&tokens[0])).is_ok());
    });
}

type Numbered = (u64, HandleToken<Gc<'static, u64>>);

/// Inserts, reads and gives up tokens at random, with a safepoint after each few.
fn churn<M>(mc: &mut Mutator<M>, set: &Handle<HandleSet<'static>>, seed: u64, give_up: impl Fn(Numbered))
where
    M: Admits<u64> + for<'gc> Admits<Gc<'gc, u64>>,
{
    let (mut rng, mut tokens) = (Rng::new(seed), Vec::<Numbered>::new());
    for value in 0..4000 {
        tokens.push((value, set.get(mc).insert(mc, mc.alloc(mc.alloc(value)))));
        let (value, token) = &tokens[rng.below(tokens.len())];
        assert_eq!(**set.get(mc).get(token), *value);
        if rng.below(3) == 0 {
            give_up(tokens.swap_remove(rng.below(tokens.len())));
        }
        if rng.below(40) == 0 {
            mc.safepoint();
        }
    }
    assert!(tokens.iter().all(|(value, token)| **set.get(mc).get(token) == *value));
}

const MODES: [&str; 5] =
    ["stress=minor", "stress=major", "stress=compact", "stress=incremental", "max-pause=100us, nursery=64K"];

#[test]
fn another_thread_drops_tokens_while_the_heap_collects() {
    for options in MODES {
        let heap = Heap::builder().sendable().ignore_env().options("verify").options(options).build().unwrap();
        let set = heap.enter(|mc| mc.handle(mc.alloc(HandleSet::new(mc))));
        let (sender, receiver) = mpsc::channel();
        let worker = thread::spawn(move || {
            heap.enter(|mc| churn(mc, &set, 1, |token| sender.send(token).unwrap()));
            (heap, set)
        });
        receiver.into_iter().for_each(drop);
        let (heap, set) = worker.join().unwrap();
        heap.enter(|mc| assert!(set.get(mc).is_empty()));
    }
}

#[test]
fn threads_share_a_set() {
    for options in MODES {
        let heap = exact_shared_heap(&format!("verify, {options}"));
        let set = heap.enter(|mc| mc.handle(mc.alloc(HandleSet::new(mc))));
        thread::scope(|scope| {
            for seed in 0..2 {
                let (heap, set) = (&heap, &set);
                scope.spawn(move || heap.enter(|mc| churn(mc, set, seed, drop)));
            }
        });
        heap.enter(|mc| assert!(set.get(mc).is_empty()));
    }
}

#[test]
fn a_set_in_an_inner_heap_keeps_nothing_of_the_outer_one() {
    let second = exact_heap("");
    exact_heap("").enter(|outer| {
        second.enter(|inner| {
            let set = inner.root(HandleSet::new(inner));
            let message = panic_message(|| set.get(inner).insert(outer, inner.alloc(7u8)));
            assert!(message.contains("belongs to another heap"), "{message}");
            inner.collect();
            let token = set.get(inner).insert(inner, outer.alloc(7u8));
            assert!(panic_message(|| inner.collect()).contains("keeps a `Gc` of another heap"));
            drop(token);
            inner.collect();
        });
    });
}
