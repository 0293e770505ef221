//! Collections free what weak tables hold for entries that are gone, without the tables being used.

use tenure::{FinalizationQueue, Gc, Mutator, Root, Trace, WeakMap, WeakSet, foreign::Bridge};
use tenure_tests::exact_heap;

/// What a few empty tables may take.
const LITTLE: usize = 4 << 10;

#[derive(Clone, Copy, Trace)]
struct Tables<'gc> {
    set: WeakSet<'gc, u64>,
    map: WeakMap<'gc, u64, [u64; 8]>,
    queue: FinalizationQueue<'gc, u64>,
    bridge: Bridge<'gc, u64>,
}

impl<'gc> Tables<'gc> {
    fn rooted(mc: &'gc Mutator) -> Root<Tables<'static>> {
        let (set, map) = (WeakSet::new(mc), WeakMap::new(mc));
        mc.root(Tables { set, map, queue: FinalizationQueue::new(mc), bridge: Bridge::new(mc) })
    }

    /// Makes a key, and puts it in the set and the map.
    fn add(self, mc: &'gc Mutator, number: u64) -> Gc<'gc, u64> {
        let key = self.set.get_or_insert(mc, mc.alloc(number));
        self.map.insert(mc, key, [number; 8]);
        key
    }

    fn has(self, mc: &'gc Mutator, key: Gc<'gc, u64>) -> bool {
        self.set.get(mc, &*key).is_some_and(|found| Gc::ptr_eq(found, key)) && self.map.get(mc, key) == Some([*key; 8])
    }
}

fn live(mc: &Mutator) -> usize {
    mc.stats().live_bytes
}

/// Fills the tables with old entries, and returns the keys.
fn fill(mc: &mut Mutator, tables: &Root<Tables<'static>>, count: u64) -> Root<Vec<Gc<'static, u64>>> {
    let keys = mc.root((0..count).map(|number| tables.get(mc).add(mc, number)).collect::<Vec<_>>());
    mc.collect();
    keys
}

#[test]
fn one_major_collection_frees_old_entries_with_their_values_and_slots() {
    exact_heap("verify").enter(|mc| {
        let tables = Tables::rooted(mc);
        let keys = fill(mc, &tables, 5000);
        assert!(live(mc) > 100 * LITTLE);
        drop(keys);
        mc.collect();
        assert!(live(mc) < LITTLE, "{}", mc.stats());
        assert!(tables.get(mc).has(mc, tables.get(mc).add(mc, 1)));
    });
}

#[test]
fn an_idle_table_shrinks_around_its_last_entries_and_still_has_them() {
    for is_full in [false, true] {
        exact_heap("max-heap=8M, verify").enter(|mc| {
            let tables = Tables::rooted(mc);
            let all = fill(mc, &tables, 5000);
            let kept = mc.root(all.into_inner(mc).into_iter().step_by(500).collect::<Vec<_>>());
            mc.collect();
            assert!(live(mc) < 2 * LITTLE, "{}", mc.stats());
            mc.compact();

            let filler = is_full.then(|| mc.report_external(8 << 20));
            assert!(kept.get_ref(mc).iter().all(|&key| tables.get(mc).has(mc, key)));
            assert!(tables.get(mc).set.take(mc, &500).is_some());
            drop(filler);
            let new = mc.root(tables.get(mc).add(mc, 1));
            mc.collect_minor();
            assert!(tables.get(mc).has(mc, new.get(mc)));
            assert_eq!((tables.get(mc).set.len(mc), tables.get(mc).map.len(mc)), (10, 11));
        });
    }
}

#[test]
fn entries_that_the_program_removes_are_freed() {
    exact_heap("verify").enter(|mc| {
        let tables = Tables::rooted(mc);
        let keys = fill(mc, &tables, 5000);
        let Tables { queue, bridge, .. } = tables.get(mc);
        keys.get_ref(mc).iter().for_each(|&key| assert!(bridge.register(mc, key)));
        let registrations: Vec<_> = keys.get_ref(mc).iter().map(|&key| queue.register(mc, key)).collect();
        mc.collect();
        let full = live(mc);

        // Too many stay for a table to shrink.
        let Tables { set, map, queue, bridge } = tables.get(mc);
        for (&key, &registration) in keys.get_ref(mc).iter().zip(&registrations).skip(1250) {
            assert!(set.take(mc, &*key).is_some() && map.remove(mc, key).is_some());
            assert!(queue.unregister(mc, registration) && bridge.unregister(mc, key));
        }
        mc.collect();
        assert!(live(mc) < full / 2, "{full} bytes before, then {}", mc.stats());

        let Tables { set, map, queue, bridge } = tables.get(mc);
        set.clear(mc);
        map.clear(mc);
        queue.queue_all(mc);
        assert_eq!(std::iter::from_fn(|| queue.pop(mc)).filter(|&key| bridge.unregister(mc, key)).count(), 1250);
        drop(keys);
        mc.collect();
        assert!(live(mc) < LITTLE, "{}", mc.stats());
    });
}

/// The bytes that old tables promote over 20 rounds, once they have grown to what `round` needs.
fn promoted_by(round: impl Fn(&mut Mutator, &Root<Tables<'static>>, std::ops::Range<u64>)) -> u64 {
    exact_heap("nursery=16M").enter(|mc| {
        let tables = Tables::rooted(mc);
        let mut run = |rounds: std::ops::Range<u64>| {
            for index in rounds {
                round(mc, &tables, index * 3000..(index + 1) * 3000);
                // A major collection must not take away the slots that the next round needs.
                if index % 4 == 0 {
                    mc.collect();
                }
            }
            mc.stats().bytes_promoted
        };
        let before = run(0..5);
        run(5..25) - before
    })
}

#[test]
fn keys_that_die_young_promote_nothing() {
    let promoted = promoted_by(|mc, tables, numbers| {
        numbers.for_each(|number| _ = tables.get(mc).add(mc, number));
        mc.collect_minor();
        assert!(tables.get(mc).set.is_empty(mc) && tables.get(mc).map.is_empty(mc));
    });
    assert!(promoted < LITTLE as u64, "{promoted} bytes");
}

#[test]
fn keys_that_survive_one_minor_collection_promote_nothing() {
    let promoted = promoted_by(|mc, tables, numbers| {
        let keys = mc.root(numbers.map(|number| tables.get(mc).add(mc, number)).collect::<Vec<_>>());
        mc.collect_minor();
        assert!(keys.get_ref(mc).iter().all(|&key| tables.get(mc).has(mc, key)));
        drop(keys);
        mc.collect_minor();
        assert!(tables.get(mc).set.is_empty(mc) && tables.get(mc).map.is_empty(mc));
    });
    assert!(promoted < LITTLE as u64, "{promoted} bytes");
}

#[test]
fn short_lived_registrations_promote_nothing() {
    let promoted = promoted_by(|mc, tables, numbers| {
        let Tables { queue, bridge, .. } = tables.get(mc);
        for key in numbers.clone().map(|number| mc.alloc(number)) {
            queue.register(mc, key);
            assert!(bridge.register(mc, key) && bridge.unregister(mc, key));
        }
        mc.collect_minor();
        assert!(std::iter::from_fn(|| tables.get(mc).queue.pop(mc)).map(|key| *key).eq(numbers));
    });
    assert!(promoted < LITTLE as u64, "{promoted} bytes");
}

#[test]
fn a_table_of_short_lived_keys_does_not_make_the_nursery_grow() {
    exact_heap("").enter(|mc| {
        let set = mc.root(WeakSet::<u64>::new(mc));
        for number in 0..400_000 {
            set.get(mc).get_or_insert(mc, mc.alloc(number));
            mc.safepoint();
        }
        assert!(mc.stats().mapped_bytes < 14 << 20, "{}", mc.stats());
    });
}

#[test]
fn a_heap_that_a_set_has_filled_recovers_with_one_collection() {
    exact_heap("max-heap=4M").enter(|mc| {
        let (set, mut keys) = (mc.root(WeakSet::<u64>::new(mc)), mc.root(Vec::<Gc<u64>>::new()));
        for number in 0.. {
            mc.safepoint();
            let Ok(key) = set.get(mc).try_get_or_insert_with(mc, &number, || mc.try_alloc(number)) else { break };
            keys.get_mut(mc).push(key);
        }
        drop(keys);
        mc.compact();
        assert!(mc.try_alloc_slice(vec![0u8; 2 << 20]).is_ok(), "{}", mc.stats());
    });
}
