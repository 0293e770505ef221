//! A splay tree whose nodes carry trees of strings, in the manner of V8's splay benchmark.
//!
//! A payload lives for thousands of steps, and every step rearranges old nodes.

use super::random::Random;
use std::fmt::Write;

const NODES: u32 = 8000;

/// A payload is a complete binary tree of this depth, so it has 32 leaves.
pub const PAYLOAD_DEPTH: u32 = 5;

/// What each leaf holds beside its own copy of the text.
pub type Numbers = [u32; 10];
pub const NUMBERS: Numbers = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

pub trait Splay {
    /// Makes a node with a payload, and [`insert`]s it.
    fn insert(&mut self, key: u64, text: &str);
    /// Calls [`remove_neighbour`], and returns the [`digest`] of the first leaf of that node's payload.
    fn remove_neighbour(&mut self) -> u64;
    /// Ends a step, for collectors that must be told when they may run.
    fn safepoint(&mut self) {}
}

pub fn digest(numbers: &Numbers, text: &str) -> u64 {
    numbers.iter().copied().chain(text.bytes().map(u32::from)).map(u64::from).sum()
}

pub fn run(peer: &mut impl Splay, steps: u32) {
    let mut random = Random::new();
    let mut text = String::new();
    let mut checksum = 0u64;
    for step in 0..u64::from(NODES) + u64::from(steps) {
        let key = random.bits();
        text.clear();
        write!(text, "a leaf of the node with key {key}").expect("a string takes any text");
        peer.insert(key, &text);
        if step >= u64::from(NODES) {
            checksum = checksum.wrapping_mul(31).wrapping_add(peer.remove_neighbour());
        }
        peer.safepoint();
    }
    println!("checksum: {checksum}");
}

/// How the tree's algorithms reach a manager's nodes. They only move pointers, so no count changes.
pub trait Links<Node> {
    fn key(&self, node: &Node) -> u64;
    /// Replaces the smaller child if `side` is 0, and the larger if it is 1.
    fn replace(&mut self, node: &Node, side: usize, child: Option<Node>) -> Option<Node>;
}

/// Makes `node`, which has a new key and no children, the root.
pub fn insert<N>(links: &mut impl Links<N>, root: Option<N>, node: &N) {
    let Some(root) = root else { return };
    let key = links.key(node);
    let root = splay(links, root, key);
    let side = usize::from(key > links.key(&root));
    let beyond = links.replace(&root, side, None);
    links.replace(node, side, beyond);
    links.replace(node, 1 - side, Some(root));
}

/// Takes out the node with the next smaller key than the root's or, failing that, the next larger.
pub fn remove_neighbour<N>(links: &mut impl Links<N>, root: &N) -> N {
    let found = (0..2).find_map(|side| Some((side, links.replace(root, side, None)?)));
    let (side, subtree) = found.expect("the root is not alone");
    let neighbour = splay(links, subtree, links.key(root));
    let rest = links.replace(&neighbour, side, None);
    links.replace(root, side, rest);
    neighbour
}

/// Splays top-down for a `key` that is not in the tree, and returns the new root.
fn splay<N>(links: &mut impl Links<N>, mut node: N, key: u64) -> N {
    // The nodes that the search left by each side, chained through that side, latest first.
    let mut passed = [None, None];
    loop {
        let side = usize::from(key > links.key(&node));
        let Some(mut child) = links.replace(&node, side, None) else { break };
        if usize::from(key > links.key(&child)) == side {
            let inner = links.replace(&child, 1 - side, None);
            links.replace(&node, side, inner);
            links.replace(&child, 1 - side, Some(node));
            node = child;
            let Some(next) = links.replace(&node, side, None) else { break };
            child = next;
        }
        links.replace(&node, side, passed[side].take());
        passed[side] = Some(node);
        node = child;
    }
    for (side, mut chain) in passed.into_iter().enumerate() {
        let mut subtree = links.replace(&node, 1 - side, None);
        while let Some(parent) = chain {
            chain = links.replace(&parent, side, subtree);
            subtree = Some(parent);
        }
        links.replace(&node, 1 - side, subtree);
    }
    node
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    impl Links<usize> for Vec<(u64, [Option<usize>; 2])> {
        fn key(&self, &node: &usize) -> u64 {
            self[node].0
        }

        fn replace(&mut self, &node: &usize, side: usize, child: Option<usize>) -> Option<usize> {
            std::mem::replace(&mut self[node].1[side], child)
        }
    }

    /// Every manager shares these algorithms, so comparing outputs would not show a mistake in them.
    #[test]
    fn the_tree_agrees_with_an_ordered_set() {
        let (mut random, mut nodes, mut set) = (Random::new(), Vec::new(), BTreeSet::new());
        for node in 0..5000usize {
            let key = random.bits();
            nodes.push((key, [None; 2]));
            insert(&mut nodes, node.checked_sub(1), &node);
            if node >= 50 {
                let expected = *set.range(..key).next_back().or(set.first()).unwrap();
                let removed = remove_neighbour(&mut nodes, &node);
                assert_eq!(nodes[removed], (expected, [None; 2]));
                set.remove(&expected);
            }
            set.insert(key);
        }
    }
}
