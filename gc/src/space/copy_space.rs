//! Where the workers of a pass get room for copies.

use super::{Nursery, OldAllocator, OldSpace, old::add_tail_if_full};
use crate::{
    memory::{Allowance, Block, BlockKind, BlockStore},
    platform::sync::SpinLock,
};

pub(crate) struct CopySpace<'s>(SpinLock<Parts<'s>>);

struct Parts<'s> {
    store: &'s mut BlockStore,
    nursery: &'s mut Nursery,
    old: &'s mut OldSpace,
    allowance: Allowance,
}

/// What an allocator fills next.
pub(super) enum Refill {
    Empty(Block),
    Holes(Block),
}

impl<'s> CopySpace<'s> {
    pub(super) fn new(
        store: &'s mut BlockStore,
        nursery: &'s mut Nursery,
        old: &'s mut OldSpace,
        allowance: Allowance,
    ) -> Self {
        store.scavenge_down_to(allowance.ceiling);
        Self(SpinLock::new(Parts { store, nursery, old, allowance }))
    }

    pub(crate) fn new_survivor_block(&self) -> Option<Block> {
        let Parts { store, nursery, allowance, .. } = &mut *self.0.lock();
        store.take_block(BlockKind::Survivor, 0, allowance).inspect(|&block| nursery.add_survivor_block(block))
    }

    /// An allocator for one worker, which goes on where an earlier pass left off.
    pub(crate) fn take_allocator(&self) -> OldAllocator {
        self.0.lock().old.take_allocator()
    }

    pub(crate) fn keep_allocator(&self, allocator: OldAllocator) {
        self.0.lock().old.keep_allocator(allocator);
    }

    /// Notes that a big object found no room in `block`.
    ///
    /// # Safety
    /// The caller's allocator has left the block and not passed it on, and its objects are in the start bitmap.
    pub(super) unsafe fn note_full(&self, block: Block) {
        // SAFETY: allocators fill only swept old blocks, and no two the same.
        unsafe { add_tail_if_full(block, self.0.lock().store) };
    }

    /// A block for an allocator that leaves `picked_over` behind, with only small holes. It has holes
    /// if `prefers_holes` or if there is no memory, and they may all be small unless `is_medium`.
    pub(super) fn refill(&self, picked_over: Option<Block>, is_medium: bool, prefers_holes: bool) -> Option<Refill> {
        let Parts { store, old, allowance, .. } = &mut *self.0.lock();
        picked_over.into_iter().for_each(|block| old.add_picked_over(block));
        if prefers_holes && let Some(block) = old.take_open_block(!is_medium) {
            return Some(Refill::Holes(block));
        }
        let empty = store.take_block(BlockKind::Old, 0, allowance).inspect(|&block| old.add(block));
        empty.map(Refill::Empty).or_else(|| old.take_open_block(!is_medium).map(Refill::Holes))
    }
}
