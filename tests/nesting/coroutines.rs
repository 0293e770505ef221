//! Stackful coroutines, with which stays can end in any order.

use crate::on_drop;
use corosensei::{Coroutine, Yielder};
use std::{cell::RefCell, rc::Rc};
use tenure::{Heap, Mutator, foreign::ToggleRoot};
use tenure_tests::{Node, exact_heap, in_child};

const MESSAGE: &str = "a coroutine is still inside";

/// It suspends itself once, inside `heap` and with a pointer.
fn visitor(heap: &Rc<Heap>) -> Coroutine<(), (), ()> {
    let heap = heap.clone();
    Coroutine::new(move |yielder: &Yielder<(), ()>, ()| {
        heap.enter(|mc| {
            let list = Node::list(mc, 5);
            yielder.suspend(());
            assert!(Node::values(list).eq(0..5));
        });
    })
}

#[test]
fn second_stays_end_in_any_order_and_hold_the_heap_until_then() {
    let heap = Rc::new(exact_heap("verify"));
    heap.enter(|mc| {
        let mut visitors = [visitor(&heap), visitor(&heap)];
        visitors.iter_mut().for_each(|visitor| _ = visitor.resume(()));
        for visitor in &mut visitors {
            mc.compact();
            assert_eq!(mc.stats().major_collections, 0);
            visitor.resume(());
        }
        mc.safepoint();
        assert_eq!(mc.stats().compactions, 1);
    });
}

/// Runs `leave_behind` in a child process, with a coroutine that enters the given heap or another one.
fn aborts(enters_the_same: bool, leave_behind: impl FnOnce(&mut Mutator, Box<dyn Fn()>)) {
    let run = in_child("", || {
        let heap = Rc::new(Heap::new());
        let visitor = Rc::new(RefCell::new(visitor(&if enters_the_same { heap.clone() } else { Rc::default() })));
        let started = visitor.clone();
        heap.enter(|mc| leave_behind(mc, Box::new(move || _ = started.borrow_mut().resume(()))));
    });
    run.assert_aborted(MESSAGE);
}

macro_rules! left_behind {
    ($($name:ident: $leave_behind:expr,)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn in_the_same_heap_aborts() {
                aborts(true, $leave_behind);
            }

            #[test]
            fn in_another_heap_aborts() {
                aborts(false, $leave_behind);
            }
        }
    )*};
}

/// Ends the child with success, which the abort must come before.
fn too_late() {
    std::process::exit(0);
}

left_behind! {
    by_the_first_stay: |_, start| start(),
    by_a_destructor: |mc, start| {
        mc.alloc(on_drop(start));
        mc.collect();
        too_late();
    },
    by_a_callback: |mc, start| {
        let _toggle = ToggleRoot::new(mc, mc.alloc(0), move || {
            start();
            true
        });
        mc.on_collection(|_| too_late());
        mc.collect();
    },
}
