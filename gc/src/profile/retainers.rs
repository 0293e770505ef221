//! Retainer sets, after GHC's retainer profiling.
//!
//! A node passes a set on to its children: itself alone if it is a retainer, and otherwise its own
//! set. Sets only grow and soon become "many", so no node passes its set on more than ten times.

use super::{
    Graph, Node, SiteRetainers, Tally,
    tally::{Table, biggest_first},
};
use crate::collect::capture::NodeIndex;
use rustc_hash::FxHashMap;
use std::{fmt, ptr};

const MAX_MEMBERS: usize = 8;

/// Groups the objects of a [`Graph`] by what keeps them alive.
///
/// A *retainer* is a root, or an object of a chosen kind: by default, a [mutable](Node::is_mutable) one. An object's
/// [`RetainerSet`] has the last retainer on each path from a root to that object.
///
/// Retainers with the same [name](Node::name) count as one. An object is named by its type, and a root by where it was
/// made and what [holds](Node::holders) it. So a million objects in a million tables all have the set `{Table}`.
///
/// `Display` prints a table of the [`sets`](Self::sets). A precision, as in `{:.10}`, limits the number of rows.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let _kept = mc.root(mc.alloc(GcCell::new(mc.alloc(1u8))));
/// let table = Graph::capture(mc).retainers().to_string();
/// assert!(table.contains("{GcCell<Gc<u8>>}") && table.contains("{root at "));
/// # });
/// ```
#[derive(Clone)]
pub struct Retainers<'g> {
    graph: &'g Graph,
    sets: Vec<Members>,
    set_of: Vec<SetIndex>,
    /// The sets that some counted object has, biggest first.
    sums: Vec<(SetIndex, Tally)>,
    /// By node, whether the filter accepts it.
    is_counted: Vec<bool>,
}

/// The nearest [retainers](Retainers) of an object: up to eight names, or "many" if there are more. It prints like
/// `{Table, root at src/vm.rs:41}`.
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let shared = mc.alloc(1u8);
/// let _kept = mc.root((mc.alloc(GcCell::new(shared)), mc.alloc(GcRefCell::new(shared))));
/// let graph = Graph::capture(mc);
/// let set: RetainerSet = graph.retainers().of(graph.objects().last().unwrap());
/// assert_eq!(set.to_string(), "{GcCell<Gc<u8>>, GcRefCell<Gc<u8>>}");
/// # });
/// ```
#[derive(Clone, Copy)]
pub struct RetainerSet<'g> {
    graph: &'g Graph,
    members: Members,
}

impl Graph {
    /// Finds each object's nearest retainers among the roots and the [mutable](Node::is_mutable) objects.
    ///
    /// ```
    /// use tenure::{Gc, GcRefCell, Heap, Trace, profile::Graph};
    ///
    /// #[derive(Trace)]
    /// struct Log<'gc>(GcRefCell<Vec<Gc<'gc, Gc<'gc, str>>>>);
    ///
    /// Heap::new().enter(|mc| {
    ///     let _log = mc.root(mc.alloc(Log(GcRefCell::new(vec![mc.alloc(mc.alloc_str("line"))]))));
    ///     let graph = Graph::capture(mc);
    ///     let retainers = graph.retainers();
    ///     let line = graph.objects().last().unwrap();
    ///     assert!(retainers.of(line).names().unwrap().eq(["Log"]));
    ///
    ///     let (set, tally) = retainers.sets().find(|(_, tally)| tally.count == 2).unwrap();
    ///     assert_eq!(set.to_string(), "{Log}");
    /// });
    /// ```
    pub fn retainers(&self) -> Retainers<'_> {
        self.retainers_by(Node::is_mutable)
    }

    /// Like [`retainers`](Self::retainers), but the retainers are the roots and the objects for which `is_retainer`
    /// returns true.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _kept = mc.root(mc.alloc([mc.alloc(mc.alloc(1u8))]));
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///     let retainers = graph.retainers_by(|node| node.name().starts_with('['));
    ///     assert_eq!(retainers.of(graph.objects().last().unwrap()).to_string(), "{[Gc<Gc<u8>>; 1]}");
    /// });
    /// ```
    pub fn retainers_by<'g>(&'g self, mut is_retainer: impl FnMut(Node<'g>) -> bool) -> Retainers<'g> {
        let mut flow = Flow::new(self);
        self.for_each_visit(|visit| {
            if visit.is_first && (visit.node.is_root() || is_retainer(visit.node)) {
                flow.make_retainer(visit.node);
            }
            if let Some(parent) = visit.parent {
                flow.pass(parent.index, visit.node.index, !visit.is_first);
            }
        });
        while let Some(node) = flow.grown.pop() {
            self.strong_edges(node).for_each(|edge| flow.pass(node, edge.target, true));
        }
        let is_counted = vec![false; self.raw.nodes.len()];
        Retainers { graph: self, sets: flow.sets, set_of: flow.set_of, sums: Vec::new(), is_counted }.filter(|_| true)
    }
}

