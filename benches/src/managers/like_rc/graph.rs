//! The graph. Only a new edge clones a pointer.

use crate::workloads::graph::{Choices, Graph, SLOTS};
use std::ops::{Deref, DerefMut};

/// A pointer to a node.
pub trait GraphNode: Clone {
    fn create(value: u64) -> Self;
    fn value(&self) -> u64;
    fn is(&self, other: &Self) -> bool;
    fn edges(&self) -> impl Deref<Target = Vec<Self>>;
    fn edges_mut(&self) -> impl DerefMut<Target = Vec<Self>>;
}

pub struct Peer<N> {
    table: Vec<N>,
}

impl<N: GraphNode> Default for Peer<N> {
    fn default() -> Self {
        Peer { table: (0..SLOTS as u64).map(N::create).collect() }
    }
}

fn forget<N: GraphNode>(node: &N, neighbour: &N) {
    let mut edges = node.edges_mut();
    let index = edges.iter().position(|edge| edge.is(neighbour)).expect("an edge has two ends");
    edges.swap_remove(index);
}

/// Recursive, so that the walk borrows and clones no pointer.
fn walk<N: GraphNode>(node: &N, mut choices: Choices) -> u64 {
    let edges = node.edges();
    node.value() + choices.pick(edges.len()).map_or(0, |index| walk(&edges[index], choices))
}

impl<N: GraphNode> Graph for Peer<N> {
    fn replace_node(&mut self, slot: usize, value: u64) {
        let old = &self.table[slot];
        old.edges().iter().for_each(|neighbour| forget(neighbour, old));
        self.table[slot] = N::create(value);
    }

    fn connect(&mut self, a: usize, b: usize) {
        let (a, b) = (&self.table[a], &self.table[b]);
        a.edges_mut().push(b.clone());
        b.edges_mut().push(a.clone());
    }

    fn disconnect(&mut self, slot: usize, mut choice: Choices) {
        let node = &self.table[slot];
        let mut edges = node.edges_mut();
        if let Some(index) = choice.pick(edges.len()) {
            forget(&edges.swap_remove(index), node);
        }
    }

    fn walk(&self, slot: usize, choices: Choices) -> u64 {
        walk(&self.table[slot], choices)
    }
}

/// `$cell` is borrowed as a `RefCell` is.
macro_rules! objects {
    ($(#[derive(Trace $(, $also:ident)?)])? $pointer:ident, $cell:ident) => {
        pub mod graph {
            use super::*;
            use std::ops::{Deref, DerefMut};
            use $crate::managers::like_rc::graph::{self as body, GraphNode};

            pub type Peer = body::Peer<$pointer<Node>>;

            $(#[derive(Trace $(, $also)?)])?
            pub struct Node {
                value: u64,
                edges: $cell<Vec<$pointer<Node>>>,
            }

            impl GraphNode for $pointer<Node> {
                fn create(value: u64) -> Self {
                    $pointer::new(Node { value, edges: $cell::new(Vec::new()) })
                }

                fn value(&self) -> u64 {
                    self.value
                }

                fn is(&self, other: &Self) -> bool {
                    $pointer::ptr_eq(self, other)
                }

                fn edges(&self) -> impl Deref<Target = Vec<Self>> {
                    self.edges.borrow()
                }

                fn edges_mut(&self) -> impl DerefMut<Target = Vec<Self>> {
                    self.edges.borrow_mut()
                }
            }
        }
    };
}
pub(crate) use objects;
