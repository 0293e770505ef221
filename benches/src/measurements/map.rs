//! The time of a lookup in a `GcMap`, against an `IndexMap` with the same entries and hasher.

use super::{Measurement, Profile};
use crate::statistics::{median, median_ratio};
use anyhow::Result;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::{
    borrow::Borrow,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    hint::black_box,
    time::Instant,
};
use tenure::{Gc, GcMap, Heap, Mutator, Trace};

pub const MEASUREMENT: Measurement = Measurement {
    name: "map",
    about: "The time of a lookup in a `GcMap`, against an `IndexMap` with the same hasher",
    profile: Profile::Release,
    run,
};

/// From one that fits a few cache lines to one that fits no cache.
const SIZES: [usize; 4] = [8, 1000, 100_000, 1_000_000];
const LOOKUPS: usize = 1_000_000;
const ROUNDS: usize = 11;
const TARGET_RATIO: f64 = 1.3;

fn run() -> Result<()> {
    for size in SIZES {
        Heap::builder().build()?.enter(|mc| {
            let numbers = Vec::from_iter((0..2 * size).map(random));
            compare(mc, "integer", numbers[..size].iter().copied(), &Vec::from_iter(&numbers));
            let names = Vec::from_iter((0..2 * size).map(|number| format!("name_{number}")));
            let keys = names[..size].iter().map(|name| mc.alloc_str(name));
            compare::<Gc<str>, str>(mc, "string", keys, &Vec::from_iter(names.iter().map(String::as_str)));
        });
    }
    println!("- Target: at most {TARGET_RATIO} times");
    Ok(())
}

fn random(seed: usize) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(seed)
}

/// The first half of `queries` are equal to the keys, and the second half to none.
fn compare<K, Q>(mc: &Mutator, kind: &str, keys: impl Iterator<Item = K>, queries: &[&Q])
where
    K: Trace + Copy + Hash + Eq + Borrow<Q>,
    Q: ?Sized + Hash + Eq,
{
    let theirs: IndexMap<K, usize, FxBuildHasher> = keys.zip(0..).collect();
    let ours = GcMap::with_hasher(FxBuildHasher);
    ours.extend(mc, theirs.iter().map(|(&key, &value)| (key, value)));

    let (present, absent) = queries.split_at(theirs.len());
    for (outcome, pool, expected) in [("hits", present, LOOKUPS), ("misses", absent, 0)] {
        let queries = Vec::from_iter((0..LOOKUPS).map(|turn| pool[random(!turn) as usize % pool.len()]));
        // An interpreter meets another map at each lookup, so nothing about the map may be hoisted out of the loop.
        let time_ours = || time(&queries, expected, |key| black_box(&ours).get(key));
        let time_theirs = || time(&queries, expected, |key| black_box(&theirs).get(key).copied());
        let round = |number| {
            if number % 2 == 0 {
                (time_ours(), time_theirs())
            } else {
                let first = time_theirs();
                (time_ours(), first)
            }
        };
        let (times, baseline): (Vec<_>, Vec<_>) = (0..ROUNDS).map(round).unzip();
        let ratio = median_ratio(&times, &baseline).expect("there are rounds");
        let nanoseconds = median(times).expect("there are rounds");
        println!("- {} {kind} keys, {outcome}: {nanoseconds:.1} ns, {ratio:.2} times `IndexMap`'s", theirs.len());
    }
}

/// Nanoseconds for each lookup.
#[inline(never)]
fn time<Q: ?Sized>(queries: &[&Q], expected: usize, get: impl Fn(&Q) -> Option<usize>) -> f64 {
    let start = Instant::now();
    let found = queries.iter().filter_map(|query| get(query)).map(black_box).count();
    let elapsed = start.elapsed();
    assert_eq!(found, expected);
    elapsed.as_secs_f64() * 1e9 / queries.len() as f64
}
