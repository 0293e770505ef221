//! What the operations that a program repeats most cost it.

use super::repeat::{REPEATS, repeat};
use super::{Measurement, Profile};
use crate::callgrind;
use anyhow::Result;
use std::hint::black_box;
use tenure::{Gc, GcCell, Heap, Mutator, Trace};

pub const MEASUREMENT: Measurement = Measurement {
    name: "instructions",
    about: "Instructions per operation on a `Local` heap, called from another crate without LTO",
    profile: Profile::NoLto,
    run,
};

type Case = (&'static str, fn(&Heap));

/// The first is subtracted from the others.
const CASES: &[Case] = &[
    ("The loop alone", |_| repeat(0usize, |word| word)),
    ("Allocate a two-pointer node", allocate),
    ("`GcCell::set` on a young object", set_young),
    ("`GcCell::set` on a dirty old object", set_old),
    ("Make and drop a root", root),
    ("Poll a safepoint", poll),
    ("`enter` and leave", enter),
    ("The same inside that heap", |heap| heap.enter(|_| enter(heap))),
    ("The same inside another heap", |heap| Heap::new().enter(|_| enter(heap))),
];

fn run() -> Result<()> {
    let counts = callgrind::count_each(CASES, |(_, case)| case(&Heap::new()))?;
    let each = |count: u64| count as f64 / f64::from(REPEATS);
    for ((name, _), &count) in CASES.iter().zip(&counts).skip(1) {
        println!("- {name}: {:.1}", each(count) - each(counts[0]));
    }
    println!("- The loop's own, already subtracted: {:.1}", each(counts[0]));
    Ok(())
}

#[derive(Trace, Default)]
struct Pair<'gc> {
    left: GcCell<Option<Gc<'gc, Pair<'gc>>>>,
    right: GcCell<Option<Gc<'gc, Pair<'gc>>>>,
}

fn allocate(heap: &Heap) {
    heap.enter(|mc| {
        let mc: &Mutator = mc;
        repeat(mc.alloc(Pair::default()), move |child| {
            mc.alloc(Pair { left: GcCell::new(Some(child)), right: GcCell::new(Some(child)) })
        });
    });
}

fn point_to_itself<'gc>(pair: Gc<'gc, Pair<'gc>>) -> Gc<'gc, Pair<'gc>> {
    pair.left.set(Some(pair));
    pair
}

fn set_young(heap: &Heap) {
    heap.enter(|mc| repeat(mc.alloc(Pair::default()), point_to_itself));
}

fn set_old(heap: &Heap) {
    heap.enter(|mc| {
        let pair = mc.root(mc.alloc(Pair::default()));
        mc.collect();
        mc.collect();
        let cards = mc.stats().cards_scanned;
        // The first write dirties the card, and is not counted.
        repeat(point_to_itself(pair.get(mc)), point_to_itself);
        mc.collect_minor();
        assert!(mc.stats().cards_scanned > cards, "the object was not old");
    });
}

fn root(heap: &Heap) {
    heap.enter(|mc| {
        let mc: &Mutator = mc;
        repeat(mc.alloc(Pair::default()), move |pair| {
            let _root = mc.root(pair);
            // Or the optimizer could cancel the making against the dropping.
            black_box(());
            pair
        });
    });
}

fn poll(heap: &Heap) {
    heap.enter(|mc| {
        repeat(0usize, move |word| {
            mc.safepoint();
            word
        });
    });
}

fn enter(heap: &Heap) {
    // The body is opaque, or the optimizer could cancel entering against leaving.
    repeat(0usize, move |word| {
        heap.enter(|_| black_box(()));
        word
    });
}
