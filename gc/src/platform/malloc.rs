//! The system's allocator, which holds what objects own.

/// Has it return its free memory to the system. Only glibc's needs to be asked, and offers a way.
pub(crate) fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu", not(miri)))]
    // SAFETY: it takes the allocator's own locks, and touches only free memory.
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Has it merge the small chunks that were just freed, while they are in the cache.
///
/// glibc's would keep each size on a list of its own, and so scatter the buffers of the next objects
/// further with each collection. It merges them whenever it is asked for a chunk too big for those lists.
pub(crate) fn coalesce() {
    #[cfg(all(target_os = "linux", target_env = "gnu", not(miri)))]
    // SAFETY: what it gives, even null, is given back once.
    unsafe {
        libc::free(std::hint::black_box(libc::malloc(4096)))
    };
}
