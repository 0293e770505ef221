//! Random operations, checked against an `IndexMap`.

use super::{Colliding, Seedless};
use indexmap::IndexMap;
use std::hash::{BuildHasher, BuildHasherDefault};
use tenure::{Gc, GcMap, MapCursor, Mutator};
use tenure_tests::{Rng, exact_heap};

/// For each key, its value and the step that added it.
type Model = IndexMap<String, (usize, usize)>;

fn run<S: BuildHasher + Default + 'static>(mc: &mut Mutator, seed: u64, steps: usize, steps_per_safepoint: usize) {
    let root = mc.root(mc.alloc(GcMap::<Gc<str>, Gc<usize>, S>::default()));
    let (mut model, mut rng) = (Model::new(), Rng::new(seed));
    // Each with the step that added the last entry that it visited.
    let mut cursors = [(MapCursor::new(), 0); 4];
    let (mut keys, mut inserts) = (0, 0);
    for step in 1..=steps {
        // Phases in which the map fills, churns or drains.
        if step % 400 == 1 {
            (keys, inserts) = ([3, 20, 150, 600][rng.below(4)], [5, 35, 65][rng.below(3)]);
        }
        let (map, key) = (root.get(mc), rng.below(keys).to_string());
        let value_of = |entry: Option<&(usize, usize)>| entry.map(|entry| entry.0);
        match rng.below(100) {
            choice if choice < inserts => {
                let old = value_of(model.get(&key));
                assert_eq!(map.insert(mc, mc.alloc_str(&key), mc.alloc(step)).as_deref().copied(), old);
                model.entry(key).or_insert((step, step)).0 = step;
            }
            ..70 => {
                let key = model.get_index(rng.below(model.len() + 1)).map_or(key, |(key, _)| key.clone());
                assert_eq!(map.remove(&*key).as_deref().copied(), value_of(model.shift_remove(&key).as_ref()));
            }
            70..80 => assert_eq!(map.get(&*key).as_deref().copied(), value_of(model.get(&key))),
            80..99 => {
                // The later cursors seldom move, so much happens behind their backs.
                let (cursor, last) = &mut cursors[rng.below(4).min(rng.below(4))];
                let expected = model.iter().find(|(_, (_, added))| added > last);
                let found = map.next_entry(cursor).map(|(key, value)| (key.to_string(), *value));
                assert_eq!(found, expected.map(|(key, entry)| (key.clone(), entry.0)), "seed {seed}, step {step}");
                *last = expected.map_or(*last, |(_, entry)| entry.1);
            }
            _ => match rng.below(12) {
                0 => (map.clear(), model.clear()).0,
                1 => (map.retain(|_, value| **value % 4 == 0), model.retain(|_, entry| entry.0 % 4 == 0)).0,
                2 | 3 => map.shrink_to_fit(mc),
                4 | 5 => {
                    let more = rng.below(300);
                    map.reserve(mc, more);
                    assert!(map.capacity() >= map.len() + more);
                }
                6 | 7 => cursors[rng.below(4)] = (MapCursor::new(), 0),
                _ => {
                    let after = map.cursor_after(&*key);
                    assert_eq!(after.is_some(), model.contains_key(&key));
                    cursors[rng.below(4)] = after.map_or((MapCursor::new(), 0), |cursor| (cursor, model[&key].1));
                }
            },
        }
        assert_eq!(map.len(), model.len());
        if step % 50 == 0 {
            let entries = map.iter().map(|(key, value)| (Gc::as_ref(key), *value));
            assert!(entries.eq(model.iter().map(|(key, entry)| (&**key, entry.0))), "seed {seed}, step {step}");
        }
        if step % steps_per_safepoint == 0 {
            mc.safepoint();
        }
    }
}

#[test]
fn a_map_and_its_cursors_agree_with_the_model_under_each_stress() {
    for (seed, stress) in (0..).zip(["minor", "major", "compact", "incremental"]) {
        for (offset, workers) in [(0, "workers=1"), (10, "workers=3, force-parallel")] {
            let options = format!("verify, stress={stress}, {workers}");
            exact_heap(&options).enter(|mc| run::<Seedless>(mc, seed + offset, 4000, 3 + offset as usize));
        }
    }
}

#[test]
fn they_agree_over_a_long_run_with_good_or_bad_hashes() {
    exact_heap("verify, nursery=256K").enter(|mc| {
        run::<Seedless>(mc, 1, 60_000, 1);
        run::<BuildHasherDefault<Colliding<1>>>(mc, 2, 15_000, 1);
        run::<BuildHasherDefault<Colliding<5>>>(mc, 3, 15_000, 1);
    });
}
