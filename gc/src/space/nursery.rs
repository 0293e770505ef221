//! The young generation's small objects: eden, where they are made, and the blocks of those that have survived once.

use super::{Bump, OldSpace, vacated::Vacated};
use crate::{
    memory::{Allowance, BLOCK_BYTES, Bitmap, Block, BlockKind, BlockStore, list::BlockList},
    object::{Flags, Shape},
    platform::Address,
};
use std::mem;

#[derive(Default)]
pub(crate) struct Nursery {
    eden: BlockList,
    aged: BlockList,
    /// Filled during a collection, to become `aged`.
    survivors: BlockList,
    /// Where objects that never move are made.
    pinned: Bump,
    /// All that it has ever given to allocation buffers, less what they gave back unused. It wraps.
    lent_bytes: u64,
}

impl Nursery {
    pub(crate) fn eden(&self) -> &BlockList {
        &self.eden
    }

    pub(crate) fn aged(&self) -> &BlockList {
        &self.aged
    }

    /// The bytes of all the objects ever made here, and the unused ends of the threads' TLABs.
    pub(crate) fn allocated_bytes(&self) -> u64 {
        self.lent_bytes.wrapping_sub(self.pinned.room() as u64)
    }

    /// Counts room that allocation buffers got elsewhere, or gave back.
    pub(super) fn note_lent(&mut self, bytes: isize) {
        self.lent_bytes = self.lent_bytes.wrapping_add_signed(bytes as i64);
    }

    /// Returns the payload address for a small object: from `tlab`, which is refilled if need be, or
    /// if there is none, from a block whose objects are never copied. `thread` tells the heap's threads apart.
    pub(crate) fn allocate(
        &mut self,
        shape: Shape,
        tlab: Option<&mut Bump>,
        thread: usize,
        store: &mut BlockStore,
        allowance: &mut Allowance,
    ) -> Option<Address> {
        let (buffer, kind) = tlab.map_or((&mut self.pinned, BlockKind::InPlace), |tlab| (tlab, BlockKind::Eden));
        buffer.take(shape).or_else(|| {
            let block = store.take_block(kind, thread, allowance)?;
            self.eden.push(block);
            self.lent_bytes = self.lent_bytes.wrapping_add((BLOCK_BYTES - buffer.room()) as u64);
            *buffer = block.into();
            buffer.take(shape)
        })
    }

    /// Starts a collection, for which the TLABs have given back `unused_bytes`. Objects in eden's
    /// blocks past the first `blocks_to_copy` are to be promoted in place.
    pub(crate) fn close(&mut self, unused_bytes: isize, blocks_to_copy: usize) {
        debug_assert!(self.survivors.is_empty());
        let pinned = mem::take(&mut self.pinned);
        self.note_lent(-unused_bytes - pinned.room() as isize);
        let overrun = self.eden.len().saturating_sub(blocks_to_copy);
        self.eden.iter().take(overrun).for_each(|block| block.set_kind(BlockKind::InPlace));
    }

    /// Has all of eden promoted in place, apart from its `newest` blocks.
    pub(crate) fn keep_eden_except(&mut self, newest: usize) {
        self.eden.iter().skip(newest).for_each(|block| block.set_kind(BlockKind::InPlace));
    }

    pub(super) fn add_survivor_block(&mut self, block: Block) {
        self.survivors.push(block);
    }

    /// Gives up all its blocks, in the order in which they were filled.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Block> + use<> {
        self.eden.drain_upwards().chain(self.aged.drain_upwards())
    }

    /// See [`Spaces::retire_young`](super::Spaces::retire_young).
    pub(super) fn retire(
        &mut self,
        any_kept: bool,
        old: &mut OldSpace,
        store: &mut BlockStore,
        vacated: &mut Vacated,
    ) -> usize {
        let mut promoted_bytes = 0;
        for block in self.drain() {
            if (any_kept || block.kind() == BlockKind::InPlace) && !Bitmap::Starts.is_empty(block) {
                if any_kept {
                    Bitmap::Starts.objects(block).for_each(|kept| kept.remove_flags(Flags::KEPT));
                }
                old.promote_in_place(block, store);
                promoted_bytes += BLOCK_BYTES;
            } else {
                vacated.add(block.into());
            }
        }
        mem::swap(&mut self.aged, &mut self.survivors);
        self.aged.iter().for_each(|block| block.set_kind(BlockKind::Aged));
        promoted_bytes
    }
}
