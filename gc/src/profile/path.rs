//! The chain of pointers from a root to an object.

use super::{Graph, Node, graph::HEAP};
use crate::collect::capture::NodeIndex;
use std::{fmt, iter};

/// The most steps that are folded together when they repeat. A link of a list can take several objects.
const MAX_PERIOD: usize = 8;

/// A pointer, seen from its target.
#[derive(Clone, Copy)]
pub(super) struct Step {
    from: NodeIndex,
    field: u32,
}

/// A chain of strong pointers from a root to an object, from [`Node::path`].
///
/// It prints like `root at src/vm.rs:41 -> Vm.globals -> Closure.upvalues -> Str`. Each step is the
/// field that was followed, or the object's type if no derived type named one. Steps that repeat
/// are shown once, as in `Pair.next (1000 times)` or `{Table.slots -> Value::Table.0} (20 times)`.
///
/// ```
/// # use tenure::{profile::*, *};
/// #[derive(Trace)]
/// struct Pair<'gc> {
///     next: Option<Gc<'gc, Pair<'gc>>>,
/// }
///
/// # Heap::new().enter(|mc| {
/// let _list = mc.root((0..=1000).fold(None, |next, _| Some(mc.alloc(Pair { next }))));
/// let graph = Graph::capture(mc);
/// let path: Path = graph.objects().last().unwrap().path();
/// assert!(path.to_string().contains(" -> Pair.next (1000 times) -> "));
/// # });
/// ```
#[derive(Clone, Debug)]
pub struct Path<'g> {
    graph: &'g Graph,
    nodes: Vec<NodeIndex>,
}

impl<'g> Node<'g> {
    /// Returns a path from a root to this node, which shows why the node is alive.
    ///
    /// The path is a shortest one, except that a weak map's value is taken to be at least as far from a root as its
    /// key.
    ///
    /// ```
    /// use tenure::{Gc, Heap, Trace, profile::Graph};
    ///
    /// #[derive(Trace)]
    /// enum Value<'gc> {
    ///     Text(Gc<'gc, str>),
    /// }
    ///
    /// Heap::new().enter(|mc| {
    ///     let _kept = mc.root(mc.alloc(Value::Text(mc.alloc_str("hi"))));
    ///     let graph = Graph::capture(mc);
    ///     let path = graph.objects().last().unwrap().path();
    ///     assert_eq!(path.nodes().len(), 3);
    ///     assert!(path.to_string().starts_with("root at "));
    ///     assert!(path.to_string().ends_with(" -> Value::Text.0 -> str"));
    /// });
    /// ```
    pub fn path(self) -> Path<'g> {
        let steps = self.graph.steps();
        let parent = |&index: &NodeIndex| Some(steps[index as usize].from).filter(|&from| from != HEAP);
        let mut nodes: Vec<_> = iter::successors(Some(self.index), parent).collect();
        nodes.reverse();
        Path { graph: self.graph, nodes }
    }
}

impl Graph {
    fn steps(&self) -> &[Step] {
        self.steps.get_or_init(|| {
            let mut steps = vec![None; self.raw.nodes.len()];
            // The nodes are in breadth-first order, so the first edge to each is the one to keep.
            for from in HEAP..self.end() {
                for edge in self.strong_edges(from) {
                    steps[edge.target as usize].get_or_insert(Step { from, field: edge.field });
                }
            }
            steps.into_iter().map(|step| step.unwrap_or(Step { from: HEAP, field: 0 })).collect()
        })
    }
}

impl<'g> Path<'g> {
    /// The nodes of the path: the root, and then each object, ending with the one that the path leads to.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(mc.alloc(1u8)));
    /// let graph = Graph::capture(mc);
    /// let path = graph.objects().last().unwrap().path();
    /// assert!(path.nodes().next().unwrap().is_root());
    /// assert!(path.nodes().skip(1).map(Node::name).eq(["Gc<u8>", "u8"]));
    /// # });
    /// ```
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'g>> + DoubleEndedIterator {
        self.nodes.iter().map(|&index| self.graph.node(index))
    }

    /// What to print for each node after the root's own name.
    fn labels(&self) -> impl Iterator<Item = &'g str> {
        let steps = self.graph.steps();
        self.nodes().enumerate().filter_map(|(at, node)| {
            let field = self.nodes.get(at + 1).and_then(|&next| self.graph.field(steps[next as usize].field));
            field.or((at > 0).then(|| node.name()))
        })
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.graph.node(self.nodes[0]).name())?;
        let labels: Vec<_> = self.labels().collect();
        let mut rest = &labels[..];
        while !rest.is_empty() {
            let (steps, times) = longest_run(rest);
            match (steps, times) {
                ([step], 1) => write!(f, " -> {step}")?,
                ([step], _) => write!(f, " -> {step} ({times} times)")?,
                _ => write!(f, " -> {{{}}} ({times} times)", steps.join(" -> "))?,
            }
            rest = &rest[steps.len() * times..];
        }
        Ok(())
    }
}

/// The first few labels and how often they come in a row, chosen to cover the most.
fn longest_run<'a, 'g>(labels: &'a [&'g str]) -> (&'a [&'g str], usize) {
    let run = |period| {
        let steps = &labels[..period];
        (steps, labels.chunks_exact(period).take_while(|&chunk| chunk == steps).count())
    };
    // Backwards, so that the shortest period wins a tie.
    let repeated = (1..=MAX_PERIOD.min(labels.len())).rev().map(run).filter(|&(_, times)| times > 1);
    repeated.max_by_key(|(steps, times)| steps.len() * times).unwrap_or((&labels[..1], 1))
}
