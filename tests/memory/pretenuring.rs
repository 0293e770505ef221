//! While most objects survive, they are made in the old generation.

use crate::{MIB, make_garbage};
use std::{thread, time::Duration};
use tenure::{Gc, GcCell, GcRefCell, Mutator, Root, Shared, Trace, WeakSet};
use tenure_tests::{DropCounter, NODE_BYTES, Node, Rng, exact_heap, exact_shared_heap};

type Table<T> = Root<Gc<'static, [GcCell<Option<Gc<'static, T>>>]>>;

/// Whether `step`, which has a safepoint, leads to a major collection and no minor one.
fn is_without_nursery(mc: &mut Mutator, mut step: impl FnMut(&mut Mutator)) -> bool {
    let before = mc.stats();
    while mc.stats().major_collections == before.major_collections {
        (0..10).for_each(|_| step(mc));
    }
    mc.stats().bytes_copied == before.bytes_copied
}

/// Keeps all that it makes until the heap pretenures, and then drops half of that to leave holes.
fn start_pretenuring(mc: &mut Mutator) -> Root<Vec<Gc<'static, [u8]>>> {
    let mut kept = mc.root(Vec::<Gc<[u8]>>::new());
    let mut keep = |mc: &mut Mutator| {
        kept.get_mut(mc).push(mc.alloc_slice([7; 8000]));
        mc.safepoint();
    };
    assert!((0..4).any(|_| is_without_nursery(mc, &mut keep)), "it never pretenures");
    let mut is_odd = false;
    kept.get_mut(mc).retain(|_| {
        is_odd = !is_odd;
        is_odd
    });
    assert!(is_without_nursery(mc, |mc| {
        kept.get_mut(mc).push(mc.alloc_slice([7; 8000]));
        mc.safepoint();
    }));
    kept
}

/// Each way in which a program can end pretenuring.
const WAYS_OUT: [fn(&mut Mutator); 5] = [
    Mutator::collect_minor,
    Mutator::collect,
    Mutator::compact,
    |mc| while mc.collect_for(Duration::from_millis(5)) {},
    |mc| make_garbage(mc, 64 * MIB),
];

#[test]
fn survivors_are_not_copied_and_the_heap_is_twice_its_live_size() {
    const LIVE: usize = 16 * MIB;
    exact_heap("").enter(|mc| {
        let slots = LIVE / (8 * NODE_BYTES);
        let table: Table<Node> = mc.root(mc.alloc_slice((0..slots).map(|_| GcCell::new(None::<Gc<Node>>))));
        let (mut rng, mut peak, start) = (Rng::new(1), 0, mc.stats().bytes_allocated);
        for step in 0..10 * slots {
            table.get(mc)[if step < slots { step } else { rng.below(slots) }].set(Some(Node::list(mc, 8)));
            if mc.wants_safepoint() {
                peak = peak.max(mc.stats().mapped_bytes);
                mc.safepoint();
            }
        }
        let stats = mc.stats();
        assert!(stats.bytes_copied < 16 * MIB as u64, "{stats}");
        assert!(peak < LIVE * 5 / 2, "{peak}");
        assert_eq!(stats.bytes_allocated - start, (10 * slots * 8 * NODE_BYTES) as u64);
        assert!(table.get(mc).iter().all(|list| Node::values(list.get().unwrap()).eq(0..8)));
    });
}

