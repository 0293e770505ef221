//! The tree of the latency and growth workloads, with a safepoint after every step.

use super::new_heap;
use crate::managers::leak;
use crate::workloads::growth::Growth;
use crate::workloads::latency::{Latency, TWIG_DEPTH, Turns};
use tenure::{Gc, GcCell, Mutator, Root, Trace};

pub struct Peer<'a> {
    mc: &'a mut Mutator,
    tree: Root<Gc<'static, Node<'static>>>,
}

/// Runs `workload` inside a new heap that has these options and a tree of `depth`.
pub fn enter(options: &str, depth: u32, workload: impl FnOnce(&mut Peer)) {
    leak(new_heap(options)).enter(|mc| {
        let tree = mc.root(Node::build(mc, depth, 0));
        workload(&mut Peer { mc, tree });
    });
}

#[derive(Trace)]
struct Node<'gc> {
    children: [GcCell<Option<Gc<'gc, Node<'gc>>>>; 2],
    value: u64,
}

impl<'gc> Node<'gc> {
    fn build(mc: &'gc Mutator, depth: u32, value: u64) -> Gc<'gc, Self> {
        let child = || GcCell::new((depth > 0).then(|| Node::build(mc, depth - 1, value)));
        mc.alloc(Node { children: [child(), child()], value })
    }

    fn child(&self, index: usize) -> Gc<'gc, Self> {
        self.children[index].get().expect("the tree is complete")
    }

    fn child_or_new(&self, mc: &'gc Mutator, index: usize) -> Gc<'gc, Self> {
        self.children[index].get().unwrap_or_else(|| {
            let child = Node::build(mc, 0, 0);
            self.children[index].set(Some(child));
            child
        })
    }

    fn sum(&self) -> u64 {
        self.value + self.children.iter().filter_map(GcCell::get).map(|child| child.sum()).sum::<u64>()
    }
}

impl Latency for Peer<'_> {
    fn replace_twig(&mut self, turns: Turns, value: u64) -> u64 {
        let parent = turns.to_parent().fold(self.tree.get(self.mc), |node, turn| node.child(turn));
        let old = parent.child(turns.last()).value;
        parent.children[turns.last()].set(Some(Node::build(self.mc, TWIG_DEPTH, value)));
        old
    }

    fn wants_safepoint(&self) -> bool {
        self.mc.wants_safepoint()
    }

    fn safepoint(&mut self) {
        self.mc.safepoint();
    }

    fn major_cycles(&self) -> u64 {
        self.mc.stats().major_collections
    }

    fn full_collection(&mut self) {
        self.mc.collect();
    }

    fn sum(&self) -> u64 {
        self.tree.get(self.mc).sum()
    }
}

impl Growth for Peer<'_> {
    fn add_twig(&mut self, turns: Turns, value: u64) {
        let parent = turns.to_parent().fold(self.tree.get(self.mc), |node, turn| node.child_or_new(self.mc, turn));
        parent.children[turns.last()].set(Some(Node::build(self.mc, TWIG_DEPTH, value)));
    }
}
