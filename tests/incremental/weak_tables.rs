//! Weak tables that grow and shrink during cycles.

use crate::{in_tiny_slices, run_markings};
use tenure::{FinalizationQueue, Gc, GcCell, WeakMap, WeakSet};
use tenure_tests::exact_heap;

#[test]
fn a_cycle_in_slices_frees_entries_and_slots_and_the_rest_can_move() {
    in_tiny_slices(|mc| {
        let map = mc.root(WeakMap::<u32, u32>::new(mc));
        let mut keys = mc.root((0..600).map(|number| mc.alloc(number)).collect::<Vec<Gc<u32>>>());
        keys.get_ref(mc).iter().for_each(|&key| _ = map.get(mc).insert(mc, key, *key));
        mc.collect();
        keys.get_mut(mc).retain(|key| **key % 100 == 0);
        keys.get_mut(mc).shrink_to_fit();
        run_markings(mc, 4, |_| ());
        assert!(mc.stats().live_bytes < 4 << 10, "{}", mc.stats());
        assert!(keys.get_ref(mc).iter().all(|&key| map.get(mc).get(mc, key) == Some(*key)));
    });
}

#[test]
fn no_entry_is_lost_while_bursts_of_keys_pass_through() {
    in_tiny_slices(|mc| {
        let (map, mut keys) = (mc.root(WeakMap::<u32, u32>::new(mc)), mc.root(Vec::<Gc<u32>>::new()));
        let mut random = fastrand::Rng::with_seed(1);
        for cycle in 0..24 {
            let mut to_add = if cycle % 4 == 0 { 300 } else { 0 };
            run_markings(mc, 2, |mc| {
                let (map, keys) = (map.get(mc), keys.get_mut(mc));
                assert!(keys.iter().all(|&key| map.get(mc, key) == Some(*key)));
                keys.retain(|&key| random.u8(..8) != 0 || random.bool() && map.remove(mc, key).is_none());
                for _ in 0..to_add.clamp(1, 40) {
                    let key = mc.alloc(random.u32(..));
                    map.insert(mc, key, *key);
                    keys.push(key);
                }
                to_add -= 40;
            });
        }
        mc.collect();
        assert_eq!(map.get(mc).len(mc), keys.get_ref(mc).len());
    });
}

#[test]
fn no_pause_scans_all_the_slots_of_a_table_that_has_grown_or_been_purged() {
    const LEN: usize = 250_000;
    exact_heap("max-pause=1h, nursery=128K, suggested-heap=1G").enter(|mc| {
        let tables = mc.root((WeakSet::<usize>::new(mc), FinalizationQueue::<usize>::new(mc)));
        let kept = mc.root(mc.alloc_slice((0..LEN).map(|_| GcCell::new(None::<Gc<usize>>))));
        mc.collect();
        let (mut most, mut before) = (0, mc.stats());
        // The later members replace the earlier ones, which leaves tombstones.
        for number in 0..3 * LEN {
            let ((set, queue), member) = (tables.get(mc), mc.alloc(number));
            match kept.get(mc)[number % LEN].replace(Some(set.get_or_insert(mc, member))) {
                Some(earlier) => assert!(set.take(mc, &*earlier).is_some()),
                None => _ = queue.register(mc, member),
            }
            if mc.wants_safepoint() {
                mc.safepoint();
                let after = mc.stats();
                let scanned =
                    after.bytes_promoted + after.bytes_rescanned - before.bytes_promoted - before.bytes_rescanned;
                (most, before) = (most.max(scanned as usize), after);
            }
        }
        assert!(most < LEN * size_of::<usize>() * 2, "a pause scanned {most} bytes");
        let (set, queue) = tables.get(mc);
        assert_eq!((set.len(mc), set.iter(mc).len(), queue.registered(mc)), (LEN, LEN, LEN));
        assert!((2 * LEN..3 * LEN).all(|number| set.contains(mc, &number)));
    });
}

#[test]
fn a_table_that_has_emptied_shrinks_a_shard_at_a_time() {
    exact_heap("max-pause=1h").enter(|mc| {
        let set = WeakSet::new(mc);
        let mut members = mc.root(Vec::from_iter((0..100_000).map(|number| set.get_or_insert(mc, mc.alloc(number)))));
        let set = mc.root(set);
        mc.collect();
        *members.get_mut(mc) = members.get_ref(mc)[..2000].to_vec();
        mc.collect();
        // Every shard has spilled. The one that gains an entry moves back, to at most 8 KiB where all would take 32.
        let before = mc.stats();
        set.get(mc).get_or_insert(mc, mc.alloc(-1));
        assert!(
            before.live_bytes < 256 << 10 && mc.stats().bytes_allocated - before.bytes_allocated < 16 << 10,
            "{before}"
        );
        members.get_mut(mc).truncate(3);
        (0..3).for_each(|_| mc.collect());
        assert!(mc.stats().live_bytes < 2 << 10, "{}", mc.stats());
        assert!(set.get(mc).len(mc) == 3 && (0..3).all(|number| set.get(mc).contains(mc, &number)));
    });
}

#[test]
fn members_that_all_have_one_hash_stay_in_one_shard() {
    #[derive(PartialEq, Eq, tenure::Trace)]
    struct Colliding(u32);

    impl std::hash::Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }

    in_tiny_slices(|mc| {
        let set = WeakSet::new(mc);
        let members = mc.alloc_slice((0..100).map(|number| set.get_or_insert(mc, mc.alloc(Colliding(number)))));
        let state = mc.root((set, members));
        run_markings(mc, 2, |_| ());
        assert!((0..100).all(|number| state.get(mc).0.contains(mc, &Colliding(number))));
        assert!(mc.stats().owned_bytes == 0, "{}", mc.stats());
    });
}
