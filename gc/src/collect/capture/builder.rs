//! The breadth-first search that fills a [`Capture`].

use super::{
    Capture, NodeIndex, RawEdge, RawNode, RawRoot, held,
    lister::{Listed, Lister, Strength},
};
use crate::{
    memory::{BLOCK_BYTES, Block, BlockKind},
    mutator::World,
    object::{Flags, Object, TypeInfo},
    platform::{Address, WORD},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{mem, ptr};

/// The target of an edge that is yet to be resolved. No edge that is left has it, as nothing points to the heap's node.
const UNRESOLVED: NodeIndex = 0;

#[derive(Default)]
pub(super) struct Builder {
    pub(super) capture: Capture,
    /// The objects of the nodes that follow the roots.
    pub(super) objects: Vec<Object>,
    /// For each block that has a node, the node at each of its words.
    indices: FxHashMap<Block, Box<[NodeIndex]>>,
    type_indices: FxHashMap<*const TypeInfo, u32>,
    field_indices: FxHashMap<*const str, u32>,
    /// Edges whose targets may yet be reached, by their indices.
    weak_edges: Vec<(usize, Object)>,
    /// Edges to the keys of finalizers and bridges.
    reviving: Vec<(usize, Object)>,
    /// Edges to the values of ephemerons, under keys that have not been reached.
    awaiting: FxHashMap<Object, Vec<(usize, Object)>>,
    /// The slots of the roots that objects hold, with those objects.
    held: Vec<(Address, NodeIndex)>,
}

impl Builder {
    pub(super) fn search(world: &World<'_>, pinned: impl Iterator<Item = Object>) -> Self {
        let mut builder = Self::default();
        builder.intern_field("");
        // A guard can be dropped at any moment, so the pins are read once.
        let mut seen = FxHashSet::default();
        let pinned: Vec<_> = pinned.filter(|&object| seen.insert(object)).collect();
        builder.add_roots(world, &pinned);
        let mut scanned = 1 + builder.capture.roots.len();
        while scanned < builder.capture.nodes.len() {
            scanned = builder.add_objects(scanned);
            builder.revive();
        }
        for object in pinned {
            let index = builder.reach(object);
            builder.capture.nodes[index as usize].is_pinned = true;
        }
        builder.resolve_weak_edges();
        builder.resolve_held_roots();
        builder
    }

    fn add_roots(&mut self, world: &World<'_>, pinned: &[Object]) {
        // A root can be dropped at any moment outside its table's lock, so each is read whole at once.
        let (mut roots, mut lister) = (Vec::new(), Lister::default());
        world.scan_all_roots(&mut |root| {
            let raw = RawRoot { address: root.value(), place: Some(root.place()) };
            roots.push((raw, root.info(), root.owned_bytes(), lister.list_root(root).to_vec()));
        });
        for &target in pinned {
            let listed = vec![Listed { target, field: "", strength: Strength::Strong }];
            roots.push((RawRoot { address: target.address(), place: None }, TypeInfo::of::<()>(), 0, listed));
        }

        self.push_node(TypeInfo::of::<()>());
        for &(root, info, owned_bytes, _) in &roots {
            let target = self.push_node(info);
            self.capture.nodes[target as usize].owned_bytes = owned_bytes;
            self.capture.edges.push(RawEdge { target, field: 0, is_weak: false });
            self.capture.roots.push(root);
        }
        self.add_edges(0, &[]);
        roots.iter().enumerate().for_each(|(index, (.., listed))| self.add_edges(index + 1, listed));
    }

    /// Scans the nodes from `index` on, and those that they reach. Returns how many nodes there then are.
    fn add_objects(&mut self, mut index: usize) -> usize {
        let mut lister = Lister::default();
        while let Some(node) = self.capture.nodes.get_mut(index) {
            let object = self.objects[index - 1 - self.capture.roots.len()];
            // SAFETY: the search reaches only live objects, and the world is stopped.
            unsafe {
                if object.info().needs_drop() {
                    let (bytes, slots) = held::listen(|| object.owned_bytes());
                    node.owned_bytes = bytes;
                    self.held.extend(slots.into_iter().map(|slot| (slot, index as NodeIndex)));
                }
                node.is_mutable = lister.list_object(object);
            }
            self.add_edges(index, lister.listed());
            let values = if self.awaiting.is_empty() { None } else { self.awaiting.remove(&object) };
            values.into_iter().flatten().for_each(|(edge, value)| self.capture.edges[edge].target = self.reach(value));
            index += 1;
        }
        index
    }

    /// Makes a finalizer's edge strong only if nothing else reaches its key, so that it hides no real retainer.
    fn revive(&mut self) {
        let reached = self.next_index();
        for (edge, key) in mem::take(&mut self.reviving) {
            let target = self.reach(key);
            self.capture.edges[edge] = RawEdge { target, field: 0, is_weak: target < reached };
        }
    }

    fn add_edges(&mut self, from: usize, listed: &[Listed]) {
        for &Listed { target, field, strength } in listed {
            let edge = self.capture.edges.len();
            let target = match strength {
                Strength::Weak => {
                    self.weak_edges.push((edge, target));
                    UNRESOLVED
                }
                Strength::Reviving => {
                    self.reviving.push((edge, target));
                    UNRESOLVED
                }
                Strength::While(key) if self.index_of(key).is_none() => {
                    self.awaiting.entry(key).or_default().push((edge, target));
                    UNRESOLVED
                }
                _ => self.reach(target),
            };
            let field = self.intern_field(field);
            self.capture.edges.push(RawEdge { target, field, is_weak: strength == Strength::Weak });
        }
        self.capture.nodes[from].edges_end = self.capture.edges.len();
    }

    /// Fills in the weak edges whose targets are alive, and removes all edges to the dead.
    fn resolve_weak_edges(&mut self) {
        for (edge, target) in mem::take(&mut self.weak_edges) {
            self.capture.edges[edge].target = self.index_of(target).unwrap_or(UNRESOLVED);
        }
        let Capture { nodes, edges, .. } = &mut self.capture;
        let (mut start, mut kept) = (0, 0);
        for node in nodes {
            for index in start..node.edges_end {
                if edges[index].target != UNRESOLVED {
                    edges[kept] = edges[index];
                    kept += 1;
                }
            }
            start = mem::replace(&mut node.edges_end, kept);
        }
        edges.truncate(kept);
    }

    /// Leaves out the roots of other heaps.
    fn resolve_held_roots(&mut self) {
        if self.held.is_empty() {
            return;
        }
        let Capture { roots, held, .. } = &mut self.capture;
        let roots: FxHashMap<_, _> = roots.iter().map(|root| root.address).zip(1..).collect();
        held.extend(self.held.iter().filter_map(|(slot, holder)| Some((*roots.get(slot)?, *holder))));
        held.sort_unstable();
        held.dedup();
    }

    pub(super) fn index_of(&self, object: Object) -> Option<NodeIndex> {
        Some(self.indices.get(&Block::of(object))?[word_in_block(object)]).filter(|&index| index != 0)
    }

    fn reach(&mut self, object: Object) -> NodeIndex {
        let (block, next) = (Block::of(object), self.next_index());
        let slot =
            &mut self.indices.entry(block).or_insert_with(|| vec![0; BLOCK_BYTES / WORD].into())[word_in_block(object)];
        if *slot != 0 {
            return *slot;
        }
        *slot = next;
        self.objects.push(object);
        let header = object.header();
        self.push_node(header.info());
        let node = &mut self.capture.nodes[next as usize];
        (node.address, node.bytes) = (object.address(), object.bytes(header));
        node.is_young = matches!(block.kind(), BlockKind::Eden | BlockKind::Aged | BlockKind::InPlace);
        node.is_pinned = header.has(Flags::PINNED);
        next
    }

    fn next_index(&self) -> NodeIndex {
        self.capture.nodes.len().try_into().expect("the profiler handles fewer than 2^32 objects")
    }

    fn push_node(&mut self, info: &'static TypeInfo) -> NodeIndex {
        let (index, types) = (self.next_index(), &mut self.capture.types);
        let type_index = *self.type_indices.entry(ptr::from_ref(info)).or_insert_with(|| {
            types.push(info);
            types.len() as u32 - 1
        });
        self.capture.nodes.push(RawNode { type_index, ..RawNode::default() });
        index
    }

    fn intern_field(&mut self, field: &'static str) -> u32 {
        let fields = &mut self.capture.fields;
        if field.is_empty() && !fields.is_empty() {
            return 0;
        }
        *self.field_indices.entry(field).or_insert_with(|| {
            fields.push(field);
            fields.len() as u32 - 1
        })
    }
}

fn word_in_block(object: Object) -> usize {
    object.address().0 % BLOCK_BYTES / WORD
}
