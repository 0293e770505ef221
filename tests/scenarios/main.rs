//! Failures that other collectors have had, replayed. The tests' README lists those in other folders too.

#![deny(unsafe_code)]

mod chains;
mod cycles;
mod depth;
mod edges;
#[allow(unsafe_code)]
mod hand_written;
mod layouts;
mod leaks;
#[allow(unsafe_code)]
mod malloc;
mod roots;