#[test]
fn objects_of_any_size_reuse_the_holes() {
    let mixes: [fn(&mut Rng) -> usize; 4] = [|_| 200, |_| 3000, |rng| 130 + rng.below(2000), |rng| 8 << rng.below(11)];
    for (mix, length) in mixes.into_iter().enumerate() {
        exact_heap("compaction=never").enter(|mc| {
            let (mut rng, mut values, mut live) = (Rng::new(2), mc.root(Vec::<Gc<[u8]>>::new()), 0);
            let mut make = |mc: &Mutator, index: usize, values: &mut Root<Vec<Gc<[u8]>>>| {
                let value = mc.alloc_slice(vec![index as u8; length(&mut rng)]);
                match values.get_mut(mc).get_mut(index) {
                    Some(slot) => *slot = value,
                    None => values.get_mut(mc).push(value),
                }
                value.len()
            };
            while live < 16 * MIB {
                live += make(mc, values.get_ref(mc).len(), &mut values);
                mc.safepoint();
            }
            let (count, mut slots) = (values.get_ref(mc).len(), Rng::new(3));
            for _ in 0..12 * count {
                make(mc, slots.below(count), &mut values);
                mc.safepoint();
            }
            let stats = mc.stats();
            assert!(stats.bytes_copied < 16 * MIB as u64 && stats.mapped_bytes < 3 * live, "mix {mix}: {stats}");
            let is_whole = |(index, value): (usize, &Gc<[u8]>)| value.iter().all(|&byte| byte == index as u8);
            assert!(values.get_ref(mc).iter().enumerate().all(is_whole));
        });
    }
}

#[test]
fn the_nursery_comes_back_when_objects_die_young() {
    exact_heap("").enter(|mc| {
        let _kept = start_pretenuring(mc);
        let before = mc.stats();
        make_garbage(mc, 400 * MIB);
        let after = mc.stats();
        assert_eq!(after.major_collections, before.major_collections + 1);
        assert!(after.minor_collections > before.minor_collections + 50);
    });
}

#[test]
fn buffers_decide_if_the_objects_are_few() {
    exact_heap("").enter(|mc| {
        let _kept = start_pretenuring(mc);
        let (buffer, minors) = (mc.root(mc.alloc(GcRefCell::new(Vec::<u8>::new()))), mc.stats().minor_collections);
        for mib in 1..200 {
            buffer.get(mc).borrow_mut().reserve_exact(mib * MIB);
            mc.safepoint();
        }
        assert_eq!(mc.stats().minor_collections, minors);
        for _ in 0..1000 {
            mc.alloc(Vec::<u8>::with_capacity(MIB));
            mc.safepoint();
        }
        assert!(mc.stats().minor_collections > minors + 50);
    });
}

/// Has a cell in each place that the barrier treats differently.
#[derive(Trace)]
struct Holder<'gc> {
    own: Slot<'gc>,
    off_heap: Vec<Slot<'gc>>,
    large: Gc<'gc, [Slot<'gc>]>,
}

type Slot<'gc> = GcCell<Option<Gc<'gc, u64>>>;

