//! Destructors and callbacks that enter a heap.

use crate::on_drop;
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};
use tenure::{Heap, Mutator};
use tenure_tests::{Node, exact_heap, heap, with_each_collection};

#[test]
fn they_enter_and_collect_other_heaps_of_any_mode() {
    let runs = Rc::new(Cell::new(0));
    let work = || {
        let (runs, local, shared) = (runs.clone(), heap("verify"), Heap::new_shared());
        move || {
            local.enter(Mutator::compact);
            shared.enter(|mc| local.enter(|_| mc.collect()));
            runs.set(runs.get() + 1);
        }
    };
    with_each_collection(|mc, collect| {
        runs.set(0);
        mc.alloc(on_drop(work()));
        collect(mc);
        assert_eq!(runs.get(), 1);
    });
    let observed = exact_heap("");
    let observer = work();
    observed.enter(|mc| {
        mc.on_collection(move |_| observer());
        mc.collect();
        mc.alloc(on_drop(work()));
    });
    drop(observed);
    assert_eq!(runs.get(), 3);
}

#[test]
fn a_destructor_allocates_and_roots_in_its_own_heap_while_the_dead_stay_whole() {
    for options in ["", "stress=major", "stress=incremental"] {
        let (heap, notes) = (Rc::new(heap(&format!("verify, {options}"))), Rc::new(RefCell::new(Vec::new())));
        for round in 0..8 {
            heap.enter(|mc| {
                let dying = (0..50).map(|number| {
                    let (heap, notes) = (heap.clone(), notes.clone());
                    mc.alloc(on_drop(move || {
                        heap.enter(|mc| {
                            mc.collect();
                            notes.borrow_mut().push(mc.root(Node::list(mc, 1 + number)));
                        });
                    }))
                });
                let dying = mc.root(Vec::from_iter(dying));
                (0..round % 3).for_each(|_| mc.collect_minor());
                drop(dying);
                if round % 2 == 0 {
                    mc.compact()
                } else {
                    mc.collect()
                }
                assert!(mc.wants_safepoint());
            });
        }
        let lengths =
            heap.enter(|mc| notes.borrow().iter().map(|list| Node::values(list.get(mc)).count()).sum::<usize>());
        assert_eq!(lengths, 8 * (1..=50).sum::<usize>());
    }
}

#[test]
fn a_destructor_is_still_inside_the_heaps_around_its_own() {
    let (first, answers) = (Rc::new(heap("")), Rc::new(Cell::new([true; 3])));
    let (outer, seen) = (first.clone(), answers.clone());
    let try_each = move || {
        seen.set(
            [outer.try_enter(|_| ()), Heap::new_shared().try_enter(|_| ()), Heap::new().try_enter(|_| ())]
                .map(|entered| entered.is_ok()),
        );
    };
    first.enter(|_| {
        heap("").enter(|inner| {
            inner.alloc(on_drop(try_each));
            inner.collect();
        });
    });
    assert_eq!(answers.get(), [false, false, true]);
}

#[test]
fn those_of_a_shared_heap_enter_no_other_shared_one() {
    let (heap, (sender, receiver)) = (Heap::new_shared(), std::sync::mpsc::channel());
    let own = heap.clone();
    heap.enter(|mc| {
        mc.alloc(on_drop(move || {
            let entered = [Heap::new_shared().try_enter(|_| ()), own.try_enter(|_| ()), Heap::new().try_enter(|_| ())];
            sender.send(entered.map(|entered| entered.is_ok())).unwrap();
        }));
        mc.collect();
    });
    assert_eq!(receiver.try_recv(), Ok([false, true, true]));
}
