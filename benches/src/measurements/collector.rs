//! What the collector spends on each object, and what the slow paths that feed it cost.

mod trees;

use super::repeat::{REPEATS, repeat};
use super::{Measurement, Profile};
use crate::callgrind;
use anyhow::Result;
use std::hint::black_box;
use tenure::{Gc, GcCell, GcRefCell, Heap, Mutator, Stats, Trace};
use trees::{LEAVES, NODES, Struct};

pub const MEASUREMENT: Measurement = Measurement {
    name: "collector",
    about: "Instructions per object or operation of the collector's own work, with one worker and without LTO",
    profile: Profile::NoLto,
    run,
};

/// Enough to average out the work that only some collections do.
const EMPTY_COLLECTIONS: u64 = 1024;

/// What a case's count is divided by.
enum Per {
    Each(u64),
    /// A turn of [`repeat`], whose own cost is subtracted.
    Repeat,
}

type Case = (&'static str, Per, fn(&mut Mutator));

/// The first gives the cost of [`repeat`].
const CASES: &[Case] = &[
    ("The loop alone", Per::Repeat, |_| repeat(0usize, |word| word)),
    ("Copy a bitmap struct", Per::Each(NODES), |mc| copy(mc.root(trees::of_structs(mc)), mc)),
    ("Copy a pair of enum values", Per::Each(NODES), |mc| copy(mc.root(trees::of_pairs(mc)), mc)),
    ("Promote an aged bitmap struct", Per::Each(NODES), promote),
    ("Promote a young object from a dirty card", Per::Each(LEAVES), promote_from_cards),
    ("Mark a bitmap struct", Per::Each(NODES), |mc| mark(mc.root(trees::of_structs(mc)), mc)),
    ("Mark a pair of enum values", Per::Each(NODES), |mc| mark(mc.root(trees::of_pairs(mc)), mc)),
    ("Mark an object that owns a `Vec<Gc>`", Per::Each(NODES), |mc| mark(mc.root(trees::of_owners(mc)), mc)),
    ("Allocate and drop an object with a destructor", Per::Repeat, allocate_and_drop),
    ("First write to a clean card", Per::Repeat, write_to_clean_cards),
    ("`borrow_mut` of a `GcRefCell<Vec>` on a dirty old object", Per::Repeat, borrow_mut),
    ("An empty minor collection", Per::Each(EMPTY_COLLECTIONS), collect_nothing),
];

fn run() -> Result<()> {
    let heap = || Heap::builder().workers(1).build().expect("the options are valid");
    let counts = callgrind::count_each(CASES, |(_, _, case)| heap().enter(case))?;
    for ((name, per, _), &count) in CASES.iter().zip(&counts).skip(1) {
        let each = match *per {
            Per::Each(units) => count as f64 / units as f64,
            Per::Repeat => (count as f64 - counts[0] as f64) / f64::from(REPEATS),
        };
        println!("- {name}: {each:.1}");
    }
    Ok(())
}

/// What the statistics say that some collections did. A case states all of it, so other work fails the case.
#[derive(Debug, Default, PartialEq)]
struct Work {
    minors: u64,
    majors: u64,
    bytes_copied: u64,
    bytes_promoted: u64,
    objects_dropped: u64,
}

/// Counts `part`, which must do exactly the `expected` work. Returns by how much it raised `counter`.
#[track_caller]
fn count(mc: &mut Mutator, part: fn(&mut Mutator), expected: Work, counter: fn(&Stats) -> u64) -> u64 {
    let before = mc.stats();
    callgrind::counted(|| part(mc));
    let after = mc.stats();
    let work = Work {
        minors: after.minor_collections - before.minor_collections,
        majors: after.major_collections - before.major_collections,
        bytes_copied: after.bytes_copied - before.bytes_copied,
        bytes_promoted: after.bytes_promoted - before.bytes_promoted,
        objects_dropped: after.objects_dropped - before.objects_dropped,
    };
    assert_eq!(work, expected);
    counter(&after) - counter(&before)
}

/// Makes all that was allocated old, and leaves every card clean.
fn make_old(mc: &mut Mutator) {
    mc.collect();
    mc.collect();
    let stats = mc.stats();
    assert_eq!(stats.old.live_bytes as u64, stats.bytes_allocated, "not everything is old");
}

/// The cards written since the last collection, which only a collection reports.
fn dirty_cards(mc: &mut Mutator) -> u64 {
    let before = mc.stats().cards_scanned;
    mc.collect_minor();
    mc.stats().cards_scanned - before
}

fn copy<R>(_tree: R, mc: &mut Mutator) {
    let work = Work { minors: 1, bytes_copied: mc.stats().bytes_allocated, ..Work::default() };
    assert_eq!(count(mc, Mutator::collect_minor, work, |stats| stats.objects_scanned), NODES);
}

/// A minor collection that copies `bytes` to the old generation.
fn promotion_of(bytes: u64) -> Work {
    Work { minors: 1, bytes_copied: bytes, bytes_promoted: bytes, ..Work::default() }
}

fn promote(mc: &mut Mutator) {
    let _tree = mc.root(trees::of_structs(mc));
    mc.collect_minor();
    let work = promotion_of(mc.stats().bytes_allocated);
    assert_eq!(count(mc, Mutator::collect_minor, work, |stats| stats.objects_scanned), NODES);
}

fn promote_from_cards(mc: &mut Mutator) {
    fn extend_leaves<'gc>(mc: &'gc Mutator, node: Gc<'gc, Struct<'gc>>) {
        match (node.left.get(), node.right.get()) {
            (Some(left), Some(right)) => [left, right].into_iter().for_each(|child| extend_leaves(mc, child)),
            _ => node.left.set(Some(mc.alloc(Struct::default()))),
        }
    }

    let tree = mc.root(trees::of_structs(mc));
    make_old(mc);
    let old_bytes = mc.stats().bytes_allocated;
    extend_leaves(mc, tree.get(mc));
    let work = promotion_of(mc.stats().bytes_allocated - old_bytes);
    assert!(count(mc, Mutator::collect_minor, work, |stats| stats.cards_scanned) > 0, "no card was dirty");
}

