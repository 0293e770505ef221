//! Many roots during a cycle.

use crate::{in_tiny_slices, run_markings};
use tenure::{CollectionCause, CollectionKind, Gc, GcCell};
use tenure_tests::{Node, exact_heap};

#[test]
fn no_slice_scans_all_the_roots() {
    exact_heap("stress=incremental").enter(|mc| {
        let target = Node::leaf(mc, 7);
        let roots: Vec<_> = (0..10_000).map(|_| (mc.root(target), mc.handle(target))).collect();
        mc.collect();
        let (start, mut most) = (mc.stats().roots_scanned, 0);
        let mut before = start;
        run_markings(mc, 2, |mc| {
            most = most.max(mc.stats().roots_scanned - before);
            before = mc.stats().roots_scanned;
        });
        assert!(most <= 1024 && mc.stats().roots_scanned - start >= 40_000, "a slice scanned {most} roots");
        assert!(roots.iter().all(|(root, handle)| root.get(mc).value == 7 && handle.get(mc).value == 7));
    });
}

#[test]
fn a_target_survives_as_it_moves_between_roots_that_are_scanned_and_not() {
    in_tiny_slices(|mc| {
        let mut roots: Vec<_> = (0..1500).map(|_| mc.root(None::<Gc<Node>>)).collect();
        let (mut random, mut holder) = (fastrand::Rng::with_seed(1), 0);
        roots[holder].set(mc, Some(Node::list(mc, 20)));
        mc.collect();
        run_markings(mc, 12, |mc| {
            let list = roots[holder].get(mc).unwrap();
            assert!(Node::values(list).eq(0..20));
            if random.u8(..3) == 0 {
                roots[holder] = mc.root(None::<Gc<Node>>);
                holder = random.usize(..roots.len());
                roots[holder].set(mc, Some(list));
            }
        });
    });
}

#[test]
fn roots_come_and_go_while_their_pages_are_freed() {
    exact_heap("stress=incremental").enter(|mc| {
        let (mut roots, mut random) = (Vec::new(), fastrand::Rng::with_seed(1));
        run_markings(mc, 12, |mc| match random.u8(..40) {
            0 if roots.len() < 3000 => roots.extend((0..3000).map(|value| (value, mc.root(mc.alloc(value))))),
            1 => roots.truncate(roots.len() / 4),
            2 => {
                let dropped = roots.split_off(roots.len() / 2);
                mc.outside(|| drop(dropped));
            }
            _ => assert!(roots.iter().step_by(37).all(|(value, root)| *root.get(mc) == *value)),
        });
    });
}

#[test]
fn rooting_old_objects_makes_a_minor_collection_due() {
    exact_heap("max-pause=1ms").enter(|mc| {
        let target = mc.root(Node::leaf(mc, 0));
        mc.collect();
        let mut roots = Vec::new();
        while !mc.wants_safepoint() {
            roots.push(mc.root(target.get(mc)));
            assert!(roots.len() < 100_000);
        }
        mc.safepoint();
        assert_eq!(mc.stats().count(CollectionKind::Minor, CollectionCause::Writes), 1);
    });
}

#[test]
fn a_slice_empties_no_blocks_if_it_has_no_time_to_update_the_roots() {
    let moves_an_object = |root_count| {
        exact_heap("max-pause=1ms, compaction=always").enter(|mc| {
            let nodes: Vec<_> = (0..20_000).map(|value| Node::leaf(mc, value)).collect();
            let mut nodes = mc.root(nodes);
            let _roots: Vec<_> = (0..root_count).map(|value| mc.root(value)).collect();
            let slot = mc.root(mc.alloc(GcCell::new(None::<Gc<Node>>)));
            mc.collect();
            *nodes.get_mut(mc) = nodes.get_ref(mc).iter().copied().step_by(100).collect();
            let addresses =
                |mc: &tenure::Mutator| Vec::from_iter(nodes.get_ref(mc).iter().map(|&node| Gc::as_ptr(node).addr()));
            let (before, goal) = (addresses(mc), mc.stats().major_collections + 4);
            while mc.stats().major_collections < goal {
                slot.get(mc).set(Some(Node::list(mc, 100)));
                mc.report_growth(16 << 10);
                mc.safepoint();
            }
            addresses(mc) != before
        })
    };
    assert!(moves_an_object(1000) && !moves_an_object(120_000));
}
