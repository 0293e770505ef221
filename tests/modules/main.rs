//! Native modules, each with its own copy of the crate.
//!
//! Each test has a process of its own, as a module stays loaded and the order of loading matters.

#![cfg(any(unix, windows))]

mod lending;
mod library;
mod loading;
mod refused;
mod working;
