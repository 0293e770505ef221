//! How much longer a walk of a tree takes once collections have moved the tree.

use super::{Measurement, Profile};
use crate::statistics::median;
use anyhow::Result;
use std::time::Instant;
use tenure::{Gc, GcCell, GcRefCell, Heap, Mutator, Trace};

pub const MEASUREMENT: Measurement = Measurement {
    name: "walk",
    about: "The time to walk a tree after each of its two copies, against the time where it was built",
    profile: Profile::Release,
    run,
};

/// Two million nodes, which is more than a cache holds.
const DEPTH: u32 = 20;
const LEAVES: u64 = 1 << DEPTH;
const WALKS: usize = 7;

#[derive(Trace, Clone, Copy)]
enum Value<'gc> {
    Number(u64),
    Pair(Gc<'gc, Pair<'gc>>),
    List(Gc<'gc, List<'gc>>),
}

type Pair<'gc> = [GcCell<Value<'gc>>; 2];
type List<'gc> = GcRefCell<Vec<Value<'gc>>>;

type Build = fn(&Mutator, u32) -> Value<'_>;

const CASES: &[(&str, Build)] = &[
    ("Pairs of enum values, built top-down", pairs_top_down),
    ("Pairs of enum values, built bottom-up", pairs_bottom_up),
    ("`Vec`s of enum values, built top-down", lists_top_down),
];

fn pairs_top_down(mc: &Mutator, depth: u32) -> Value<'_> {
    let pair = mc.alloc([Value::Number(1); 2].map(GcCell::new));
    if depth > 0 {
        pair.iter().for_each(|child| child.set(pairs_top_down(mc, depth - 1)));
    }
    Value::Pair(pair)
}

fn pairs_bottom_up(mc: &Mutator, depth: u32) -> Value<'_> {
    let child = || GcCell::new(if depth > 0 { pairs_bottom_up(mc, depth - 1) } else { Value::Number(1) });
    Value::Pair(mc.alloc([child(), child()]))
}

fn lists_top_down(mc: &Mutator, depth: u32) -> Value<'_> {
    let list = mc.alloc(GcRefCell::new(vec![Value::Number(1); 2]));
    if depth > 0 {
        list.borrow_mut().fill_with(|| lists_top_down(mc, depth - 1));
    }
    Value::List(list)
}

fn sum(value: Value<'_>) -> u64 {
    match value {
        Value::Number(number) => number,
        Value::Pair(pair) => sum(pair[0].get()) + sum(pair[1].get()),
        Value::List(list) => list.borrow().iter().copied().map(sum).sum(),
    }
}

/// The median time of a walk, in milliseconds.
fn time_walk(tree: Value<'_>) -> f64 {
    let walk = |_| {
        let start = Instant::now();
        assert_eq!(sum(tree), 2 * LEAVES);
        start.elapsed().as_secs_f64() * 1e3
    };
    median((0..WALKS).map(walk)).expect("there are walks")
}

fn run() -> Result<()> {
    for (name, build) in CASES {
        // The tree must fit the nursery, or it would be promoted where it is.
        Heap::builder().options("nursery=512M").build()?.enter(|mc| {
            let tree = mc.root(build(mc, DEPTH));
            let (bytes, before) = (mc.stats().bytes_allocated, time_walk(tree.get(mc)));
            let [aged, old] = [1, 2].map(|copies| {
                mc.collect_minor();
                let stats = mc.stats();
                assert_eq!((stats.bytes_copied, stats.bytes_promoted), (copies * bytes, (copies - 1) * bytes));
                time_walk(tree.get(mc)) / before
            });
            let pauses = mc.stats().total_pause.as_secs_f64() * 1e3;
            println!(
                "- {name}: {before:.1} ms, {aged:.2} times that after one copy, and {old:.2} after two, \
                 which took {pauses:.0} ms"
            );
        });
    }
    Ok(())
}
