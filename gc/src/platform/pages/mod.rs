//! Pages from the operating system.
//!
//! Each platform has the same functions:
//!
//! - `map(bytes)` gives zeroed memory with exposed provenance, or `None` if it is refused. Its size
//!   and its address are multiples of [`MAX_PAGE_BYTES`].
//! - `reserve(bytes)` is like `map`, but may give only the addresses. Each part must be passed to `commit` before it
//!   is read or written.
//! - `commit(start, bytes)` makes every page that the range touches usable, and keeps what those that already were
//!   hold. It returns false if it is refused.
//! - `unmap(start, bytes)` undoes one whole `map` or `reserve`.
//! - `discard(start, bytes)` gives pages back but keeps their addresses. Their content is then
//!   undefined, and they must be passed to `reclaim` before they are used again.
//! - `discardable(bytes)` rounds down to whole pages, or to zero if `discard` gives nothing back.
//! - `discard_zeroes(start, bytes)` may give back pages that hold only zeroes. They stay usable, and zero.
//! - `reclaim(start, bytes)` returns false if it is refused.
//! - `seal(start, bytes)` may make a static of zeroes read-only, so that it is not charged. A part must then be passed
//!   to `unseal` before it is written, which returns false if it is refused.
//! - `use_huge_pages(start, bytes, wanted)` is a hint.
//!
//! No range is empty or spans two mappings, even if they touch. Windows would refuse that.

// Emscripten and Miri refuse to unmap a part of a mapping, which `unix.rs` does to align one.
#[cfg_attr(all(unix, not(any(miri, target_os = "emscripten"))), path = "unix.rs")]
#[cfg_attr(all(windows, not(miri)), path = "windows.rs")]
#[cfg_attr(any(miri, target_os = "emscripten", not(any(unix, windows))), path = "portable.rs")]
mod system;

use super::{Address, sanitizer};

pub(crate) use system::{
    commit, discard, discard_zeroes, discardable, map, reclaim, reserve, seal, unmap, unseal, use_huge_pages,
};

/// A multiple of the page size of every supported system: that is 4, 16 or 64 KiB.
pub(crate) const MAX_PAGE_BYTES: usize = 64 << 10;

/// The size of a huge page, where pages have 4 KiB.
pub(crate) const HUGE_PAGE_BYTES: usize = 2 << 20;

/// A divisor of the page size of every supported system.
const MIN_PAGE_BYTES: usize = 4 << 10;

/// Has the system supply the pages of a range now, by writing to each.
///
/// # Safety
/// The range is mapped and may be written, nothing else is using it, and its content is not needed.
pub(crate) unsafe fn touch(start: Address, bytes: usize) {
    // AddressSanitizer would take this for a use of the objects that were there.
    if !sanitizer::TRACKS_MEMORY {
        for offset in (0..bytes).step_by(MIN_PAGE_BYTES) {
            // SAFETY: the byte is in the caller's range.
            unsafe { (start + offset).as_ptr::<u8>().write_volatile(0) };
        }
    }
}
