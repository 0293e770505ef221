//! The free blocks that heaps have passed on with their pages, for any heap to take.
//!
//! A heap that may be idle for long leaves its free blocks here. If it is not, it gets them back without page faults.

use super::{
    Extent,
    free_extents::{FreeExtents, lock_shared},
    pool,
};
use crate::{
    config::tunables::WARM_POOL_BYTES,
    platform::{per_process::PerProcess, sync::Mutex},
};
use std::iter;

/// Locked before the [`pool`].
static WARM: PerProcess<Mutex<FreeExtents>> = PerProcess::new();

/// Takes between `least` and `most` bytes.
pub(super) fn take(least: usize, most: usize) -> Option<Extent> {
    lock_shared(&WARM).take(least, most)
}

/// Takes up to `bytes` from `spare`, as far as there is room, and returns how many that was.
///
/// # Safety
/// The extents came from here or from the pool, and nothing in them is used again.
pub(super) unsafe fn fill_from(spare: &mut FreeExtents, bytes: usize) -> usize {
    let mut warm = lock_shared(&WARM);
    let before = warm.bytes();
    let goal = before.saturating_add(bytes).min(WARM_POOL_BYTES);
    while warm.bytes() < goal
        && let Some(extent) = spare.take_biggest(goal - warm.bytes())
    {
        extent.blocks().for_each(|block| block.set_heap(None));
        warm.insert(extent);
    }
    warm.bytes() - before
}

/// Returns all its memory to the system.
pub(crate) fn flush() {
    let mut warm = lock_shared(&WARM);
    // SAFETY: each extent came from the pool, and was free when its heap gave it up.
    iter::from_fn(|| warm.take_biggest(usize::MAX)).for_each(|extent| unsafe { pool::give(extent) });
}