fn mark<R>(_tree: R, mc: &mut Mutator) {
    make_old(mc);
    let work = Work { majors: 1, ..Work::default() };
    assert_eq!(count(mc, Mutator::collect, work, |stats| stats.objects_scanned), NODES);
}

fn allocate_and_drop(mc: &mut Mutator) {
    let shared: &Mutator = mc;
    // An empty string has a destructor, and keeps `malloc` out of the count.
    repeat(shared.alloc(String::new()), move |_| shared.alloc(String::new()));
    let work = Work { minors: 1, objects_dropped: u64::from(REPEATS) + 1, ..Work::default() };
    assert_eq!(count(mc, Mutator::collect_minor, work, |stats| stats.objects_scanned), 0);
}

/// Bigger than a card, so that no two links have their cells on the same one.
#[derive(Trace, Default)]
struct Link<'gc> {
    next: GcCell<Option<Gc<'gc, Link<'gc>>>>,
    padding: [u64; 32],
}

fn write_to_clean_cards(mc: &mut Mutator) {
    let last = mc.alloc(Link::default());
    let first = (1..REPEATS).fold(last, |next, _| mc.alloc(Link { next: GcCell::new(Some(next)), ..Link::default() }));
    last.next.set(Some(first));
    let ring = mc.root(first);
    make_old(mc);
    assert_eq!(dirty_cards(mc), 0);
    let mut link = ring.get(mc);
    repeat(0usize, move |word| {
        link = link.next.replace(Some(link)).expect("the ring is closed");
        word
    });
    assert_eq!(dirty_cards(mc), u64::from(REPEATS), "not every write was the first to its card");
}

fn borrow_mut(mc: &mut Mutator) {
    let cell = mc.root(mc.alloc(GcRefCell::new(vec![mc.alloc(0usize)])));
    make_old(mc);
    // The first borrow dirties the card, and is not counted.
    drop(cell.get(mc).borrow_mut());
    repeat(cell.get(mc), |cell| {
        let _guard = cell.borrow_mut();
        // Or the optimizer could cancel the borrow against its end.
        black_box(());
        cell
    });
    assert_eq!(dirty_cards(mc), 1, "the object was not old");
}

fn collect_nothing(mc: &mut Mutator) {
    // The first collection sets the collector up.
    mc.collect_minor();
    let collect = |mc: &mut Mutator| (0..EMPTY_COLLECTIONS).for_each(|_| mc.collect_minor());
    let work = Work { minors: EMPTY_COLLECTIONS, ..Work::default() };
    assert_eq!(count(mc, collect, work, |stats| stats.objects_scanned), 0);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases' assertions need no valgrind, so a change in the library that voids one is caught here.
    #[test]
    fn each_case_does_the_work_that_it_names() {
        for (name, _, case) in CASES {
            println!("{name}");
            Heap::builder().workers(1).ignore_env().build().unwrap().enter(case);
        }
    }
}
