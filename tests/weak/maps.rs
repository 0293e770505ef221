//! `WeakMap`.

use std::{collections::HashMap, rc::Rc};
use tenure::{Gc, GcCell, Leaf, Mutator, Trace, WeakMap};
use tenure_tests::{
    DropCounter, Link, Node, Rng, Tracked, exact_heap, heap, panic_message, serial_and_parallel, with_each_collection,
};

type Chain<'gc> = WeakMap<'gc, u64, Gc<'gc, u64>>;

#[test]
fn it_works_like_a_map() {
    heap("stress=compact, verify").enter(|mc| {
        let state = mc.root((WeakMap::<u64, usize>::new(mc), mc.alloc_slice((0..100).map(|_| mc.alloc(0u64)))));
        let (mut model, mut rng) = (HashMap::new(), Rng::new(1));
        for step in 0..3000 {
            let ((map, keys), index) = (state.get(mc), rng.below(100));
            let key = keys[index];
            match rng.below(100) {
                0 => {
                    map.retain(mc, |_, value| value % 4 == 0);
                    model.retain(|_, value| *value % 4 == 0);
                }
                1..40 => assert_eq!(map.insert(mc, key, step).copied(), model.insert(index, step)),
                40..45 => assert_eq!(map.get_or_insert(mc, key, step), model.entry(index).or_insert(step)),
                45..50 => assert_eq!(map.get_or_insert_with(mc, key, || step), model.entry(index).or_insert(step)),
                50..80 => assert_eq!(map.remove(mc, key).copied(), model.remove(&index)),
                _ => assert_eq!(map.get(mc, key), model.get(&index).copied()),
            }
            assert_eq!((map.len(mc), map.contains_key(mc, key)), (model.len(), model.contains_key(&index)));
            assert_eq!(map.iter(mc).map(|(_, value)| value).sum::<usize>(), model.values().sum());
            if step % 100 == 0 {
                mc.safepoint();
            }
        }
        state.get(mc).0.clear(mc);
        assert!(state.get(mc).0.is_empty(mc));
    });
}

#[test]
fn an_entry_dies_even_if_its_value_points_to_its_key() {
    with_each_collection(|mc, collect| {
        let drops = DropCounter::default();
        let map = mc.root(WeakMap::<u8, (Gc<u8>, Tracked)>::new(mc));
        let keys = [mc.alloc(1u8), mc.alloc(2)];
        keys.iter().for_each(|&key| _ = map.get(mc).insert(mc, key, (key, drops.track())));
        let kept = mc.root(keys[0]);
        collect(mc);
        assert_eq!((map.get(mc).len(mc), drops.count()), (1, 1));
        assert!(Gc::ptr_eq(map.get(mc).get_ref(mc, kept.get(mc)).unwrap().0, kept.get(mc)));
        drop(map);
        mc.collect();
        assert_eq!(drops.count(), 2, "a value needs its map as well as its key");
    });
}

#[test]
fn a_young_value_of_an_old_key_survives_a_minor_collection() {
    serial_and_parallel(|mc| {
        let state = mc.root((WeakMap::<u8, Link>::new(mc), mc.alloc(0u8)));
        mc.collect();
        let (map, key) = state.get(mc);
        map.insert(mc, key, Link::new(Some(Node::leaf(mc, 1))));
        for value in 1..4 {
            mc.collect_minor();
            let (map, key) = state.get(mc);
            assert_eq!(map.get_ref(mc, key).unwrap().replace(Some(Node::leaf(mc, value + 1))).unwrap().value, value);
        }
    });
}

