//! The `try_` forms of weak handles and tables, pinned objects and what is shared with another memory manager.

use std::{cell::Cell, rc::Rc};
use tenure::{
    Gc, Mutator, WeakMap, WeakSet,
    foreign::{Bridge, ToggleRoot},
};
use tenure_tests::{DropCounter, exact_heap};

fn fill(mc: &Mutator) {
    while mc.try_alloc(0u8).is_ok() {}
}

#[test]
fn a_weak_handle_is_refused_until_a_collection() {
    exact_heap("max-heap=1M, verify").enter(|mc| {
        let target = mc.root(mc.alloc(7u8));
        fill(mc);
        assert!(mc.try_weak_handle(target.get(mc)).is_err());
        mc.collect();
        let weak = mc.try_weak_handle(target.get(mc)).unwrap();
        assert_eq!(weak.upgrade(mc).as_deref(), Some(&7));
        drop(target);
        mc.collect();
        assert!(weak.upgrade(mc).is_none());
    });
}

#[test]
fn a_refused_pinned_value_is_dropped_and_an_accepted_one_stays_in_place() {
    exact_heap("max-heap=1M, verify").enter(|mc| {
        let drops = DropCounter::default();
        fill(mc);
        assert!(mc.try_alloc_pinned(drops.track()).is_err());
        assert!(mc.try_alloc_pinned_slice([drops.track(), drops.track()]).is_err());
        assert_eq!(drops.count(), 3);
        mc.collect();
        let both = mc.root((mc.try_alloc_pinned(1u8).unwrap(), mc.try_alloc_pinned_slice([2u8]).unwrap()));
        let addresses = |mc: &Mutator| (Gc::as_ptr(both.get(mc).0), Gc::as_ptr(both.get(mc).1));
        let before = addresses(mc);
        mc.compact();
        assert_eq!(addresses(mc), before);
    });
}

#[test]
fn a_refused_toggle_root_leaves_no_callback() {
    exact_heap("max-heap=1M, verify").enter(|mc| {
        let (target, calls) = (mc.root(mc.alloc(7u8)), Rc::new(Cell::new(0)));
        let counting = || {
            let calls = calls.clone();
            move || calls.replace(calls.get() + 1) < 100
        };
        fill(mc);
        assert!(ToggleRoot::try_new(mc, target.get(mc), counting()).is_err());
        assert_eq!(Rc::strong_count(&calls), 1);
        mc.collect();
        let toggle = ToggleRoot::try_new(mc, target.into_inner(mc), counting()).unwrap();
        mc.collect();
        assert!(toggle.get(mc).is_some() && calls.get() > 0);
    });
}

#[test]
fn a_bridge_and_a_set_refuse_only_new_members() {
    exact_heap("max-heap=1M, verify").enter(|mc| {
        let (bridge, set, old, new) = (Bridge::new(mc), WeakSet::new(mc), mc.alloc(1u8), mc.alloc(2u8));
        assert!(bridge.try_register(mc, old).unwrap());
        set.try_get_or_insert(mc, old).unwrap();
        fill(mc);
        assert!(Bridge::<u8>::try_new(mc).is_err() && WeakSet::<u8, ()>::try_with_hasher(mc, ()).is_err());
        assert!(bridge.try_register(mc, new).is_err() && set.try_get_or_insert(mc, new).is_err());
        assert!(!bridge.try_register(mc, old).unwrap() && set.try_get_or_insert(mc, old).is_ok());
        assert!(set.try_insert(mc, new).is_err() && !set.try_insert(mc, old).unwrap());
        assert_eq!((bridge.len(mc), set.len(mc)), (1, 1));

        let kept = mc.root((bridge, new));
        mc.collect();
        let (bridge, new) = kept.get(mc);
        assert!(bridge.try_register(mc, new).unwrap());
    });
}

#[test]
fn a_map_refuses_only_new_keys_and_drops_their_values() {
    exact_heap("max-heap=1M, verify").enter(|mc| {
        let (map, old, new, drops) = (WeakMap::new(mc), mc.alloc(1u8), mc.alloc(2u8), DropCounter::default());
        map.try_get_or_insert_with(mc, old, || Ok(drops.track())).unwrap();
        fill(mc);
        assert!(map.try_get_or_insert_with(mc, old, || unreachable!()).is_ok());
        assert!(map.try_get_or_insert_with(mc, new, || Ok(drops.track())).is_err());
        assert!(map.try_get_or_insert_with(mc, new, || mc.try_alloc(0u8).map(|_| unreachable!())).is_err());
        assert!(map.try_get_or_insert(mc, old, drops.track()).is_ok());
        assert!(map.try_get_or_insert(mc, new, drops.track()).is_err());
        assert!(map.get_ref(mc, new).is_none());

        let kept = mc.root((map, old, new));
        mc.collect();
        assert_eq!(drops.count(), 3);
        let (map, _, new) = kept.get(mc);
        assert!(map.try_get_or_insert_with(mc, new, || Ok(drops.track())).is_ok());
        assert_eq!(map.len(mc), 2);
    });
}
