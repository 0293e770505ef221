//! Entering and leaving heaps.

use std::thread;
use tenure::{DynTrace, Gc, GcCell, Heap, trace_dyn, unsize};
use tenure_tests::{Node, heap, in_child, panic_message};

#[test]
fn misuse_panics_at_the_callers_line() {
    let run = in_child("", || {
        let foreign = Heap::new().enter(|mc| (mc.root(1u8), mc.handle(mc.alloc(1u8))));
        Heap::new().enter(|mc| {
            let cell = tenure::GcRefCell::new(0);
            let guard = cell.borrow_mut();
            panic_message(|| Heap::new_shared().enter(|_| ()));
            panic_message(|| foreign.0.get(mc));
            panic_message(|| foreign.0.duplicate(mc));
            panic_message(|| foreign.1.get(mc));
            panic_message(|| cell.borrow());
            panic_message(|| cell.replace(1));
            drop(guard);
        });
    });
    run.assert_success();
    assert_eq!(run.stderr.matches(&format!("panicked at {}", file!())).count(), 6, "{}", run.stderr);
}

#[test]
fn a_panic_inside_leaves_the_heap() {
    let heap = heap("verify");
    let root = heap.enter(|mc| mc.root(Node::list(mc, 3)));
    panic_message(|| heap.enter(|mc| mc.outside(|| panic!("on the way out"))));
    heap.enter(|mc| {
        mc.collect();
        assert!(Node::values(root.get(mc)).eq(0..3));
    });
}

#[test]
fn entering_is_a_safepoint_and_wastes_no_room() {
    let heap = tenure_tests::exact_heap("nursery=64K");
    (0..1000).for_each(|_| heap.enter(|mc| _ = mc.alloc(0u64)));
    heap.enter(|mc| assert_eq!((mc.stats().minor_collections, mc.stats().used_bytes), (0, 32 << 10)));
    heap.enter(|mc| _ = Node::list(mc, 10_000));
    heap.enter(|mc| assert_eq!(mc.stats().minor_collections, 1));
}

#[test]
fn outside_may_enter_and_collect_the_same_heap() {
    let heap = heap("verify");
    heap.enter(|mc| {
        let outer = mc.root(Node::list(mc, 5));
        let inner = mc.outside(|| {
            heap.enter(|mc| {
                mc.collect();
                mc.root(Node::list(mc, 7))
            })
        });
        Node::list(mc, 9);
        assert!(Node::values(outer.get(mc)).eq(0..5) && Node::values(inner.get(mc)).eq(0..7));
    });
}

#[cfg(not(target_family = "wasm"))]
#[test]
fn coming_back_inside_another_heap_aborts() {
    use corosensei::{ScopedCoroutine, Yielder};

    let run = in_child("", || {
        Heap::new().enter(|outer| {
            let coroutine =
                ScopedCoroutine::new(|yielder: &Yielder<(), ()>, ()| Heap::new().enter(|_| yielder.suspend(())));
            coroutine.scope(|mut coroutine| outer.outside(|| _ = coroutine.resume(())));
        });
    });
    run.assert_aborted("another heap");
}

#[test]
fn a_sendable_heap_moves_with_its_roots() {
    trait Counted<'gc>: DynTrace {
        fn count(&self) -> u8;
    }
    trace_dyn!(Counted);

    impl<'gc> Counted<'gc> for GcCell<Gc<'gc, u8>> {
        fn count(&self) -> u8 {
            *self.get()
        }
    }

    let heap = Heap::new_sendable();
    let root = heap.enter(|mc| mc.root(unsize!(mc.alloc(GcCell::new(mc.alloc(4u8))) => dyn Counted<'_>)));
    let moved = thread::spawn(move || {
        heap.enter(|mc| {
            mc.collect();
            root.get(mc).count()
        })
    });
    assert_eq!(moved.join().unwrap(), 4);
}
