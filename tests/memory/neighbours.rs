//! A costly table is not rescanned for writes to what shares its card, and misses none of its own.

use super::rescanning::rescanned;
use tenure::{Gc, GcCell, GcRefCell, Mutator, Root, Trace};
use tenure_tests::exact_heap;

const LEN: usize = 4096;
const TABLE_BYTES: usize = LEN * size_of::<usize>();
const CARD_BYTES: usize = 256;

type Item<'gc> = Option<Gc<'gc, u64>>;
type Slot<'gc> = GcCell<Item<'gc>>;

#[derive(Trace, Clone, Copy)]
struct Pair<'gc> {
    table: Gc<'gc, GcRefCell<Vec<Item<'gc>>>>,
    hot: Gc<'gc, Slot<'gc>>,
}

fn pair(mc: &Mutator, len: usize) -> Pair<'_> {
    Pair { table: mc.alloc(GcRefCell::new(vec![None; len])), hot: mc.alloc(Slot::default()) }
}

fn share_a_card<A, B>(a: &A, b: &B) -> bool {
    std::ptr::from_ref(a).addr() / CARD_BYTES == std::ptr::from_ref(b).addr() / CARD_BYTES
}

fn in_each_heap(test: impl Fn(&mut Mutator)) {
    ["verify, workers=1", "verify, workers=3, force-parallel"]
        .iter()
        .for_each(|options| exact_heap(options).enter(&test));
}

/// Checks that `write`, once it has been seen, has no table rescanned.
#[track_caller]
fn assert_spares_tables(mc: &mut Mutator, write: impl Fn(&Mutator, u64)) {
    for round in 0..5 {
        (0..10).for_each(|_| write(mc, round));
        let bytes = rescanned(mc);
        assert!(round == 0 || bytes < TABLE_BYTES / 4, "{bytes} bytes in round {round}");
    }
}

fn check_pairs(mc: &mut Mutator, pairs: &Root<Vec<Pair<'static>>>) {
    let all = pairs.get_ref(mc);
    assert!(all.iter().any(|one| all.iter().any(|other| share_a_card(&*one.table, &*other.hot))));
    assert_spares_tables(mc, |mc, round| pairs.get_ref(mc).iter().for_each(|pair| pair.hot.set(Some(mc.alloc(round)))));
    for index in 0..pairs.get_ref(mc).len() {
        // The card is dirty before the table is written.
        let Pair { table, hot } = pairs.get_ref(mc)[index];
        hot.set(Some(mc.alloc(1)));
        table.borrow_mut()[7] = Some(mc.alloc(2));
        assert_eq!(rescanned(mc) / TABLE_BYTES, 1);
        let Pair { table, hot } = pairs.get_ref(mc)[index];
        assert_eq!((*hot.get().unwrap(), *table.borrow()[7].unwrap()), (1, 2));
    }
}

#[test]
fn a_table_in_a_cell_is_spared() {
    in_each_heap(|mc| {
        let pairs = mc.root(Vec::from_iter((0..8).map(|_| pair(mc, LEN))));
        mc.collect();
        check_pairs(mc, &pairs);
    });
}

#[test]
fn a_table_that_grew_when_it_was_old_is_spared() {
    in_each_heap(|mc| {
        let pairs = mc.root(Vec::from_iter((0..8).map(|_| pair(mc, 0))));
        mc.collect();
        pairs.get_ref(mc).iter().for_each(|pair| pair.table.borrow_mut().resize(LEN, None));
        check_pairs(mc, &pairs);
    });
}

#[test]
fn a_table_that_compaction_moved_is_spared() {
    in_each_heap(|mc| {
        let spacer = |_| mc.alloc([0u8; 1000]);
        let spaced = (0..8).map(|_| pair(mc, LEN)).map(|pair| (pair.table, spacer(()), pair.hot, spacer(())));
        let spaced = mc.root(Vec::from_iter(spaced));
        mc.collect();
        let pairs = mc.root(Vec::from_iter(spaced.get_ref(mc).iter().map(|&(table, _, hot, _)| Pair { table, hot })));
        drop(spaced);
        mc.compact();
        check_pairs(mc, &pairs);
    });
}

