//! The depth-first walk.

use super::{Graph, Node, graph::HEAP};
use std::ptr;

/// Describes one arrival at a node, during [`Graph::walk`] or [`Graph::walk_from`].
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let _kept = mc.root(mc.alloc(1u8));
/// let graph = Graph::capture(mc);
/// let mut visits: Vec<Visit> = Vec::new();
/// graph.walk((), |visit| visits.push(visit), |_, _, _| ());
/// assert_eq!((visits[0].parent, visits[1].parent), (None, Some(visits[0].node)));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit<'g> {
    /// The root or object that was reached.
    pub node: Node<'g>,
    /// The node whose pointer was followed. A node that the walk starts from has none.
    pub parent: Option<Node<'g>>,
    /// Whether this is the walk's first arrival at the node. Only then are the node's own pointers followed.
    pub is_first: bool,
}

impl Graph {
    /// Walks depth first from each root, along every strong pointer once, without recursion.
    ///
    /// `enter` is called on each arrival at a node, and returns a value for that visit. `leave` is called on the way
    /// back, after the node's children, with the visit's value and its parent's value. For a root, the parent's value
    /// is `init`, which the walk returns at the end.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let shared = mc.alloc(0);
    ///     let _kept = mc.root(mc.alloc((shared, shared)));
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///
    ///     let repeats = graph.walk(0, |visit| if visit.is_first { 0 } else { 1 }, |_, own, sum| *sum += own);
    ///     let depth = graph.walk(0, |_| 0, |_, below, deepest| *deepest = (below + 1).max(*deepest));
    ///     assert_eq!((repeats, depth), (1, 3));
    /// });
    /// ```
    pub fn walk<'g, T>(
        &'g self,
        init: T,
        mut enter: impl FnMut(Visit<'g>) -> T,
        leave: impl FnMut(Visit<'g>, T, &mut T),
    ) -> T {
        self.walk_from(self.roots(), init, |visit, _| Some(enter(visit)), leave)
    }

    /// Like [`walk`](Self::walk), but starts from the nodes in `starts`, and lets `enter` skip a node.
    ///
    /// `enter` also receives the parent's value, so that it can pass something down. If `enter` returns `None`, the
    /// walk turns back as if that pointer were not there: `leave` is not called, and the node still counts as new if
    /// another pointer leads to it.
    ///
    /// # Panics
    /// If one of `starts` is of another graph.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let kept = mc.root(mc.alloc((mc.alloc(mc.alloc(1u8)), mc.alloc([mc.alloc_str("skipped")]))));
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///     let pair = graph.find(mc, kept.get(mc)).unwrap();
    ///
    ///     let mut left = Vec::new();
    ///     graph.walk_from(
    ///         [pair],
    ///         0,
    ///         |visit, depth| (!visit.node.name().starts_with('[')).then_some(depth + 1),
    ///         |visit, depth, _| left.push((visit.node.name(), depth)),
    ///     );
    ///     assert_eq!(left, [("u8", 3), ("Gc<u8>", 2), (pair.name(), 1)]);
    /// });
    /// ```
    #[track_caller]
    pub fn walk_from<'g, T>(
        &'g self,
        starts: impl IntoIterator<Item = Node<'g>>,
        init: T,
        mut enter: impl FnMut(Visit<'g>, &T) -> Option<T>,
        mut leave: impl FnMut(Visit<'g>, T, &mut T),
    ) -> T {
        let visit =
            |node, parent, is_first| Visit { node: self.node(node), parent: self.visible_node(parent), is_first };
        let mut is_seen = vec![false; self.raw.nodes.len()];
        let (mut starts, mut ancestors) = (starts.into_iter(), Vec::new());
        // The heap's node stands for the parent of the starts.
        let (mut node, mut next_edge, mut value) = (HEAP, 0, init);
        loop {
            let target = if node == HEAP {
                let Some(start) = starts.next() else { return value };
                assert!(ptr::eq(start.graph, self), "the node belongs to another graph");
                start.index
            } else if next_edge == self.raw.nodes[node as usize].edges_end {
                let (child, finished) = (node, value);
                (node, next_edge, value) = ancestors.pop().expect("only the heap's node has no parent");
                leave(visit(child, node, true), finished, &mut value);
                continue;
            } else {
                let edge = self.raw.edges[next_edge];
                next_edge += 1;
                if edge.is_weak {
                    continue;
                }
                edge.target
            };
            let arrival = visit(target, node, !is_seen[target as usize]);
            let Some(entered) = enter(arrival, &value) else { continue };
            if arrival.is_first {
                is_seen[target as usize] = true;
                ancestors.push((node, next_edge, value));
                (node, next_edge, value) = (target, self.edge_range(target).start, entered);
            } else {
                leave(arrival, entered, &mut value);
            }
        }
    }

    /// The walk, for a tool that needs nothing on the way back.
    pub(super) fn for_each_visit<'g>(&'g self, enter: impl FnMut(Visit<'g>)) {
        self.walk((), enter, |_, (), ()| {});
    }
}
