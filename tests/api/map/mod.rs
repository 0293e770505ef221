//! `GcMap`.

mod collecting;
mod misbehaving;
mod random;

use std::{
    hash::{BuildHasherDefault, DefaultHasher, Hasher},
    mem::needs_drop,
};
use tenure::{ByIdentity, Equivalent, Gc, GcMap, GcMutex, Heap, MapCursor, Mutator, Thin, Trace, TypeInfo};
use tenure_tests::{DropCounter, Tracked, heap, through_every_collection};

type Seedless = BuildHasherDefault<DefaultHasher>;

/// Gives one of `N` hashes, so that keys share groups and tags.
#[derive(Default)]
struct Colliding<const N: u64>(DefaultHasher);

impl<const N: u64> Hasher for Colliding<N> {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finish() % N
    }
}

#[test]
fn keys_are_found_by_value_or_by_identity_after_they_move() {
    heap("verify").enter(|mc| {
        let twins = mc.root([(); 2].map(|()| mc.alloc_str("twin")));
        let maps = mc.root((
            GcMap::<Gc<str>, usize>::new(),
            GcMap::<ByIdentity<str>, usize>::new(),
            GcMap::<Gc<Thin<str>>, usize>::new(),
            GcMap::<Gc<Thin<[u8]>>, usize>::new(),
        ));
        let (by_value, by_identity, thin, bytes) = maps.get_ref(mc);
        for (number, twin) in twins.get(mc).into_iter().enumerate() {
            by_value.insert(mc, twin, number);
            by_identity.insert(mc, ByIdentity(twin), number);
            thin.insert(mc, Gc::thin(twin), number);
            bytes.insert(mc, Gc::thin(mc.alloc_slice(twin.bytes())), number);
        }
        through_every_collection(mc, |mc| {
            let ((by_value, by_identity, thin, bytes), twins) = (maps.get_ref(mc), twins.get(mc));
            let (key, value) = by_value.get_key_value("twin").unwrap();
            assert!(Gc::ptr_eq(key, twins[0]) && value == 1 && by_value.len() == 1);
            assert_eq!(twins.map(|twin| by_identity.get(&ByIdentity(twin))), [Some(0), Some(1)]);
            assert_eq!(by_identity.get(&ByIdentity(mc.alloc_str("twin"))), None);
            assert_eq!((thin.get("twin"), bytes.get(&b"twin"[..]), thin.get("other")), (Some(1), Some(1), None));
        });
    });
}

#[test]
fn a_value_enum_is_found_by_an_equivalent_type() {
    #[derive(Clone, Copy, PartialEq, Eq, Trace)]
    enum Key<'gc> {
        Number(i64),
        Text(Gc<'gc, Thin<str>>),
    }
    impl std::hash::Hash for Key<'_> {
        fn hash<H: Hasher>(&self, state: &mut H) {
            match self {
                Self::Number(number) => number.hash(state),
                Self::Text(text) => text.hash(state),
            }
        }
    }
    impl Equivalent<Key<'_>> for str {
        fn equivalent(&self, key: &Key<'_>) -> bool {
            matches!(key, Key::Text(text) if ***text == *self)
        }
    }
    heap("").enter(|mc| {
        let map = GcMap::new();
        map.extend(mc, [(Key::Number(1), 'n'), (Key::Text(Gc::thin(mc.alloc_str("1"))), 't')]);
        assert_eq!((map.get("1"), map.get(&Key::Number(1)), map.remove("2")), (Some('t'), Some('n'), None));
    });
}

#[test]
fn a_map_of_plain_entries_has_no_destructor() {
    let info = TypeInfo::of::<GcMap<Gc<str>, Gc<u8>>>();
    assert!(!info.needs_drop() && info.pointers().bitmap().is_some_and(|bits| bits.count_ones() == 2));
    assert!(needs_drop::<GcMap<u8, u8, String>>());
    heap("").enter(|mc| {
        mc.alloc(GcMap::new()).extend(mc, (0..100).map(|number| (number, mc.alloc(number))));
        mc.collect();
        assert_eq!(mc.stats().objects_dropped, 0);
    });
}

#[test]
fn each_key_and_value_is_dropped_once() {
    let drops = DropCounter::default();
    heap("verify").enter(|mc| {
        let map = mc.root(mc.alloc(GcMap::<String, Tracked>::new()));
        let fill = |mc: &Mutator| map.get(mc).extend(mc, (0..100).map(|number| (format!("{number}"), drops.track())));
        fill(mc);
        through_every_collection(mc, |_| assert_eq!(drops.count(), 0));
        fill(mc);
        assert_eq!(drops.count(), 100);
        map.get(mc).retain(|key, _| key.len() == 1);
        map.get(mc).remove("0");
        map.get(mc).shrink_to_fit(mc);
        through_every_collection(mc, |_| assert_eq!(drops.count(), 191));
        map.get(mc).clear();
        assert_eq!(drops.count(), 200);
        fill(mc);
        drop(map);
        mc.collect();
        assert_eq!(drops.count(), 300);
    });
}

#[test]
fn maps_are_equal_in_any_order_and_print_their_cycles() {
    #[derive(Debug, Default, Trace)]
    struct Table<'gc>(GcMap<'gc, u8, Gc<'gc, Table<'gc>>>);
    heap("").enter(|mc| {
        let of = |entries: &[(u8, u8)]| {
            let map = GcMap::new();
            map.extend(mc, entries.iter().copied());
            map
        };
        assert_eq!(of(&[(1, 2), (3, 4)]), of(&[(3, 4), (1, 2)]));
        for other in [of(&[(1, 3)]), of(&[(2, 2)]), of(&[(1, 2), (3, 4)]), of(&[])] {
            assert_ne!(of(&[(1, 2)]), other);
        }
        let table = mc.alloc(Table::default());
        table.0.insert(mc, 1, table);
        assert!(format!("{table:?}").starts_with("Table({1: "));
    });
}

#[test]
fn a_cursor_of_another_map_ends() {
    heap("").enter(|mc| {
        let (big, small, mut cursor) = (GcMap::new(), GcMap::new(), MapCursor::new());
        big.extend(mc, (0..1000).map(|number| (number, ())));
        small.insert(mc, 0, ());
        while big.next_entry(&mut cursor).is_some() {}
        assert_eq!(small.next_entry(&mut cursor), None);
    });
}

#[test]
fn a_shared_heap_takes_a_map_in_a_lock() {
    Heap::new_shared().enter(|mc| {
        let map = mc.root(mc.alloc(GcMutex::new(GcMap::<u8, Gc<u8>>::new())));
        map.get(mc).lock().insert(mc, 1u8, mc.alloc(2u8));
        mc.compact();
        assert_eq!(map.get(mc).lock().get(&1).as_deref(), Some(&2));
    });
}