impl<'g> Retainers<'g> {
    /// Returns the retainer set of `node`. The set of a root is empty.
    ///
    /// # Panics
    /// If the node is of another graph.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(GcCell::new(mc.alloc(1u8))));
    /// let graph = Graph::capture(mc);
    /// let number = graph.objects().last().unwrap();
    /// assert_eq!(graph.retainers().of(number).to_string(), "{GcCell<Gc<u8>>}");
    /// # });
    /// ```
    #[track_caller]
    pub fn of(&self, node: Node<'_>) -> RetainerSet<'g> {
        assert!(ptr::eq(node.graph, self.graph), "the node belongs to another graph");
        self.set(self.set_of[node.index as usize])
    }

    /// Each set, with the sum of the objects that have it, largest first by `bytes + owned_bytes`.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _kept = mc.root(mc.alloc(GcCell::new(mc.alloc_slice([0u8; 1000]))));
    /// let graph = Graph::capture(mc);
    /// let retainers = graph.retainers();
    /// let (biggest, tally) = retainers.sets().next().unwrap();
    /// assert!(biggest.to_string() == "{GcCell<Gc<[u8]>>}" && tally.bytes >= 1000);
    /// # });
    /// ```
    pub fn sets(&self) -> impl ExactSizeIterator<Item = (RetainerSet<'g>, Tally)> {
        self.sums.iter().map(|&(set, tally)| (self.set(set), tally))
    }

    /// Recomputes the sums, counting only the objects of the graph for which `is_counted` returns true.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _text = mc.root(mc.alloc_str("text"));
    ///     let _number = mc.root(mc.alloc(1));
    ///     let graph = tenure::profile::Graph::capture(mc);
    ///     assert_eq!(graph.retainers().filter(|node| node.name() == "str").sets().len(), 1);
    /// });
    /// ```
    #[must_use]
    pub fn filter(mut self, mut is_counted: impl FnMut(Node<'g>) -> bool) -> Self {
        let mut tallies = vec![Tally::default(); self.sets.len()];
        for object in self.graph.objects() {
            let index = object.index as usize;
            self.is_counted[index] = is_counted(object);
            if self.is_counted[index] {
                tallies[self.set_of[index] as usize].add(Tally::of(object));
            }
        }
        self.sums = biggest_first((0..).zip(tallies)).collect();
        self
    }

    /// Splits each set's objects by the site that made them. Objects that a [filter](Self::filter) has left out stay
    /// out.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// let _kept = mc.root(["main.js:3", "main.js:4"].map(|line| {
    ///     mc.set_site(mc.site(line));
    ///     mc.alloc(1u8)
    /// }));
    /// let graph = Graph::capture(mc);
    /// let retainers = graph.retainers();
    /// assert_eq!((retainers.sets().len(), retainers.by_site().rows().len()), (1, 2));
    /// # });
    /// ```
    pub fn by_site(&self) -> SiteRetainers<'g> {
        let graph = self.graph;
        let estimates = graph.estimate(|node, site| {
            self.is_counted[node.index as usize].then(|| (site, self.set_of[node.index as usize]))
        });
        let row = |((site, set), tally)| (&*graph.raw.sites[site as usize].name, self.set(set), tally);
        SiteRetainers { rows: biggest_first(estimates).map(row).collect() }
    }

    fn set(&self, index: SetIndex) -> RetainerSet<'g> {
        RetainerSet { graph: self.graph, members: self.sets[index as usize] }
    }
}

