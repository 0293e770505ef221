//! Heaps of a given shape, and ways to look at them.

use std::collections::HashSet;
use tenure::{
    Gc, GcRefCell, Mode, Mutator, Root, Trace,
    profile::{Graph, Node, Sampling},
};
use tenure_tests::Rng;

#[derive(Trace)]
pub struct Vertex<'gc> {
    pub edges: GcRefCell<Box<[Gc<'gc, Vertex<'gc>>]>>,
}

/// A type whose name can hold any character.
#[derive(Trace)]
pub struct Tag<const C: char>;

/// Vertex `i` points to the vertices `edges[i]`.
pub fn build<'gc>(mc: &'gc Mutator, edges: &[Vec<usize>]) -> Vec<Gc<'gc, Vertex<'gc>>> {
    let vertices: Vec<_> = edges.iter().map(|_| mc.alloc(Vertex { edges: GcRefCell::default() })).collect();
    for (vertex, targets) in vertices.iter().zip(edges) {
        *vertex.edges.borrow_mut() = targets.iter().map(|&target| vertices[target]).collect();
    }
    vertices
}

/// The same, with a root for the first vertex.
pub fn rooted(mc: &Mutator, edges: &[Vec<usize>]) -> Root<Gc<'static, Vertex<'static>>> {
    mc.root(build(mc, edges)[0])
}

/// Mostly short edges, which make deep dominator trees, and some to anywhere.
pub fn random_edges(seed: u64) -> Vec<Vec<usize>> {
    let mut rng = Rng::new(seed);
    let len = 2 + rng.below(60);
    let mut targets = |from: usize| {
        let count = 1 + rng.below(3);
        (0..count).map(|_| if rng.below(4) == 0 { rng.below(len) } else { (from + 1 + rng.below(3)) % len }).collect()
    };
    (0..len).map(&mut targets).collect()
}

/// The indices of what `starts` reach by strong edges, going on only from the nodes that `passes` accepts.
pub fn reach<'g>(starts: impl Iterator<Item = Node<'g>>, passes: impl Fn(Node<'g>) -> bool) -> HashSet<usize> {
    let (mut pending, mut reached): (Vec<_>, _) = (starts.collect(), HashSet::new());
    while let Some(node) = pending.pop() {
        if reached.insert(node.index()) && passes(node) {
            pending.extend(node.edges().filter(|edge| !edge.is_weak).map(|edge| edge.target));
        }
    }
    reached
}

pub fn size(node: Node<'_>) -> usize {
    node.bytes() + node.owned_bytes()
}

#[track_caller]
pub fn named<'g>(graph: &'g Graph, name: &str) -> Node<'g> {
    let found: Vec<_> = graph.objects().filter(|node| node.name() == name).collect();
    assert_eq!(found.len(), 1, "objects called `{name}`");
    found[0]
}

pub fn read_back<M: Mode>(mc: &mut Mutator<M>) -> v8_heap_parser::Graph {
    let mut bytes = Vec::new();
    mc.write_snapshot(&mut bytes).unwrap();
    v8_heap_parser::decode_slice(&bytes).unwrap()
}

/// Checks every node of a snapshot, as another program reads it, against our own graph.
#[track_caller]
pub fn assert_snapshot_agrees(mc: &mut Mutator) {
    let (ours, theirs) = (Graph::capture(mc), read_back(mc));
    assert_eq!(theirs.nodes().len(), 1 + ours.roots().len() + ours.objects().len());
    for (index, node) in (1..).zip(ours.roots().chain(ours.objects())) {
        let read = theirs.get_node(index).unwrap();
        assert_eq!(
            (read.name(), read.self_size, read.edge_count),
            (node.name(), size(node) as u64, node.edges().len())
        );
        assert_eq!(theirs.retained_size(index), node.retained_bytes() as u64, "{node:?}");
    }
}

pub fn sampling_all<M: Mode>(mc: &Mutator<M>) {
    mc.start_sampling(Sampling::every_object());
}

/// Sets the site, and returns the mutator to allocate with.
pub fn at<'a>(mc: &'a Mutator, site: &str) -> &'a Mutator {
    mc.set_site(mc.site(site));
    mc
}

/// Each site with its count, in the order of their names.
pub fn site_counts<M: Mode>(mc: &mut Mutator<M>) -> String {
    let census = Graph::capture(mc).census().by_site();
    let mut rows = Vec::from_iter(census.sites().map(|(site, tally)| format!("{site}: {}", tally.count)));
    rows.sort();
    rows.join(", ")
}
