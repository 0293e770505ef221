//! `tenure` with default options. A whole workload runs inside one `enter`.
//!
//! There is a safepoint after every tree and after every churn step. GCBench's
//! array is a plain `Vec` outside the collected heap.

#![forbid(unsafe_code)]

mod churn;
mod gcbench;
pub mod graph;
pub mod latency;
pub mod lru;
pub mod records;
pub mod shared;
pub mod splay;
mod trees;
pub mod workers;

use super::leak;
use churn::Table;
use gcbench::Node;
use tenure::{Gc, Heap, Mutator, Root};
use trees::Tree;

pub struct Peer<'a> {
    mc: &'a mut Mutator,
    tree: Option<Root<Gc<'static, Tree<'static>>>>,
    data: Option<(Root<Gc<'static, Node<'static>>>, Vec<f64>)>,
    table: Option<Root<Table<'static>>>,
}

/// Runs `workload` inside a new heap.
pub fn enter(workload: impl FnOnce(&mut Peer)) {
    enter_with("", workload);
}

/// Runs `workload` inside a new heap that has these options.
pub fn enter_with(options: &str, workload: impl FnOnce(&mut Peer)) {
    leak(new_heap(options)).enter(|mc| workload(&mut Peer { mc, tree: None, data: None, table: None }));
}

fn new_heap(options: &str) -> Heap {
    Heap::builder().options(options).build().unwrap_or_else(|error| panic!("{error}"))
}
