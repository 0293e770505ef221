//! One root or object of a graph, and its pointers.

use super::Graph;
use crate::collect::capture::{NodeIndex, RawNode};
use std::{fmt, panic::Location, ptr};

/// A root or an object in a [`Graph`]. Nodes of different graphs are never equal.
///
/// ```
/// use tenure::profile::{Generation, Graph};
///
/// tenure::Heap::new().enter(|mc| {
///     let _text = mc.root(mc.alloc(String::with_capacity(100)));
///     let graph = Graph::capture(mc);
///
///     let root = graph.roots().next().unwrap();
///     assert!(root.is_root() && root.index() == 0);
///     assert_eq!(root.location().unwrap().file(), file!());
///
///     let text = root.edges().next().unwrap().target;
///     assert_eq!((text.name(), text.type_name()), ("String", std::any::type_name::<String>()));
///     assert_eq!((text.bytes(), text.owned_bytes()), (size_of::<usize>() + size_of::<String>(), 100));
///     assert_eq!(text.generation(), Some(Generation::Young));
///     assert!(!text.is_pinned() && !text.is_mutable());
/// });
/// ```
#[derive(Clone, Copy)]
pub struct Node<'g> {
    pub(super) graph: &'g Graph,
    pub(super) index: NodeIndex,
}

/// A pointer from one [`Node`] to another.
///
/// ```
/// # use tenure::{profile::*, *};
/// #[derive(Trace)]
/// struct Person<'gc> {
///     name: Gc<'gc, str>,
/// }
///
/// # Heap::new().enter(|mc| {
/// let _kept = mc.root(mc.alloc(Person { name: mc.alloc_str("name") }));
/// let graph = Graph::capture(mc);
/// let edge: Edge = graph.objects().next().unwrap().edges().next().unwrap();
/// assert_eq!((edge.field, edge.target.name(), edge.is_weak), (Some("Person.name"), "str", false));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge<'g> {
    /// The object that it points to.
    pub target: Node<'g>,
    /// The field that holds the pointer, such as `Vm.globals` or `Value::Pair.0`. Only the fields of derived types have
    /// names, and where they are nested this is the outermost.
    pub field: Option<&'static str>,
    /// Whether the pointer is weak, and so does not keep its target alive.
    pub is_weak: bool,
}

/// How old an object is.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let _kept = mc.root(mc.alloc(1u8));
/// assert_eq!(Graph::capture(mc).census().generation(Generation::Young).total().count, 1);
/// mc.collect();
/// assert_eq!(Graph::capture(mc).census().generation(Generation::Young).total().count, 0);
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Generation {
    /// A minor collection can free it.
    Young,
    /// Only a major collection can free it.
    Old,
}

