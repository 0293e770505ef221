//! What the test suites share.

#![forbid(unsafe_code)]

mod barrier;
mod patience;
mod platform;
mod process;
mod shapes;

pub use patience::{PATIENCE, eventually};
pub use platform::with_stack;
pub use process::{ChildRun, in_child, in_child_with_cue};
pub use shapes::{DropCounter, Link, NODE_BYTES, Node, Rng, Tracked};

use std::panic::{self, AssertUnwindSafe};
use tenure::{Heap, Mutator, Shared};

/// A heap with `options`, and whatever `TENURE_OPTIONS` adds.
///
/// It is `repeatable` unless `options` say otherwise, as tests share a process and would start each other's collections.
pub fn heap(options: &str) -> Heap {
    Heap::builder().options("repeatable").options(options).build().unwrap()
}

/// A heap with `options` alone, for a test that counts the collector's work or builds much.
pub fn exact_heap(options: &str) -> Heap {
    Heap::builder().ignore_env().options("repeatable").options(options).build().unwrap()
}

/// As [`exact_heap`], but shared.
pub fn exact_shared_heap(options: &str) -> Heap<Shared> {
    Heap::builder().shared().ignore_env().options("repeatable").options(options).build().unwrap()
}

/// Runs `test` in a verified heap, once with one worker and once with four racing ones.
pub fn serial_and_parallel(test: impl Fn(&mut Mutator)) {
    for options in ["verify, workers=1", "verify, workers=4, force-parallel"] {
        heap(options).enter(&test);
    }
}

/// Runs `test` with each kind of collection that can free a young object, alone and in parallel.
pub fn with_each_collection(test: impl Fn(&mut Mutator, fn(&mut Mutator))) {
    for options in ["verify, workers=1", "verify, workers=4, force-parallel"] {
        for collect in [Mutator::collect_minor, Mutator::collect, Mutator::compact] {
            heap(options).enter(|mc| test(mc, collect));
        }
    }
}

/// Ages, promotes, marks and moves whatever is alive, and calls `check` after each step.
pub fn through_every_collection(mc: &mut Mutator, check: impl Fn(&Mutator)) {
    for collect in [Mutator::collect_minor, Mutator::collect_minor, Mutator::collect, Mutator::compact] {
        collect(mc);
        check(mc);
    }
}

/// The message of the panic that `body` must raise.
#[track_caller]
pub fn panic_message<R>(body: impl FnOnce() -> R) -> String {
    platform::require("unwinding", cfg!(panic = "unwind"));
    let Err(payload) = panic::catch_unwind(AssertUnwindSafe(body)) else { panic!("there was no panic") };
    match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().expect("the panic has a message").to_string(),
    }
}
