//! The features that support other crates: arrayvec, either, serde, slotmap, smallvec and tracing.

#![forbid(unsafe_code)]

mod chains;
mod containers;
mod cycles;
mod prefetching;
mod serialize;
mod spans;
mod subscriber_panics;

#[path = "../../faults/ledger.rs"]
#[expect(dead_code, reason = "only `faults` uses all of it")]
mod ledger;
#[path = "../../faults/panics/trial.rs"]
#[expect(dead_code, reason = "only `faults` uses all of it")]
mod trial;
