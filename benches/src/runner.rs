//! The child process: one workload on one memory manager, or one measurement.

use crate::job::Job;
use crate::measurements;
use anyhow::{Context, Result, bail};
use std::io::Write;

/// Entry point of `runner` and `runner-mimalloc`.
pub fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.as_slice() {
        [verb, name] if verb == "measure" => (measurements::find(name)?.run)()?,
        [manager, job] => {
            let Job { workload, size } = job.parse()?;
            let run = workload.implementation(manager);
            run.with_context(|| format!("`{manager}` does not implement {}", workload.name))?(size);
        }
        _ => bail!("usage: runner MANAGER WORKLOAD[:SIZE], or runner measure NAME"),
    }
    std::io::stdout().flush()?;

    // Skip the thread-local destructors, in which gc, boa_gc and dumpster collect once more.
    unsafe extern "C" {
        safe fn _exit(status: std::ffi::c_int) -> !;
    }
    _exit(0)
}