impl<'g> Node<'g> {
    /// The node's name in reports: an object's type without module paths and lifetimes, `root at FILE:LINE`, or `pin`.
    ///
    /// A root that has [holders](Self::holders) is named `root at FILE:LINE held by TYPE`. If two types in one graph
    /// would have the same name, they keep their module paths.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(vec![String::new()]));
    /// assert_eq!(Graph::capture(mc).objects().next().unwrap().name(), "Vec<String>");
    /// # });
    /// ```
    pub fn name(self) -> &'g str {
        self.graph.names.get(self.name_index())
    }

    /// The type of the object or of the rooted value, as [`std::any::type_name`] gives it. For a pin it is `()`.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(String::new()));
    /// assert_eq!(Graph::capture(mc).objects().next().unwrap().type_name(), std::any::type_name::<String>());
    /// # });
    /// ```
    pub fn type_name(self) -> &'static str {
        self.graph.raw.types[self.raw().type_index as usize].name()
    }

    /// The node's index in its graph, to use as a key in tables of your own. The roots are numbered from zero, and the
    /// objects follow them.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(mc.alloc(1u8)));
    /// let graph = Graph::capture(mc);
    /// assert!(graph.roots().chain(graph.objects()).map(Node::index).eq(0..3));
    /// # });
    /// ```
    pub fn index(self) -> usize {
        self.index as usize - 1
    }

    /// Whether the node is one of [`Graph::roots`], and not an object.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(1u8));
    /// let graph = Graph::capture(mc);
    /// assert!(graph.roots().all(Node::is_root) && !graph.objects().any(Node::is_root));
    /// # });
    /// ```
    pub fn is_root(self) -> bool {
        self.index < self.graph.first_object()
    }

    /// Where the root or handle was made. Pins and objects have no location.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let (_kept, line) = (mc.root(mc.alloc(1u8)), line!());
    /// assert_eq!(Graph::capture(mc).roots().next().unwrap().location().unwrap().line(), line);
    /// # });
    /// ```
    pub fn location(self) -> Option<&'static Location<'static>> {
        self.graph.raw.roots.get(self.index())?.place
    }

    /// For a root's node, the live objects that store the [`Root`](crate::Root), or a clone of the
    /// [`Handle`](crate::Handle), in a traced field. If the root reaches one of them, they form a cycle that is never
    /// freed.
    ///
    /// The search covers the same places as [`Trace::owned_bytes`](crate::Trace::owned_bytes). So it looks into
    /// containers and this crate's cells. It does not look into a closure, a skipped field, a `Leaf`, an `Rc`, an
    /// `Arc`, one of std's cells, or the keys of std's maps and sets.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// #[derive(Trace)]
    /// struct Widget {
    ///     parent: GcRefCell<Option<Handle<Widget>>>,
    /// }
    ///
    /// # Heap::new().enter(|mc| {
    /// let widget = mc.alloc(Widget { parent: None.into() });
    /// *widget.parent.borrow_mut() = Some(mc.handle(widget));
    /// let graph = Graph::capture(mc);
    /// let root = graph.roots().next().unwrap();
    /// assert!(root.holders().eq(graph.objects()));
    /// assert!(root.name().ends_with(" held by Widget"));
    /// # });
    /// ```
    pub fn holders(self) -> impl ExactSizeIterator<Item = Node<'g>> {
        let held = &self.graph.raw.held;
        let [start, end] = [self.index, self.index + 1].map(|index| held.partition_point(|&(root, _)| root < index));
        held[start..end].iter().map(move |&(_, holder)| self.graph.node(holder))
    }

    /// The object's size in the heap, including its header. For a root it is zero.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc([0usize; 3]));
    /// assert_eq!(Graph::capture(mc).objects().next().unwrap().bytes(), 4 * size_of::<usize>());
    /// # });
    /// ```
    pub fn bytes(self) -> usize {
        self.raw().bytes
    }

    /// The bytes that the node owns outside the heap, as [`Trace::owned_bytes`](crate::Trace::owned_bytes) gives them.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(String::with_capacity(100)));
    /// assert_eq!(Graph::capture(mc).objects().next().unwrap().owned_bytes(), 100);
    /// # });
    /// ```
    pub fn owned_bytes(self) -> usize {
        self.raw().owned_bytes
    }

    /// The object's generation, or `None` for a root.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(1u8));
    /// mc.collect();
    /// assert_eq!(Graph::capture(mc).objects().next().unwrap().generation(), Some(Generation::Old));
    /// # });
    /// ```
    pub fn generation(self) -> Option<Generation> {
        (!self.is_root()).then(|| if self.raw().is_young { Generation::Young } else { Generation::Old })
    }

    /// Whether the object was allocated pinned, or has a [`Pinned`](crate::Pinned) guard.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(mc.alloc_pinned(1u8)));
    /// assert!(Graph::capture(mc).objects().map(Node::is_pinned).eq([false, true]));
    /// # });
    /// ```
    pub fn is_pinned(self) -> bool {
        self.raw().is_pinned
    }

    /// Whether the object has a cell that can hold a pointer, or is the storage of a `GcVec` whose elements can hold
    /// one.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let number = mc.alloc(GcCell::new(1u8)); // this cell can hold no pointer
    /// let _kept = mc.root(mc.alloc(GcCell::new(number)));
    /// assert!(Graph::capture(mc).objects().map(Node::is_mutable).eq([true, false]));
    /// # });
    /// ```
    pub fn is_mutable(self) -> bool {
        self.raw().is_mutable
    }

    /// The node's pointers to live objects, in the order in which they are traced.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc((mc.alloc(1u8), mc.alloc_str("two"))));
    /// let graph = Graph::capture(mc);
    /// let pair = graph.objects().next().unwrap();
    /// assert!(pair.edges().map(|edge| edge.target.name()).eq(["u8", "str"]));
    /// # });
    /// ```
    pub fn edges(self) -> impl ExactSizeIterator<Item = Edge<'g>> {
        self.graph.edges(self.index).iter().map(move |edge| Edge {
            target: self.graph.node(edge.target),
            field: self.graph.field(edge.field),
            is_weak: edge.is_weak,
        })
    }

    /// Its bytes inside and outside the heap.
    pub(super) fn size(self) -> usize {
        self.bytes().saturating_add(self.owned_bytes())
    }

    pub(super) fn name_index(self) -> u32 {
        self.graph.names.index_of(self.index, self.raw().type_index)
    }

    pub(super) fn raw(self) -> &'g RawNode {
        &self.graph.raw.nodes[self.index as usize]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.graph, other.graph) && self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} #{}", self.name(), self.index())
    }
}
