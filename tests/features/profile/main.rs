//! The heap profiler.

#![deny(unsafe_code)]

mod capture;
mod census;
mod chains;
mod dominators;
mod estimates;
mod holders;
#[cfg(any(unix, windows))]
#[allow(unsafe_code)]
mod native_module;
mod nesting;
mod packed;
mod panics;
mod pictures;
mod rescans;
mod retainers;
mod scale;
mod shapes;
mod site_reports;
mod sites;
mod snapshot;
mod walk;
mod weak;

#[cfg(not(target_family = "wasm"))]
#[path = "../../refusals/allocator.rs"]
#[allow(unsafe_code)]
mod allocator;
#[path = "../../faults/ledger.rs"]
#[expect(dead_code, reason = "only `faults` uses all of it")]
mod ledger;
#[path = "../../faults/panics/trial.rs"]
#[expect(dead_code, reason = "only `faults` uses all of it")]
mod trial;
