//! `safe-gc`: mark and sweep over one index arena per type.
//!
//! `Heap::alloc` does not trace the value being allocated, so children stay
//! rooted across it. GCBench's array is a plain `Vec` outside the collected heap.

mod churn;
mod gcbench;
pub mod graph;
pub mod lru;
pub mod records;
pub mod splay;
mod trees;

use churn::Link;
use gcbench::Node;
use safe_gc::{Heap, Root};
use trees::Tree;

#[derive(Default)]
pub struct Peer {
    heap: Heap,
    tree: Option<Root<Tree>>,
    data: Option<(Root<Node>, Vec<f64>)>,
    table: Vec<Root<Link>>,
}
