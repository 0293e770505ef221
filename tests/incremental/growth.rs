//! A heap that grows under `max_pause`. The pause is so long that the clock has no say.

use std::collections::VecDeque;
use tenure::{Gc, Mutator, Root};
use tenure_tests::{NODE_BYTES, Node, exact_heap};

const MIB: usize = 1 << 20;
const OPTIONS: &str = "max-pause=1h, nursery=512K";

type List = Root<Gc<'static, Node<'static>>>;

fn new_list(mc: &Mutator) -> List {
    mc.root(Node::leaf(mc, 0))
}

/// Allocates `bytes` of nodes, adds those that `is_kept` picks to a list that counts down to zero, and calls
/// `safepoint` now and then.
fn grow(
    mc: &mut Mutator,
    list: &mut List,
    bytes: usize,
    is_kept: impl Fn(usize) -> bool,
    mut safepoint: impl FnMut(&mut Mutator),
) {
    for index in 0..bytes / NODE_BYTES {
        let head = list.get(mc);
        let node = Node::branch(mc, head.value + 1, Some(head), None);
        if is_kept(index) {
            list.set(mc, node);
        }
        if index % 64 == 0 {
            safepoint(mc);
        }
    }
}

/// Checks the list, and returns its bytes.
fn checked_bytes(mc: &Mutator, list: &List) -> usize {
    let len = list.get(mc).value + 1;
    assert!(Node::values(list.get(mc)).eq((0..len).rev()));
    len as usize * NODE_BYTES
}

#[test]
fn what_all_survives_is_hardly_copied() {
    for options in ["workers=1", "workers=3, force-parallel"] {
        exact_heap(&format!("{OPTIONS}, verify, {options}")).enter(|mc| {
            let mut list = new_list(mc);
            grow(mc, &mut list, 12 * MIB, |_| true, Mutator::safepoint);
            let (live, stats) = (checked_bytes(mc, &list), mc.stats());
            assert!(stats.major_collections > 0 && stats.bytes_copied < 2 * MIB as u64, "{stats}");
            assert!(stats.used_bytes < live + MIB / 4 + MIB / 2, "{stats}");
        });
    }
}

#[test]
fn what_stays_in_place_during_a_marking_outlives_it() {
    exact_heap(&format!("{OPTIONS}, verify, stress=incremental")).enter(|mc| {
        let mut list = new_list(mc);
        while mc.stats().major_collections < 2 {
            grow(mc, &mut list, MIB / 2, |index| index % 100 != 0, |_| ());
            mc.safepoint();
        }
        let (live, stats) = (checked_bytes(mc, &list), mc.stats());
        assert!(stats.slices > 10 && stats.bytes_copied < live as u64 / 4, "{stats}");
    });
}

#[test]
fn blocks_stay_dense_however_survival_changes() {
    // Nearly all survives; then bursts in which all does alternate with ones in which little does.
    let patterns: [fn(usize) -> bool; 2] =
        [|index| index % 256 >= 20, |index| index * NODE_BYTES / MIB % 3 < 2 || index % 64 == 0];
    for is_kept in patterns {
        exact_heap(OPTIONS).enter(|mc| {
            let mut list = new_list(mc);
            grow(mc, &mut list, 48 * MIB, is_kept, Mutator::safepoint);
            let live = checked_bytes(mc, &list);
            assert!(mc.stats().old.mapped_bytes < live + live / 20, "{live} alive: {}", mc.stats());
        });
    }
}

#[test]
fn objects_age_again_once_they_die_after_one_collection() {
    exact_heap(OPTIONS).enter(|mc| {
        let mut list = new_list(mc);
        grow(mc, &mut list, 4 * MIB, |_| true, Mutator::safepoint);
        let mut window = mc.root(VecDeque::<Gc<Node>>::new());
        let mut promoted_by = |bytes: usize| {
            let before = mc.stats().bytes_promoted;
            for _ in 0..bytes / (32 * NODE_BYTES) {
                let nodes = Node::list(mc, 32);
                window.get_mut(mc).push_front(nodes);
                window.get_mut(mc).truncate(MIB / 2 / (32 * NODE_BYTES));
                mc.safepoint();
            }
            (mc.stats().bytes_promoted - before) as usize
        };
        assert!(promoted_by(32 * MIB) > 4 * MIB);
        assert!(promoted_by(32 * MIB) < 2 * MIB);
    });
}

#[test]
fn pauses_that_copy_take_no_memory_from_the_system() {
    exact_heap(OPTIONS).enter(|mc| {
        let (mut list, is_kept) = (new_list(mc), |index| index % 2 == 0);
        grow(mc, &mut list, 4 * MIB, is_kept, Mutator::safepoint);
        grow(mc, &mut list, 64 * MIB, is_kept, |mc| {
            let before = mc.wants_safepoint().then(|| mc.stats().mapped_bytes);
            mc.safepoint();
            assert!(before.is_none_or(|before| mc.stats().mapped_bytes <= before), "{}", mc.stats());
        });
        let (live, stats) = (checked_bytes(mc, &list), mc.stats());
        assert!(stats.bytes_copied > live as u64 && stats.mapped_bytes < live + 5 * MIB, "{stats}");
    });
}
