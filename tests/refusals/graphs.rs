//! Graphs that overflow the work lists.

use crate::{
    allocator::{self, refusing},
    sweep::{Way, in_own_process, overwrite_free_room, sweep},
};
use tenure::{Gc, Mutator, Root};
use tenure_tests::{NODE_BYTES, Node, Rng, exact_heap};

/// Several times what a work list holds without the allocator.
const NODES: usize = 1500;

/// Numbered nodes, all of which the entries lead to.
struct Graph {
    edges: Vec<[Option<usize>; 2]>,
    entries: Vec<usize>,
}

type Entries = Root<Gc<'static, [Gc<'static, Node<'static>>]>>;

impl Graph {
    fn new(nodes: usize, entries: usize, mut edges: impl FnMut(usize) -> [Option<usize>; 2]) -> Self {
        let edges = (0..nodes).map(|node| edges(node).map(|target| target.filter(|&target| target < nodes)));
        Self { edges: edges.collect(), entries: (0..entries).collect() }
    }

    fn wide(nodes: usize) -> Self {
        Self::new(nodes, nodes / 2, |node| [Some(node + nodes / 2), None])
    }

    fn deep(nodes: usize) -> Self {
        Self::new(nodes, 1, |node| [Some(node + 1), None])
    }

    /// The spine changes sides halfway, so that leaves pile up in whichever order the fields are scanned.
    fn list_with_leaves(nodes: usize) -> Self {
        Self::new(nodes, 1, |node| match node % 2 {
            0 if node < nodes / 2 => [Some(node + 1), Some(node + 2)],
            0 => [Some(node + 2), Some(node + 1)],
            _ => [None, None],
        })
    }

    /// A list in random order, with a random second edge from each node.
    fn random(nodes: usize) -> Self {
        let (mut rng, mut order, mut next) = (Rng::new(1), Vec::from_iter(0..nodes), vec![None; nodes]);
        (2..nodes).for_each(|index| order.swap(index, 1 + rng.below(index)));
        order.windows(2).for_each(|pair| next[pair[0]] = Some(pair[1]));
        Self::new(nodes, 1, |node| [next[node], Some(rng.below(nodes))])
    }

    fn build(&self, mc: &Mutator) -> Entries {
        let nodes: Vec<_> = (0..self.edges.len()).map(|value| Node::leaf(mc, value as u64)).collect();
        for (node, [left, right]) in nodes.iter().zip(&self.edges) {
            node.left.set(left.map(|target| nodes[target]));
            node.right.set(right.map(|target| nodes[target]));
        }
        mc.root(mc.alloc_slice(self.entries.iter().map(|&entry| nodes[entry])))
    }

    fn check(&self, mc: &Mutator, entries: &Entries) {
        let mut seen = vec![None; self.edges.len()];
        let mut pending: Vec<_> = self.entries.iter().copied().zip(entries.get(mc).iter().copied()).collect();
        while let Some((index, node)) = pending.pop() {
            assert_eq!(node.value, index as u64);
            if let Some(known) = seen[index].replace(node) {
                assert!(Gc::ptr_eq(known, node), "node {index} is in two places");
                continue;
            }
            for (target, link) in self.edges[index].into_iter().zip([node.left.get(), node.right.get()]) {
                assert_eq!(target.is_some(), link.is_some());
                pending.extend(target.zip(link));
            }
        }
        assert!(seen.iter().all(Option::is_some));
    }

    /// The entries have a header and a length.
    fn bytes(&self) -> usize {
        self.edges.len() * NODE_BYTES + (self.entries.len() + 2) * size_of::<usize>()
    }
}

fn survives(graph: Graph) {
    sweep(|mc, way| {
        let entries = graph.build(mc);
        way.collect(mc);
        if way != Way::Minor {
            assert_eq!(mc.stats().live_bytes, graph.bytes());
        }
        overwrite_free_room(mc, NODES);
        graph.check(mc, &entries);
        mc.compact();
        assert_eq!(mc.stats().live_bytes, graph.bytes());
        drop(entries);
        mc.collect();
        assert_eq!(mc.stats().used_bytes, 0);
    });
}

#[test]
fn a_wide_graph_survives() {
    survives(Graph::wide(NODES));
}

#[test]
fn a_deep_graph_survives() {
    survives(Graph::deep(NODES));
}

#[test]
fn a_list_with_leaves_survives() {
    survives(Graph::list_with_leaves(NODES));
}

#[test]
fn a_random_graph_survives() {
    survives(Graph::random(NODES));
}

#[test]
fn rescanning_multiplies_the_work_by_little() {
    const NODES: usize = 100_000;
    in_own_process(|| {
        for shape in [Graph::wide, Graph::deep, Graph::list_with_leaves, Graph::random] {
            let graph = shape(NODES);
            exact_heap("workers=1").enter(|mc| {
                let entries = graph.build(mc);
                allocator::plan(allocator::ALL);
                for way in [Way::Minor, Way::Minor, Way::Major] {
                    let before = mc.stats().objects_scanned;
                    refusing(|| way.step(mc));
                    let scanned = (mc.stats().objects_scanned - before) as usize;
                    assert!(scanned <= 3 * NODES, "{way:?} scanned {scanned} objects");
                }
                assert!(allocator::refusals() < 100, "the allocator was asked again and again");
                assert_eq!(mc.stats().live_bytes, graph.bytes());
                graph.check(mc, &entries);
            });
        }
    });
}

#[test]
fn more_large_arrays_than_can_wait_survive() {
    const LEN: usize = 4200;
    sweep(|mc, way| {
        let array =
            |first| mc.alloc_slice((0..LEN).map(|at| (at % 100 == 0).then(|| Node::leaf(mc, first + at as u64))));
        let arrays = mc.root(mc.alloc_slice((0..5).map(array)));
        way.collect(mc);
        overwrite_free_room(mc, 500);
        for (first, array) in arrays.get(mc).iter().enumerate() {
            assert!(array.iter().flatten().map(|node| node.value as usize).eq((first..first + LEN).step_by(100)));
        }
    });
}

#[test]
fn a_work_list_that_reaches_its_bound_overflows() {
    const LEAVES: usize = (1 << 22) + 50_000;
    exact_heap("workers=2, nursery=256M").enter(|mc| {
        // A `Vec` is traced in one go, so all its targets wait at once. The last ones lead on to numbers.
        let leaf = |index| mc.alloc((index >= LEAVES - 100_000).then(|| mc.alloc(index)));
        let leaves = mc.root(mc.alloc(Vec::from_iter((0..LEAVES).map(leaf))));
        mc.collect_minor();
        mc.collect_minor();
        let before = mc.stats().objects_scanned;
        mc.collect();
        let (stats, word) = (mc.stats(), size_of::<usize>());
        assert!(stats.objects_scanned - before > (1 + LEAVES + 100_000) as u64, "nothing was scanned twice");
        assert_eq!(stats.live_bytes, (4 + 2 * (LEAVES + 100_000)) * word);
        overwrite_free_room(mc, 100_000);
        let last = &leaves.get(mc)[LEAVES - 100_000..];
        assert!(last.iter().map(|leaf| *leaf.unwrap()).eq(LEAVES - 100_000..LEAVES));
    });
}
