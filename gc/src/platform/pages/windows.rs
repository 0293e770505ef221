//! Pages through `VirtualAlloc`.

use super::MAX_PAGE_BYTES;
use crate::platform::Address;
use std::ptr;
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VIRTUAL_ALLOCATION_TYPE, VirtualAlloc,
    VirtualFree,
};

/// All of it is charged to the system's commit limit, but a page takes memory only once it is touched.
pub(crate) fn map(bytes: usize) -> Option<Address> {
    allocate(bytes, MEM_RESERVE | MEM_COMMIT)
}

pub(crate) fn reserve(bytes: usize) -> Option<Address> {
    allocate(bytes, MEM_RESERVE)
}

fn allocate(bytes: usize, how: VIRTUAL_ALLOCATION_TYPE) -> Option<Address> {
    // SAFETY: without an address, the new reservation overlaps nothing.
    let start = unsafe { VirtualAlloc(ptr::null(), bytes, how, PAGE_READWRITE) };
    assert!(start.addr().is_multiple_of(MAX_PAGE_BYTES), "Windows aligns each reservation to 64 KiB");
    (!start.is_null()).then(|| Address(start.expose_provenance()))
}

/// # Safety
/// The range is a part of one reservation.
pub(crate) unsafe fn commit(start: Address, bytes: usize) -> bool {
    reclaim(start, bytes)
}

/// # Safety
/// The arguments are those of one `map` or `reserve`, whose memory is no longer used.
pub(crate) unsafe fn unmap(start: Address, _bytes: usize) {
    // SAFETY: the reservation is the caller's, and nothing uses it again. A size of zero releases all of it.
    unsafe { VirtualFree(start.as_ptr(), 0, MEM_RELEASE) };
}

/// # Safety
/// The range is mapped, and its content is no longer needed.
pub(crate) unsafe fn discard(start: Address, bytes: usize) {
    // SAFETY: this takes every page that the range touches, but every caller passes whole pages of 4 KiB.
    // Some may be decommitted already, which is no error.
    unsafe { VirtualFree(start.as_ptr(), bytes, MEM_DECOMMIT) };
}

pub(crate) fn discardable(bytes: usize) -> usize {
    bytes - bytes % (4 << 10)
}

pub(crate) fn reclaim(start: Address, bytes: usize) -> bool {
    // SAFETY: committing leaves pages that are already committed as they are.
    !unsafe { VirtualAlloc(start.as_ptr(), bytes, MEM_COMMIT, PAGE_READWRITE) }.is_null()
}

/// Large pages need a privilege on Windows, and cannot be given back in part.
pub(crate) fn use_huge_pages(_start: Address, _bytes: usize, _wanted: bool) {}

/// A decommitted page faults when it is read, so these must stay.
///
/// # Safety
/// None here: the signature matches the other platforms'.
pub(crate) unsafe fn discard_zeroes(_start: Address, _bytes: usize) {}

/// A part of a module cannot be replaced.
///
/// # Safety
/// None here: the signature matches the other platforms'.
pub(crate) unsafe fn seal(_start: Address, _bytes: usize) {}

/// # Safety
/// None here: the signature matches the other platforms'.
pub(crate) unsafe fn unseal(_start: Address, _bytes: usize) -> bool {
    true
}
