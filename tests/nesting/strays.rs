//! A pointer of the outer heap that the inner one keeps is found before it can be used wrongly.

use crate::{on_drop, pauses};
use std::{
    any::Any,
    cell::{Cell, OnceCell},
    panic,
    rc::Rc,
};
use tenure::{
    AnyGc, FinalizationQueue, Gc, GcCell, GcRefCell, GcVec, Heap, Mutator, Pack, Packed, Root, Trace, Weak, WeakMap,
    WeakSet, foreign::ToggleRoot,
};
use tenure_tests::{exact_heap, heap, in_child, panic_message};

const MESSAGE: &str = "keeps a `Gc` of another heap";

type Slot<'gc> = GcCell<Option<Gc<'gc, u64>>>;

#[derive(Clone, Copy, Trace, Pack)]
enum Word<'gc> {
    Boxed(Gc<'gc, u64>),
}

/// Hides a pointer of `outer` in `inner`, and returns what keeps it there.
type Hide = fn(outer: &Mutator, inner: &mut Mutator) -> Box<dyn Any>;

/// Roots a value, makes it old, and then changes it.
macro_rules! old {
    ($inner:ident, $value:expr, |$old:ident| $change:expr) => {{
        let root = $inner.root($value);
        $inner.collect();
        let $old = root.get($inner);
        _ = $change;
        Box::new(root)
    }};
}

const WAYS: &[(&str, Hide)] = &[
    ("a root", |outer, inner| Box::new(inner.root(outer.alloc(7u64)))),
    ("a handle", |outer, inner| Box::new(inner.handle(outer.alloc(7u64)))),
    ("a weak handle", |outer, inner| Box::new(inner.weak_handle(outer.alloc(7u64)))),
    ("a toggle root", |outer, inner| Box::new(ToggleRoot::new(inner, outer.alloc(7u64), || false))),
    ("a young object", |outer, inner| Box::new(inner.root(inner.alloc(inner.alloc(vec![outer.alloc(7u64)]))))),
    ("a young large array", |outer, inner| Box::new(inner.root(inner.alloc_slice([outer.alloc(7u64); 5000])))),
    ("an object behind a pin", |outer, inner| Box::new(inner.pin(inner.alloc(outer.alloc(7u64))))),
    ("an object behind a weak pointer", |outer, inner| {
        Box::new(inner.root(Weak::new(inner, inner.alloc(outer.alloc(7u64)))))
    }),
    ("an erased pointer", |outer, inner| Box::new(inner.root(AnyGc::new(outer, inner.alloc(7u64))))),
    ("a packed value", |outer, inner| Box::new(inner.root(inner.alloc(Packed::new(Word::Boxed(outer.alloc(7))))))),
    ("an idle root", |outer, inner| {
        let mut root = inner.root(None::<Gc<u64>>);
        inner.collect();
        root.set(inner, Some(outer.alloc(7)));
        Box::new(root)
    }),
    ("an aged object", |outer, inner| {
        let root = inner.root(inner.alloc(Slot::new(None)));
        inner.collect_minor();
        root.get(inner).set(Some(outer.alloc(7)));
        Box::new(root)
    }),
    ("an old cell", |outer, inner| old!(inner, inner.alloc(Slot::new(None)), |old| old.set(Some(outer.alloc(7))))),
    ("a cell in a buffer", |outer, inner| {
        old!(inner, inner.alloc(vec![Slot::new(None); 9000]), |old| old[8000].set(Some(outer.alloc(7))))
    }),
    ("a large array", |outer, inner| {
        old!(inner, inner.alloc_slice(vec![Slot::new(None); 9000]), |old| old[8000].set(Some(outer.alloc(7))))
    }),
    ("a vector", |outer, inner| {
        old!(inner, inner.alloc(GcRefCell::new(Vec::<Gc<u64>>::new())), |old| old.borrow_mut().push(outer.alloc(7)))
    }),
    ("the buffer of a `GcVec`", |outer, inner| old!(inner, inner.alloc(GcVec::<u64>::new()), |old| old.push(outer, 7))),
    ("a weak set", |outer, inner| {
        old!(inner, WeakSet::<u64>::new(inner), |old| old.get_or_insert(inner, outer.alloc(7)))
    }),
    ("a weak map's value", |outer, inner| {
        old!(inner, WeakMap::<u8, Gc<u64>>::new(inner), |old| old.insert(inner, inner.alloc(1), outer.alloc(7)))
    }),
    ("a finalization queue", |outer, inner| {
        old!(inner, FinalizationQueue::<u64>::new(inner), |old| old.register(inner, outer.alloc(7)))
    }),
];

