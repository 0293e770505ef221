//! Copying the shape of the live heap into plain data, for the profiler.
//!
//! This is all of the profiler that needs the world stopped. It runs none of the program's code but
//! `trace` and `owned_bytes`, and changes nothing in the heap.

mod builder;
pub(crate) mod held;
mod lister;
mod samples;

pub(crate) use samples::{RawSample, RawSite};

use super::{Collector, tracked::RawRoot};
use crate::{
    mutator::World,
    object::TypeInfo,
    platform::{Address, abort::NoUnwind},
};
use builder::Builder;

/// An index into [`Capture::nodes`].
pub(crate) type NodeIndex = u32;

/// The objects that the roots and the pins keep alive, in breadth-first order.
///
/// Node 0 stands for the heap and points to the roots, which are nodes too. The first strong edge
/// that leads to a node, in the order of `edges`, comes from an earlier node. It lies on a shortest
/// path, unless the node had to wait for a weak map's key or for finalization.
#[derive(Default)]
pub(crate) struct Capture {
    pub(crate) nodes: Vec<RawNode>,
    /// Each node's edges, one node after another.
    pub(crate) edges: Vec<RawEdge>,
    /// One type can be here more than once.
    pub(crate) types: Vec<&'static TypeInfo>,
    /// Names such as `Vm.globals` or `Value::Pair.0`. The first is empty.
    pub(crate) fields: Vec<&'static str>,
    /// The roots and the pins, whose nodes follow node 0.
    pub(crate) roots: Vec<RawRoot>,
    /// Each root that an object holds, with that object, in order.
    pub(crate) held: Vec<(NodeIndex, NodeIndex)>,
    /// If they were asked for, each node's number, which it has in later captures too. The heap's is zero.
    pub(crate) ids: Vec<u32>,
    /// In the order of their nodes.
    pub(crate) samples: Vec<RawSample>,
    /// Those that have a sample.
    pub(crate) sites: Vec<RawSite>,
}

#[derive(Default)]
pub(crate) struct RawNode {
    /// Zero unless it is an object.
    pub(crate) address: Address,
    /// With its header. Zero unless it is an object.
    pub(crate) bytes: usize,
    pub(crate) owned_bytes: usize,
    /// Where its edges end in [`Capture::edges`].
    pub(crate) edges_end: usize,
    pub(crate) type_index: u32,
    pub(crate) is_young: bool,
    pub(crate) is_pinned: bool,
    /// Whether it has a cell that can hold a pointer.
    pub(crate) is_mutable: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct RawEdge {
    pub(crate) target: NodeIndex,
    /// An index into [`Capture::fields`].
    pub(crate) field: u32,
    pub(crate) is_weak: bool,
}

impl Collector {
    pub(crate) fn capture(&mut self, world: &World<'_>, with_ids: bool) -> Capture {
        NoUnwind::during(|| {
            let tracked = &mut self.parts.tracked;
            let mut builder = Builder::search(world, tracked.pins.held());
            builder.add_samples(&tracked.samples);
            if with_ids {
                let index_of = |object| builder.index_of(object).map(|index| index as usize);
                builder.capture.ids = tracked.ids.assign(&builder.capture.roots, &builder.objects, index_of);
            }
            builder.capture
        })
    }
}
