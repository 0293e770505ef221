//! Maps and sets whose keys have pointers.

use crate::{
    formats::{ALL, Format, Newtype},
    situations::{Counted, refused},
};
use indexmap::{IndexMap, IndexSet};
use std::{
    collections::BTreeMap,
    hash::{Hash, Hasher},
};
use tenure::{ByIdentity, Gc, GcMap, GcRefCell, Persist, Trace, WeakMap, WeakSet, persist::ErrorKind};
use tenure_tests::{heap, through_every_collection};

#[test]
fn keys_by_value_are_found_and_keep_their_order() {
    heap("verify").enter(|mc| {
        let keys = Vec::from_iter((0..50).map(|number| mc.alloc_str(&(number * 7 % 50).to_string())));
        let (map, interned) = (GcMap::new(), WeakSet::<str>::new(mc));
        map.insert(mc, mc.alloc_str("leaves a gap"), 0);
        map.extend(mc, keys.iter().copied().zip(0usize..));
        map.remove("leaves a gap");
        keys.iter().for_each(|&key| _ = interned.get_or_insert(mc, key));
        let all = (IndexMap::<_, _>::from_iter(map.iter()), IndexSet::<_>::from_iter(map.keys()), map, interned);
        for format in ALL {
            let (index_map, index_set, map, interned) = format.copy(mc, &all);
            assert!(map.keys().eq(keys.iter().copied()) && index_map.keys().eq(&keys) && index_set.iter().eq(&keys));
            for (index, key) in keys.iter().enumerate() {
                assert_eq!([map.get(key), index_map.get(key).copied(), index_set.get_index_of(key)], [Some(index); 3]);
                assert!(Gc::ptr_eq(interned.get(mc, &**key).unwrap(), index_set[index]));
            }
        }
    });
}

#[test]
fn keys_by_identity_stay_apart_and_are_found_after_they_move() {
    for format in ALL {
        heap("verify").enter(|mc| {
            let keys = Vec::from_iter((0..50).map(|_| ByIdentity(mc.alloc_str("same"))));
            let map = GcMap::new();
            map.extend(mc, keys.iter().copied().zip(0usize..));
            let all = (IndexMap::<_, _>::from_iter(map.iter()), IndexSet::<_>::from_iter(map.keys()), map, keys);
            let copy = mc.root(mc.alloc(format.copy(mc, &all)));
            drop(all);
            through_every_collection(mc, |mc| {
                let (index_map, set, map, keys) = &*copy.get(mc);
                assert!(map.keys().eq(keys.iter().copied()));
                for (index, key) in keys.iter().enumerate() {
                    assert_eq!([map.get(key), index_map.get(key).copied(), set.get_index_of(key)], [Some(index); 3]);
                }
            });
        });
    }
}

/// A set that is a key by its content. It needs its own members to be found.
#[derive(Trace, Persist, PartialEq, Eq, Debug)]
struct Inline<K: Hash + Eq>(IndexSet<K>);

impl<K: Hash + Eq> Hash for Inline<K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        assert!(!self.0.is_empty() && self.0.iter().all(|member| self.0.contains(member)));
        self.0.iter().for_each(|member| member.hash(state));
    }
}

#[test]
fn tables_nest_in_keys_and_in_values() {
    heap("verify").enter(|mc| {
        let inner = |text| Inline(IndexSet::from([mc.alloc_str(text), mc.alloc_str("both")]));
        let outer = |text| Inline(IndexSet::from([inner(text), inner("other")]));
        let value = |text| {
            let map = GcMap::new();
            map.insert(mc, inner(text), vec![outer(text)]);
            map
        };
        let all = IndexMap::from([(outer("a"), value("c")), (outer("b"), value("d"))]);
        for format in ALL {
            assert_eq!(format.copy(mc, &all), all, "{format:?}");
        }
        let all = mc.alloc((all, BTreeMap::from([(1u8, value("e"))])));
        for format in ALL {
            assert_eq!(format.copy(mc, &all), all, "{format:?}");
        }
    });
}

#[test]
fn tables_in_the_values_of_a_weak_map_are_filled() {
    heap("verify").enter(|mc| {
        let (key, map) = (mc.alloc_str("key"), WeakMap::new(mc));
        map.insert(mc, key, IndexMap::from([(key, IndexSet::from([key]))]));
        for format in ALL {
            let (map, key) = format.copy(mc, &(map, key));
            assert!(map.get_ref(mc, key).unwrap()[&key].contains(&key), "{format:?}");
        }
    });
}

#[test]
fn a_key_that_is_there_twice_is_refused() {
    for format in ALL {
        let twice = |first, second| match format {
            Format::Json | Format::Ron => format.forge([(first, 0u32), (second, 0)].as_slice(), &["a", "a"]),
            _ => format.forge(Pairs([(first, 0u32), (second, 0)]), &["a", "a"]),
        };
        let members = &format.forge([1u64, 2].as_slice(), &["a", "a"]);
        for failure in [
            refused!(GcMap<Gc<str>, Counted>, format, twice(1u64, 2)),
            refused!(IndexMap<Gc<str>, Counted>, format, twice(1, 2)),
            refused!(IndexSet<Gc<str>>, format, members),
            refused!(GcMap<u64, Counted>, format, twice(1, 1)),
            refused!(BTreeMap<u64, Counted>, format, twice(1, 1)),
        ] {
            failure.assert_is(ErrorKind::Mismatch, Some(0), "the same key twice");
        }
    }
    let file = |table| format!(r#"{{"version":1,"objects":[1,{table},"a","a"]}}"#);
    for failure in [
        refused!(WeakSet<str>, Format::Json, file("[2,3]")),
        refused!(WeakMap<str, Counted>, Format::Json, file("[[2,0],[3,0],[2,0]]")),
        refused!(Gc<GcMap<ByIdentity<str>, Counted>>, Format::Json, file("[[2,0],[3,0],[2,0]]")),
    ] {
        failure.assert_is(ErrorKind::Mismatch, Some(1), "the same key twice");
    }
}

/// A map that can have a key twice.
struct Pairs([(u64, u32); 2]);

impl serde::Serialize for Pairs {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0)
    }
}

#[test]
fn a_key_that_is_there_twice_in_a_cycle_is_refused() {
    #[derive(Trace, Persist)]
    struct Peer<'gc>((Counted, GcRefCell<IndexSet<Gc<'gc, Self>>>));

    impl Hash for Peer<'_> {
        fn hash<H: Hasher>(&self, state: &mut H) {
            self.0.0.hash(state);
        }
    }

    impl PartialEq for Peer<'_> {
        fn eq(&self, other: &Self) -> bool {
            self.0.0 == other.0.0
        }
    }

    impl Eq for Peer<'_> {}

    for format in ALL {
        let file = format.forge(1u64, &[Newtype((7u32, vec![2u64])), Newtype((7, vec![1, 2]))]);
        refused!(Gc<Peer>, format, file).assert_is(ErrorKind::Mismatch, Some(2), "the same key twice");
    }
}

#[test]
fn a_map_with_plain_keys_that_has_one_twice_drops_its_unlinked_values() {
    let file = r#"{"version":1,"objects":[1,[[5,[0,2]],[5,[1,2]]],"a"]}"#;
    let failure = refused!(Gc<GcMap<u8, (Counted, Gc<str>)>>, Format::Json, file);
    failure.assert_is(ErrorKind::Mismatch, Some(1), "the same key twice");
}
