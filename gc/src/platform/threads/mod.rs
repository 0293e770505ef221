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

#[cfg(all(target_os = "linux", not(miri)))]
pub(crate) use affinity::{cores, prepare_to_count};
#[cfg(not(all(target_os = "linux", not(miri))))]
pub(crate) use count::{cores, prepare_to_count};

/// Where threads have no affinity of their own, std's count is the process's.
#[cfg(not(all(target_os = "linux", not(miri))))]
mod count {
    use std::{
        num::NonZero,
        sync::atomic::{AtomicUsize, Ordering::Relaxed},
        thread,
    };

    static CORES: AtomicUsize = AtomicUsize::new(0);

    /// Comes before [`cores`], which a collection calls, as this may allocate.
    pub(crate) fn prepare_to_count() {
        if CORES.load(Relaxed) == 0 {
            CORES.store(thread::available_parallelism().map_or(1, NonZero::get), Relaxed);
        }
    }

    /// How many threads of this process can run at once.
    pub(crate) fn cores() -> usize {
        CORES.load(Relaxed)
    }
}
