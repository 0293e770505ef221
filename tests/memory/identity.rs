//! Identity hashes.

use hashbrown::HashTable;
use indexmap::IndexMap;
use std::collections::HashSet;
use tenure::{ByIdentity, Gc};
use tenure_tests::{exact_heap, heap};

#[test]
fn a_hash_survives_every_move_whenever_it_was_taken() {
    heap("stress=compact, verify, force-parallel").enter(|mc| {
        let objects =
            mc.root([0, 1, 2, 3].map(|_| (mc.alloc(()), mc.alloc_str("seven b"), mc.alloc_slice(vec![1u128; 2000]))));
        let mut hashes = Vec::new();
        for step in 0..6 {
            let now = objects.get(mc).into_iter().take(step + 1);
            let now: Vec<_> =
                now.map(|(a, b, c)| [Gc::identity_hash(a), Gc::identity_hash(b), Gc::identity_hash(c)]).collect();
            assert!(now.starts_with(&hashes));
            hashes = now;
            if step < 2 { mc.collect_minor() } else { mc.safepoint() }
        }
        assert!(objects.get(mc).iter().all(|(_, text, numbers)| &**text == "seven b" && numbers[1999] == 1));
    });
}

#[test]
fn hashes_are_spread_though_addresses_repeat() {
    exact_heap("").enter(|mc| {
        let (mut addresses, mut hashes) = (HashSet::new(), Vec::new());
        for _ in 0..1024 {
            for object in [(); 64].map(|()| mc.alloc(0u64)) {
                addresses.insert(Gc::as_ptr(object));
                hashes.push(Gc::identity_hash(object));
            }
            mc.collect_minor();
        }
        assert_eq!(addresses.len(), 64);
        assert!(hashes.iter().collect::<HashSet<_>>().len() > hashes.len() - 8);
        for shift in [0, 28, 56] {
            let mut buckets = [0; 256];
            hashes.iter().for_each(|hash| buckets[(hash >> shift) as usize % 256] += 1);
            // 256 are expected in each, with a standard deviation of 16.
            assert!(buckets.iter().all(|count| (150..=362).contains(count)), "{buckets:?}");
        }
    });
}

#[test]
fn only_hashed_objects_that_moved_are_bigger() {
    exact_heap("").enter(|mc| {
        let words = mc.root([0usize; 100].map(|word| mc.alloc(word)));
        Gc::identity_hash(words.get(mc)[0]);
        mc.collect();
        assert_eq!(mc.stats().live_bytes, 100 * 2 * size_of::<usize>() + size_of::<u64>());
    });
}

#[test]
fn tables_keyed_by_identity_work_after_their_keys_move() {
    heap("stress=compact, verify").enter(|mc| {
        let keys = mc.alloc_slice((0..500).map(|_| mc.alloc(0u8)));
        let map: IndexMap<_, _> = keys.iter().map(|&key| ByIdentity(key)).zip(0usize..).collect();
        let mut table = HashTable::new();
        for &key in keys.iter() {
            table.insert_unique(Gc::identity_hash(key), ByIdentity(key), |key| Gc::identity_hash(key.0));
        }
        let kept = mc.root((keys, map, table));
        mc.safepoint();
        let (keys, map, table) = kept.get_ref(mc);
        for (index, &key) in keys.iter().enumerate() {
            assert_eq!(map[&ByIdentity(key)], index);
            assert!(table.find(Gc::identity_hash(key), |found| *found == ByIdentity(key)).is_some());
        }
        assert!(!map.contains_key(&ByIdentity(mc.alloc(0))));
    });
}
