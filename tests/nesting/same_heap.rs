//! Entering a heap that the thread is in already.

use crate::pauses;
use std::time::Duration;
use tenure::{CollectionCause, CollectionKind, Gc, Heap, Mutator, Root};
use tenure_tests::{DropCounter, NODE_BYTES, Node, exact_heap, heap, panic_message};

fn try_to_collect(heap: &Heap, mc: &mut Mutator) {
    let before = pauses(mc.stats());
    mc.safepoint();
    mc.collect_minor();
    mc.compact();
    mc.outside(|| heap.enter(|mc| mc.collect()));
    assert!(!mc.wants_safepoint() && !mc.collect_for(Duration::from_secs(1)));
    assert_eq!(pauses(mc.stats()), before);
}

#[test]
fn neither_mutator_collects_while_the_other_has_pointers() {
    let heap = heap("verify, stress=compact");
    heap.enter(|outer| {
        let list = Node::list(outer, 5);
        heap.enter(|inner| try_to_collect(&heap, inner));
        assert!(Node::values(list).eq(0..5));
        heap.enter(|inner| {
            let list = Node::list(inner, 7);
            try_to_collect(&heap, outer);
            assert!(Node::values(list).eq(0..7));
        });
    });
}

#[test]
fn the_next_real_safepoint_does_the_most_that_was_asked_for_and_only_once() {
    use CollectionKind::{Compaction, Major, Minor};
    type Call = fn(&mut Mutator);
    let asked: [(&[Call], _); 5] = [
        (&[Mutator::collect_minor, Mutator::collect_minor], [1, 0, 0]),
        (&[Mutator::collect, Mutator::collect_minor], [0, 1, 0]),
        (&[Mutator::collect_minor, Mutator::collect], [0, 1, 0]),
        (&[Mutator::compact, Mutator::collect], [0, 1, 1]),
        (&[|mc| assert!(mc.reserve(usize::MAX).is_err()), Mutator::compact], [0, 1, 1]),
    ];
    for (calls, expected) in asked {
        let (heap, drops) = (exact_heap("verify"), DropCounter::default());
        heap.enter(|mc| {
            mc.alloc(drops.track());
            heap.enter(|again| calls.iter().for_each(|call| call(again)));
            assert!(mc.wants_safepoint() && drops.count() == 0);
            mc.safepoint();
            assert!(!mc.wants_safepoint() && drops.count() == 1);
            assert_eq!(
                [Minor, Major, Compaction].map(|kind| mc.stats().count(kind, CollectionCause::Requested)),
                expected
            );
        });
    }
}

#[test]
fn stays_allocate_in_turn_at_any_depth_and_waste_no_room() {
    fn descend(heap: &Heap, outer: &mut Mutator, kept: &mut Root<Vec<Gc<'static, Node<'static>>>>, depth: u64) {
        let before = Node::leaf(outer, depth);
        if depth > 0 {
            heap.enter(|inner| {
                descend(heap, inner, kept, depth - 1);
                let values = [before.value, Node::leaf(outer, depth).value, Node::leaf(inner, depth).value];
                kept.get_mut(inner).extend(values.map(|value| Node::leaf(inner, value)));
            });
        }
        assert_eq!(before.value, depth);
    }

    let heap = exact_heap("nursery=4M");
    heap.enter(|mc| {
        let mut kept = mc.root(Vec::<Gc<Node>>::new());
        for round in 1..=2 {
            (0..100).for_each(|_| descend(&heap, mc, &mut kept, 3));
            assert!(mc.stats().used_bytes < 512 << 10, "{}", mc.stats());
            assert_eq!(mc.stats().bytes_allocated, round * 100 * 19 * NODE_BYTES as u64);
            mc.compact();
        }
        assert!(
            kept.get_ref(mc).chunks(9).all(|part| part.iter().map(|node| node.value).eq([1, 1, 1, 2, 2, 2, 3, 3, 3]))
        );
    });
}

#[test]
fn a_second_stay_has_the_barrier() {
    let heap = heap("verify");
    heap.enter(|mc| {
        let old = mc.root(Node::leaf(mc, 0));
        mc.collect();
        heap.enter(|again| old.get(again).left.set(Some(Node::leaf(again, 1))));
        mc.collect_minor();
        assert!(Node::values(old.get(mc)).eq(0..2));
    });
}

#[test]
fn reserving_finds_only_the_room_that_there_is() {
    let heap = exact_heap("max-heap=8M");
    heap.enter(|mc| {
        heap.enter(|again| {
            assert!(again.reserve(6 << 20).is_ok());
            again.alloc_slice(vec![0u8; 6 << 20]);
            assert!(again.reserve(6 << 20).is_err());
        });
        assert!(mc.reserve(6 << 20).is_ok());
    });
}

#[test]
fn a_panic_ends_the_second_stay() {
    let heap = exact_heap("verify");
    heap.enter(|mc| {
        panic_message(|| heap.enter(|_| panic!("inside twice")));
        mc.collect();
        assert_eq!(mc.stats().major_collections, 1);
    });
}

#[test]
fn a_heaps_statistics_are_read_from_anywhere_without_collecting() {
    let heap = exact_heap("nursery=64K");
    heap.enter(|mc| _ = Node::list(mc, 10_000));
    let stats = heap.stats();
    assert_eq!((stats.bytes_allocated, pauses(stats)), (10_000 * NODE_BYTES as u64, 0));
    heap.enter(|_| Heap::new().enter(|_| assert_eq!(heap.stats().minor_collections, 1)));
}
