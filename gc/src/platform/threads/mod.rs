//! Starting background threads, and counting the cores that they can use.
//!
//! `std::thread` will not do for them. It aborts if memory runs out, and a thread that it starts
//! inherits the signal mask and the affinity of whichever thread of the program asked for it.

#[cfg(all(target_os = "linux", not(miri)))]
mod affinity;
#[cfg_attr(all(unix, not(target_family = "wasm"), not(miri)), path = "unix.rs")]
#[cfg_attr(all(windows, not(miri)), path = "windows.rs")]
#[cfg_attr(any(target_family = "wasm", miri, not(any(unix, windows))), path = "portable.rs")]
mod start;

pub(crate) use start::start;

use std::{
    num::NonZero,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

/// Where threads have no affinity of their own, std's count is the process's.
#[cfg(not(all(target_os = "linux", not(miri))))]
mod affinity {
    pub(super) fn cores_of_thread() -> usize {
        usize::MAX
    }

    pub(super) use cores_of_thread as cores_of_process;
}

/// The most cores that a thread had when it called [`read_cpu_quota`].
static CORES_OF_READER: AtomicUsize = AtomicUsize::new(0);
/// The cores' worth of time that the process may use, if that is known to be a limit.
static QUOTA: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Prepares [`cores`], which a collection calls. std reads the quota from several files, and
/// allocates. It also caps it by this thread's affinity, so a thread with more cores must ask again.
pub(crate) fn read_cpu_quota() {
    let own = affinity::cores_of_thread();
    if own > CORES_OF_READER.load(Relaxed) {
        let available = thread::available_parallelism().map_or(1, NonZero::get);
        if available < own {
            QUOTA.store(available, Relaxed);
        }
        CORES_OF_READER.fetch_max(own, Relaxed);
    }
}

/// How many threads of this process can run at once, whichever thread asks.
pub(crate) fn cores() -> usize {
    affinity::cores_of_process().min(QUOTA.load(Relaxed))
}
