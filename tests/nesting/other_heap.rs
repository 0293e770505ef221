//! Entering a heap inside another one.

use crate::pauses;
use std::time::Duration;
use tenure::{CollectionCause, Gc, GcCell, GcRefCell, Heap, Mutator, Weak, WeakMap, foreign::ToggleRoot};
use tenure_tests::{Link, Node, exact_heap, heap, panic_message, through_every_collection};

#[test]
fn the_inner_heap_collects_and_the_outer_one_waits() {
    let (first, second) = (heap("verify, stress=compact"), heap("verify"));
    first.enter(|outer| {
        let (list, before) = (Node::list(outer, 3), pauses(outer.stats()));
        second.enter(|inner| {
            let kept = inner.root(Node::list(inner, 9));
            through_every_collection(inner, |inner| assert!(Node::values(kept.get(inner)).eq(0..9)));
        });
        assert!(Node::values(list).eq(0..3));
        second.enter(|inner| {
            let mut try_to_collect = || {
                outer.safepoint();
                outer.outside(|| ());
                assert!(!outer.wants_safepoint() && !outer.collect_for(Duration::from_secs(1)));
                outer.collect();
            };
            try_to_collect();
            inner.outside(try_to_collect);
        });
        assert_eq!(pauses(outer.stats()), before);
        assert!(outer.wants_safepoint());
    });
}

#[test]
fn the_barrier_serves_every_heap_that_the_thread_is_in() {
    fn write<'gc>(mc: &'gc Mutator, (node, links): (Gc<'gc, Node<'gc>>, Gc<'gc, Vec<Link<'gc>>>)) {
        node.left.set(Some(Node::leaf(mc, 1)));
        links[0].set(Some(Node::leaf(mc, 2)));
    }

    let heaps = [(); 3].map(|()| heap("verify"));
    let roots = heaps.each_ref().map(|heap| {
        heap.enter(|mc| {
            let root = mc.root((Node::leaf(mc, 0), mc.alloc(vec![Link::new(None)])));
            mc.collect();
            root
        })
    });
    heaps[0].enter(|first| {
        let of_first = roots[0].get(first);
        heaps[1].enter(|second| {
            let of_second = roots[1].get(second);
            heaps[2].enter(|third| {
                write(first, of_first);
                write(third, roots[2].get(third));
                third.outside(|| write(second, of_second));
            });
        });
    });
    for (heap, root) in heaps.iter().zip(&roots) {
        heap.enter(|mc| {
            mc.collect_minor();
            let (node, links) = root.get(mc);
            assert_eq!([node.left.get(), links[0].get()].map(|node| node.unwrap().value), [1, 2]);
        });
    }
}

#[test]
fn a_cells_growth_counts_in_its_own_heap() {
    let (first, second) = (exact_heap(""), exact_heap(""));
    first.enter(|outer| {
        let buffer = outer.alloc(GcRefCell::new(Vec::<u8>::new()));
        second.enter(|_| buffer.borrow_mut().reserve(1 << 20));
    });
    assert_eq!([first, second].map(|heap| heap.stats().owned_bytes >> 20), [1, 0]);

    let (first, second) = (exact_heap(""), exact_heap(""));
    first.enter(|outer| {
        let lines = outer.alloc(GcRefCell::new(Vec::new()));
        second.enter(|inner| {
            (0..1000).for_each(|_| lines.borrow_mut().push("x".repeat(10_000)));
            assert!(!inner.wants_safepoint());
        });
        assert!(outer.wants_safepoint());
    });
}

#[test]
fn the_outer_heaps_guards_are_neither_made_nor_read() {
    let (first, second) = (heap("verify"), heap("verify"));
    first.enter(|outer| {
        let number = outer.alloc(7u8);
        let (mut root, handle, pin) = (outer.root(number), outer.handle(number), outer.pin(number));
        let (weak, toggle) = (outer.weak_handle(number), ToggleRoot::new(outer, number, || true));
        let mut refuse_all = || {
            let messages = [
                panic_message(|| outer.root(number)),
                panic_message(|| outer.handle(number)),
                panic_message(|| outer.weak_handle(number)),
                panic_message(|| outer.pin(number)),
                panic_message(|| ToggleRoot::new(outer, number, || true)),
                panic_message(|| root.get(outer)),
                panic_message(|| root.get_ref(outer)),
                panic_message(|| root.set(outer, number)),
                panic_message(|| root.duplicate(outer)),
                panic_message(|| handle.get(outer)),
                panic_message(|| pin.get(outer)),
                panic_message(|| weak.upgrade(outer)),
                panic_message(|| toggle.get(outer)),
                panic_message(|| first.enter(|_| ())),
            ];
            assert!(messages.iter().all(|message| message.contains("inside")), "{messages:#?}");
        };
        second.enter(|inner| {
            refuse_all();
            inner.outside(&mut refuse_all);
            inner.outside(|| Heap::new().enter(|_| refuse_all()));
        });
        let spare = root.duplicate(outer);
        second.enter(|_| {
            panic_message(|| spare.into_inner(outer));
            drop((handle, pin));
        });
        assert_eq!(*root.get(outer), 7);
    });
}

