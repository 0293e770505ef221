//! Allocation in the old generation, which only the collector's workers do.

use super::{Bump, CopySpace, block_run::BlockRun, copy_space::Refill, holes::Holes};
use crate::{
    config::tunables::{MEDIUM_OBJECT_BYTES, MEDIUM_SEARCH_BLOCKS, SMALL_SEARCH_BLOCKS, TAIL_SHARE},
    memory::{BLOCK_BYTES, Block},
    object::Shape,
    platform::Address,
};
use std::mem;

/// One worker's place in the old generation. No two workers fill the same block.
///
/// It is kept from one minor collection to the next, and forgotten when blocks are swept.
#[derive(Default)]
pub(crate) struct OldAllocator {
    small: Cursor,
    /// A medium object that does not fit searches from here, so that it skips no holes that small
    /// objects could fill.
    medium: Cursor,
    /// The worker's survivor blocks come from here too.
    pub(super) run: BlockRun,
}

#[derive(Default)]
struct Cursor {
    bump: Bump,
    block: Option<Block>,
    holes: Option<Holes>,
}

impl Cursor {
    fn take_from_next_hole(&mut self, shape: Shape) -> Option<Address> {
        self.holes.as_mut()?.find_map(|hole| {
            self.bump = hole;
            self.bump.take(shape)
        })
    }
}

impl OldAllocator {
    /// Room for a small object in the hole that is being filled.
    #[inline(always)]
    pub(crate) fn take_fast(&mut self, shape: Shape) -> Option<Address> {
        self.small.bump.take(shape)
    }

    /// Room for a small object, or `None` if there is no more memory. The caller adds the object to
    /// the start bitmap before it asks again.
    pub(crate) fn take(&mut self, shape: Shape, space: &CopySpace<'_>) -> Option<Address> {
        let is_medium = shape.padded_bytes() >= MEDIUM_OBJECT_BYTES;
        self.take_fast(shape).or_else(|| self.search(shape, space, is_medium))
    }

    /// Moves a cursor on to a hole that fits, or to a new block. The search is bounded, so that its
    /// cost follows what is promoted and not the size of the old generation, unless memory has run out.
    fn search(&mut self, shape: Shape, space: &CopySpace<'_>, is_medium: bool) -> Option<Address> {
        let cursor = if is_medium { &mut self.medium } else { &mut self.small };
        let mut blocks_left = if is_medium { MEDIUM_SEARCH_BLOCKS } else { SMALL_SEARCH_BLOCKS };
        loop {
            if let Some(payload) = cursor.bump.take(shape).or_else(|| cursor.take_from_next_hole(shape)) {
                return Some(payload);
            }
            let Cursor { block: left, holes, .. } = mem::take(cursor);
            if let Some(block) = left.filter(|_| shape.padded_bytes() > BLOCK_BYTES / TAIL_SHARE) {
                // SAFETY: the cursor has just left the block, and each object was added before the next was asked for.
                unsafe { space.note_full(block) };
            }
            let picked_over = left.filter(|_| is_medium && holes.is_some());
            match space.refill(&mut self.run, picked_over, is_medium, blocks_left > 0)? {
                Refill::Empty(block) => (cursor.block, cursor.bump) = (Some(block), block.into()),
                Refill::Holes(block) => (cursor.block, cursor.holes) = (Some(block), Some(Holes::of(block))),
            }
            blocks_left = blocks_left.saturating_sub(1);
        }
    }
}
