//! Keeping a heap's *usage*, its blocks with what its objects own, under `max_heap`.
//!
//! Allocation cannot collect, so collections must come early enough to leave it room. They keep
//! the heap under a *soft* limit, which lies a reserve below the real one:
//!
//! ```text
//! 0 .. floor ............. soft ........ max_heap
//!      after the last      |<- reserve ->|
//!      full collection
//! ```
//!
//! Once the floor is within two reserves of `max_heap`, the soft limit is halfway between the two.
//! So a program that fills its heap fails after a few more collections, and not after thousands.

use crate::{config::tunables::RESERVE_SHARE, memory::BLOCK_BYTES};

pub(super) struct Limit {
    /// `usize::MAX` if there is none.
    max: usize,
    floor: usize,
    usage_after_full: usize,
}

impl Limit {
    pub(super) fn new(max: Option<usize>) -> Self {
        Self { max: max.unwrap_or(usize::MAX), floor: 0, usage_after_full: 0 }
    }

    pub(super) fn max(&self) -> usize {
        self.max
    }

    fn reserve(&self) -> usize {
        self.max / RESERVE_SHARE + BLOCK_BYTES
    }

    fn soft(&self) -> usize {
        (self.max - self.reserve()).max(self.floor.midpoint(self.max)).min(self.max)
    }

    /// The room below the soft limit.
    pub(super) fn room(&self, usage: usize) -> usize {
        self.soft().saturating_sub(usage)
    }

    /// Whether most of the room above the floor is taken.
    pub(super) fn is_short_of_room(&self, usage: usize) -> bool {
        usage > self.floor && self.room(usage) <= self.soft().saturating_sub(self.floor) / 4
    }

    /// Whether more than half of the room that the last full collection left is taken.
    pub(super) fn has_used_half_its_room(&self, usage: usize) -> bool {
        usage.saturating_sub(self.usage_after_full) > self.room(usage)
    }

    pub(super) fn is_near(&self, usage: usize) -> bool {
        usage > self.max - self.max / 4
    }

    /// One in slices leaves some garbage, which is no reason to eat into the reserve.
    pub(super) fn note_full_collection(&mut self, usage: usize, was_in_slices: bool) {
        let most = if was_in_slices { self.max - 2 * self.reserve() } else { usize::MAX };
        self.usage_after_full = usage;
        self.floor = usage.min(most);
    }
}
