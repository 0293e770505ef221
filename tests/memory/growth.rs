//! Memory that objects come to own through their cells.

use crate::MIB;
use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};
use tenure::{
    Gc, GcCell, GcMutex, GcMutexGuard, GcOnceCell, GcOnceLock, GcRefCell, GcRefMut, GcRwLock,
    GcRwLockUpgradableReadGuard, GcRwLockWriteGuard, GcVec, Mutator, PointerMap, Rebind, Trace, Tracer,
};
use tenure_tests::{DropCounter, Tracked, exact_heap, exact_shared_heap};

fn buffer() -> Vec<u8> {
    Vec::with_capacity(MIB)
}

/// The mebibytes that young and old objects own.
fn owned(mc: &Mutator) -> (usize, usize) {
    let stats = mc.stats();
    (stats.young.owned_bytes / MIB, stats.old.owned_bytes / MIB)
}

/// `grow` must add a mebibyte to the generation of the cell, and a collection must find the same.
#[track_caller]
fn assert_charged<C>(grow: impl Fn(&C))
where
    C: Default + Trace + for<'gc> Rebind<'gc, Output = C> + 'static,
{
    exact_heap("").enter(|mc| {
        let old = mc.root(mc.alloc(C::default()));
        mc.collect();
        grow(&mc.alloc(C::default()));
        assert_eq!(owned(mc), (1, 0));
        grow(&old.get(mc));
        assert_eq!(owned(mc), (1, 1));
        mc.collect_minor();
        assert_eq!(owned(mc), (0, 1));
        mc.collect();
        assert_eq!(owned(mc), (0, 1));
    });
}

#[test]
fn every_write_to_a_cell_is_charged() {
    assert_charged(|cell: &GcCell<_>| cell.set(buffer()));
    assert_charged(|cell: &GcCell<_>| cell.swap(&GcCell::new(buffer())));
    assert_charged(|cell: &GcRefCell<_>| *cell.borrow_mut() = buffer());
    assert_charged(|cell: &GcRefCell<_>| drop(cell.replace(buffer())));
    assert_charged(|cell: &GcRefCell<_>| cell.swap(&GcRefCell::new(buffer())));
    assert_charged(|cell: &GcMutex<_>| *cell.lock() = buffer());
    assert_charged(|cell: &GcMutex<_>| *cell.try_lock().unwrap() = buffer());
    assert_charged(|cell: &GcRwLock<_>| *cell.write() = buffer());
    assert_charged(|cell: &GcRwLock<_>| *GcRwLockUpgradableReadGuard::upgrade(cell.upgradable_read()) = buffer());
    assert_charged(|cell: &GcOnceCell<_>| cell.set(vec![buffer()]).unwrap());
    assert_charged(|cell: &GcOnceLock<_>| _ = cell.get_or_init(|| vec![buffer()]));
}

#[test]
fn every_container_is_charged() {
    #[derive(Default, Trace)]
    struct Fields {
        small: String,
        boxed: Box<[Option<String>; 2]>,
    }

    assert_charged(|cell: &GcRefCell<String>| cell.borrow_mut().reserve(MIB));
    assert_charged(|cell: &GcRefCell<Vec<String>>| cell.borrow_mut().reserve(MIB / size_of::<String>() + 1));
    assert_charged(|cell: &GcRefCell<VecDeque<u8>>| cell.borrow_mut().reserve(MIB));
    assert_charged(|cell: &GcRefCell<HashMap<u64, u64>>| cell.borrow_mut().reserve(100_000));
    assert_charged(|cell: &GcRefCell<BTreeMap<u64, u64>>| (0..70_000).for_each(|n| _ = cell.borrow_mut().insert(n, n)));
    assert_charged(|cell: &GcRefCell<Fields>| cell.borrow_mut().boxed[1] = Some(String::with_capacity(MIB)));
    assert_charged(|cell: &GcRefCell<(u8, GcRefCell<_>)>| *cell.borrow_mut().1.borrow_mut() = buffer());
}

