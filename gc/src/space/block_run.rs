//! Empty blocks that one worker has set aside for its copies.
//!
//! Workers that took their blocks in turns would interleave them, and a processor reads a structure that skips
//! every other block at half the speed.

use crate::{
    config::tunables::{MAX_RUN_BLOCKS, RUN_SHARE},
    memory::{Allowance, BLOCK_BYTES, Block, BlockKind, BlockStore, list::BlockList},
};

/// The store counts its blocks as used. It is empty between passes.
#[derive(Default)]
pub(super) struct BlockRun {
    blocks: BlockList,
    /// How many blocks the worker has had in this pass.
    taken: usize,
}

impl BlockRun {
    /// Returns an empty block, whose kind the caller sets. It takes more ahead only if the pass `is_shared`.
    pub(super) fn take(&mut self, is_shared: bool, store: &mut BlockStore, allowance: &mut Allowance) -> Option<Block> {
        if self.blocks.is_empty() {
            // Near the ceiling, what one worker sets aside is what another lacks.
            let room = allowance.ceiling.saturating_sub(store.used_bytes()) / BLOCK_BYTES;
            let len = if is_shared { (self.taken.min(room) / RUN_SHARE).clamp(1, MAX_RUN_BLOCKS) } else { 1 };
            let blocks = (0..len).map_while(|_| store.take_block(BlockKind::Free, 0, allowance));
            blocks.for_each(|block| self.blocks.push_under(block));
        }
        self.taken += 1;
        self.blocks.pop()
    }

    /// Gives back what is left, in the order in which the store had it.
    pub(super) fn end(&mut self, store: &mut BlockStore) {
        // SAFETY: the blocks came from this heap's store, and have been free ever since.
        self.blocks.drain_upwards().for_each(|block| unsafe { store.free(block.into()) });
        self.taken = 0;
    }
}
