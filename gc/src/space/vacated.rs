//! Blocks that the last collection emptied. They are not reused until its destructors have run.

use super::poison;
use crate::memory::{BlockKind, BlockStore, Extent, list::BlockList};

pub(crate) struct Vacated {
    /// The first block of each extent.
    extents: BlockList,
    bytes: usize,
    overwrites_dead: bool,
}

impl Vacated {
    pub(super) fn new(overwrites_dead: bool) -> Self {
        Self { extents: BlockList::default(), bytes: 0, overwrites_dead }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// The first block of each extent.
    pub(crate) fn firsts(&self) -> &BlockList {
        &self.extents
    }

    pub(super) fn overwrites_dead(&self) -> bool {
        self.overwrites_dead
    }

    /// Takes an extent as the store handed it out, whose cards and bitmaps are those of free blocks.
    #[inline(never)]
    pub(super) fn add(&mut self, extent: Extent) {
        extent.blocks().for_each(|block| block.set_kind(BlockKind::Free));
        self.extents.push(extent.first());
        self.bytes += extent.used_bytes();
    }

    /// # Safety
    /// Nothing in the vacated blocks is used again.
    pub(super) unsafe fn free_all(&mut self, store: &mut BlockStore) {
        self.bytes = 0;
        while let Some(first) = self.extents.pop() {
            // SAFETY: `add` took the extent from this store's spaces, with its tables reset.
            unsafe { self.free_now(Extent::starting_with(first), store) };
        }
    }

    /// # Safety
    /// As for [`BlockStore::free`].
    pub(super) unsafe fn free_now(&self, extent: Extent, store: &mut BlockStore) {
        // SAFETY: the store's contract includes that the memory is this heap's and is finished with.
        unsafe {
            poison::spread(extent.start(), extent.used_bytes(), self.overwrites_dead);
            store.free(extent);
        }
    }
}