#[test]
fn every_way_to_end_a_borrow_is_charged_once() {
    type Pair = (Vec<u8>, u8);
    fn grow(pair: &mut Pair) -> &mut u8 {
        pair.0 = buffer();
        &mut pair.1
    }

    assert_charged(|cell: &GcRefCell<Pair>| *GcRefMut::map(cell.borrow_mut(), grow) = 1);
    assert_charged(|cell: &GcRefCell<Pair>| {
        *GcRefMut::filter_map(cell.borrow_mut(), |pair| Some(&mut pair.0)).unwrap() = buffer();
    });
    assert_charged(|cell: &GcRefCell<Pair>| {
        let (mut first, second) = GcRefMut::map_split(cell.borrow_mut(), |pair| (&mut pair.0, &mut pair.1));
        *first = buffer();
        drop((first, second));
    });
    assert_charged(|cell: &GcMutex<Pair>| *GcMutexGuard::map(cell.lock(), grow) = 1);
    assert_charged(|cell: &GcMutex<Pair>| GcMutexGuard::unlocked(&mut cell.lock(), || cell.lock().0 = buffer()));
    assert_charged(|cell: &GcMutex<Pair>| {
        let mut guard = cell.lock();
        GcMutexGuard::unlocked(&mut guard, || ());
        guard.0 = buffer();
        GcMutexGuard::unlock_fair(guard);
    });
    assert_charged(|cell: &GcRwLock<Pair>| drop(GcRwLockWriteGuard::try_map(cell.write(), |pair| Some(grow(pair)))));
    assert_charged(|cell: &GcRwLock<Pair>| {
        let mut guard = cell.write();
        guard.0 = buffer();
        drop(GcRwLockWriteGuard::downgrade(guard));
    });
}

#[test]
fn the_elements_of_a_gc_vec_are_charged() {
    exact_heap("").enter(|mc| {
        let list = GcVec::new();
        list.extend(mc, [buffer(), buffer(), Vec::new()]);
        assert_eq!(owned(mc), (2, 0));
        list.set(2, buffer());
        assert_eq!(owned(mc), (3, 0));
        list.truncate(1);
        assert_eq!(owned(mc), (1, 0));
    });
}

#[test]
fn small_changes_add_up_across_collections() {
    exact_heap("").enter(|mc| {
        let cells = mc.root(mc.alloc_slice((0..64).map(|_| GcCell::new(Vec::<u8>::new()))));
        mc.collect();
        for index in 0..64 {
            cells.get(mc)[index].set(Vec::with_capacity(MIB / 64));
            mc.collect_minor();
        }
        assert_eq!(owned(mc), (0, 1));
    });
}

/// Fills 200 cells that die at once. Returns the most that waited for a collection, and how many major ones there were.
fn fill_and_drop<C>(options: &str, new: impl Fn() -> C, fill: impl Fn(&C)) -> (usize, u64)
where
    C: Trace + for<'gc> Rebind<'gc, Output = C> + 'static,
{
    exact_heap(options).enter(|mc| {
        let drops = DropCounter::default();
        let waiting = (1..=200).map(|made| {
            fill(&mc.alloc((new(), drops.track())).0);
            mc.safepoint();
            made - drops.count()
        });
        (waiting.max().unwrap(), mc.stats().major_collections)
    })
}

#[test]
fn young_growth_makes_only_minor_collections_due() {
    let (waiting, major) = fill_and_drop("", GcRefCell::default, |cell| *cell.borrow_mut() = buffer());
    assert!(waiting <= 5 && major == 0, "{waiting}, {major}");
}

#[test]
fn what_the_elements_of_a_young_cell_own_makes_collections_due() {
    let fill = |cell: &GcRefCell<Vec<_>>| (0..64).for_each(|_| cell.borrow_mut().push(vec![0u8; MIB / 64]));
    let (waiting, major) = fill_and_drop("", GcRefCell::default, fill);
    assert!(waiting <= 12 && major == 0, "{waiting}, {major}");
}

#[test]
fn an_off_heap_cell_makes_collections_due() {
    let (waiting, _) = fill_and_drop("max-heap=16M", || vec![GcCell::default()], |cells| cells[0].set(buffer()));
    assert!(waiting <= 5, "{waiting}");
}

#[test]
fn old_growth_makes_major_collections_due() {
    for is_off_heap in [false, true] {
        exact_heap("").enter(|mc| {
            type Object = (GcCell<Vec<u8>>, Box<GcCell<Vec<u8>>>, Tracked);
            let drops = DropCounter::default();
            let objects = (0..200).map(|_| mc.alloc((GcCell::default(), Box::default(), drops.track())));
            let mut objects = mc.root(Vec::<Gc<Object>>::from_iter(objects));
            mc.collect();
            for filled in 1..=200 {
                let object = objects.get_mut(mc).pop().unwrap();
                if is_off_heap { &*object.1 } else { &object.0 }.set(buffer());
                mc.safepoint();
                assert!(filled - drops.count() <= 20);
            }
        });
    }
}

#[test]
fn growth_counts_against_the_limit_until_it_is_given_up() {
    exact_heap("max-heap=8M").enter(|mc| {
        let cell = mc.root(mc.alloc(GcRefCell::new(Vec::<u8>::new())));
        mc.collect();
        cell.get(mc).borrow_mut().reserve(9 * MIB);
        assert!(mc.try_alloc(0u8).is_err());
        cell.get(mc).borrow_mut().shrink_to_fit();
        assert!(mc.try_alloc(0u8).is_ok());
    });
}

