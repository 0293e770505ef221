//! Reference processing that takes many slices, and what the program sees between them.

use crate::{in_tiny_slices, run_markings};
use std::iter;
use tenure::{FinalizationQueue, Gc, Mutator, Root, Trace, Weak, WeakMap, WeakSet};
use tenure_tests::{Node, exact_heap};

const COUNT: u64 = 12;

/// Weak references of every kind to keys, of which the odd ones are registered for finalization.
#[derive(Clone, Copy, Trace)]
struct Tables<'gc> {
    pointers: Gc<'gc, [Weak<'gc, u64>]>,
    set: WeakSet<'gc, u64>,
    map: WeakMap<'gc, u64, Gc<'gc, Node<'gc>>>,
    queue: FinalizationQueue<'gc, u64>,
}

impl<'gc> Tables<'gc> {
    /// The keys are old, and have just become unreachable.
    fn with_dead_keys(mc: &mut Mutator, count: u64, finalizes: bool) -> Root<Tables<'static>> {
        let keys = mc.alloc_slice((0..count).map(|number| mc.alloc(number)));
        let pointers = mc.alloc_slice(keys.iter().map(|&key| Weak::new(mc, key)));
        let tables =
            Tables { pointers, set: WeakSet::new(mc), map: WeakMap::new(mc), queue: FinalizationQueue::new(mc) };
        for &key in keys.iter() {
            tables.set.get_or_insert(mc, key);
            tables.map.insert(mc, key, Node::list(mc, 3));
            if finalizes && *key % 2 == 1 {
                tables.queue.register(mc, key);
            }
        }
        let (_keys, tables) = (mc.root(keys), mc.root(tables));
        mc.collect();
        tables
    }

    /// How many keys the pointers, the set and the map hand out.
    fn visible(self, mc: &'gc Mutator) -> [usize; 3] {
        let upgraded = self.pointers.iter().filter_map(|pointer| pointer.upgrade(mc)).count();
        let members = (0..self.pointers.len() as u64).filter(|number| self.set.contains(mc, number)).count();
        [upgraded, members, self.map.iter(mc).len()]
    }

    /// Checks that each has kept its value.
    fn pop_all(self, mc: &'gc Mutator) -> Vec<u64> {
        let popped = iter::from_fn(|| self.queue.pop(mc));
        popped.inspect(|&key| assert!(Node::values(self.map.get(mc, key).unwrap()).eq(0..3))).map(|key| *key).collect()
    }
}

fn odd_keys() -> Vec<u64> {
    (1..COUNT).step_by(2).collect()
}