#[test]
fn what_goes_by_the_state_of_a_heap_refuses_the_other_mutator() {
    heap("verify").enter(|outer| {
        heap("verify").enter(|inner| {
            let (map, key) = (WeakMap::<u8, u8>::new(inner), inner.alloc(1u8));
            let messages = [
                panic_message(|| inner.pin(outer.alloc(1u8))),
                panic_message(|| map.insert(outer, key, 2)),
                panic_message(|| map.iter(outer).count()),
            ];
            assert!(messages.iter().all(|message| message.contains("belongs to another heap")), "{messages:#?}");
            assert_eq!(Weak::new(inner, key).upgrade(outer).as_deref(), Some(&1));
        });
    });
}

#[test]
fn garbage_may_mix_heaps() {
    // The second starts a marking in slices while it has unlisted objects.
    for options in ["", "stress=incremental", "stress=major"] {
        let (first, second) = (heap(&format!("verify, {options}")), heap(&format!("verify, {options}")));
        for _ in 0..200 {
            first.enter(|outer| {
                second.enter(|inner| {
                    let (one, two) = (outer.alloc(1u64), inner.alloc(2u64));
                    for mc in [&*outer, &*inner] {
                        mc.alloc(vec![one, two]);
                        mc.alloc_pinned(vec![one, two]);
                        mc.alloc_slice([[one, two]; 2000]);
                    }
                });
            });
        }
        assert!([first, second].iter().all(|heap| pauses(heap.stats()) > 10));
    }
}

/// Keeps `bytes` more in a list, with safepoints.
fn grow(mc: &mut Mutator, head: &mut tenure::Root<Gc<'static, Node<'static>>>, bytes: usize) {
    for _ in 0..bytes / tenure_tests::NODE_BYTES {
        head.set(mc, Node::branch(mc, head.get(mc).value + 1, Some(head.get(mc)), None));
        mc.safepoint();
    }
}

#[test]
fn a_heap_whose_objects_all_survive_goes_back_to_its_nursery_once() {
    let (first, second) = (exact_heap(""), exact_heap(""));
    let mut head = second.enter(|mc| mc.root(Node::leaf(mc, 0)));
    second.enter(|mc| grow(mc, &mut head, 16 << 20));
    let before = second.stats();
    first.enter(|_| second.enter(|mc| grow(mc, &mut head, 16 << 20)));
    let after = second.stats();
    assert_eq!(after.count(tenure::CollectionKind::Major, CollectionCause::Nesting), 1);
    assert!(after.bytes_copied > before.bytes_copied + (8 << 20), "{after}");
    second.enter(|mc| assert!(Node::values(head.get(mc)).eq((0..=head.get(mc).value).rev())));
}

#[test]
fn a_heap_that_is_entered_from_two_places_in_turn_does_not_search_the_same_young_objects_for_ever() {
    let (first, second) = (exact_heap(""), exact_heap("nursery=4M"));
    let (list, count) = second.enter(|mc| (mc.root(Node::list(mc, 10_000)), mc.root(mc.alloc(GcCell::new(0)))));
    let call = || second.enter(|mc| count.get(mc).set(count.get(mc).get() + 1));
    let mut collections = Vec::new();
    for rounds in [20, 100] {
        for _ in 0..rounds {
            first.enter(|_| call());
            call();
        }
        collections.push(second.stats().count(tenure::CollectionKind::Minor, CollectionCause::Nesting));
    }
    assert_eq!(collections, [2, 2]);
    second.enter(|mc| assert_eq!((Node::values(list.get(mc)).count(), count.get(mc).get()), (10_000, 240)));
}

#[test]
fn nor_does_it_search_a_big_table_for_long_that_was_written_once() {
    let (first, second) = (exact_heap(""), exact_heap(""));
    let _table = second.enter(|mc| {
        let table = mc.root(mc.alloc(GcRefCell::new(vec![None::<Gc<u8>>; 100_000])));
        mc.collect();
        table.get(mc).borrow_mut()[0] = None;
        table
    });
    for _ in 0..8 {
        first.enter(|_| second.enter(|_| ()));
        second.enter(|_| ());
    }
    assert_eq!(second.stats().minor_collections, 1);
}
