//! One module per memory manager, which implements the workloads' traits.
//!
//! Those whose pointer is used as `Rc` is share the bodies in [`like_rc`]. The others have a file for each workload.

pub mod arc;
pub mod boa_gc;
pub mod boxed;
pub mod bumpalo;
pub mod dumpster;
pub mod dumpster_sync;
pub mod gc;
pub mod gc_arena;
mod like_rc;
pub mod rc;
pub mod safe_gc;
pub mod tenure;

use std::sync::mpsc;
use std::thread;

/// No heap is torn down: a process that is about to exit has no reason to.
pub fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

/// Runs `workload` on a thread with room for a collector that traces by recursion, one call for each link of a path.
pub fn with_deep_stack(workload: impl FnOnce() + Send + 'static) {
    let (done, wait) = mpsc::channel();
    let thread = thread::Builder::new().stack_size(1 << 30).spawn(move || {
        workload();
        done.send(()).expect("the caller waits");
        // Ending the thread would tear its heap down.
        loop {
            thread::park();
        }
    });
    thread.expect("the system has room for the stack");
    wait.recv().expect("the workload does not panic");
}
