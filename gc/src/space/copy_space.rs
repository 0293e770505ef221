//! Where the workers of a pass get room for copies.

use super::{Nursery, OldAllocator, OldSpace, block_run::BlockRun, old::add_tail_if_full};
use crate::{
    memory::{Allowance, Block, BlockKind, BlockStore},
    platform::spin_lock::SpinLock,
};

pub(crate) struct CopySpace<'s>(SpinLock<Parts<'s>>);

struct Parts<'s> {
    store: &'s mut BlockStore,
    nursery: &'s mut Nursery,
    old: &'s mut OldSpace,
    allowance: Allowance,
    /// How many have taken an allocator.
    workers: usize,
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
        Self(SpinLock::new(Parts { store, nursery, old, allowance, workers: 0 }))
    }

    /// A block for the worker that has `allocator`.
    pub(crate) fn new_survivor_block(&self, allocator: &mut OldAllocator) -> Option<Block> {
        let Parts { store, nursery, allowance, workers, .. } = &mut *self.0.lock();
        let block = allocator.run.take(*workers > 1, store, allowance)?;
        block.set_kind(BlockKind::Survivor);
        nursery.add_survivor_block(block);
        Some(block)
    }

    /// An allocator for one worker, which goes on where an earlier pass left off. The worker must give it back.
    #[inline(never)]
    pub(crate) fn take_allocator(&self) -> OldAllocator {
        let Parts { old, workers, .. } = &mut *self.0.lock();
        *workers += 1;
        old.take_allocator()
    }

    #[inline(never)]
    pub(crate) fn keep_allocator(&self, mut allocator: OldAllocator) {
        let Parts { store, old, .. } = &mut *self.0.lock();
        allocator.run.end(store);
        old.keep_allocator(allocator);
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
    pub(super) fn refill(
        &self,
        run: &mut BlockRun,
        picked_over: Option<Block>,
        is_medium: bool,
        prefers_holes: bool,
    ) -> Option<Refill> {
        let Parts { store, old, allowance, workers, .. } = &mut *self.0.lock();
        picked_over.into_iter().for_each(|block| old.add_picked_over(block));
        if prefers_holes && let Some(block) = old.take_open_block(!is_medium) {
            return Some(Refill::Holes(block));
        }
        let empty = run.take(*workers > 1, store, allowance).inspect(|&block| old.add(block));
        empty.map(Refill::Empty).or_else(|| old.take_open_block(!is_medium).map(Refill::Holes))
    }
}
