//! The old generation's small objects, in a mark-region space like Immix's.
//!
//! Marking moves nothing. Sweeping frees the blocks that are empty, and lets the [allocators](OldAllocator)
//! fill the [holes](super::holes) of the others. A block is *open* while they may do so.

use super::{
    OldAllocator,
    holes::Holes,
    poison::{self, Thinned},
    vacated::Vacated,
};
use crate::{
    memory::{
        BLOCK_BYTES, Bitmap, Block, BlockKind, BlockStore, Card, HeapId,
        list::{BlockList, RecycleList},
    },
    platform::{WORD, fallible::TryPush},
};

/// Stands for the count of objects in a block that was added with none listed. No swept block is empty.
const UNLISTED: usize = 0;

pub(crate) struct OldSpace {
    blocks: BlockList,
    /// Taken from `blocks` by a marking, until they are swept.
    unswept: BlockList,
    /// The open blocks that no allocator is in.
    recyclable: RecycleList,
    /// Like `recyclable`, but the big holes are gone.
    picked_over: RecycleList,
    /// Promoted in place by this collection. Objects that are yet to be dropped may lie in their holes.
    just_promoted: RecycleList,
    /// Where the workers left off.
    allocators: Vec<OldAllocator>,
    thinned: Thinned,
    /// What has been trimmed off its blocks.
    trimmed_bytes: usize,
}

/// Gives up the end of a block as a tail, if it is too short for another object like the last.
///
/// # Safety
/// The block is a swept one of `store`'s old space, and no allocator is in it.
pub(super) unsafe fn add_tail_if_full(block: Block, store: &mut BlockStore) {
    let Some(last) = Bitmap::Starts.last(block) else { return };
    if block.end() - last.end() < last.shape(last.header()).padded_bytes() {
        // SAFETY: the start bitmap has every live object of such a block.
        unsafe { store.add_tail(block.into(), last.end()) };
    }
}

impl OldSpace {
    pub(super) fn new() -> Self {
        Self {
            blocks: BlockList::default(),
            unswept: BlockList::default(),
            recyclable: RecycleList::default(),
            picked_over: RecycleList::default(),
            just_promoted: RecycleList::default(),
            allocators: Vec::with_capacity(1),
            thinned: Thinned::default(),
            trimmed_bytes: 0,
        }
    }

    /// The blocks in which the start bitmap has the live objects.
    pub(crate) fn swept(&self) -> &BlockList {
        &self.blocks
    }

    pub(crate) fn unswept(&self) -> &BlockList {
        &self.unswept
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().chain(self.unswept.iter())
    }

    pub(crate) fn block_bytes(&self) -> usize {
        (self.blocks.len() + self.unswept.len()) * BLOCK_BYTES - self.trimmed_bytes
    }

    pub(super) fn note_trimmed(&mut self, block: Block) {
        self.trimmed_bytes += block.trimmed_bytes();
    }

    /// Lets allocators fill a block that is closed.
    ///
    /// # Safety
    /// It is a swept block of this space, with no object in its holes that is yet to be dropped.
    pub(crate) unsafe fn open(&mut self, block: Block) {
        self.recyclable.push(block);
    }

    /// Closes every block, until the next sweep or until it is opened again.
    #[inline(never)]
    pub(crate) fn close_all(&mut self) {
        self.allocators.clear();
        self.recyclable.clear();
        self.picked_over.clear();
    }

    /// After [`OldSpace::close_all`], the swept blocks that this collection did not promote in place.
    pub(crate) fn closed(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().filter(|&block| !RecycleList::is_listed(block))
    }

    /// Closes the open blocks that no allocator is in and that `takes` accepts.
    pub(crate) fn close_if(&mut self, takes: impl FnMut(Block) -> bool) {
        self.recyclable.extract(takes, drop);
    }

    /// Opens every swept block, and takes the allocators out of theirs.
    ///
    /// # Safety
    /// As for [`OldSpace::open`], for all but the blocks that this collection promoted in place.
    pub(crate) unsafe fn open_all(&mut self) {
        self.close_all();
        self.recyclable.extend(self.blocks.iter().filter(|&block| !RecycleList::is_listed(block)));
    }

    pub(super) fn take_allocator(&mut self) -> OldAllocator {
        self.allocators.pop().unwrap_or_default()
    }

