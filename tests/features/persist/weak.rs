//! Weak pointers and weak tables are saved as if only the root value were alive.

use crate::formats::{ALL, Format};
use indexmap::IndexSet;
use tenure::{Gc, GcCell, Persist, Trace, Weak, WeakMap, WeakSet, persist::ErrorKind};
use tenure_tests::{Node, exact_heap, heap, through_every_collection};

#[test]
fn a_weak_pointer_stays_set_only_if_its_target_is_saved() {
    for format in ALL {
        heap("verify").enter(|mc| {
            let [saved, unsaved] = ["saved", "unsaved"].map(|text| mc.alloc_str(text));
            // The weak pointer comes before the object that has the strong one.
            let graph = (Weak::new(mc, saved), Weak::new(mc, unsaved), mc.alloc(mc.alloc(GcCell::new(Some(saved)))));
            let file = format.save(&graph).unwrap();
            assert!(!file.windows(7).any(|bytes| bytes == b"unsaved"));
            let copy = mc.root(format.copy(mc, &graph));
            through_every_collection(mc, |mc| {
                let (saved, unsaved, strong) = copy.get(mc);
                assert!(Gc::ptr_eq(saved.upgrade(mc).unwrap(), strong.get().unwrap()) && unsaved.upgrade(mc).is_none());
                assert!(saved == Weak::new(mc, strong.get().unwrap()));
            });
            copy.get(mc).2.set(None);
            mc.collect();
            assert!(copy.get(mc).0.upgrade(mc).is_none(), "{format:?}");
        });
    }
}

#[test]
fn pointers_to_lost_targets_stay_equal_or_unequal() {
    for format in ALL {
        heap("verify").enter(|mc| {
            let pair = |target| [Weak::new(mc, target), Weak::new(mc, target)];
            let dead = mc.root([pair(mc.alloc(0u8)), pair(mc.alloc(0))].concat());
            mc.collect();
            let alive = mc.alloc(0u8);
            let all = [dead.get_ref(mc).clone(), vec![Weak::new(mc, alive), Weak::new(mc, alive)]].concat();
            let copy = mc.root(format.copy(mc, &(IndexSet::<_>::from_iter(all.clone()), all)));
            through_every_collection(mc, |mc| {
                let (set, all) = copy.get_ref(mc);
                for (index, weak) in all.iter().enumerate() {
                    assert!(weak.upgrade(mc).is_none() && set.get_index_of(weak) == Some(index / 2));
                    assert!(all.iter().enumerate().all(|(at, other)| (weak == other) == (at / 2 == index / 2)));
                    assert!(*weak != Weak::new(mc, mc.alloc(0)));
                }
            });
        });
    }
}

#[test]
fn a_weak_map_keeps_the_chains_that_start_at_a_saved_key() {
    for format in ALL {
        heap("verify").enter(|mc| {
            let (even, odd) = (WeakMap::new(mc), WeakMap::new(mc));
            let keys = Vec::from_iter((0..100u32).map(|number| mc.alloc(number)));
            // The last value leads back to a key of the chain, which must not keep itself.
            for index in (0..100).rev() {
                [even, odd][index % 2].insert(mc, keys[index], keys[if index == 99 { 70 } else { index + 1 }]);
            }
            let (alone, _) = format.copy(mc, &(even, odd));
            assert!(alone.is_empty(mc));
            let copy = mc.root(format.copy(mc, &([even, odd], mc.alloc(mc.alloc(GcCell::new(Some(keys[60])))))));
            through_every_collection(mc, |mc| {
                let (maps, start) = copy.get(mc);
                let chain = std::iter::successors(start.get(), |&key| maps[*key as usize % 2].get(mc, key));
                assert!(chain.take(41).map(|key| *key).eq((60..100).chain([70])), "{format:?}");
                assert_eq!(maps.map(|map| map.len(mc)), [20, 20]);
            });
            copy.get(mc).1.set(None);
            mc.collect();
            assert_eq!(copy.get(mc).0.map(|map| map.len(mc)), [0, 0]);
        });
    }
}

