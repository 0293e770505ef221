//! The system's allocator, which holds what objects own.

/// Has it return its free memory to the system. Only glibc's needs to be asked, and offers a way.
pub(crate) fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu", not(miri)))]
    // SAFETY: it takes the allocator's own locks, and touches only free memory.
    unsafe {
        libc::malloc_trim(0)
    };
}