impl<'gc> Holder<'gc> {
    fn new(mc: &'gc Mutator) -> Gc<'gc, Self> {
        let large = mc.alloc_slice((0..5000).map(|_| Slot::default()));
        mc.alloc(Self { own: Slot::default(), off_heap: vec![Slot::default()], large })
    }

    fn slots(&self) -> [&Slot<'gc>; 3] {
        [&self.own, &self.off_heap[0], &self.large[4000]]
    }
}

#[test]
fn the_barrier_covers_pretenured_objects_afterwards() {
    for way_out in WAYS_OUT {
        exact_heap("verify").enter(|mc| {
            let _kept = start_pretenuring(mc);
            let holder = mc.root(Holder::new(mc));
            way_out(mc);
            for index in 0..3 {
                holder.get(mc).slots()[index].set(Some(mc.alloc(index as u64)));
                let before = mc.stats();
                mc.collect_minor();
                assert_eq!(mc.stats().minor_collections, before.minor_collections + 1);
                assert!(mc.stats().bytes_rescanned - before.bytes_rescanned < 4096);
                assert_eq!(holder.get(mc).slots()[index].get().as_deref(), Some(&(index as u64)));
            }
        });
    }
}

#[test]
fn a_marking_in_slices_sees_writes_to_pretenured_objects() {
    exact_heap("verify").enter(|mc| {
        let _kept = start_pretenuring(mc);
        // The list gives the slices work, and `verify` checks the marks as they end.
        let (list, holder) = (mc.root(Node::list(mc, 10_000)), mc.root(Holder::new(mc)));
        let (majors, mut slices) = (mc.stats().major_collections, 0);
        while mc.stats().major_collections == majors {
            assert!(mc.collect_for(Duration::from_millis(1)) || mc.stats().major_collections > majors);
            slices += 1;
            assert!(slices < 2000, "the marking does not end");
            holder.get(mc).slots().into_iter().for_each(|slot| slot.set(Some(mc.alloc(slices))));
            list.get(mc).right.set(Some(Node::leaf(mc, slices)));
        }
        mc.collect();
        assert!(slices > 2);
        assert_eq!(holder.get(mc).slots().map(|slot| *slot.get().unwrap()), [slices; 3]);
        assert_eq!(list.get(mc).right.get().unwrap().value, slices);
    });
}

/// Starts a marking in slices that has much left to do.
fn start_slices(mc: &mut Mutator) -> impl Sized + use<> {
    let kept = (start_pretenuring(mc), mc.root(Node::list(mc, 10_000)));
    mc.alloc(String::from("an unlisted object that is dead, and has a destructor"));
    let majors = mc.stats().major_collections;
    assert!(mc.collect_for(Duration::from_micros(50)) && mc.stats().major_collections == majors);
    kept
}

#[test]
fn a_marking_in_slices_sees_a_new_pin() {
    exact_heap("verify").enter(|mc| {
        let _kept = start_slices(mc);
        let object = mc.alloc(5u64);
        let (_pinned, weak) = (mc.pin(object), mc.weak_handle(object));
        while mc.collect_for(Duration::from_millis(5)) {}
        assert_eq!(weak.upgrade(mc).as_deref(), Some(&5));
    });
}

#[test]
fn a_pretenured_weak_table_works_before_its_block_is_swept() {
    exact_heap("stress=incremental, verify").enter(|mc| {
        // The fifth cycle marks pretenured objects, and sweeps a block at a time.
        while mc.stats().major_collections < 4 {
            mc.safepoint();
        }
        let mut sets = mc.root(Vec::<WeakSet<u64>>::new());
        while mc.stats().major_collections < 5 {
            sets.get_mut(mc).push(WeakSet::new(mc));
            mc.safepoint();
        }
        for _ in 0..10 {
            sets.get_ref(mc).iter().for_each(|set| _ = set.get_or_insert(mc, mc.alloc(1)));
            mc.safepoint();
        }
        mc.collect();
        assert!(sets.get_ref(mc).iter().all(|set| set.is_empty(mc)));
    });
}

#[test]
fn garbage_does_not_pile_up_behind_an_unfinished_marking() {
    let frame_ends: [fn(&mut Mutator); 2] = [Mutator::collect_minor, Mutator::safepoint];
    for end_frame in frame_ends {
        exact_heap("").enter(|mc| {
            let _kept = start_slices(mc);
            let before = mc.stats().used_bytes;
            for _ in 0..10_000 {
                mc.alloc_slice([0u64; 2000]);
                end_frame(mc);
                assert!(mc.stats().used_bytes < 3 * before);
            }
        });
    }
}

#[test]
fn what_unlisted_objects_own_counts_during_a_marking_in_slices() {
    exact_heap("").enter(|mc| {
        let _kept = start_slices(mc);
        let _buffer = mc.root(mc.alloc(vec![0u8; MIB]));
        mc.collect_for(Duration::from_micros(50));
        assert!(mc.stats().owned_bytes >= MIB);
    });
}

#[test]
fn a_write_that_another_heap_made_needless_is_not_skipped_afterwards() {
    type Cells = Root<Gc<'static, Vec<Slot<'static>>>>;
    let (other, heap) = (exact_heap(""), exact_heap("verify"));
    // Buffers that are made in turn share cards, which the other heap keeps armed.
    let mut owners = (Vec::<Cells>::new(), Vec::<Cells>::new());
    let _kept = heap.enter(start_pretenuring);
    for _ in 0..100 {
        other.enter(|mc| owners.0.push(mc.root(mc.alloc(vec![Slot::default()]))));
        heap.enter(|mc| owners.1.push(mc.root(mc.alloc(vec![Slot::default()]))));
    }
    other.enter(Mutator::collect);
    heap.enter(|mc| {
        for collect in [Mutator::collect, Mutator::collect_minor] {
            owners.1.iter().for_each(|cells| cells.get(mc)[0].set(Some(mc.alloc(9))));
            collect(mc);
        }
        assert!(owners.1.iter().all(|cells| *cells.get(mc)[0].get().unwrap() == 9));
    });
}

#[test]
fn the_dead_are_dropped_once_and_the_living_are_not() {
    for way_out in WAYS_OUT {
        let counter = DropCounter::default();
        exact_heap("verify").enter(|mc| {
            let _kept = start_pretenuring(mc);
            let alive = mc.root((0..500).map(|_| mc.alloc(counter.track())).collect::<Vec<_>>());
            let dead: Vec<_> = (0..300).map(|_| mc.weak_handle(mc.alloc(counter.track()))).collect();
            let (weak, hash) = (mc.weak_handle(alive.get_ref(mc)[0]), Gc::identity_hash(alive.get_ref(mc)[1]));
            way_out(mc);
            assert_eq!(counter.count(), 300);
            assert!(dead.iter().all(|dead| dead.upgrade(mc).is_none()) && weak.upgrade(mc).is_some());
            assert_eq!(Gc::identity_hash(alive.get_ref(mc)[1]), hash);
        });
        assert_eq!(counter.count(), 800);
    }
}

#[test]
fn a_pin_keeps_a_pretenured_object() {
    for way_out in WAYS_OUT {
        exact_heap("verify").enter(|mc| {
            let _kept = start_pretenuring(mc);
            let object = mc.alloc(5u64);
            let (pinned, weak, address) = (mc.pin(object), mc.weak_handle(object), Gc::as_ptr(object));
            way_out(mc);
            mc.compact();
            assert_eq!(weak.upgrade(mc).map(|object| (*object, Gc::as_ptr(object))), Some((5, address)));
            drop(pinned);
        });
    }
}

#[test]
fn a_heap_that_is_dropped_meanwhile_drops_everything() {
    let counter = DropCounter::default();
    exact_heap("verify").enter(|mc| {
        let _kept = start_pretenuring(mc);
        (0..1000).for_each(|_| _ = mc.alloc(counter.track()));
    });
    assert_eq!(counter.count(), 1000);
}

#[test]
fn threads_fill_different_holes() {
    const SLOTS: usize = 50_000;
    fn replace_arrays(mc: &mut Mutator<Shared>, seed: u64) {
        let (mut arrays, mut rng) = (mc.root(vec![None::<Gc<[u64; 11]>>; SLOTS]), Rng::new(seed));
        for step in 0..10 * SLOTS {
            let slot = if step < SLOTS { step } else { rng.below(SLOTS) };
            let content = [seed << 32 | slot as u64; 11];
            assert!(arrays.get_mut(mc)[slot].replace(mc.alloc(content)).is_none_or(|old| *old == content));
            mc.safepoint();
        }
    }
    let heap = &exact_shared_heap("");
    thread::scope(|scope| (0..3).for_each(|seed| _ = scope.spawn(move || heap.enter(|mc| replace_arrays(mc, seed)))));
    let stats = heap.enter(|mc| {
        mc.collect();
        mc.stats()
    });
    assert_eq!(stats.bytes_allocated, (3 * 10 * SLOTS * 12 * 8) as u64);
    assert!(stats.bytes_copied < stats.bytes_allocated / 3, "{stats}");
}
