//! The copy of the heap that every tool reads.

use super::{Node, dominators::Dominators, names::Names, path::Step};
use crate::{
    collect::capture::{Capture, NodeIndex, RawEdge},
    heap::{Mode, Mutator},
    memory::HeapId,
    object::Gc,
};
use std::{error::Error, fmt, ops::Range, sync::OnceLock};

/// The node that stands for the heap and points to the roots. Users never see it.
pub(super) const HEAP: NodeIndex = 0;

/// A snapshot of a heap's roots, the objects that they keep alive, and the pointers between them.
///
/// A graph holds no pointer into the heap, so it keeps nothing alive, and can be sent to another thread.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let kept = mc.root(mc.alloc_str("text"));
/// let graph = Graph::capture(mc);
/// drop(kept);
/// mc.collect();
/// let analysis = std::thread::spawn(move || graph.objects().len());
/// assert_eq!(analysis.join().unwrap(), 1);
/// # });
/// ```
pub struct Graph {
    pub(super) raw: Capture,
    pub(super) names: Names,
    pub(super) dominators: OnceLock<Dominators>,
    /// How each node was first reached.
    pub(super) steps: OnceLock<Vec<Step>>,
    by_address: OnceLock<Vec<NodeIndex>>,
    heap: HeapId,
    pauses: u64,
}

impl Graph {
    /// Takes a snapshot of the heap's roots and live objects. It stops the heap's other threads meanwhile, but collects
    /// and moves nothing.
    ///
    /// The copy is made with the global allocator: about 40 bytes for each object and 12 for each pointer.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _kept = mc.root(mc.alloc(1));
    ///     mc.alloc(2);
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///     assert_eq!((graph.roots().len(), graph.objects().len()), (1, 1));
    /// });
    /// ```
    pub fn capture<M: Mode>(mc: &mut Mutator<M>) -> Self {
        Self::new(mc.capture(false), mc)
    }

    /// No safepoint may have come since `raw` was made.
    pub(super) fn new<M: Mode>(raw: Capture, mc: &Mutator<M>) -> Self {
        let (dominators, steps, by_address) = Default::default();
        let pauses = mc.pauses();
        Self { names: Names::new(&raw), raw, dominators, steps, by_address, heap: mc.heap_id(), pauses }
    }

    /// A node for each [`Root`](crate::Root), each [`Handle`](crate::Handle) with its clones, and each
    /// object that has a [`Pinned`](crate::Pinned) guard.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _pin = mc.pin(mc.alloc(1));
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///     assert_eq!(graph.roots().next().unwrap().name(), "pin");
    /// });
    /// ```
    pub fn roots(&self) -> impl ExactSizeIterator<Item = Node<'_>> + DoubleEndedIterator {
        self.nodes(HEAP + 1..self.first_object())
    }

    /// The live objects, starting with those nearest to a root.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _kept = mc.root(mc.alloc(mc.alloc(1u8)));
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///     assert!(graph.objects().map(|node| node.name()).eq(["Gc<u8>", "u8"]));
    /// });
    /// ```
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Node<'_>> + DoubleEndedIterator {
        self.nodes(self.first_object()..self.end())
    }

    /// Finds the node of `object`. The first call is slower, as it sorts the graph's objects by address.
    ///
    /// # Errors
    /// If the graph is of another heap, if the heap has collected since the capture, or if the object is not in the
    /// graph.
    ///
    /// # Examples
    /// ```
    /// use tenure::profile::{FindError, Graph};
    ///
    /// tenure::Heap::new().enter(|mc| {
    ///     let kept = mc.root(mc.alloc(1u8));
    ///     let graph = Graph::capture(mc);
    ///     assert_eq!(graph.find(mc, kept.get(mc)).unwrap().name(), "u8");
    ///     mc.collect();
    ///     assert_eq!(graph.find(mc, kept.get(mc)), Err(FindError::Stale));
    /// });
    /// ```
    pub fn find<M: Mode, T: ?Sized>(&self, mc: &Mutator<M>, object: Gc<'_, T>) -> Result<Node<'_>, FindError> {
        if mc.heap_id() != self.heap {
            return Err(FindError::OtherHeap);
        }
        if mc.pauses() != self.pauses {
            return Err(FindError::Stale);
        }
        let address = |&index: &NodeIndex| self.raw.nodes[index as usize].address;
        let sorted = self.by_address.get_or_init(|| {
            let mut indices: Vec<_> = (self.first_object()..self.end()).collect();
            indices.sort_unstable_by_key(address);
            indices
        });
        let found = sorted.binary_search_by_key(&Gc::object(object).address(), address);
        found.map(|at| self.node(sorted[at])).map_err(|_| FindError::Absent)
    }

    pub(super) fn first_object(&self) -> NodeIndex {
        HEAP + 1 + self.raw.roots.len() as NodeIndex
    }

    pub(super) fn end(&self) -> NodeIndex {
        self.raw.nodes.len() as NodeIndex
    }

    pub(super) fn node(&self, index: NodeIndex) -> Node<'_> {
        Node { graph: self, index }
    }

    /// The node at `index`, unless it is the heap's.
    pub(super) fn visible_node(&self, index: NodeIndex) -> Option<Node<'_>> {
        (index != HEAP).then(|| self.node(index))
    }

    pub(super) fn nodes(
        &self,
        range: Range<NodeIndex>,
    ) -> impl ExactSizeIterator<Item = Node<'_>> + DoubleEndedIterator {
        range.map(|index| self.node(index))
    }

    pub(super) fn edge_range(&self, index: NodeIndex) -> Range<usize> {
        let end = |index: NodeIndex| self.raw.nodes[index as usize].edges_end;
        index.checked_sub(1).map_or(0, end)..end(index)
    }

    pub(super) fn edges(&self, index: NodeIndex) -> &[RawEdge] {
        &self.raw.edges[self.edge_range(index)]
    }

    pub(super) fn strong_edges(&self, index: NodeIndex) -> impl Iterator<Item = &RawEdge> {
        self.edges(index).iter().filter(|edge| !edge.is_weak)
    }

    pub(super) fn field(&self, index: u32) -> Option<&'static str> {
        Some(self.raw.fields[index as usize]).filter(|name| !name.is_empty())
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (roots, objects) = (self.roots().len(), self.objects().len());
        f.debug_struct("Graph").field("roots", &roots).field("objects", &objects).finish_non_exhaustive()
    }
}

/// Why [`Graph::find`] has no node for an object.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let graph = Graph::capture(mc);
/// assert_eq!(graph.find(mc, mc.alloc_str("made later")), Err(FindError::Absent));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindError {
    /// The graph is of another heap.
    OtherHeap,
    /// The heap has collected since the graph was captured, so objects may have moved.
    Stale,
    /// No root kept the object alive when the graph was captured, or it was made later.
    Absent,
}

impl fmt::Display for FindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherHeap => "the graph was captured from another heap",
            Self::Stale => "the heap has collected since the graph was captured: capture it again",
            Self::Absent => "no root kept the object alive when the graph was captured",
        })
    }
}

impl Error for FindError {}