#[test]
fn neither_an_estimate_nor_a_cell_outside_the_heap_fails_an_allocation() {
    exact_heap("max-heap=8M").enter(|mc| {
        let local = GcRefCell::new(Vec::<u8>::new());
        local.borrow_mut().reserve(9 * MIB);
        let young = mc.alloc(GcRefCell::new(Vec::new()));
        young.borrow_mut().push(Vec::<u8>::with_capacity(9 * MIB));
        young.borrow_mut().clear();
        assert!(mc.wants_safepoint());
        assert!(mc.try_alloc_slice([0u8; 100_000]).is_ok());
    });
}

#[test]
fn taking_a_buffer_and_putting_it_back_makes_nothing_due() {
    exact_heap("").enter(|mc| {
        let cell = mc.root(mc.alloc(GcCell::new(Vec::<u8>::with_capacity(64 * MIB))));
        mc.collect();
        for _ in 0..100 {
            cell.get(mc).set(cell.get(mc).take());
            assert!(!mc.wants_safepoint());
        }
        assert_eq!(owned(mc), (0, 64));
    });
}

#[test]
fn writes_visit_a_bounded_number_of_elements_each() {
    static VISITS: AtomicUsize = AtomicUsize::new(0);
    struct Counted(#[expect(dead_code, reason = "it gives the type a destructor")] String);
    #[expect(unsafe_code)]
    // SAFETY: it holds no `Gc`.
    unsafe impl Trace for Counted {
        const POINTERS: PointerMap = PointerMap::NONE;

        fn trace(&mut self, _: &mut Tracer) {}

        fn owned_bytes(&self) -> usize {
            VISITS.fetch_add(1, Relaxed);
            0
        }
    }

    exact_heap("").enter(|mc| {
        let (borrowed, taken) = (mc.alloc(GcRefCell::new(Vec::new())), mc.alloc(GcCell::new(Vec::new())));
        for _ in 0..5000 {
            borrowed.borrow_mut().push(Counted(String::new()));
            let mut list = taken.take();
            list.push(Counted(String::new()));
            taken.set(list);
        }
    });
    assert!((1..4 * 5000).contains(&VISITS.load(Relaxed)), "{VISITS:?}");
}

#[test]
fn a_destructor_may_grow_a_cell() {
    #[derive(Default, Trace)]
    struct Grower(GcRefCell<Vec<u8>>);
    impl Drop for Grower {
        fn drop(&mut self) {
            self.0.borrow_mut().reserve(MIB);
        }
    }

    exact_heap("").enter(|mc| {
        mc.alloc(Grower::default());
        mc.collect_minor();
        assert_eq!(owned(mc), (0, 0));
        // This one is dropped with the heap.
        mc.alloc(Grower::default());
    });
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs threads")]
fn threads_that_share_a_lock_agree_with_a_collection() {
    let heap = exact_shared_heap("");
    let list = heap.enter(|mc| mc.handle(mc.alloc(GcMutex::new(Vec::<u8>::new()))));
    let resize = |thread: usize| {
        heap.enter(|mc| {
            for step in 0..500 {
                *list.get(mc).lock() = Vec::with_capacity((step + thread) % 7 * MIB);
                mc.safepoint();
            }
        });
    };
    thread::scope(|scope| (0..3).for_each(|thread| _ = scope.spawn(move || resize(thread))));
    heap.enter(|mc| assert_eq!(mc.stats().owned_bytes, list.get(mc).lock().capacity()));
}

#[test]
fn big_elements_that_come_first_fail_no_allocation() {
    exact_heap("max-heap=64M").enter(|mc| {
        let map = BTreeMap::from_iter((0..10_000u32).map(|key| (key, if key < 3 { buffer() } else { Vec::new() })));
        let _map = mc.root(mc.alloc(map));
        mc.collect();
        assert_eq!(mc.stats().owned_bytes / MIB, 3);
        assert!(mc.try_alloc(0u8).is_ok());
    });
}

#[test]
fn what_a_destructor_takes_from_its_cell_is_not_taken_off_the_living() {
    #[derive(tenure::Trace)]
    struct Connection(tenure::GcRefCell<Vec<u8>>);
    impl Drop for Connection {
        fn drop(&mut self) {
            self.0.take();
        }
    }
    tenure_tests::exact_heap("").enter(|mc| {
        let [_kept, dead] = [(); 2].map(|()| mc.root(mc.alloc(Connection(vec![0; crate::MIB].into()))));
        mc.collect();
        drop(dead);
        mc.collect();
        assert_eq!(mc.stats().owned_bytes, crate::MIB);
    });
}
