//! Dominators and retained sizes, by Lengauer and Tarjan's algorithm with path compression.
//!
//! It takes O(m log n) steps on any graph, and O(m) on the usual ones. The iterative algorithm that
//! petgraph has is quadratic on something as plain as a list whose nodes share one object.
//!
//! Inside this file a node is known by its number in the order of the depth-first walk.

use super::{Graph, Node, graph::HEAP};
use crate::collect::capture::NodeIndex;
use std::mem;

type Number = u32;

/// Ends a bucket. The heap's node has this number, and is in none.
const END: Number = 0;

/// Indexed like the nodes.
pub(super) struct Dominators {
    immediate: Vec<NodeIndex>,
    retained: Vec<usize>,
}

impl<'g> Node<'g> {
    /// The memory that this node keeps alive: the bytes and owned bytes of the node, and of every object that is
    /// reachable only through it.
    ///
    /// A weak map's values count towards the map, and not towards their keys. The first call on a graph computes the
    /// figure for all its nodes.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let shared = mc.alloc_slice([0u8; 5000]);
    ///     let pair = mc.root(mc.alloc((shared, mc.alloc_slice([0u8; 1000]))));
    ///     let _other = mc.root(shared);
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///     assert!((1000..1100).contains(&graph.find(mc, pair.get(mc)).unwrap().retained_bytes()));
    /// });
    /// ```
    pub fn retained_bytes(self) -> usize {
        self.graph.dominators().retained[self.index as usize]
    }

    /// The nearest node through which every path from a root to this node passes. Returns `None` for a root, and for an
    /// object that several roots reach by separate paths.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let shared = mc.alloc(1);
    ///     let _diamond = mc.root(mc.alloc((mc.alloc(shared), mc.alloc(shared))));
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///     assert_eq!(graph.objects().last().unwrap().dominator(), graph.objects().next());
    /// });
    /// ```
    pub fn dominator(self) -> Option<Self> {
        self.graph.visible_node(self.graph.dominators().immediate[self.index as usize])
    }
}

impl Graph {
    fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(self))
    }
}

impl Dominators {
    fn new(graph: &Graph) -> Self {
        let len = graph.raw.nodes.len();
        let (mut numbers, mut order, mut parents) = (vec![0; len], vec![HEAP], vec![0]);
        graph.for_each_visit(|visit| {
            if visit.is_first {
                numbers[visit.node.index as usize] = order.len() as Number;
                order.push(visit.node.index);
                parents.push(visit.parent.map_or(0, |parent| numbers[parent.index as usize]));
            }
        });
        let dominators = immediate_dominators(&parents, &Predecessors::new(graph, &numbers));

        let mut immediate = vec![HEAP; len];
        let mut retained: Vec<_> = graph.nodes(HEAP..graph.end()).map(Node::size).collect();
        // A dominator has a lower number than what it dominates.
        for (&node, &dominator) in order.iter().zip(&dominators).skip(1).rev() {
            let (node, dominator) = (node as usize, order[dominator as usize]);
            immediate[node] = dominator;
            retained[dominator as usize] = retained[dominator as usize].saturating_add(retained[node]);
        }
        Self { immediate, retained }
    }
}

/// The strong edges, filed under their targets.
struct Predecessors {
    starts: Vec<usize>,
    sources: Vec<Number>,
}

impl Predecessors {
    fn new(graph: &Graph, numbers: &[Number]) -> Self {
        let targets = |from| graph.strong_edges(from).map(|edge| numbers[edge.target as usize] as usize);
        let (mut starts, mut total) = (vec![0; numbers.len() + 1], 0);
        (HEAP..graph.end()).flat_map(targets).for_each(|target| starts[target] += 1);
        // Each start is first its run's end, and moves down as the run is filled.
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut sources = vec![0; total];
        for from in HEAP..graph.end() {
            for target in targets(from) {
                starts[target] -= 1;
                sources[starts[target]] = numbers[from as usize];
            }
        }
        Self { starts, sources }
    }

    fn of(&self, node: usize) -> &[Number] {
        &self.sources[self.starts[node]..self.starts[node + 1]]
    }
}

fn immediate_dominators(parents: &[Number], predecessors: &Predecessors) -> Vec<Number> {
    let len = parents.len();
    let mut forest = Forest::new(parents);
    let mut dominators = vec![0; len];
    // Under each node, a linked list of those whose semidominator it is.
    let (mut buckets, mut next_in_bucket) = (vec![END; len], vec![END; len]);
    for node in (1..len).rev() {
        let semi = predecessors.of(node).iter().map(|&source| forest.lowest(source).semi).min();
        let semi = semi.expect("a node is reached from its parent");
        forest.link(node, semi);
        next_in_bucket[node] = mem::replace(&mut buckets[semi as usize], node as Number);

        let parent = parents[node];
        let mut waiting = mem::replace(&mut buckets[parent as usize], END);
        while waiting != END {
            let lowest = forest.lowest(waiting);
            dominators[waiting as usize] = if lowest.semi < parent { lowest.node } else { parent };
            waiting = next_in_bucket[waiting as usize];
        }
    }
    // Unless it is the semidominator, what was stored is a node with the same dominator.
    for node in 1..len {
        if dominators[node] != forest.semis[node] {
            dominators[node] = dominators[dominators[node] as usize];
        }
    }
    dominators
}

#[derive(Clone, Copy)]
struct Label {
    semi: Number,
    node: Number,
}

/// The walk's tree, of which only the edges up from the nodes numbered `linked` and higher count.
struct Forest {
    linked: Number,
    semis: Vec<Number>,
    ancestors: Vec<Number>,
    /// The node with the lowest semidominator from each one up to, but without, its ancestor.
    labels: Vec<Label>,
    /// In place of recursion.
    trail: Vec<Number>,
}

impl Forest {
    fn new(parents: &[Number]) -> Self {
        let linked = parents.len() as Number;
        let labels = (0..linked).map(|node| Label { semi: node, node }).collect();
        Self { linked, semis: vec![0; parents.len()], ancestors: parents.to_vec(), labels, trail: Vec::new() }
    }

    fn link(&mut self, node: usize, semi: Number) {
        (self.linked, self.semis[node], self.labels[node].semi) = (node as Number, semi, semi);
    }

    /// The node with the lowest semidominator on the way up from `start`, short of the top of its tree.
    fn lowest(&mut self, start: Number) -> Label {
        let mut above = start as usize;
        while self.ancestors[above] >= self.linked {
            self.trail.push(above as Number);
            above = self.ancestors[above] as usize;
        }
        while let Some(node) = self.trail.pop() {
            let node = node as usize;
            if self.labels[above].semi < self.labels[node].semi {
                self.labels[node] = self.labels[above];
            }
            self.ancestors[node] = self.ancestors[above];
            above = node;
        }
        self.labels[start as usize]
    }
}
