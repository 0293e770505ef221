//! Times five full collections with one tree live.

use super::binary_trees::BinaryTrees;
use crate::figure;
use std::time::Instant;

/// Collectors that can be told to collect.
pub trait Pause: BinaryTrees {
    /// Runs one whole collection.
    fn full_collection(&mut self);
}

pub fn run(peer: &mut impl Pause, depth: u32) {
    peer.keep_tree(depth);
    for _ in 0..5 {
        let start = Instant::now();
        peer.full_collection();
        figure::report("Full collection (ms)", start.elapsed().as_secs_f64() * 1e3);
    }
    println!("live nodes: {}", peer.count_kept_tree());
}