#[test]
fn a_table_that_was_promoted_in_place_is_spared() {
    in_each_heap(|mc| {
        let table = || mc.alloc_pinned(GcRefCell::new(vec![None; LEN]));
        let pairs = (0..8).map(|_| Pair { table: table(), hot: mc.alloc_pinned(Slot::default()) });
        let pairs = mc.root(Vec::from_iter(pairs));
        mc.collect_minor();
        assert!(mc.stats().bytes_copied == 0 && mc.stats().bytes_promoted > 0);
        check_pairs(mc, &pairs);
    });
}

#[test]
fn an_array_is_spared_at_both_ends() {
    in_each_heap(|mc| {
        let array = || mc.alloc_slice(vec![Slot::default(); LEN / 3]);
        let all = mc.root(Vec::from_iter((0..4).map(|_| (mc.alloc(Slot::default()), array()))));
        mc.collect();
        for end in [0, LEN / 3 - 1] {
            assert!(
                all.get_ref(mc).iter().any(|one| all.get_ref(mc).iter().any(|it| share_a_card(&*one.0, &it.1[end])))
            );
            assert_spares_tables(mc, |mc, _| all.get_ref(mc).iter().for_each(|(hot, _)| hot.set(None)));
            all.get_ref(mc).iter().for_each(|(_, array)| array[end].set(Some(mc.alloc(5))));
            mc.collect_minor();
            assert!(all.get_ref(mc).iter().all(|(_, array)| *array[end].get().unwrap() == 5));
        }
    });
}

#[test]
fn a_table_whose_cells_lie_among_hot_ones_outside_the_heap_is_spared() {
    assert_spares_table_of_boxes(1);
}

#[test]
fn a_table_that_comes_to_each_card_several_times_is_spared() {
    assert_spares_table_of_boxes(3);
}

/// The table takes its boxes in `passes` over the order in which they were made.
fn assert_spares_table_of_boxes(passes: usize) {
    in_each_heap(|mc| {
        let mut boxes = Vec::from_iter((0..LEN).map(|index| (index, Box::<Slot>::default(), Box::<Slot>::default())));
        boxes.sort_by_key(|(index, ..)| index % passes);
        let (cold, mut hot): (Vec<_>, Vec<_>) = boxes.into_iter().map(|(_, cold, hot)| (cold, hot)).unzip();
        let near = (0..LEN).filter(|&index| share_a_card(&*cold[index], &*hot[index]));
        let near = Vec::from_iter(near.step_by(100).take(5));
        assert_eq!(near.len(), 5);
        let hot = mc.root(Vec::from_iter(near.iter().rev().map(|&index| mc.alloc(hot.remove(index)))));
        let cold = mc.root(mc.alloc(cold));
        mc.collect();
        // One rescan teaches the heap about all of the table's cards.
        assert_spares_tables(mc, |mc, round| hot.get_ref(mc)[round as usize].set(Some(mc.alloc(round))));
        for index in near {
            hot.get_ref(mc).iter().for_each(|hot| hot.set(Some(mc.alloc(1))));
            cold.get(mc)[index].set(Some(mc.alloc(2)));
            mc.collect_minor();
            assert_eq!(*cold.get(mc)[index].get().unwrap(), 2);
            assert!(hot.get_ref(mc).iter().all(|hot| *hot.get().unwrap() == 1));
        }
    });
}

#[test]
fn writes_that_would_cost_more_than_a_rescan_disarm_the_card() {
    in_each_heap(|mc| {
        let pairs = mc.root(Vec::from_iter((0..8).map(|_| pair(mc, LEN))));
        mc.collect();
        check_pairs(mc, &pairs);
        for pair in pairs.get_ref(mc) {
            (0..2 * TABLE_BYTES).for_each(|_| pair.hot.set(None));
        }
        assert!(rescanned(mc) > TABLE_BYTES);
        check_pairs(mc, &pairs);
    });
}
