//! Handles as keys, and in the wrong heap.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    thread,
};
use tenure::{Handle, Mutator};
use tenure_tests::{heap, panic_message, serial_and_parallel, through_every_collection};

#[test]
fn a_handle_is_a_key_by_identity() {
    serial_and_parallel(|mc| {
        let objects = mc.root(Vec::from_iter((0..500).map(|_| mc.alloc(()))));
        let handles = |mc: &Mutator| Vec::from_iter(objects.get_ref(mc).iter().map(|&object| mc.handle(object)));
        let indices: HashMap<_, _> = handles(mc).into_iter().zip(0..).collect();
        through_every_collection(mc, |mc| {
            assert!(handles(mc).iter().map(|handle| indices[handle]).eq(0..500));
            assert!(!indices.contains_key(&mc.handle(mc.alloc(()))));
        });
    });
}

#[test]
fn handles_compare_on_another_thread_while_objects_move_and_after_the_heap() {
    let own = heap("stress=compact");
    let pair = |mc: &Mutator| Some(mc.alloc(0u8)).map(|object| (mc.handle(object), mc.handle(object))).unwrap();
    let (keys, twins): (Vec<_>, Vec<_>) = own.enter(|mc| (0..200).map(|_| pair(mc)).unzip());
    let indices: HashMap<_, _> = keys.into_iter().zip(0..).collect();
    let check = || assert!(twins.iter().map(|twin| indices[twin]).eq(0..200));
    let (checks, is_done) = (AtomicUsize::new(0), AtomicBool::new(false));
    thread::scope(|scope| {
        let checker = scope.spawn(|| {
            while !is_done.load(Relaxed) {
                check();
                checks.fetch_add(1, Relaxed);
            }
        });
        while checks.load(Relaxed) < 100 && !checker.is_finished() {
            own.enter(|mc| mc.safepoint());
        }
        is_done.store(true, Relaxed);
    });
    drop(own);
    check();
}

#[test]
fn handles_of_heaps_that_follow_one_another_differ() {
    let handles = Vec::from_iter((0..50).map(|_| heap("").enter(|mc| mc.handle(mc.alloc(0u8)))));
    for (index, handle) in handles.iter().enumerate() {
        assert_eq!(handles.iter().position(|other| other == handle), Some(index));
    }
}

#[test]
fn another_heap_gets_an_error() {
    let own = heap("");
    let strong: Handle<str> = own.enter(|mc| mc.handle(mc.alloc_str("own")));
    let weak = own.enter(|mc| strong.downgrade(mc));
    let refuse = || {
        heap("").enter(|mc| {
            assert!(strong.try_get(mc).unwrap_err().to_string().contains("another heap"));
            assert!(weak.try_upgrade(mc).is_err());
            assert!(panic_message(|| strong.downgrade(mc)).contains("another heap"));
        });
    };
    refuse();
    own.enter(|mc| {
        assert_eq!(strong.try_get(mc).as_deref(), Ok("own"));
        assert_eq!(weak.try_upgrade(mc).unwrap().as_deref(), Some("own"));
    });
    drop(own);
    refuse();
}
