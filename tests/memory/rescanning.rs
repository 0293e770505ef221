//! What the statistics count as rescanned.

use crate::{MIB, make_garbage};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;
use tenure::{Gc, GcCell, GcRefCell, Mutator, Stats};
use tenure_tests::exact_heap;

const LEN: usize = 10_000;
const CARD_BYTES: usize = 256;
const WORD: usize = size_of::<usize>();

/// The bytes that a minor collection rescans now.
pub(super) fn rescanned(mc: &mut Mutator) -> usize {
    let before = mc.stats().bytes_rescanned;
    mc.collect_minor();
    (mc.stats().bytes_rescanned - before) as usize
}

/// Checks the cost of a write to a root, and to an old object, that holds `$table`.
macro_rules! assert_costs {
    ($bytes:expr, |$item:ident| $table:expr) => {
        for options in ["workers=1", "workers=3, force-parallel"] {
            exact_heap(options).enter(|mc| {
                let ($item, expected) = (mc.alloc(0u64), $bytes..$bytes + CARD_BYTES + 128);
                let (mut root, object) = (mc.root($table), mc.root(mc.alloc(GcRefCell::new($table))));
                mc.collect();
                assert_eq!(rescanned(mc), 0);
                root.get_mut(mc);
                let in_root = rescanned(mc);
                drop(object.get(mc).borrow_mut());
                let in_object = rescanned(mc);
                assert!(expected.contains(&in_root) && expected.contains(&in_object), "{in_root} and {in_object}");
            });
        }
    };
}

#[test]
fn each_element_of_a_written_container_counts_once() {
    assert_costs!(LEN * WORD, |item| vec![item; LEN]);
    assert_costs!(LEN * WORD, |item| vec![item; LEN].into_boxed_slice());
    assert_costs!(LEN * WORD, |item| VecDeque::from(vec![item; LEN]));
    assert_costs!(LEN * WORD, |item| HashMap::<_, _>::from_iter((0..LEN).map(|key| (key, item))));
    assert_costs!(LEN * WORD, |item| BTreeMap::from_iter((0..LEN).map(|key| (key, item))));
    assert_costs!(LEN * 2 * WORD, |item| vec![Box::new(item); LEN]);
    assert_costs!(LEN * 5 * WORD, |item| vec![vec![item; 2]; LEN]);
}

#[test]
fn buffers_without_pointers_count_nothing() {
    assert_costs!(WORD, |item| (item, vec![0u64; LEN], "text".repeat(LEN)));
}

#[test]
fn a_chain_too_deep_for_the_stack_counts_in_full() {
    #[derive(tenure::Trace)]
    struct Chain<'gc>(Gc<'gc, u64>, Option<Box<Chain<'gc>>>);
    assert_costs!(1000 * 2 * WORD, |item| (0..1000).fold(Chain(item, None), |rest, _| Chain(item, Some(rest.into()))));
}

#[test]
fn a_large_array_counts_only_its_dirty_cards() {
    exact_heap("").enter(|mc| {
        let array = mc.root(mc.alloc_slice(vec![GcCell::new(None::<Gc<u64>>); LEN]));
        assert!(rescanned(mc) < 256, "promoting is not rescanning");
        mc.collect();
        [1000, 2000, 3000].into_iter().for_each(|index| array.get(mc)[index].set(None));
        assert_eq!(rescanned(mc), 3 * CARD_BYTES);
    });
}

#[test]
fn each_pause_reports_its_part() {
    exact_heap("").enter(|mc| {
        let (sender, pauses) = std::sync::mpsc::channel();
        mc.on_collection(move |collection| sender.send(collection.bytes_rescanned).unwrap());
        let cell = mc.root(mc.alloc(GcCell::new(None::<Gc<u64>>)));
        mc.collect();
        cell.get(mc).set(None);
        assert_eq!(rescanned(mc), CARD_BYTES);
        assert_eq!(pauses.try_iter().last(), Some(CARD_BYTES));
        assert!(mc.stats().to_string().contains(" B rescanned"));
    });
}

/// Fills a rooted vector, with garbage between the insertions.
fn fill_table(options: &str, len: u64) -> Stats {
    exact_heap(options).enter(|mc| {
        let mut table = mc.root(Vec::<Gc<u64>>::new());
        for value in 0..len {
            table.get_mut(mc).push(mc.alloc(value));
            make_garbage(mc, 1024);
        }
        mc.stats()
    })
}

#[test]
fn filling_a_table_rescans_less_than_it_allocates() {
    let stats = fill_table("", 1_000_000);
    assert!(stats.bytes_rescanned < stats.bytes_allocated / 3, "{stats}");
}

#[test]
fn a_table_that_no_pause_can_split_raises_the_goal_and_keeps_the_nursery() {
    let stats = fill_table("max-pause=50us", 300_000);
    assert!(stats.raised_pause_goal.is_some_and(|goal| goal > Duration::from_micros(50)), "{stats}");
    assert!(stats.nursery_bytes >= MIB, "{stats}");
}
