//! Several copies of this crate in one process, as when a program and its native module each link one.
//!
//! # Copies
//!
//! Each copy has its own statics: thread-locals, the pool of blocks, the queues in which threads wait
//! for a lock, and perhaps the global allocator. Inlined code cannot tell whose object it was given,
//! and a test on the fast paths would cost every program. So the copies meet when they are loaded, in
//! a [`registry`], and whatever one does to another's heap then falls under one of three rules.
//!
//! 1. **The region tables are shared.** Each copy has its own [directory](Directory) of
//!    them, with the same entries. So the barrier's fast path, identity hashes and `trace` see the
//!    truth about any address. Heaps of different copies share cards just as those of one copy do.
//! 2. **The barrier's slow path runs in every copy.** Each acts only for the heap that this thread
//!    has entered through it, with its own code. None refuses, so a card that two unrelated heaps
//!    share raises no false alarm.
//! 3. **Only a heap's [`Home`] takes its locks, grows its lists or attaches a thread to it.** Another copy
//!    that gets that far ends the process. The fast paths of allocation and rooting do none of these.
//!
//! A copy that has joined is never unloaded, as the registry and objects' headers point into it.
//!
//! These rules do not cover copies of different versions, which share nothing, or a pointer into one
//! copy's heap that is stored in another's. The second takes a thread that is inside both, and that
//! cannot be refused: it is also what calling a library with a private heap looks like.
//!
//! # The loader
//!
//! Every binary that holds a copy has a zeroed word that other binaries can find without a symbol, as a
//! program exports none. Each platform's `meeting_place()` keeps the calling binary loaded for good,
//! and returns the word of the binary that was loaded first. That binary stays too, so every copy gets
//! the same answer. Each platform also has a constructor that calls [`registry::join`].

mod directory;
mod home;
pub(crate) mod registry;

cfg_select! {
    miri => {
        mod alone;
        use alone as loader;
    }
    all(
        any(target_os = "linux", target_os = "android", target_os = "freebsd"),
        any(
            target_arch = "x86",
            target_arch = "x86_64",
            target_arch = "arm",
            target_arch = "aarch64",
            target_arch = "riscv64"
        )
    ) => {
        mod elf;
        use elf as loader;
    }
    all(target_vendor = "apple", target_pointer_width = "64") => {
        mod apple;
        use apple as loader;
    }
    all(windows, not(target_vendor = "uwp")) => {
        mod windows;
        use windows as loader;
    }
    _ => {
        mod alone;
        use alone as loader;
    }
}

pub(crate) use directory::{ADDRESS_BITS, Directory, REGION_BITS, REGION_COUNT, USES_BOTH_ENDS};
pub(crate) use home::Home;
