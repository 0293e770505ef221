//! Pages from the global allocator, for targets without virtual memory such as WebAssembly.

use super::MAX_PAGE_BYTES;
use crate::platform::Address;
use std::alloc::{self, Layout};

pub(crate) fn map(bytes: usize) -> Option<Address> {
    // The allocator's header lies between two chunks, so each is followed by a gap as big as its alignment.
    let layout = Layout::from_size_align(bytes, MAX_PAGE_BYTES).ok()?;
    // SAFETY: no caller maps zero bytes.
    let start = unsafe { alloc::alloc_zeroed(layout) };
    (!start.is_null()).then(|| Address(start.expose_provenance()))
}

pub(crate) fn reserve(bytes: usize) -> Option<Address> {
    map(bytes)
}

/// # Safety
/// None here: the signature matches the other platforms'.
pub(crate) unsafe fn commit(_start: Address, _bytes: usize) -> bool {
    true
}

/// # Safety
/// The arguments are those of one `map` or `reserve`, whose memory is no longer used.
pub(crate) unsafe fn unmap(start: Address, bytes: usize) {
    // SAFETY: `map` allocated `start` with this layout.
    unsafe { alloc::dealloc(start.as_ptr(), Layout::from_size_align_unchecked(bytes, MAX_PAGE_BYTES)) }
}

/// # Safety
/// None here: the signature matches the other platforms'.
pub(crate) unsafe fn discard(_start: Address, _bytes: usize) {}

pub(crate) fn discardable(_bytes: usize) -> usize {
    0
}

pub(crate) fn reclaim(_start: Address, _bytes: usize) -> bool {
    true
}

pub(crate) fn use_huge_pages(_start: Address, _bytes: usize, _wanted: bool) {}

/// # Safety
/// None here: the signature matches the other platforms'.
pub(crate) unsafe fn discard_zeroes(_start: Address, _bytes: usize) {}

/// # Safety
/// None here: the signature matches the other platforms'.
pub(crate) unsafe fn seal(_start: Address, _bytes: usize) {}

/// # Safety
/// None here: the signature matches the other platforms'.
pub(crate) unsafe fn unseal(_start: Address, _bytes: usize) -> bool {
    true
}
