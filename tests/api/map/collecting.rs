//! What a map costs the collector, and the heap.

use super::Seedless;
use tenure::{Gc, GcMap};
use tenure_tests::{Link, Node, exact_heap, serial_and_parallel};

type Numbers<'gc> = GcMap<'gc, u64, Gc<'gc, u64>, Seedless>;

#[test]
fn a_huge_map_is_scanned_only_near_its_writes() {
    exact_heap("").enter(|mc| {
        let map = mc.root(mc.alloc(Numbers::default()));
        let zero = mc.alloc(0);
        map.get(mc).extend(mc, (0..100_000).map(|key| (key, zero)));
        mc.collect();
        mc.collect();
        let keys = [0, 43_210, 100_000];
        map.get(mc).extend(mc, keys.map(|key| (key, mc.alloc(key + 1))));
        map.get(mc).remove(&70_000);
        // Reading dirties nothing.
        assert_eq!(map.get(mc).iter().filter(|(key, _)| map.get(mc).contains_key(key)).count(), 100_000);
        let before = mc.stats();
        mc.collect_minor();
        assert_eq!(mc.stats().cards_scanned - before.cards_scanned, 4);
        assert!(mc.stats().bytes_rescanned - before.bytes_rescanned < 4096);
        Node::list(mc, 500);
        assert!(keys.iter().all(|key| *map.get(mc).get(key).unwrap() == key + 1));
    });
}

#[test]
fn a_large_map_is_marked_in_slices_while_its_entries_move() {
    const LEN: u64 = 3000;
    exact_heap("stress=incremental, verify, workers=1").enter(|mc| {
        let map = mc.root(mc.alloc(Numbers::default()));
        map.get(mc).extend(mc, (0..LEN).map(|key| (key, mc.alloc(key))));
        mc.collect();
        let (before, mut keys, mut moves) = (mc.stats(), (0..LEN).cycle(), 0);
        while mc.stats().major_collections < before.major_collections + 3 {
            let (capacity, scanned) = (map.get(mc).capacity(), mc.stats().objects_scanned);
            for key in keys.by_ref().take(20) {
                map.get(mc).insert(mc, key, map.get(mc).remove(&key).unwrap());
            }
            mc.safepoint();
            // Growing or closing the gaps writes every entry, so the next pause rescans them all.
            if map.get(mc).capacity() > capacity {
                moves += 1;
            } else {
                assert!(mc.stats().objects_scanned - scanned < LEN / 4);
            }
            assert!(mc.stats().slices < before.slices + 10_000, "the markings do not end");
        }
        assert!(moves > 0 && mc.stats().slices > before.slices + 10 * moves);
        assert_eq!(map.get(mc).iter().filter(|(key, value)| *key == **value).count() as u64, LEN);
    });
}

#[test]
fn a_cell_in_a_lent_entry_keeps_what_is_written_to_it() {
    serial_and_parallel(|mc| {
        let map = mc.root(mc.alloc(GcMap::<u64, (Link, Box<Link>)>::new()));
        map.get(mc).extend(mc, (0..896).map(|key| (key, Default::default())));
        for round in 0..3 {
            mc.collect();
            // The second round closes the gaps in place, and the third moves to other storage.
            if round == 1 {
                map.get(mc).retain(|key, _| key % 2 == 0);
                map.get(mc).insert(mc, 1, Default::default());
            } else if round == 2 {
                map.get(mc).shrink_to_fit(mc);
            }
            map.get(mc).retain(|key, (inline, boxed)| {
                match key % 200 {
                    0 => inline.set(Some(Node::leaf(mc, round))),
                    100 => boxed.set(Some(Node::leaf(mc, round))),
                    _ => {}
                }
                true
            });
            mc.collect_minor();
            Node::list(mc, 500);
            map.get(mc).retain(|key, (inline, boxed)| {
                assert_eq!(inline.get().or(boxed.get()).map(|node| node.value), (key % 100 == 0).then_some(round));
                true
            });
        }
    });
}

#[test]
fn the_limit_counts_all_of_a_map_and_a_refusal_changes_nothing() {
    const LIMIT: usize = 4 << 20;
    exact_heap("verify, max-heap=4M").enter(|mc| {
        let root = mc.root(mc.alloc(GcMap::<u64, u64, Seedless>::default()));
        let map = root.get(mc);
        let len = (0..).find(|&key| map.try_insert(mc, key, key).is_err()).unwrap();
        assert!(map.try_reserve(mc, 1).is_err() && map.try_extend(mc, [(0, 7), (len, 7)]).is_err());
        assert!(map.iter().eq((0..len).map(|key| (key, key))) && map.capacity() == len as usize);
        assert_eq!(map.try_insert(mc, 0, 7), Ok(Some(0)));

        mc.collect();
        let stats = mc.stats();
        assert_eq!((stats.owned_bytes, stats.external_bytes), (0, 0));
        // For each entry: itself, its record, and eight sevenths of a slot.
        let expected = len as usize * (size_of::<Option<(u64, u64)>>() + 12) + len as usize / 7 * 8 * 5;
        assert!((expected..expected + 16_384).contains(&stats.live_bytes), "{} for {expected}", stats.live_bytes);
        assert!(expected > LIMIT / 8 && stats.used_bytes <= LIMIT);
    });
}

#[test]
fn a_drained_map_in_a_full_heap_reuses_its_storage() {
    exact_heap("verify, max-heap=4M").enter(|mc| {
        let map = GcMap::<u64, u64>::new();
        map.extend(mc, (0..7000).map(|key| (key, key)));
        while mc.try_alloc([0u8; 64]).is_ok() {}
        map.retain(|key, _| *key < 500);
        assert!(map.try_shrink_to_fit(mc).is_err());
        assert_eq!(map.try_insert(mc, 500, 500), Ok(None));
        assert!(map.keys().eq(0..=500));
    });
}

#[test]
fn memory_follows_the_size_through_churn() {
    exact_heap("").enter(|mc| {
        let map = GcMap::<u64, u64, Seedless>::default();
        let mut next = 0..;
        for len in [20_000, 10, 1000, 0] {
            let mut churn = |turns| {
                for key in next.by_ref().take(turns) {
                    map.insert(mc, key, key);
                    while map.len() > len {
                        map.remove(&map.keys().next().unwrap());
                    }
                }
            };
            churn(3 * len + 1000);
            let settled = mc.stats().bytes_allocated;
            churn(50_000);
            assert_eq!(mc.stats().bytes_allocated, settled, "churn at a steady size allocates");
            assert!(map.len() == len && map.capacity() <= 8 * len.max(5), "{} for {len}", map.capacity());
        }
    });
}

#[test]
fn reserved_room_is_kept_until_it_is_used() {
    exact_heap("").enter(|mc| {
        let map = GcMap::with_capacity(mc, 1000);
        let before = mc.stats().bytes_allocated;
        map.extend(mc, (0..1000u32).map(|key| (key, ())));
        assert_eq!(mc.stats().bytes_allocated, before);
    });
}
