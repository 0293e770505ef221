//! The code that is measured. The `bench` binary runs it in child processes.
//!
//! A workload in `workloads/` owns its loops and all printing. A memory manager in `managers/` only builds and walks
//! objects, so every manager does the same work. The [`catalog`] pairs the two, and the [`runner`] runs one pair.
//! Each of these four imports only from those named before it.

mod callgrind;
pub mod catalog;
pub mod figure;
pub mod job;
mod managers;
pub mod measurements;
pub mod pauses;
pub mod runner;
pub mod statistics;
mod workloads;
