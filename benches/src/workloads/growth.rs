//! Times every safepoint while the tree of [`latency`](super::latency) is built twig by twig, so that
//! the heap only grows and all of it survives.

use super::latency::{Latency, TWIG_DEPTH, Turns, timed_safepoint};
use crate::figure;
use crate::pauses::Pauses;
use std::time::{Duration, Instant};

/// A tree that starts as one node.
pub trait Growth: Latency {
    /// Follows `turns` from the root, and makes the nodes that are missing on the way. Adds a twig
    /// there whose nodes all hold `value`.
    fn add_twig(&mut self, turns: Turns, value: u64);
}

pub fn run(peer: &mut impl Growth, depth: u32) {
    let len = depth - TWIG_DEPTH;
    let mut pauses = Pauses::default();

    let start = Instant::now();
    // The first touch of new memory holds the program up too, and is in no pause.
    let (mut step_start, mut longest_step) = (start, Duration::ZERO);
    for index in 0..1 << len {
        peer.add_twig(Turns::from_the_left(index, len), index);
        timed_safepoint(peer, &mut pauses);
        let now = Instant::now();
        (step_start, longest_step) = (now, longest_step.max(now - step_start));
    }
    figure::report("Timed part (s)", start.elapsed().as_secs_f64());
    pauses.report();
    figure::report("Longest step (ms)", longest_step.as_secs_f64() * 1e3);
    figure::report("Major cycles", peer.major_cycles() as f64);
    println!("sum of the tree: {}", peer.sum());
}
