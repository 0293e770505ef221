//! binary-trees, with each depth's trees split over two threads.
//!
//! The stretch tree and the long-lived one are built by the main thread alone.

use super::binary_trees::{self, BinaryTrees};
use std::mem::ManuallyDrop;
use std::thread;

/// Trees that any thread could be given.
pub trait SharedTrees: Sync {
    type Tree: Send + Sync + 'static;

    /// Builds `trees` trees one after another on this thread, and sums their nodes.
    fn temporary_trees(&self, depth: u32, trees: u64) -> u64;
    fn lasting_tree(&self, depth: u32) -> Self::Tree;
    fn count(&self, tree: &Self::Tree) -> u64;
}

struct TwoThreads<P: SharedTrees> {
    peer: P,
    kept: Option<P::Tree>,
}

impl<P: SharedTrees> BinaryTrees for TwoThreads<P> {
    fn temporary_tree(&mut self, depth: u32) -> u64 {
        self.peer.temporary_trees(depth, 1)
    }

    fn temporary_trees(&mut self, depth: u32, trees: u64) -> u64 {
        let peer = &self.peer;
        thread::scope(|scope| {
            let other = scope.spawn(|| peer.temporary_trees(depth, trees / 2));
            peer.temporary_trees(depth, trees - trees / 2) + other.join().expect("the other thread does not panic")
        })
    }

    fn keep_tree(&mut self, depth: u32) {
        self.kept = Some(self.peer.lasting_tree(depth));
    }

    fn count_kept_tree(&self) -> u64 {
        self.peer.count(self.kept.as_ref().expect("tree was kept"))
    }
}

pub fn run(peer: impl SharedTrees, depth: u32) {
    // No heap is torn down.
    binary_trees::run(&mut *ManuallyDrop::new(TwoThreads { peer, kept: None }), depth);
}