/// Links `len` keys, each the value of the one before, through the maps in turn and in `order`.
fn chain<'gc>(mc: &'gc Mutator, maps: [Chain<'gc>; 3], len: u64, order: impl Iterator<Item = usize>) -> Gc<'gc, u64> {
    let keys: Vec<_> = (0..=len).map(|number| mc.alloc(number)).collect();
    order.for_each(|index| _ = maps[index % 3].insert(mc, keys[index], keys[index + 1]));
    keys[0]
}

#[test]
fn a_chain_across_maps_settles_in_one_collection() {
    with_each_collection(|mc, collect| {
        let maps = mc.root([(); 3].map(|()| Chain::new(mc)));
        let head = mc.root(chain(mc, maps.get(mc), 600, (0..600).rev()));
        chain(mc, maps.get(mc), 600, 0..600);
        collect(mc);
        let next = |key: &Gc<'_, u64>| **key as usize % 3;
        let keys = std::iter::successors(Some(head.get(mc)), |key| maps.get(mc)[next(key)].get(mc, *key));
        assert!(keys.map(|key| *key).eq(0..=600));
        assert_eq!(maps.get(mc).map(|map| map.len(mc)), [200; 3]);
        drop(head);
        mc.collect();
        assert_eq!(maps.get(mc).map(|map| map.len(mc)), [0; 3]);
    });
}

#[test]
fn a_long_chain_is_scanned_once() {
    const LEN: u64 = 200_000;
    exact_heap("").enter(|mc| {
        let maps = mc.root([(); 3].map(|()| Chain::new(mc)));
        let head = mc.root(chain(mc, maps.get(mc), LEN, (0..LEN as usize).rev()));
        let entries_after = |mc: &mut Mutator, collect: fn(&mut Mutator)| {
            let before = mc.stats().objects_scanned;
            collect(mc);
            assert!(mc.stats().objects_scanned - before < 8 * LEN);
            maps.get(mc).iter().map(|map| map.len(mc) as u64).sum::<u64>()
        };
        assert_eq!(entries_after(mc, Mutator::collect_minor), LEN);
        mc.collect();
        assert_eq!(entries_after(mc, Mutator::collect), LEN);
        drop(head);
        assert_eq!(entries_after(mc, Mutator::collect), 0);
    });
}

#[test]
fn a_map_that_only_an_ephemeron_reaches_works_too() {
    with_each_collection(|mc, collect| {
        let (outer, inner, key) = (WeakMap::new(mc), WeakMap::new(mc), mc.alloc(0u8));
        inner.insert(mc, key, mc.alloc_str("deep"));
        inner.insert(mc, mc.alloc(1), mc.alloc_str("lost"));
        outer.insert(mc, key, inner);
        let state = mc.root((outer, key));
        collect(mc);
        let (outer, key) = state.get(mc);
        let inner = outer.get(mc, key).unwrap();
        assert_eq!((inner.get(mc, key).as_deref(), inner.len(mc)), (Some("deep"), 1));
    });
}

#[test]
fn a_minor_collection_scans_only_near_a_big_maps_new_entries() {
    exact_heap("").enter(|mc| {
        let state = mc.root((WeakMap::<u64, u8>::new(mc), mc.alloc_slice((0..100_000u64).map(|key| mc.alloc(key)))));
        state.get(mc).1.iter().for_each(|&key| _ = state.get(mc).0.insert(mc, key, 0));
        mc.collect();
        (0..5).for_each(|key| _ = state.get(mc).0.insert(mc, mc.alloc(key), 1));
        let before = mc.stats().objects_scanned;
        mc.collect_minor();
        assert!(mc.stats().objects_scanned - before < 400);
        assert_eq!(state.get(mc).0.len(mc), 100_000);
    });
}

#[test]
fn a_borrowed_value_outlasts_changes_to_the_map() {
    type Place<'gc> = (WeakMap<'gc, u8, Meddler<'gc>>, Gc<'gc, u8>);

    #[derive(Trace)]
    struct Meddler<'gc>(String, GcCell<Option<Place<'gc>>>);

    heap("verify").enter(|mc| {
        let mc = &*mc;
        let (map, key) = (WeakMap::new(mc), mc.alloc(0u8));
        map.insert(mc, key, Meddler("first".into(), GcCell::new(Some((map, key)))));
        let value = map.get_ref(mc, key).unwrap();
        let (map, key) = value.1.get().unwrap();
        map.remove(mc, key);
        (0..100).for_each(|_| _ = map.insert(mc, mc.alloc(1), Meddler("other".into(), GcCell::default())));
        let nested = || {
            map.insert(mc, key, Meddler("inner".into(), GcCell::default()));
            Meddler("outer".into(), GcCell::default())
        };
        assert_eq!((&*map.get_or_insert_with(mc, key, nested).0, &*value.0), ("inner", "first"));
    });
}