#[test]
fn a_weak_map_may_be_reached_only_through_another_ones_value() {
    #[derive(Trace, Persist, Clone, Copy)]
    struct Notes<'gc>(WeakMap<'gc, str, (Self, Weak<'gc, str>, Gc<'gc, str>)>);

    heap("verify").enter(|mc| {
        let [first, second] = ["first", "second"].map(|text| mc.alloc_str(text));
        let [outer, inner] = [(); 2].map(|()| Notes(WeakMap::new(mc)));
        outer.0.insert(mc, first, (inner, Weak::new(mc, second), first));
        inner.0.insert(mc, first, (outer, Weak::new(mc, first), second));
        for format in ALL {
            let (outer, first) = format.copy(mc, &(outer, first));
            let (inner, weak, _) = outer.0.get(mc, first).unwrap();
            let (back, _, second) = inner.0.get(mc, first).unwrap();
            assert!(back.0.ptr_eq(outer.0) && Gc::ptr_eq(weak.upgrade(mc).unwrap(), second), "{format:?}");
        }
    });
}

#[test]
fn a_weak_table_that_is_shared_stays_one_table() {
    heap("verify").enter(|mc| {
        let (map, set) = (WeakMap::<str, u8>::new(mc), WeakSet::<str>::new(mc));
        let [kept, _] = ["kept", "lost"].map(|text| set.get_or_insert(mc, mc.alloc_str(text)));
        for format in ALL {
            let (maps, sets, kept) = format.copy(mc, &([map, map, WeakMap::new(mc)], [set, set], kept));
            assert!(maps[0].ptr_eq(maps[1]) && !maps[0].ptr_eq(maps[2]) && !maps[0].ptr_eq(map));
            assert!(Gc::ptr_eq(sets[0].get(mc, "kept").unwrap(), kept) && !sets[0].contains(mc, "lost"));
            sets[0].get_or_insert(mc, mc.alloc_str("new"));
            assert_eq!([sets[1].len(mc), set.len(mc)], [2, 2]);
            assert!(sets[1].contains(mc, "new") && !set.contains(mc, "new"));
        }
    });
}

#[test]
fn a_weak_set_with_hashes_of_the_programs_own_is_not_saved() {
    heap("").enter(|mc| {
        let set = WeakSet::<str>::new(mc);
        let member = set.find_or_insert_with(mc, 7, |_| false, || mc.alloc_str("a"));
        let failure = Format::Json.save(&(set, member)).unwrap_err();
        failure.assert_is(ErrorKind::Unsavable, Some(1), "would not be found after loading");
    });
}

#[test]
fn saving_between_the_slices_of_a_marking_neither_shows_nor_revives_the_dead() {
    exact_heap("verify, stress=incremental, workers=1").enter(|mc| {
        let _ballast = mc.root(Node::list(mc, 50));
        let graph = mc.root((WeakMap::<str, Gc<str>>::new(mc), WeakSet::<str>::new(mc), mc.alloc_str("kept")));
        let (map, set, kept) = graph.get(mc);
        map.insert(mc, set.get_or_insert(mc, kept), mc.alloc_str("value"));
        let mut weak = mc.root(vec![Weak::new(mc, kept)]);
        let mut doomed = mc.root(Vec::<Gc<str>>::new());
        let mut step = 0;
        while mc.stats().major_collections < 10 {
            // The slices are tiny, and would not keep up with a new key after each.
            if step % 7 == 0 {
                let (map, set, _) = graph.get(mc);
                let key = set.get_or_insert(mc, mc.alloc_str(&step.to_string()));
                map.insert(mc, key, key);
                weak.get_mut(mc).truncate(8);
                weak.get_mut(mc).insert(1, Weak::new(mc, key));
                // It lives long enough to be old.
                doomed.get_mut(mc).insert(0, key);
                doomed.get_mut(mc).truncate(4);
            }
            mc.safepoint();
            let ((map, set, kept), weak) = Format::Postcard.copy(mc, &(graph.get(mc), weak.get_ref(mc).clone()));
            assert_eq!((map.len(mc), set.len(mc), map.get(mc, kept).as_deref()), (1, 1, Some("value")));
            assert!(weak[0].upgrade(mc).is_some() && weak[1..].iter().all(|weak| weak.upgrade(mc).is_none()));
            step += 1;
        }
        drop(doomed);
        through_every_collection(mc, |_| {});
        assert!(mc.stats().slices > 10 && graph.get(mc).0.len(mc) == 1);
    });
}
