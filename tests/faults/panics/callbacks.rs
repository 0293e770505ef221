//! The code that a collection calls before and after its pause.

use super::{Trial, at_and_after_each_point};
use std::{cell::Cell, rc::Rc};
use tenure::{Mutator, foreign::ToggleRoot};
use tenure_tests::heap;

#[test]
fn an_observer_keeps_no_other_from_hearing_of_a_pause() {
    at_and_after_each_point(|trial| {
        trial.in_heap("", |mc| {
            let calls = Rc::new(Cell::new(0));
            for calls in [(); 3].map(|()| Rc::clone(&calls)) {
                mc.on_collection(move |_| _ = trial.pass(calls.replace(calls.get() + 1)));
            }
            mc.alloc(trial.fragile());
            trial.catch(|| mc.compact());
            assert_eq!((calls.get(), trial.ledger.alive()), (2 * 3, 0));
        });
    });
}

#[test]
fn a_toggle_that_gives_no_answer_loses_no_target() {
    let ways: [(_, fn(&mut Mutator)); _] =
        [("", Mutator::collect_minor), ("", Mutator::compact), ("stress=incremental", Mutator::safepoint)];
    for (options, collect) in ways {
        at_and_after_each_point(|trial| {
            trial.in_heap(options, |mc| {
                let toggle = |()| ToggleRoot::new(mc, mc.alloc(trial.ledger.token()), move || trial.pass(true));
                let toggles = [(); 3].map(toggle);
                // A compaction asks again, when this one's panic is already waiting to come out.
                mc.alloc(trial.fragile());
                for _ in 0..3 {
                    trial.catch(|| collect(mc));
                    assert!(toggles.iter().all(|toggle| toggle.get(mc).unwrap().is_alive()));
                }
            });
        });
    }
}

fn toggle_with_fragile_callback(trial: &'static Trial, mc: &Mutator) -> ToggleRoot<u8> {
    let captured = trial.fragile();
    ToggleRoot::new(mc, mc.alloc(0u8), move || captured.0.is_alive())
}

#[test]
fn dropping_a_toggles_callback_stops_neither_the_others_nor_the_collection() {
    at_and_after_each_point(|trial| {
        trial.in_heap("", |mc| {
            (0..3).for_each(|_| drop(toggle_with_fragile_callback(trial, mc)));
            mc.alloc(trial.fragile());
            trial.catch(|| mc.collect());
            assert_eq!(trial.ledger.alive(), 0);
        });
    });
}

#[test]
fn the_heap_drops_all_of_its_callbacks() {
    at_and_after_each_point(|trial| {
        let heap = heap("verify");
        let _toggles = heap.enter(|mc| {
            mc.alloc(trial.fragile());
            for captured in [(); 2].map(|()| trial.fragile()) {
                mc.on_collection(move |_| assert!(captured.0.is_alive()));
            }
            [(); 2].map(|()| toggle_with_fragile_callback(trial, mc))
        });
        trial.catch(|| drop(heap));
    });
}
