//! The derive, `trace_dyn!` and the implementations for other crates' types, on a real heap.

#![forbid(unsafe_code)]

mod bitmaps;
mod containers;
mod cures;
mod functions;
mod generics;
mod hygiene;
mod leaves;
mod lints;
mod markers;
mod moving;
mod namesakes;
mod objects;
mod offsets;
mod owned_bytes;
mod shapes;
