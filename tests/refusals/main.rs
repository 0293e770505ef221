//! The global allocator refuses memory during collections, which must finish all the same.
//!
//! The allocator serves the whole process, so each test has one of its own. `verify` needs memory,
//! so the tests check a heap by walking it, after its free room has been overwritten.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod allocator;
mod barrier;
mod destructors;
mod graphs;
mod hooks;
mod identity;
mod shared;
mod slices;
mod sweep;
mod weak;
