//! The workloads. Each prints the same text on standard output whatever manages its memory.
//!
//! A workload is a trait for a memory manager to implement, and a `run` that drives it. It names no manager.

pub mod binary_trees;
pub mod churn;
pub mod gcbench;
pub mod graph;
pub mod growth;
pub mod latency;
pub mod list;
pub mod lru;
pub mod pause;
mod random;
pub mod records;
pub mod shared_trees;
pub mod splay;
pub mod tiny;