#[track_caller]
fn assert_refused(heap: &Heap, way: &str) {
    assert!(heap.try_enter(|_| ()).is_err_and(|error| error.to_string().contains(MESSAGE)), "{way}");
}

#[test]
fn the_inner_heap_refuses_to_collect() {
    for (way, hide) in WAYS {
        exact_heap("verify").enter(|outer| {
            exact_heap("verify").enter(|inner| {
                let (_kept, before) = (hide(outer, inner), pauses(inner.stats()));
                for collect in [Mutator::collect_minor, Mutator::collect, Mutator::compact] {
                    assert!(panic_message(|| collect(inner)).contains(MESSAGE), "{way}");
                }
                assert_eq!(pauses(inner.stats()), before, "{way}");
            });
        });
    }
}

#[test]
fn the_inner_heap_is_not_entered_once_the_pointer_could_be_stale() {
    for (way, hide) in WAYS {
        let (first, second) = (exact_heap("verify"), exact_heap("verify"));
        let _kept = first.enter(|outer| {
            let kept = second.enter(|inner| hide(outer, inner));
            second.enter(|_| ());
            Heap::new().enter(|_| assert_refused(&second, way));
            outer.compact();
            assert_refused(&second, way);
            kept
        });
        assert_refused(&second, way);
        first.enter(|_| assert_refused(&second, way));
        drop(first);
        assert_refused(&second, way);
    }
}

#[test]
fn dropping_the_root_makes_the_heap_usable_again() {
    let (first, second) = (heap("verify"), heap("verify"));
    let stray = first.enter(|outer| second.enter(|inner| inner.root(inner.alloc(outer.alloc(7u64)))));
    assert!(panic_message(|| second.enter(|_| ())).contains(MESSAGE));
    drop(stray);
    second.enter(Mutator::compact);
}

#[test]
fn a_pointer_from_further_out_is_found_too() {
    let [first, second, third] = [(); 3].map(|()| exact_heap("verify"));
    first.enter(|outer| {
        let _kept = second.enter(|_| third.enter(|inner| inner.root(outer.alloc(7u64))));
        outer.collect_minor();
        second.enter(|_| assert_refused(&third, "two heaps out"));
    });
}

#[test]
fn a_destructors_stay_counts_as_any_other() {
    let (first, second, kept) =
        (Rc::new(exact_heap("verify")), Rc::new(exact_heap("verify")), Rc::new(OnceCell::new()));
    let (own, other, slot) = (first.clone(), second.clone(), kept.clone());
    first.enter(|mc| {
        mc.alloc(on_drop(move || _ = slot.set(own.enter(|outer| other.enter(|inner| inner.root(outer.alloc(7u64)))))));
        mc.collect_minor();
        mc.collect_minor();
        assert_refused(&second, "a destructor");
    });
}

#[cfg(not(target_family = "wasm"))]
#[test]
fn a_heap_that_moves_to_another_thread_is_searched_there() {
    let mut second = Heap::builder().ignore_env().sendable().build().unwrap();
    exact_heap("").enter(|outer| {
        let _kept = second.enter(|inner| inner.handle(outer.alloc(Cell::new(7u64))));
        let second = &mut second;
        std::thread::scope(|scope| _ = scope.spawn(move || assert!(second.try_enter(|_| ()).is_err())));
    });
}

