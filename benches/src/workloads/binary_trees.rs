//! binary-trees, from the Computer Language Benchmarks Game: immutable trees that die young.
//!
//! A tree of depth 0 is one allocated node without children.

/// The depth of the shallowest temporary trees.
pub const MIN_DEPTH: u32 = 4;

/// Trees whose nodes are exactly two optional child pointers.
pub trait BinaryTrees {
    /// Builds a tree, counts its nodes and lets it die.
    fn temporary_tree(&mut self, depth: u32) -> u64;
    /// Does that `trees` times, and sums the counts.
    fn temporary_trees(&mut self, depth: u32, trees: u64) -> u64 {
        (0..trees).map(|_| self.temporary_tree(depth)).sum()
    }
    /// Builds the long-lived tree.
    fn keep_tree(&mut self, depth: u32);
    /// Counts the nodes of the long-lived tree.
    fn count_kept_tree(&self) -> u64;
}

pub fn run(peer: &mut impl BinaryTrees, max: u32) {
    println!("stretch tree of depth {}\t check: {}", max + 1, peer.temporary_tree(max + 1));
    peer.keep_tree(max);
    for depth in (MIN_DEPTH..=max).step_by(2) {
        let trees = 1u64 << (max - depth + MIN_DEPTH);
        let check = peer.temporary_trees(depth, trees);
        println!("{trees}\t trees of depth {depth}\t check: {check}");
    }
    println!("long lived tree of depth {max}\t check: {}", peer.count_kept_tree());
}
