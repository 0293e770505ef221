//! The workloads by name: each one's sizes, and the memory managers that run it.

use crate::managers::tenure::workers::{self, ONE, TWO};
use crate::managers::{arc, boa_gc, boxed, bumpalo, dumpster, dumpster_sync, gc, gc_arena, rc, safe_gc, tenure};
use crate::managers::{leak, with_deep_stack};
use crate::workloads::{
    binary_trees, churn, gcbench, graph, growth, latency, list, lru, pause, records, shared_trees, splay, tiny,
};
use ::gc_arena::metrics::Pacing;
use std::ops::RangeInclusive;

pub const ALL: &[Workload] =
    &[BINARY_TREES, GCBENCH, CHURN, SPLAY, GRAPH, LRU, RECORDS, PAUSE, LIST, TINY, SHARED_TREES, LATENCY, GROWTH];

pub struct Workload {
    pub name: &'static str,
    /// The name that its files in `expected/` start with.
    pub expected: &'static str,
    /// What the size counts.
    pub size_unit: &'static str,
    pub sizes: RangeInclusive<u32>,
    pub default_size: u32,
    pub compared_by_default: bool,
    pub implementations: &'static [Implementation],
}

/// A memory manager's name, and the function that runs the workload on it at a given size.
pub type Implementation = (&'static str, fn(u32));

impl Workload {
    pub fn implementation(&self, manager: &str) -> Option<fn(u32)> {
        let found = self.implementations.iter().find(|(name, _)| *name == manager);
        found.map(|&(_, run)| run)
    }
}

pub const BINARY_TREES: Workload = Workload {
    name: "binary-trees",
    expected: "binary-trees",
    size_unit: "depth",
    sizes: binary_trees::MIN_DEPTH + 2..=30,
    default_size: 18,
    compared_by_default: true,
    implementations: &[
        ("tenure", |n| tenure::enter(|peer| binary_trees::run(peer, n))),
        ("box", |n| binary_trees::run(leak(boxed::trees::Peer::default()), n)),
        ("rc", |n| binary_trees::run(leak(rc::trees::Peer::default()), n)),
        ("bumpalo", |n| binary_trees::run(leak(bumpalo::Peer::default()), n)),
        ("gc-arena", |n| binary_trees::run(leak(gc_arena::Peer::incremental()), n)),
        ("gc-arena-stw", |n| binary_trees::run(leak(gc_arena::Peer::stop_the_world()), n)),
        ("gc", |n| binary_trees::run(leak(gc::trees::Peer::default()), n)),
        ("boa_gc", |n| binary_trees::run(leak(boa_gc::trees::Peer::default()), n)),
        ("dumpster", |n| binary_trees::run(dumpster::start::<dumpster::trees::Peer>(), n)),
        ("safe-gc", |n| binary_trees::run(leak(safe_gc::Peer::default()), n)),
    ],
};

const GCBENCH: Workload = Workload {
    name: "gcbench",
    expected: "gcbench",
    size_unit: "repeats",
    sizes: 1..=u32::MAX,
    default_size: 5,
    compared_by_default: true,
    implementations: &[
        ("tenure", |n| tenure::enter(|peer| gcbench::run(peer, n))),
        ("box", |n| gcbench::run(leak(boxed::gcbench::Peer::default()), n)),
        ("rc", |n| gcbench::run(leak(rc::gcbench::Peer::default()), n)),
        ("gc-arena", |n| gcbench::run(leak(gc_arena::Peer::incremental()), n)),
        ("gc-arena-stw", |n| gcbench::run(leak(gc_arena::Peer::stop_the_world()), n)),
        ("gc", |n| gcbench::run(leak(gc::gcbench::Peer::default()), n)),
        ("boa_gc", |n| gcbench::run(leak(boa_gc::gcbench::Peer::default()), n)),
        ("dumpster", |n| gcbench::run(dumpster::start::<dumpster::gcbench::Peer>(), n)),
        ("safe-gc", |n| gcbench::run(leak(safe_gc::Peer::default()), n)),
    ],
};

const CHURN: Workload = Workload {
    name: "churn",
    expected: "churn",
    size_unit: "steps",
    sizes: 1..=u32::MAX,
    default_size: 10_000_000,
    compared_by_default: true,
    implementations: &[
        ("tenure", |n| tenure::enter(|peer| churn::run(peer, n))),
        ("box", |n| churn::run(leak(boxed::churn::Peer::default()), n)),
        ("rc", |n| churn::run(leak(rc::churn::Peer::default()), n)),
        ("gc-arena", |n| churn::run(leak(gc_arena::Peer::incremental()), n)),
        ("gc-arena-stw", |n| churn::run(leak(gc_arena::Peer::stop_the_world()), n)),
        ("gc", |n| churn::run(gc::with_doubling::<gc::churn::Peer>(), n)),
        ("boa_gc", |n| churn::run(leak(boa_gc::churn::Peer::default()), n)),
        ("dumpster", |n| churn::run(dumpster::start::<dumpster::CollectedRings>(), n)),
        ("safe-gc", |n| churn::run(leak(safe_gc::Peer::default()), n)),
    ],
};

const SPLAY: Workload = Workload {
    name: "splay",
    expected: "splay",
    size_unit: "steps",
    sizes: 1..=u32::MAX,
    default_size: 130_000,
    compared_by_default: true,
    implementations: &[
        ("tenure", |n| tenure::splay::enter(|peer| splay::run(peer, n))),
        ("rc", |n| splay::run(leak(rc::splay::Peer::default()), n)),
        ("gc-arena", |n| splay::run(leak(gc_arena::splay::Peer::new(Pacing::DEFAULT)), n)),
        ("gc-arena-stw", |n| splay::run(leak(gc_arena::splay::Peer::new(Pacing::STOP_THE_WORLD)), n)),
        ("gc", |n| splay::run(gc::with_doubling::<gc::splay::Peer>(), n)),
        ("boa_gc", |n| splay::run(leak(boa_gc::splay::Peer::default()), n)),
        ("dumpster", |n| splay::run(dumpster::start::<dumpster::splay::Peer>(), n)),
        ("safe-gc", |n| splay::run(leak(safe_gc::splay::Peer::default()), n)),
    ],
};

const GRAPH: Workload = Workload {
    name: "graph",
    expected: "graph",
    size_unit: "steps",
    sizes: 1..=u32::MAX,
    default_size: 1_000_000,
    compared_by_default: true,
    implementations: &[
        ("tenure", |n| tenure::graph::enter(|peer| graph::run(peer, n))),
        ("rc", |n| graph::run(leak(rc::graph::Peer::default()), n)),
        ("gc-arena", |n| graph::run(leak(gc_arena::graph::Peer::new(Pacing::DEFAULT)), n)),
        ("gc-arena-stw", |n| graph::run(leak(gc_arena::graph::Peer::new(Pacing::STOP_THE_WORLD)), n)),
        ("gc", |n| with_deep_stack(move || graph::run(gc::with_doubling::<gc::graph::Peer>(), n))),
        ("boa_gc", |n| graph::run(leak(boa_gc::graph::Peer::default()), n)),
        ("dumpster", |n| graph::run(dumpster::start::<dumpster::graph::Peer>(), n)),
        ("safe-gc", |n| graph::run(leak(safe_gc::graph::Peer::default()), n)),
    ],
};

const LRU: Workload = Workload {
    name: "lru",
    expected: "lru",
    size_unit: "requests",
    sizes: 1..=u32::MAX,
    default_size: 2_500_000,
    compared_by_default: true,
    implementations: &[
        ("tenure", |n| tenure::lru::enter(|peer| lru::run(peer, n))),
        ("rc", |n| lru::run(leak(rc::lru::Peer::default()), n)),
        ("gc-arena", |n| lru::run(leak(gc_arena::lru::Peer::new(Pacing::DEFAULT)), n)),
        ("gc-arena-stw", |n| lru::run(leak(gc_arena::lru::Peer::new(Pacing::STOP_THE_WORLD)), n)),
        ("gc", |n| with_deep_stack(move || lru::run(gc::with_doubling::<gc::lru::Peer>(), n))),
        ("boa_gc", |n| lru::run(leak(boa_gc::lru::Peer::default()), n)),
        ("dumpster", |n| lru::run(dumpster::start::<dumpster::lru::Peer>(), n)),
        ("safe-gc", |n| lru::run(leak(safe_gc::lru::Peer::default()), n)),
    ],
};

const RECORDS: Workload = Workload {
    name: "records",
    expected: "records",
    size_unit: "steps",
    sizes: 1..=u32::MAX,
    default_size: 5_000_000,
    compared_by_default: true,
    implementations: &[
        ("tenure", |n| tenure::records::enter(|peer| records::run(peer, n))),
        ("rc", |n| records::run(leak(rc::records::Peer::default()), n)),
        ("gc-arena", |n| records::run(leak(gc_arena::records::Peer::new(Pacing::DEFAULT)), n)),
        ("gc-arena-stw", |n| records::run(leak(gc_arena::records::Peer::new(Pacing::STOP_THE_WORLD)), n)),
        ("gc", |n| records::run(gc::with_doubling::<gc::records::Peer>(), n)),
        ("boa_gc", |n| records::run(leak(boa_gc::records::Peer::default()), n)),
        ("dumpster", |n| records::run(dumpster::start::<dumpster::records::Peer>(), n)),
        ("safe-gc", |n| records::run(leak(safe_gc::records::Peer::default()), n)),
    ],
};

const PAUSE: Workload = Workload {
    name: "pause",
    expected: "pause",
    size_unit: "depth",
    sizes: 0..=30,
    default_size: 22,
    compared_by_default: false,
    implementations: &[
        ("tenure", |n| tenure::enter(|peer| pause::run(peer, n))),
        ("tenure-1-worker", |n| tenure::enter_with(ONE, |peer| pause::run(peer, n))),
        ("tenure-2-workers", |n| tenure::enter_with(TWO, |peer| pause::run(peer, n))),
        ("gc-arena", |n| pause::run(leak(gc_arena::Peer::incremental()), n)),
        ("gc", |n| pause::run(leak(gc::trees::Peer::default()), n)),
        ("boa_gc", |n| pause::run(leak(boa_gc::trees::Peer::default()), n)),
        ("safe-gc", |n| pause::run(leak(safe_gc::Peer::default()), n)),
    ],
};

const LIST: Workload = Workload {
    name: "list",
    expected: "list",
    size_unit: "links",
    sizes: 1..=u32::MAX,
    default_size: 5_000_000,
    compared_by_default: false,
    implementations: &[
        ("tenure", |n| workers::enter("", |peer| list::run(peer, n))),
        ("tenure-1-worker", |n| workers::enter(ONE, |peer| list::run(peer, n))),
        ("tenure-2-workers", |n| workers::enter(TWO, |peer| list::run(peer, n))),
    ],
};

const TINY: Workload = Workload {
    name: "tiny",
    expected: "tiny",
    size_unit: "collections",
    sizes: 1..=u32::MAX,
    default_size: 200_000,
    compared_by_default: false,
    implementations: &[
        ("tenure", |n| workers::enter("", |peer| tiny::run(peer, n))),
        ("tenure-1-worker", |n| workers::enter(ONE, |peer| tiny::run(peer, n))),
        ("tenure-2-workers", |n| workers::enter(TWO, |peer| tiny::run(peer, n))),
    ],
};

const SHARED_TREES: Workload = Workload {
    name: "shared-trees",
    compared_by_default: false,
    implementations: &[
        ("tenure", |n| shared_trees::run(tenure::shared::Peer::default(), n)),
        ("tenure-1-thread", |n| tenure::enter_with(ONE, |peer| binary_trees::run(peer, n))),
        ("arc", |n| shared_trees::run(arc::trees::Peer::default(), n)),
        ("dumpster-sync", |n| shared_trees::run(dumpster_sync::trees::Peer::default(), n)),
    ],
    ..BINARY_TREES
};

pub const LATENCY: Workload = Workload {
    name: "latency",
    expected: "latency",
    size_unit: "depth",
    // A smaller tree would end the run before tenure's first collection.
    sizes: 14..=28,
    default_size: 22,
    compared_by_default: false,
    implementations: &[
        ("tenure", |n| tenure::latency::enter("", n, |peer| latency::run(peer, n))),
        ("tenure-2ms", |n| tenure::latency::enter("max-pause=2ms", n, |peer| latency::run(peer, n))),
        ("gc-arena", |n| latency::run(leak(gc_arena::latency::Peer::new(n)), n)),
    ],
};

const GROWTH: Workload = Workload {
    name: "growth",
    expected: "growth",
    implementations: &[
        ("tenure", |n| tenure::latency::enter("", 0, |peer| growth::run(peer, n))),
        ("tenure-2ms", |n| tenure::latency::enter("max-pause=2ms", 0, |peer| growth::run(peer, n))),
        ("tenure-1ms", |n| tenure::latency::enter("max-pause=1ms", 0, |peer| growth::run(peer, n))),
    ],
    ..LATENCY
};