#[cfg(not(target_family = "wasm"))]
#[test]
fn a_pause_on_another_thread_of_a_shared_heap_counts() {
    let (shared, second) = (tenure_tests::exact_shared_heap("verify"), exact_heap("verify"));
    let _kept = shared.enter(|outer| second.enter(|inner| inner.root(outer.alloc(7u64))));
    shared.enter(|outer| {
        outer.outside(|| std::thread::scope(|scope| _ = scope.spawn(|| shared.enter(Mutator::collect_minor))));
        assert_refused(&second, "another thread");
    });
}

#[test]
fn a_callback_that_gets_in_while_the_barrier_is_still_off_hides_nothing() {
    scoped_tls_hkt::scoped_thread_local!(static OUTER: Mutator);

    let mut stopped_pretenuring = 0;
    // With this stress, the heap pretenures after two of every four collections.
    for collections in 0..4 {
        let second = Rc::new(exact_heap("verify, stress=major"));
        let old: Rc<Root<Gc<Slot>>> = Rc::new(second.enter(|mc| mc.root(mc.alloc(Slot::new(None)))));
        let (own, slot) = (second.clone(), old.clone());
        let is_strong = move || {
            if OUTER.is_set() {
                OUTER.with(|outer| own.enter(|mc| slot.get(mc).set(Some(outer.alloc(7)))));
            }
            true
        };
        let _toggle = second.enter(|mc| ToggleRoot::new(mc, old.get(mc), is_strong));
        (0..collections).for_each(|_| second.enter(|_| ()));
        stopped_pretenuring += u32::from(second.enter(|mc| {
            mc.alloc(1u8);
            mc.stats().young.mapped_bytes == 0
        }));
        exact_heap("")
            .enter(|outer| assert!(panic_message(|| OUTER.set(outer, || second.enter(|_| ()))).contains(MESSAGE)));
        assert_refused(&second, "a callback");
    }
    assert!(stopped_pretenuring > 0);
}

#[test]
#[cfg(panic = "unwind")]
fn a_pin_alone_hides_nothing_if_pretenuring_could_not_be_stopped() {
    // With this stress, every eighth cycle starts from pretenured objects.
    for collections in 0..8 {
        let (second, is_armed) = (Rc::new(exact_heap("verify, stress=incremental")), Rc::new(Cell::new(false)));
        let (own, fails) = (second.clone(), is_armed.clone());
        let is_strong = move || !fails.take() || own.enter(|_| panic!("in the callback"));
        let (_toggle, _work, pin) = second.enter(|mc| {
            let toggle = ToggleRoot::new(mc, mc.alloc(0u8), is_strong);
            let work = mc.root(mc.alloc_slice((0..300u64).map(|number| mc.alloc(number))));
            (0..collections).for_each(|_| mc.collect());
            let pin = mc.pin(mc.alloc(Slot::new(None)));
            mc.safepoint();
            (toggle, work, pin)
        });
        exact_heap("").enter(|outer| {
            is_armed.set(true);
            _ = std::panic::catch_unwind(|| second.enter(|_| ()));
            is_armed.set(false);
            second.enter(|inner| pin.get(inner).set(Some(outer.alloc(7))));
        });
        assert_refused(&second, "an old pin");
    }
}

#[test]
fn coming_back_from_outside_to_a_stray_aborts() {
    let run = in_child("", || {
        let (first, second) = (Heap::new(), Heap::new());
        second
            .enter(|mc| drop(mc.outside(|| first.enter(|outer| second.enter(|inner| inner.root(outer.alloc(7u64)))))));
    });
    run.assert_aborted(MESSAGE);
}

#[test]
fn a_panic_hook_finds_the_heap_closed() {
    thread_local! {
        static SECOND: Heap = Heap::new();
    }

    let run = in_child("", || {
        let _kept =
            Heap::new().enter(|outer| SECOND.with(|second| second.enter(|inner| inner.root(outer.alloc(7u64)))));
        panic::set_hook(Box::new(|_| eprintln!("entered: {}", SECOND.with(|second| second.try_enter(|_| ()).is_ok()))));
        panic_message(|| SECOND.with(|second| second.enter(|_| ())));
    });
    run.assert_success();
    assert!(run.stderr.contains("entered: false"), "{}", run.stderr);
}