    /// Without room for it, the rest of its block stays unused until the next sweep.
    pub(super) fn keep_allocator(&mut self, allocator: OldAllocator) {
        let _ = self.allocators.try_push(allocator);
    }

    pub(super) fn add_picked_over(&mut self, block: Block) {
        self.picked_over.push(block);
    }

    /// An open block, with big holes or, if `small_will_do`, with any.
    pub(super) fn take_open_block(&mut self, small_will_do: bool) -> Option<Block> {
        small_will_do.then(|| self.picked_over.pop()).flatten().or_else(|| self.recyclable.pop())
    }

    /// Adds a block that is new, or whose objects are all in the start bitmap.
    pub(super) fn add(&mut self, block: Block) {
        block.set_kind(BlockKind::Old);
        // Until it is swept, it counts as full.
        block.set_objects_at_sweep(BLOCK_BYTES / WORD);
        Card::reset_all(block, true);
        self.blocks.push(block);
    }

    pub(super) fn promote_in_place(&mut self, block: Block, store: &mut BlockStore) {
        self.add(block);
        // SAFETY: the block was young until now, so no allocator is in it.
        unsafe { add_tail_if_full(block, store) };
        self.just_promoted.push(block);
        self.thinned.add(block);
    }

    /// Adds a block whose objects are [unlisted](crate::collect::pretenure#unlisted-objects). It is closed until it is swept.
    pub(super) fn add_unlisted(&mut self, block: Block) {
        self.add(block);
        block.set_objects_at_sweep(UNLISTED);
    }

    pub(super) fn start_sweeping(&mut self) {
        self.close_all();
        self.just_promoted.clear();
        assert!(self.unswept.is_empty(), "one sweep ends before the next marking starts");
        // The oldest comes out on top, so a sweep keeps the blocks' order.
        self.unswept.extend(self.blocks.drain().inspect(|block| block.set_kind(BlockKind::Unswept)));
    }

    /// Returns false if there was nothing to sweep.
    pub(super) fn sweep_one(&mut self, store: &mut BlockStore, vacated: &mut Vacated) -> bool {
        let Some(block) = self.unswept.pop() else { return false };
        let objects = Bitmap::adopt_marks(block);
        if objects == 0 {
            Card::reset_all(block, false);
            block.set_batch(None);
            self.trimmed_bytes -= block.trimmed_bytes();
            vacated.add(block.into());
            return true;
        }
        block.set_kind(BlockKind::Old);
        if block.objects_at_sweep() == UNLISTED {
            // SAFETY: the block has just been swept, and is not open yet.
            unsafe { add_tail_if_full(block, store) };
        }
        block.set_objects_at_sweep(objects);
        self.blocks.push(block);
        self.thinned.add(block);
        // A block that is to be emptied is not filled.
        if block.batch().is_none() {
            self.recyclable.push_under(block);
        }
        true
    }

    pub(super) fn clear_marks(&self) {
        self.blocks.iter().for_each(|block| Bitmap::Marks.clear(block));
    }

    /// Opens those of `blocks` that still hold objects, and passes the others to `free`.
    pub(super) fn finish_evacuating(&mut self, blocks: impl Iterator<Item = Block>, free: impl FnMut(Block)) {
        let mut any_emptied = false;
        for block in blocks {
            if Bitmap::Starts.is_empty(block) {
                block.set_kind(BlockKind::Free);
                Card::reset_all(block, false);
                self.trimmed_bytes -= block.trimmed_bytes();
                any_emptied = true;
            } else {
                block.set_kind(BlockKind::Old);
                self.recyclable.push(block);
                self.thinned.add(block);
            }
        }
        if any_emptied {
            self.blocks.extract(|block| block.kind() == BlockKind::Free, free);
        }
    }

    /// # Safety
    /// No object in a hole of an open or just promoted block is yet to be dropped.
    pub(super) unsafe fn reuse_holes(&mut self, heap: HeapId, overwrites_dead: bool) {
        self.recyclable.extend(self.just_promoted.drain());
        self.thinned.poison_gaps(heap);
        if overwrites_dead {
            let holes = self.recyclable.iter().flat_map(Holes::of);
            // SAFETY: a hole has no live object, and by the contract no dead one that is still needed.
            holes.for_each(|hole| unsafe { poison::spread(hole.cursor, hole.room(), true) });
        }
    }
}
