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
const CASES: [&str; 4] = ["integer keys, hits", "integer keys, misses", "string keys, hits", "string keys, misses"];
const LOOKUPS: usize = 1_000_000;
const ROUNDS: usize = 11;
const TARGET_RATIO: f64 = 1.3;

fn run() -> Result<()> {
    for size in SIZES {
        // Whether two keys of a small map share a tag is luck, so each round has its own keys.
        let rounds = (0..ROUNDS).map(|round| Ok(Heap::builder().build()?.enter(|mc| run_round(mc, size, round))));
        let rounds: Vec<_> = rounds.collect::<Result<_>>()?;
        for (index, case) in CASES.iter().enumerate() {
            let (times, baseline): (Vec<_>, Vec<_>) = rounds.iter().map(|round| round[index]).unzip();
            let ratio = median_ratio(&times, &baseline).expect("there are rounds");
            let nanoseconds = median(times).expect("there are rounds");
            println!("- {size} {case}: {nanoseconds:.1} ns, {ratio:.2} times `IndexMap`'s");
        }
    }
    println!("- Target: at most {TARGET_RATIO} times");
    Ok(())
}

/// The times of a `GcMap` and an `IndexMap`, for each of the [`CASES`].
fn run_round(mc: &Mutator, size: usize, round: usize) -> Vec<(f64, f64)> {
    let seeds = 2 * size * round..2 * size * (round + 1);
    let numbers = Vec::from_iter(seeds.clone().map(random));
    let names = Vec::from_iter(seeds.map(|number| format!("name_{number:08}")));
    let (keys, queries) = (names[..size].iter().map(|name| mc.alloc_str(name)), names.iter().map(String::as_str));
    let by_number = compare(mc, round, numbers[..size].iter().copied(), &Vec::from_iter(&numbers));
    [by_number, compare::<Gc<str>, str>(mc, round, keys, &Vec::from_iter(queries))].concat()
}

fn random(seed: usize) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(seed)
}

/// Times hits, and then misses. The first half of `queries` are equal to the keys, and the second half to none.
fn compare<K, Q>(mc: &Mutator, round: usize, keys: impl Iterator<Item = K>, queries: &[&Q]) -> [(f64, f64); 2]
where
    K: Trace + Copy + Hash + Eq + Borrow<Q>,
    Q: ?Sized + Hash + Eq,
{
    let theirs: IndexMap<K, usize, FxBuildHasher> = keys.zip(0..).collect();
    let ours = GcMap::with_hasher(FxBuildHasher);
    ours.extend(mc, theirs.iter().map(|(&key, &value)| (key, value)));

    let (present, absent) = queries.split_at(theirs.len());
    [(present, LOOKUPS), (absent, 0)].map(|(pool, expected)| {
        let queries = Vec::from_iter((0..LOOKUPS).map(|turn| pool[random(!turn) as usize % pool.len()]));
        // An interpreter meets another map at each lookup, so nothing about the map may be hoisted out of the loop.
        let time_ours = || time(&queries, expected, |key| black_box(&ours).get(key));
        let time_theirs = || time(&queries, expected, |key| black_box(&theirs).get(key).copied());
        if round.is_multiple_of(2) {
            (time_ours(), time_theirs())
        } else {
            let first = time_theirs();
            (time_ours(), first)
        }
    })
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
