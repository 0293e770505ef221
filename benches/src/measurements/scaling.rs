//! How a program's costs grow with its live data.

use super::chains::{CHAIN_LENGTH, Chains};
use super::tenfold::{self, NODES};
use super::{Measurement, Profile, peak_resident_mib};
use crate::{callgrind, figure};
use anyhow::Result;
use std::time::Instant;
use tenure::{Heap, Mutator};

pub const MEASUREMENT: Measurement = Measurement {
    name: "scaling",
    about: "Ten times the live data: build it, replace it twice over at random, and collect",
    profile: Profile::Release,
    run,
};

const MEMORY: &str = "Peak memory (MiB)";
const TIME: &str = "Time (ms)";

/// Callgrind counts one thread, so its cases have one worker. The other two are timed.
const CASES: [(usize, &str); 4] = [(NODES[0], "workers=1"), (NODES[1], "workers=1"), (NODES[0], ""), (NODES[1], "")];

fn run() -> Result<()> {
    callgrind::run_if_case(&CASES, |&(nodes, options)| {
        let start = Instant::now();
        let heap = Heap::builder().options(options).build().expect("the options are valid");
        heap.enter(|mc| callgrind::counted(|| program(mc, nodes)));
        if options.is_empty() {
            figure::report(TIME, start.elapsed().as_secs_f64() * 1e3);
            figure::report(MEMORY, peak_resident_mib());
        }
    })?;

    tenfold::print_header();
    tenfold::print_instructions("Instructions with one worker (millions)", [0, 1])?;
    tenfold::print_figures(&[MEMORY, TIME], [2, 3])
}

fn program(mc: &mut Mutator, nodes: usize) {
    let slots = nodes / CHAIN_LENGTH;
    let mut chains = Chains::new(mc, slots);
    for _ in 0..2 * slots {
        chains.replace_one(mc);
        mc.safepoint();
    }
    mc.collect();
    assert_eq!(chains.count_nodes(mc), nodes);
}
