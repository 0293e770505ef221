//! What the collector does for a sanitizer. `.ci/sanitize` names one in the `tenure_sanitizer` cfg.
//! In any other build, these functions are empty.

/// Stands between a load and the atomic update that depends on it. A loser gets there too rarely
/// for ThreadSanitizer to see what it does, unless the winner is let in first.
#[inline(always)]
pub(crate) fn widen_race() {
    #[cfg(tenure_sanitizer = "thread")]
    std::thread::yield_now();
}

/// Whether [`poison`] and [`unpoison`] do anything.
pub(crate) const TRACKS_MEMORY: bool = cfg!(tenure_sanitizer = "address");

#[cfg(tenure_sanitizer = "address")]
// SAFETY: these are the runtime's signatures. Both functions write only its own shadow memory.
unsafe extern "C" {
    safe fn __asan_poison_memory_region(start: *const u8, bytes: usize);
    safe fn __asan_unpoison_memory_region(start: *const u8, bytes: usize);
}

/// Has AddressSanitizer report any access to these bytes, until they are unpoisoned or unmapped.
#[inline(always)]
pub(crate) fn poison(_start: *const u8, _bytes: usize) {
    #[cfg(tenure_sanitizer = "address")]
    __asan_poison_memory_region(_start, _bytes);
}

#[inline(always)]
pub(crate) fn unpoison(_start: *const u8, _bytes: usize) {
    #[cfg(tenure_sanitizer = "address")]
    __asan_unpoison_memory_region(_start, _bytes);
}
