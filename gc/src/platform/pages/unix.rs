//! Pages through `mmap`.

use super::{HUGE_PAGE_BYTES, MAX_PAGE_BYTES};
use crate::platform::Address;
use std::{ffi::c_int, ptr};

/// The advice that lets the system drop pages without saving them. `MADV_DONTNEED` does so only on
/// Linux. Apple's own variant of `MADV_FREE` also takes them off the process's footprint.
const DISCARD: c_int = cfg_select! {
    target_vendor = "apple" => libc::MADV_FREE_REUSABLE,
    any(target_os = "dragonfly", target_os = "freebsd", target_os = "netbsd", target_os = "openbsd") => libc::MADV_FREE,
    _ => libc::MADV_DONTNEED,
};

/// Other systems may not let a program replace a part of its own image.
const CAN_SEAL: bool = cfg!(any(target_os = "linux", target_os = "android"));

const READ_WRITE: c_int = libc::PROT_READ | libc::PROT_WRITE;

pub(crate) fn map(bytes: usize) -> Option<Address> {
    map_aligned(bytes, READ_WRITE)
}

/// Pages without access are not charged to the commit limit, and `mlockall` does not fill them.
pub(crate) fn reserve(bytes: usize) -> Option<Address> {
    // NetBSD lets no mapping gain an access that it was made without.
    map_aligned(bytes, if cfg!(target_os = "netbsd") { READ_WRITE } else { libc::PROT_NONE })
}

/// # Safety
/// Every page that the range touches is meant to be read and written, and not run.
pub(crate) unsafe fn commit(start: Address, bytes: usize) -> bool {
    let page = page_bytes();
    let (first, end) = (start.align_down(page), (start + bytes).align_up(page));
    // SAFETY: these pages lose no access that is needed, and keep their content.
    unsafe { libc::mprotect(first.as_ptr(), end - first, READ_WRITE) == 0 }
}

/// One mapping follows another without a gap. Gaps would halve a 32-bit address space, and keep
/// Linux from merging neighbours, while it allows a process only so many mappings.
fn map_aligned(bytes: usize, access: c_int) -> Option<Address> {
    // Only an aligned range can have huge pages.
    let align = if bytes.is_multiple_of(HUGE_PAGE_BYTES) { HUGE_PAGE_BYTES } else { MAX_PAGE_BYTES };
    // `mmap` aligns only to a page, but usually picks the place next to an earlier mapping, or that one left.
    let start = map_anonymous(bytes, access)?;
    if start.0.is_multiple_of(align) {
        return Some(start);
    }
    // SAFETY: nothing refers to the mapping.
    unsafe { unmap(start, bytes) };
    map_padded(bytes, align, access)
}

/// Maps just enough to hold one aligned range, and cuts off both ends.
fn map_padded(bytes: usize, align: usize, access: c_int) -> Option<Address> {
    let padded = bytes.checked_add(align - page_bytes())?;
    let start = map_anonymous(padded, access)?;
    let aligned = start.align_up(align);
    for end in [start..aligned, aligned + bytes..start + padded].into_iter().filter(|end| !end.is_empty()) {
        // SAFETY: these are whole pages of the new mapping, and nothing refers to them.
        unsafe { libc::munmap(end.start.as_ptr(), end.end - end.start) };
    }
    Some(aligned)
}

fn map_anonymous(bytes: usize, access: c_int) -> Option<Address> {
    // SAFETY: without `MAP_FIXED`, the new mapping overlaps nothing.
    let start = unsafe { libc::mmap(ptr::null_mut(), bytes, access, libc::MAP_PRIVATE | libc::MAP_ANON, -1, 0) };
    (start != libc::MAP_FAILED).then(|| Address(start.expose_provenance()))
}

/// # Safety
/// The arguments are those of one `map` or `reserve`, whose memory is no longer used.
pub(crate) unsafe fn unmap(start: Address, bytes: usize) {
    // SAFETY: the mapping is the caller's, and nothing uses it again. If Linux refuses, that only leaks.
    unsafe { libc::munmap(start.as_ptr(), bytes) };
}

/// # Safety
/// The range is mapped, and its content is no longer needed.
pub(crate) unsafe fn discard(start: Address, bytes: usize) {
    if let Some((first, bytes)) = whole_pages(start, bytes) {
        // SAFETY: these pages lie inside the caller's range.
        unsafe { libc::madvise(first.as_ptr(), bytes, DISCARD) };
    }
}

pub(crate) fn discardable(bytes: usize) -> usize {
    bytes - bytes % page_bytes()
}

pub(crate) fn reclaim(_start: Address, _bytes: usize) -> bool {
    #[cfg(target_vendor = "apple")]
    if let Some((first, bytes)) = whole_pages(_start, _bytes) {
        // SAFETY: this advice changes only how the pages are accounted, and ignores those never discarded.
        unsafe { libc::madvise(first.as_ptr(), bytes, libc::MADV_FREE_REUSE) };
    }
    true
}

pub(crate) fn use_huge_pages(_start: Address, _bytes: usize, _wanted: bool) {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    {
        let advice = if _wanted { libc::MADV_HUGEPAGE } else { libc::MADV_NOHUGEPAGE };
        // SAFETY: neither advice changes what the pages hold. A kernel without huge pages refuses both.
        unsafe { libc::madvise(_start.as_ptr(), _bytes, advice) };
    }
}

fn page_bytes() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// The pages wholly inside a range. A page can be bigger than a block, and so hold a neighbour.
fn whole_pages(start: Address, bytes: usize) -> Option<(Address, usize)> {
    let page = page_bytes();
    let (first, end) = (start.align_up(page), (start + bytes).align_down(page));
    (first < end).then(|| (first, end - first))
}

/// # Safety
/// The range is mapped, holds only zeroes, and is not being written.
pub(crate) unsafe fn discard_zeroes(start: Address, bytes: usize) {
    // Only Linux promises that such pages read as zero, and stay usable without `reclaim`.
    if cfg!(any(target_os = "linux", target_os = "android")) {
        // SAFETY: the range holds only zeroes and is not being written, and a discarded page reads as zero here.
        unsafe { discard(start, bytes) };
    }
}

/// It maps new pages over the old, as `mprotect` would leave those charged. `mlockall` fills the new ones with
/// the one page of zeroes that all processes share.
///
/// # Safety
/// The range is a static that holds only zeroes, and is not being written.
pub(crate) unsafe fn seal(start: Address, bytes: usize) {
    if CAN_SEAL && let Some((first, bytes)) = whole_pages(start, bytes) {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED;
        // SAFETY: these pages lie inside the caller's range. A reader finds zeroes there before, during and after.
        unsafe { libc::mmap(first.as_ptr(), bytes, libc::PROT_READ, flags, -1, 0) };
    }
}

/// # Safety
/// The range is a part of a mutable static.
pub(crate) unsafe fn unseal(start: Address, bytes: usize) -> bool {
    // SAFETY: a page with a mutable static on it holds only data.
    !CAN_SEAL || unsafe { commit(start, bytes) }
}
