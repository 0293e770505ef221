//! The process-wide pool of blocks that no heap holds.
//!
//! Small heaps share its chunks, so that thousands of them fit. Its free blocks take addresses but
//! no memory, and a mapping goes back to the system as soon as all of it is free. A forked child
//! starts with an empty pool, and so loses only those addresses.

use super::{
    BLOCK_BYTES, Bitmap, Block, Extent,
    free_extents::{FreeExtents, lock_shared},
    region::Region,
};
use crate::{
    config::tunables::SYSTEM_HEADROOM_BYTES,
    platform::{pages, per_process::PerProcess, sync::Mutex},
};
use std::sync::atomic::Ordering::Relaxed;

/// The size of a mapping, or a divisor of it.
pub(super) const CHUNK_BYTES: usize = pages::HUGE_PAGE_BYTES;

const _: () = assert!(pages::MAX_PAGE_BYTES.is_multiple_of(BLOCK_BYTES), "a mapping starts with a whole block");

static POOL: PerProcess<Mutex<FreeExtents>> = PerProcess::new();

/// Takes between `least` and about `most` bytes. A heap that wants a whole chunk is large enough
/// for huge pages, and so gets all of any new mapping.
pub(super) fn take(least: usize, most: usize) -> Option<Extent> {
    let mut free = lock_shared(&POOL);
    if let Some(extent) = free.take(least, most) {
        if pages::reclaim(extent.start(), extent.bytes()) {
            return Some(extent);
        }
        free.insert(extent);
        return None;
    }
    let mapping = map(least.checked_next_multiple_of(CHUNK_BYTES)?)?;
    let has_huge_pages = most >= CHUNK_BYTES;
    use_huge_pages(mapping, has_huge_pages);
    if has_huge_pages {
        return Some(mapping);
    }
    let (taken, rest) = mapping.split_at(most);
    // SAFETY: that part is new and free. Windows would charge for it, though a small heap may never use it.
    unsafe { pages::discard(rest.start(), rest.bytes()) };
    free.insert(rest);
    Some(taken)
}

fn map(bytes: usize) -> Option<Extent> {
    let start = pages::map(bytes)?;
    // With a chunk to spare below the top, no address arithmetic on a block can overflow.
    let has_room = start.0.checked_add(bytes).and_then(|end| end.checked_add(CHUNK_BYTES)).is_some();
    if !has_room || Region::commit_all(start, start + bytes).is_none() || !leaves_headroom() {
        // SAFETY: nobody has seen the mapping.
        unsafe { pages::unmap(start, bytes) };
        return None;
    }
    // SAFETY: chunks are whole blocks, and their entries were just committed.
    Some(unsafe { Extent::of_mapping(start, bytes) })
}

/// Whether the system would still give a little more. A heap that took the last of the memory would
/// leave the program none with which to report that. WebAssembly could not give the sample back.
fn leaves_headroom() -> bool {
    // SAFETY: nobody has seen the mapping.
    let unmap = |start| unsafe { pages::unmap(start, SYSTEM_HEADROOM_BYTES) };
    cfg!(target_family = "wasm") || pages::map(SYSTEM_HEADROOM_BYTES).map(unmap).is_some()
}

fn use_huge_pages(mapping: Extent, wanted: bool) {
    pages::use_huge_pages(mapping.start(), mapping.bytes(), wanted);
    mapping.first().descriptor().has_huge_pages.store(wanted, Relaxed);
}

/// Takes `extent` back, and returns its memory to the system.
///
/// # Safety
/// The extent came from [`take`], and nothing in it is used again.
pub(super) unsafe fn give(extent: Extent) {
    let mut free = lock_shared(&POOL);
    let (merged, mapping) = (free.insert(extent), extent.mapping());
    Bitmap::discard(merged);
    if merged == mapping {
        free.remove(merged);
        // SAFETY: the whole mapping is free.
        return unsafe { pages::unmap(mapping.start(), mapping.bytes()) };
    }
    allow_gaps(mapping);
    // SAFETY: all of `merged` is free. It may complete a page that `extent` alone does not.
    unsafe { pages::discard(merged.start(), merged.bytes()) };
}

/// Returns the last `bytes` of a block that a heap keeps to the system.
///
/// # Safety
/// They are whole pages, and nothing in them is used before [`pages::reclaim`] or [`give`].
pub(super) unsafe fn discard_end(block: Block, bytes: usize) {
    allow_gaps(Extent::from(block).mapping());
    // SAFETY: the block is mapped, and by the contract that part's content is not needed.
    unsafe { pages::discard(block.end() - bytes, bytes) };
}

/// Keeps the kernel from filling a gap in `mapping` again, to rebuild a huge page.
fn allow_gaps(mapping: Extent) {
    if mapping.first().descriptor().has_huge_pages.load(Relaxed) {
        use_huge_pages(mapping, false);
    }
}