#[test]
fn the_destructor_of_a_value_that_is_not_needed_may_use_the_map() {
    struct OnDrop(Box<dyn Fn()>);

    impl Drop for OnDrop {
        fn drop(&mut self) {
            self.0();
        }
    }

    let heap = Rc::new(heap("verify"));
    heap.enter(|mc| {
        let (map, key) = (WeakMap::<u8, Option<Leaf<OnDrop>>>::new(mc), mc.alloc(0));
        map.insert(mc, key, None);
        let (heap, root) = (heap.clone(), mc.root(map));
        let clears = OnDrop(Box::new(move || heap.enter(|mc| root.get(mc).clear(mc))));
        assert!(map.get_or_insert(mc, key, Some(Leaf(clears))).is_none());
        assert!(map.is_empty(mc));
    });
}

#[test]
fn shrinking_frees_the_spare_slots_and_is_harmless_in_a_full_heap() {
    for is_full in [false, true] {
        exact_heap("max-heap=8M, verify").enter(|mc| {
            let (map, keys) = (WeakMap::<u64, u64>::new(mc), Vec::from_iter((0..10_000).map(|key| mc.alloc(key))));
            keys.iter().for_each(|&key| _ = map.insert(mc, key, *key));
            let (map, kept) = (mc.root(map), mc.root(Vec::from_iter(keys.into_iter().step_by(5))));
            mc.collect();
            let before = mc.stats().live_bytes;
            let filler = is_full.then(|| mc.report_external(8 << 20));
            map.get(mc).shrink_to_fit(mc);
            drop(filler);
            mc.collect();
            let saved = before - mc.stats().live_bytes;
            assert!(is_full || saved > 10_000 * size_of::<usize>(), "{before} bytes before, then {}", mc.stats());
            assert_eq!(map.get(mc).len(mc), 2000);
            assert!(kept.get_ref(mc).iter().all(|&key| map.get(mc).get(mc, key) == Some(*key)));
        });
    }
}

#[test]
fn running_out_of_memory_loses_no_entry() {
    exact_heap("max-heap=1M, verify").enter(|mc| {
        let state = mc.root((WeakMap::<u64, u64>::new(mc), mc.alloc_slice((0..20_000u64).map(|key| mc.alloc(key)))));
        let (map, keys) = state.get(mc);
        panic_message(|| keys.iter().for_each(|&key| _ = map.insert(mc, key, *key)));
        mc.safepoint();
        let (map, keys) = state.get(mc);
        assert!(map.len(mc) > 1000 && keys[..map.len(mc)].iter().all(|&key| map.get(mc, key) == Some(*key)));
    });
}

#[test]
fn every_entry_of_a_key_that_is_reached_late_survives() {
    with_each_collection(|mc, collect| {
        let keys = [0u64, 1, 2, 3, 4, 5].map(|key| mc.alloc(key));
        let [chain, first, second] = [(); 3].map(|()| Chain::new(mc));
        keys.windows(2).for_each(|pair| _ = chain.insert(mc, pair[0], pair[1]));
        for key in keys {
            first.insert(mc, key, mc.alloc(*key + 10));
            second.insert(mc, key, mc.alloc(*key + 20));
        }
        let kept = mc.root(([chain, first, second], keys[0]));
        collect(mc);
        let ([chain, first, second], head) = kept.get(mc);
        let keys = std::iter::successors(Some(head), |&key| chain.get(mc, key));
        let values = keys.map(|key| [first, second].map(|map| *map.get(mc, key).unwrap()));
        assert!(values.eq((0..6).map(|key| [key + 10, key + 20])));
    });
}
