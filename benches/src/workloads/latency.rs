//! Times every safepoint while a large tree of small nodes is replaced twig by twig.
//!
//! A tree has no big array that a collector would have to scan in one go. In tenure a node takes
//! 32 bytes, so depth 22 is 256 MiB.

use crate::figure;
use crate::pauses::Pauses;
use std::time::Instant;

/// The depth of the subtree that one step replaces: 63 nodes.
pub const TWIG_DEPTH: u32 = 5;

/// How many times the tree's size is allocated. gc-arena takes about two and a half for a cycle,
/// and every row must go through five.
const TURNOVERS: u64 = 15;

/// A complete binary tree whose nodes hold two mutable pointers and a number, which starts as 0.
pub trait Latency {
    /// Follows `turns` from the root. Replaces the twig there by one whose nodes all
    /// hold `value`, and returns the value at the top of the old one.
    fn replace_twig(&mut self, turns: Turns, value: u64) -> u64;
    /// Whether [`safepoint`](Self::safepoint) would do collection work.
    fn wants_safepoint(&self) -> bool;
    fn safepoint(&mut self);
    /// How many collections of the whole heap safepoints have finished.
    fn major_cycles(&self) -> u64;
    /// Finishes any cycle under way. If there is none, runs a whole one.
    fn full_collection(&mut self);
    /// The sum of all the nodes' values.
    fn sum(&self) -> u64;
}

/// The way from the root to a twig, as indices of children.
#[derive(Clone, Copy)]
pub struct Turns {
    bits: u64,
    len: u32,
}

impl Turns {
    /// The way to the twig that has `index` others to its left.
    pub(super) fn from_the_left(index: u64, len: u32) -> Self {
        let top_first = (index >> 1).reverse_bits() >> (u64::BITS - len);
        Self { bits: top_first | index & 1, len }
    }

    /// Those that lead to the twig's parent.
    pub fn to_parent(self) -> impl Iterator<Item = usize> {
        (1..self.len).map(move |turn| (self.bits >> turn & 1) as usize)
    }

    pub fn last(self) -> usize {
        (self.bits & 1) as usize
    }
}

/// Reaches a safepoint, and records it if it had work to do.
pub(super) fn timed_safepoint(peer: &mut impl Latency, pauses: &mut Pauses) {
    let has_work = peer.wants_safepoint();
    let start = Instant::now();
    peer.safepoint();
    if has_work {
        pauses.record(start.elapsed());
    }
}

pub fn run(peer: &mut impl Latency, depth: u32) {
    // Building the tree leaves a debt that is no part of the steady state.
    peer.full_collection();
    let cycles_before = peer.major_cycles();
    let len = depth - TWIG_DEPTH;
    let mut pauses = Pauses::default();
    // Marsaglia's xorshift64, as in churn.
    let mut bits = 88172645463325252u64;
    let mut checksum = 0u64;

    let start = Instant::now();
    for step in 1..=TURNOVERS << len {
        bits ^= bits << 13;
        bits ^= bits >> 7;
        bits ^= bits << 17;
        checksum = checksum.wrapping_add(peer.replace_twig(Turns { bits, len }, step));
        timed_safepoint(peer, &mut pauses);
    }
    figure::report("Timed part (s)", start.elapsed().as_secs_f64());
    pauses.report();
    figure::report("Major cycles", (peer.major_cycles() - cycles_before) as f64);

    // The first call may have a cycle to finish, so only the second is exactly one collection.
    peer.full_collection();
    let start = Instant::now();
    peer.full_collection();
    figure::report("Full collection (ms)", start.elapsed().as_secs_f64() * 1e3);
    println!("checksum: {checksum}\nsum of the tree: {}", peer.sum());
}