impl fmt::Display for Retainers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Table::start(f, "retained by", false)?.rows(self.sets())
    }
}

impl fmt::Debug for Retainers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.sets()).finish()
    }
}

impl<'g> RetainerSet<'g> {
    /// The retainers' names in order, or `None` if there are more than eight.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _pin = mc.pin(mc.alloc(1u8));
    /// let graph = Graph::capture(mc);
    /// let set = graph.retainers().of(graph.objects().next().unwrap());
    /// assert!(set.names().unwrap().eq(["pin"]));
    /// # });
    /// ```
    pub fn names(self) -> Option<impl ExactSizeIterator<Item = &'g str>> {
        let mut names: Vec<_> = self.members.names()?.iter().map(|&name| self.graph.names.get(name)).collect();
        names.sort_unstable();
        Some(names.into_iter())
    }
}

impl fmt::Display for RetainerSet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.names().map_or("many".into(), |names| format!("{{{}}}", names.collect::<Vec<_>>().join(", "))))
    }
}

impl fmt::Debug for RetainerSet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Sorted indices of names, and then zeros.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Members {
    len: u8,
    names: [u32; MAX_MEMBERS],
}

impl Members {
    const MANY: Self = Self { len: u8::MAX, names: [0; MAX_MEMBERS] };

    fn names(&self) -> Option<&[u32]> {
        self.names.get(..self.len.into())
    }

    fn with(mut self, name: u32) -> Self {
        let Some(Err(at)) = self.names().map(|names| names.binary_search(&name)) else { return self };
        if usize::from(self.len) == MAX_MEMBERS {
            return Self::MANY;
        }
        self.names[at..].rotate_right(1);
        self.names[at] = name;
        self.len += 1;
        self
    }

    fn union(self, other: Self) -> Self {
        other.names().map_or(Self::MANY, |names| names.iter().copied().fold(self, Self::with))
    }
}

type SetIndex = u32;

const EMPTY: SetIndex = 0;

/// The sets while they grow. Equal ones are stored once.
struct Flow {
    sets: Vec<Members>,
    indices: FxHashMap<Members, SetIndex>,
    set_of: Vec<SetIndex>,
    /// For a retainer, the set of itself alone. For any other node, the empty set.
    alone: Vec<SetIndex>,
    /// Nodes whose children may not have heard of their latest members.
    grown: Vec<NodeIndex>,
}

impl Flow {
    fn new(graph: &Graph) -> Self {
        let empty = || vec![EMPTY; graph.raw.nodes.len()];
        let (indices, grown) = Default::default();
        Self { sets: vec![Members::default()], indices, set_of: empty(), alone: empty(), grown }
    }

    fn intern(&mut self, members: Members) -> SetIndex {
        *self.indices.entry(members).or_insert_with(|| {
            self.sets.push(members);
            (self.sets.len() - 1).try_into().expect("there are fewer than 2^32 sets")
        })
    }

    fn make_retainer(&mut self, node: Node<'_>) {
        self.alone[node.index as usize] = self.intern(Members::default().with(node.name_index()));
    }

    /// `is_late` says that the walk will not take the news on to the child's own children.
    fn pass(&mut self, parent: NodeIndex, child: NodeIndex, is_late: bool) {
        let passed = match self.alone[parent as usize] {
            EMPTY => self.set_of[parent as usize],
            alone => alone,
        };
        let before = self.set_of[child as usize];
        let after = if before == EMPTY || before == passed {
            passed
        } else {
            self.intern(self.sets[before as usize].union(self.sets[passed as usize]))
        };
        self.set_of[child as usize] = after;
        if is_late && after != before && self.alone[child as usize] == EMPTY {
            self.grown.push(child);
        }
    }
}
