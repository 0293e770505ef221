//! When destructors run, and what they may do.

#![forbid(unsafe_code)]

use std::{rc::Rc, thread};
use tenure::{Gc, GcCell, Heap, Root, Trace};
use tenure_tests::{DropCounter, Node, Tracked, exact_heap, heap, panic_message, serial_and_parallel};

/// Runs a closure when it is dropped.
#[derive(Trace)]
struct OnDrop(#[trace(skip)] Box<dyn FnMut()>);

impl Drop for OnDrop {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[test]
fn each_runs_once_whatever_its_objects_age() {
    serial_and_parallel(|mc| {
        let drops = DropCounter::default();
        let mut roots: Vec<_> = (0..4).map(|_| mc.root(mc.alloc(drops.track()))).collect();
        for dead in 1..=2 {
            roots.pop();
            mc.collect_minor();
            assert_eq!(drops.count(), dead);
        }
        roots.pop();
        mc.collect_minor();
        assert_eq!(drops.count(), 2, "an old object waits for a major collection");
        mc.collect();
        mc.collect();
        assert_eq!((drops.count(), mc.stats().objects_dropped), (3, 3));
    });
}

#[test]
fn dropping_the_heap_drops_everything_and_roots_outlive_it() {
    let drops = DropCounter::default();
    let heap = heap("verify");
    let survivors = heap.enter(|mc| {
        let old = mc.handle(mc.alloc(drops.track()));
        mc.collect();
        let aged = mc.root((mc.alloc(drops.track()), drops.track()));
        mc.collect_minor();
        let large = mc.root(mc.alloc_slice((0..5000).map(|_| drops.track())));
        (old.clone(), old, aged, large)
    });
    drop(heap);
    assert_eq!(drops.count(), 5002);
    thread::spawn(|| drop(survivors)).join().unwrap();
    assert_eq!(drops.count(), 5003);
}

#[test]
fn they_run_on_the_heaps_own_thread() {
    exact_heap("workers=4, force-parallel").enter(|mc| {
        let (thread, seen) = (thread::current().id(), Rc::new(std::cell::Cell::new(0)));
        let check = |seen: Rc<std::cell::Cell<u32>>| {
            move || seen.update(|count| count + u32::from(thread::current().id() == thread))
        };
        let objects = mc.root(mc.alloc_slice((0..500).map(|_| mc.alloc(OnDrop(Box::new(check(seen.clone())))))));
        mc.collect();
        drop(objects);
        mc.collect();
        assert_eq!(seen.get(), 500);
    });
}

#[test]
fn a_panic_skips_no_other_and_leaves_the_heap_usable() {
    #[derive(Trace)]
    struct Explodes(OnDrop, Tracked);

    let drops = DropCounter::default();
    let explodes = || Explodes(OnDrop(Box::new(|| panic!("in a destructor"))), drops.track());
    let heap = heap("verify");
    heap.enter(|mc| {
        let kept = mc.root(mc.alloc(String::from("kept")));
        (0..3).for_each(|_| _ = mc.alloc(explodes()));
        assert_eq!(panic_message(|| mc.collect()), "in a destructor");
        mc.collect();
        assert_eq!((kept.get(mc).as_str(), drops.count()), ("kept", 3));
        (0..3).for_each(|_| _ = mc.alloc(explodes()));
    });
    assert_eq!(panic_message(|| drop(heap)), "in a destructor");
    assert_eq!(drops.count(), 6);
    Heap::new().enter(|_| ());
}

#[test]
fn they_may_drop_roots_and_set_cells() {
    #[derive(Trace)]
    struct Owner(Root<Gc<'static, Tracked>>, GcCell<String>);

    impl Drop for Owner {
        fn drop(&mut self) {
            self.1.set("dropped".into());
        }
    }

    let drops = DropCounter::default();
    heap("verify").enter(|mc| {
        let owner = mc.root((mc.alloc(Owner(mc.root(mc.alloc(drops.track())), GcCell::default())), Node::leaf(mc, 0)));
        mc.collect();
        let _neighbour = mc.root(owner.into_inner(mc).1);
        mc.collect();
        assert_eq!(drops.count(), 0);
        mc.collect();
        assert_eq!(drops.count(), 1);
        mc.alloc(Owner(mc.root(mc.alloc(drops.track())), GcCell::default()));
    });
    assert_eq!(drops.count(), 2);
}

#[test]
fn they_may_drop_another_heap() {
    let drops = DropCounter::default();
    let inner = heap("verify");
    inner.enter(|mc| _ = mc.alloc(drops.track()));
    heap("verify").enter(|mc| {
        mc.alloc(Rc::new(inner));
        let kept = mc.root(Node::leaf(mc, 0));
        mc.collect();
        assert_eq!(drops.count(), 1);
        kept.get(mc).left.set(Some(Node::leaf(mc, 1)));
        mc.collect_minor();
        assert_eq!(Node::sum(kept.get(mc)), 1);
    });
}

#[test]
fn a_heap_works_in_a_thread_locals_destructor() {
    struct State(Heap, Root<Gc<'static, u8>>, std::sync::mpsc::Sender<u8>);

    impl Drop for State {
        fn drop(&mut self) {
            self.0.enter(|mc| {
                mc.collect();
                self.2.send(*self.1.get(mc)).unwrap();
            });
        }
    }

    thread_local!(static STATE: std::cell::OnceCell<State> = const { std::cell::OnceCell::new() });
    let (sender, receiver) = std::sync::mpsc::channel();
    thread::spawn(move || {
        let heap = Heap::new();
        let root = heap.enter(|mc| mc.root(mc.alloc(9u8)));
        STATE.with(|state| _ = state.set(State(heap, root, sender)));
    });
    assert_eq!(receiver.recv(), Ok(9));
}
