//! Measurements of tenure alone. Each runs in a fresh process and prints a few figures.

#![forbid(unsafe_code)]

mod chains;
mod collector;
mod ephemerons;
mod fragmentation;
mod instructions;
mod limit;
mod many_heaps;
mod map;
mod owned;
mod packed;
mod persist;
mod repeat;
mod scaling;
mod serial_share;
mod tenfold;
mod walk;

use anyhow::{Context, Result};
use tenure::{Gc, GcCell, Mutator, Persist, Root, Trace};

const MIB: usize = 1 << 20;

pub const ALL: &[Measurement] = &[
    fragmentation::EXPLICIT,
    fragmentation::AUTOMATIC,
    limit::MEASUREMENT,
    owned::MEASUREMENT,
    many_heaps::MEASUREMENT,
    scaling::MEASUREMENT,
    serial_share::MEASUREMENT,
    ephemerons::MEASUREMENT,
    instructions::MEASUREMENT,
    collector::MEASUREMENT,
    packed::MEASUREMENT,
    walk::MEASUREMENT,
    map::MEASUREMENT,
    persist::MEASUREMENT,
];

pub struct Measurement {
    pub name: &'static str,
    pub about: &'static str,
    pub profile: Profile,
    pub run: fn() -> Result<()>,
}

/// The cargo profile that a measurement is built with.
pub enum Profile {
    Release,
    NoLto,
}

pub fn find(name: &str) -> Result<&'static Measurement> {
    ALL.iter().find(|m| m.name == name).with_context(|| {
        let names: Vec<_> = ALL.iter().map(|m| m.name).collect();
        format!("no measurement is named `{name}`; try {}", names.join(", "))
    })
}

fn resident_mib() -> f64 {
    let stats = memory_stats::memory_stats().expect("the system reports resident memory");
    stats.physical_mem as f64 / f64::from(1 << 20)
}

/// The most that has ever been resident. Only Linux says.
fn peak_resident_mib() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("this measurement needs Linux");
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    kib.expect("the status has a high-water mark") / 1024.0
}

/// A small object: four words with its header.
#[derive(Trace, Persist)]
struct Node<'gc> {
    values: [usize; 2],
    next: GcCell<Option<Gc<'gc, Node<'gc>>>>,
}

type List = Root<Option<Gc<'static, Node<'static>>>>;

const NODE_BYTES: usize = size_of::<Node>() + size_of::<usize>();

fn build_list(mc: &mut Mutator, bytes: usize) -> List {
    let mut list = mc.root(None::<Gc<Node>>);
    for value in 0..bytes / NODE_BYTES {
        list.set(mc, Some(mc.alloc(Node { values: [value; 2], next: GcCell::new(list.get(mc)) })));
        mc.safepoint();
    }
    list
}

fn nodes<'gc>(mc: &'gc Mutator, list: &List) -> impl Iterator<Item = Gc<'gc, Node<'gc>>> + use<'gc> {
    std::iter::successors(list.get(mc), |node| node.next.get())
}
