//! Model checks of the collector's two protocols. These are the library's own source files,
//! compiled against loom's primitives.

#![forbid(unsafe_code)]

#[path = "../../gc/src/mutator/safepoint/mod.rs"]
mod safepoint;
#[path = "../../gc/src/tracing/workers/termination.rs"]
mod termination;

mod handshake;
pub mod primitives;
mod workers;

/// What those files import.
mod platform {
    pub use crate::primitives::{self as clock, self as sync};
}

/// Tries every schedule with at most `preemptions` threads interrupted.
fn check(preemptions: usize, model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(preemptions);
    builder.check(model);
}