/// Runs `test` after each number of slices that the marking takes, and tells it whether the keys were found dead.
fn after_each_slice(test: impl Fn(&mut Mutator, &Root<Tables<'static>>, bool)) {
    let mut outcomes = Vec::new();
    for slices in 0.. {
        let has_ended = exact_heap("stress=incremental, verify").enter(|mc| {
            let tables = Tables::with_dead_keys(mc, COUNT, true);
            (0..slices).for_each(|_| mc.safepoint());
            let has_ended = mc.stats().major_collections > 1;
            outcomes.push(tables.get(mc).pointers[0].upgrade(mc).is_none());
            test(mc, &tables, outcomes[slices]);
            has_ended
        });
        if has_ended {
            break;
        }
    }
    assert!(!outcomes[0] && outcomes.iter().filter(|&&is_dead| is_dead).count() > 10, "{outcomes:?}");
}

#[test]
fn no_slice_clears_or_revives_more_than_a_few() {
    for finalizes in [false, true] {
        exact_heap("stress=incremental").enter(|mc| {
            let tables = Tables::with_dead_keys(mc, 1000, finalizes);
            let counters = |mc: &Mutator| {
                let Tables { set, map, .. } = tables.get(mc);
                [set.len(mc) as u64, map.len(mc) as u64, mc.stats().objects_scanned]
            };
            let (mut before, mut most) = (counters(mc), [0; 3]);
            while mc.stats().major_collections == 1 {
                mc.safepoint();
                let after = counters(mc);
                (0..3).for_each(|index| most[index] = most[index].max(before[index].abs_diff(after[index])));
                before = after;
            }
            // A piece of an array counts as many objects.
            assert!(most[0] <= 8 && most[1] <= 8 && most[2] <= 300, "{most:?}");
            assert_eq!(before[..2], [0, if finalizes { 500 } else { 0 }]);
        });
    }
}

#[test]
fn the_dead_vanish_at_one_moment_and_the_revived_come_back_at_one() {
    for finalizes in [false, true] {
        in_tiny_slices(|mc| {
            let (tables, mut seen) = (Tables::with_dead_keys(mc, COUNT, finalizes), Vec::new());
            run_markings(mc, 1, |mc| seen.push((tables.get(mc).visible(mc), tables.get(mc).pop_all(mc))));
            seen.dedup();
            let mut expected = vec![([COUNT as usize; 3], Vec::new()), ([0; 3], Vec::new())];
            if finalizes {
                let revived = [0, 0, COUNT as usize / 2];
                expected.extend([(revived, odd_keys()), (revived, Vec::new())]);
            }
            assert_eq!(seen, expected);
        });
    }
}

#[test]
fn a_key_that_is_taken_before_the_decision_keeps_all_its_entries() {
    after_each_slice(|mc, tables, are_dead| {
        let key = mc.root(tables.get(mc).set.get_or_insert(mc, mc.alloc(1)));
        run_markings(mc, 2, |_| ());
        let (tables, key) = (tables.get(mc), key.get(mc));
        assert!(tables.set.iter(mc).map(Gc::as_ptr).eq([Gc::as_ptr(key)]));
        assert_eq!((tables.pointers[1].upgrade(mc).is_none(), tables.map.get(mc, key).is_none()), (are_dead, are_dead));
        assert_eq!(tables.pop_all(mc), odd_keys()[usize::from(!are_dead)..]);
    });
}

#[test]
fn a_full_collection_takes_over_at_any_slice() {
    after_each_slice(|mc, tables, _| {
        mc.compact();
        assert_eq!(tables.get(mc).visible(mc), [0, 0, COUNT as usize / 2]);
        assert_eq!(tables.get(mc).pop_all(mc), odd_keys());
    });
}

#[test]
fn all_can_be_queued_at_any_slice() {
    after_each_slice(|mc, tables, are_dead| {
        tables.get(mc).queue.queue_all(mc);
        if are_dead {
            let Tables { queue, .. } = tables.get(mc);
            assert_eq!(tables.get(mc).visible(mc)[..2], [0, 0]);
            let _first = mc.root(queue.pop(mc));
            run_markings(mc, 2, |mc| assert_eq!(tables.get(mc).visible(mc)[..2], [0, 0]));
        } else {
            run_markings(mc, 2, |_| ());
            assert_eq!(tables.get(mc).visible(mc), [COUNT as usize / 2; 3], "what is queued is reachable");
        }
        assert_eq!(tables.get(mc).pop_all(mc), odd_keys()[usize::from(are_dead)..]);
    });
}

#[test]
fn tables_can_be_emptied_and_refilled_at_any_slice() {
    after_each_slice(|mc, tables, _| {
        let Tables { set, map, .. } = tables.get(mc);
        set.clear(mc);
        map.clear(mc);
        let keys = mc.root(mc.alloc_slice((0..40).map(|number| set.get_or_insert(mc, mc.alloc(number)))));
        run_markings(mc, 2, |_| ());
        assert_eq!(tables.get(mc).set.len(mc), keys.get(mc).len());
        assert!(tables.get(mc).map.is_empty(mc));
    });
}

#[test]
fn a_chain_of_ephemerons_is_followed_in_slices_once_its_head_is_taken() {
    const LEN: u64 = 400;
    exact_heap("stress=incremental").enter(|mc| {
        let (map, head) = (WeakMap::<u64, Gc<u64>>::new(mc), mc.alloc(0));
        (1..=LEN).map(|number| mc.alloc(number)).fold(head, |key, next| {
            map.insert(mc, key, next);
            next
        });
        let queue = FinalizationQueue::<u64>::new(mc);
        queue.register(mc, head);
        let (head, state) = (mc.root(head), mc.root((map, queue)));
        mc.collect();
        drop(head);
        let (mut before, mut most) = (mc.stats().objects_scanned, 0);
        while mc.stats().major_collections == 1 {
            mc.safepoint();
            (most, before) = (most.max(mc.stats().objects_scanned - before), mc.stats().objects_scanned);
        }
        let (map, queue) = state.get(mc);
        assert!(iter::successors(queue.pop(mc), |&key| map.get(mc, key)).map(|key| *key).eq(0..=LEN));
        assert!(most < LEN / 4, "a slice scanned {most} objects");
    });
}
