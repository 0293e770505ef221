//! The part of a pause that more workers cannot shorten.

use super::chains::Chains;
use super::{Measurement, Profile};
use crate::statistics::median;
use anyhow::{Context, Result};
use tenure::{Gc, Heap, Mutator, Stats, Trace};

pub const MEASUREMENT: Measurement = Measurement {
    name: "serial-share",
    about: "The part of a pause that lies outside its parallel phases, with two workers; medians of nine pauses",
    profile: Profile::Release,
    run,
};

const PAUSES: usize = 9;

type Case = (&'static str, fn(&mut Mutator) -> [Pause; PAUSES]);

const CASES: &[Case] = &[
    ("Minor: a tree of 524,287 nodes survives", minor_of_tree),
    ("Minor: 320,000 nodes hang from an old table", minor_of_table),
    ("Major: a tree of 8,388,607 nodes is live", major_of_tree),
];

struct Pause {
    milliseconds: f64,
    /// `None` if no worker joined, which says nothing about the collector.
    serial_percent: Option<f64>,
}

fn run() -> Result<()> {
    println!("| Collection | Pause (ms) | Serial share |\n|---|--:|--:|");
    for (name, case) in CASES {
        let pauses = Heap::builder().workers(2).build()?.enter(case);
        let milliseconds = median(pauses.iter().map(|pause| pause.milliseconds)).expect("there are pauses");
        let share = median(pauses.iter().filter_map(|pause| pause.serial_percent)).context("no worker ever joined")?;
        println!("| {name} | {milliseconds:.1} | {share:.1}% |");
    }
    Ok(())
}

fn minor_of_tree(mc: &mut Mutator) -> [Pause; PAUSES] {
    [(); PAUSES].map(|()| {
        // Or the last tree's remains could turn the next collection into a major one.
        mc.collect();
        let _tree = mc.root(tree(mc, 18));
        minor(mc)
    })
}

fn minor_of_table(mc: &mut Mutator) -> [Pause; PAUSES] {
    let mut chains = Chains::new(mc, 200_000);
    [(); PAUSES].map(|()| {
        mc.collect();
        (0..20_000).for_each(|_| chains.replace_one(mc));
        minor(mc)
    })
}

fn major_of_tree(mc: &mut Mutator) -> [Pause; PAUSES] {
    let _tree = mc.root(tree(mc, 22));
    // The first two make the tree old.
    mc.collect();
    mc.collect();
    [(); PAUSES].map(|()| pause(mc, |mc| mc.collect(), |stats| stats.major_collections))
}

fn minor(mc: &mut Mutator) -> Pause {
    pause(mc, |mc| mc.collect_minor(), |stats| stats.minor_collections)
}

fn pause(mc: &mut Mutator, collect: fn(&mut Mutator), count: fn(&Stats) -> u64) -> Pause {
    let before = mc.stats();
    collect(mc);
    let after = mc.stats();
    assert_eq!(count(&after), count(&before) + 1, "the collection was of another kind");
    let (whole, parallel) = (after.total_pause - before.total_pause, after.parallel_time - before.parallel_time);
    let was_joined = after.parallel_collections > before.parallel_collections;
    let serial_percent = was_joined.then(|| 100.0 * (1.0 - parallel.div_duration_f64(whole)));
    Pause { milliseconds: whole.as_secs_f64() * 1e3, serial_percent }
}

#[derive(Trace)]
struct Tree<'gc>([Option<Gc<'gc, Tree<'gc>>>; 2]);

fn tree(mc: &Mutator, depth: u32) -> Gc<'_, Tree<'_>> {
    mc.alloc(Tree([(); 2].map(|()| Some(tree(mc, depth.checked_sub(1)?)))))
}
