//! `GcFn` and `CollectingFn`.

use crate::Target;
use std::{cell::Cell, rc::Rc, thread};
use tenure::{CollectingFn, Gc, GcCell, GcFn, Heap, Root, Sendable, Trace, WeakMap};
use tenure_tests::{DropCounter, Link, Node, heap, panic_message, with_each_collection};

#[test]
fn a_write_to_the_captures_is_noticed() {
    with_each_collection(|mc, collect| {
        let captures = (Link::default(), Box::<Link>::default());
        let delay = GcFn::new(mc, captures, |_, (inline, boxed), (use_box, new): &mut (bool, Target)| {
            (if *use_box { boxed } else { inline }).replace(Some(*new))
        });
        let delay = mc.root(delay);
        mc.collect();
        for round in 0..6 {
            let old = delay.get(mc).call(mc, &mut (round % 2 == 0, Node::leaf(mc, round)));
            assert_eq!(old.map(|node| node.value), round.checked_sub(2));
            collect(mc);
            collect(mc);
        }
    });
}

#[test]
fn over_aligned_captures_stay_aligned() {
    #[derive(Trace)]
    #[repr(align(256))]
    struct Aligned<'gc>(Target<'gc>);

    with_each_collection(|mc, collect| {
        let read = GcFn::new(mc, Aligned(Node::leaf(mc, 7)), |_, it, ()| (it.0.value, (&raw const *it).addr() % 256));
        let read = mc.root(read);
        collect(mc);
        assert_eq!(read.get(mc).call(mc, &mut ()), (7, 0));
    });
}

#[test]
fn a_closure_that_captures_itself_is_dropped_once_with_its_function() {
    with_each_collection(|mc, collect| {
        let drops = DropCounter::default();
        let (first, second) = (drops.track(), drops.track());
        let slots = mc.alloc((GcCell::new(None), GcCell::new(None)));
        slots.0.set(Some(GcFn::new(mc, (slots, drops.track()), move |_, _, ()| size_of_val(&first))));
        slots.1.set(Some(CollectingFn::new(mc, (slots, drops.track()), move |_, _, ()| size_of_val(&second))));
        assert_eq!(drops.count(), 0);
        collect(mc);
        assert_eq!(drops.count(), 4);
    });
}

#[test]
fn a_function_keeps_its_state_while_its_closure_moves() {
    with_each_collection(|mc, collect| {
        let calls = Cell::new(0);
        let count = CollectingFn::new(mc, Node::leaf(mc, 100), move |mc, base, ()| {
            let calls = &calls;
            collect(mc);
            calls.set(calls.get() + 1);
            base.get(mc).value + calls.get()
        });
        let count = mc.root(count);
        assert_eq!([count.call(mc, &mut ()), count.call(mc, &mut ())], [101, 102]);
    });
}

#[test]
fn the_root_of_the_captures_outlives_the_closure() {
    with_each_collection(|mc, collect| {
        let leak = CollectingFn::new(mc, Node::leaf(mc, 7), |_, captures, ()| captures);
        let captures: Root<Gc<'static, Target<'static>>> = mc.root(leak).call(mc, &mut ());
        collect(mc);
        assert_eq!(captures.get(mc).value, 7);
    });
}

#[test]
fn a_panic_in_a_function_leaks_nothing() {
    heap("verify").enter(|mc| {
        let held = Rc::new(());
        let copy = Rc::clone(&held);
        let failing = CollectingFn::new(mc, Rc::clone(&held), move |mc, _, ()| {
            mc.compact();
            assert!(Rc::strong_count(&copy) != 3, "both are alive");
        });
        let failing = mc.root(failing);
        assert_eq!(panic_message(|| failing.call(mc, &mut ())), "both are alive");
        drop(failing);
        mc.collect();
        assert_eq!(Rc::strong_count(&held), 1);
    });
}

#[test]
fn a_call_in_another_heap_is_refused() {
    let (home, other) = (Heap::new(), Heap::new());
    let native = home.enter(|mc| mc.root(CollectingFn::new(mc, (), |_, _, ()| ())));
    assert!(other.enter(|mc| panic_message(|| native.call(mc, &mut ()))).contains("another heap"));
}

#[test]
fn closures_are_compared_by_identity_and_can_be_weak_keys() {
    with_each_collection(|mc, collect| {
        let [kept, lost] = [(); 2].map(|()| GcFn::new(mc, (), |_, (), ()| ()));
        let names = WeakMap::new(mc);
        names.insert(mc, kept.identity(), "kept");
        names.insert(mc, lost.identity(), "lost");
        assert_ne!(kept, lost);
        let roots = mc.root((names, kept, kept));
        collect(mc);
        let (names, kept, copy) = roots.get(mc);
        assert_eq!((kept, names.len(mc), names.get(mc, kept.identity())), (copy, 1, Some("kept")));
    });
}

#[test]
fn closures_move_to_another_thread_with_their_heap() {
    #[derive(Trace)]
    struct Natives<'gc> {
        pure: GcFn<'gc, u64, Target<'gc>, Sendable>,
        collecting: CollectingFn<'gc, (), u64, Sendable>,
    }

    let heap = Heap::new_sendable();
    let natives = heap.enter(|mc| {
        let pure = GcFn::new(mc, Node::leaf(mc, 1), |mc, leaf, value| Node::branch(mc, *value, Some(*leaf), None));
        let collecting = CollectingFn::new(mc, pure, |mc, pure, ()| {
            mc.collect();
            Node::sum(pure.get(mc).call(mc, &mut 20))
        });
        mc.root(mc.alloc(Natives { pure, collecting }))
    });
    let run = move || {
        heap.enter(|mc| {
            let first = Node::sum(natives.get(mc).pure.call(mc, &mut 10));
            (first, mc.root(natives.get(mc).collecting).call(mc, &mut ()))
        })
    };
    assert_eq!(thread::spawn(run).join().unwrap(), (11, 21));
}

#[test]
fn a_native_can_return_the_librarys_errors() {
    type Repeat<'gc> = GcFn<'gc, usize, Result<Gc<'gc, [u8]>, tenure::OutOfMemory>>;
    heap("max-heap=1M").enter(|mc| {
        let repeat = Repeat::new(mc, 7u8, |mc, &byte, count| mc.try_alloc_slice(std::iter::repeat_n(byte, *count)));
        let kept = mc.root((repeat, Heap::builder().workers(0).build().err(), Heap::new_shared().try_enter(|_| ())));
        mc.collect();
        let (repeat, bad_option, nested) = kept.get_ref(mc);
        assert_eq!(*repeat.call(mc, &mut 2).unwrap(), [7, 7]);
        assert!(repeat.call(mc, &mut (2 << 20)).is_err() && bad_option.is_some() && nested.is_err());
    });
}
