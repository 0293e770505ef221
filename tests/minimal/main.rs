//! Without the default features, the collector is whole, and runs on one thread.

#![forbid(unsafe_code)]

use std::{iter, thread};
use tenure::{AtomicGc, Gc, GcCell, Heap, Stress, Trace, Weak, WeakMap};

#[derive(Trace)]
struct Link<'gc>(usize, GcCell<Option<Gc<'gc, Self>>>);

#[test]
fn each_kind_of_collection_keeps_what_is_reachable_on_one_thread() {
    for stress in [Stress::Minor, Stress::Major, Stress::Compact, Stress::Incremental] {
        Heap::builder().verify(true).stress(stress).workers(4).build().unwrap().enter(|mc| {
            let (mut list, map) = (mc.root(None::<Gc<Link>>), mc.root(WeakMap::<Link, usize>::new(mc)));
            let lost = mc.root(Weak::new(mc, mc.alloc(0u8)));
            for index in 0..200 {
                let link = mc.alloc(Link(index, GcCell::new(list.get(mc))));
                map.get(mc).insert(mc, link, index);
                list.set(mc, Some(link));
                mc.safepoint();
            }
            mc.collect();
            let links = iter::successors(list.get(mc), |link| link.1.get());
            assert!(links.map(|link| (link.0, map.get(mc).get(mc, link))).eq((0..200).rev().map(|at| (at, Some(at)))));
            assert!(lost.get(mc).upgrade(mc).is_none());
            assert_eq!(mc.stats().objects_scanned_by_worker.len(), 1);
        });
    }
}

#[test]
fn a_heap_that_logs_collects() {
    Heap::builder().log(true).build().unwrap().enter(|mc| {
        mc.collect();
        assert_eq!(mc.stats().major_collections, 1);
    });
}

#[test]
fn threads_share_a_heap() {
    let heap = Heap::builder().shared().verify(true).build().unwrap();
    let count = heap.enter(|mc| mc.handle(mc.alloc(AtomicGc::from(mc.alloc(0u32)))));
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                heap.enter(|mc| {
                    for _ in 0..50 {
                        count.get(mc).update(|old| old.map(|old| mc.alloc(*old + 1)));
                        mc.collect();
                    }
                });
            });
        }
    });
    assert_eq!(heap.enter(|mc| *count.get(mc).load().unwrap()), 150);
}

#[test]
fn a_bad_setting_is_named() {
    let error = Heap::builder().growth_factor(0.5).build().unwrap_err().to_string();
    assert_eq!(error, "bad heap options: `growth-factor` takes a number above 1, such as `1.5`");
}
