//! All of one heap's blocks, and what moves them between spaces.

use super::{Bump, CopySpace, HoleFiller, LargeSpace, Nursery, OldSpace, vacated::Vacated};
use crate::{
    config::tunables::SMALL_SEARCH_BLOCKS,
    memory::{Allowance, Block, BlockStore, Card, HeapId},
    object::Shape,
    platform::Address,
};

/// Every block that a heap is using is in exactly one of the three spaces, or is vacated.
pub(crate) struct Spaces {
    pub(crate) store: BlockStore,
    pub(crate) nursery: Nursery,
    pub(crate) old: OldSpace,
    pub(crate) large: LargeSpace,
    pub(crate) vacated: Vacated,
}

impl Spaces {
    /// `overwrites_dead` is for `verify`: see [`poison`](super::poison).
    pub(crate) fn new(heap: HeapId, overwrites_dead: bool) -> Self {
        Self {
            store: BlockStore::new(heap),
            nursery: Nursery::default(),
            old: OldSpace::new(),
            large: LargeSpace::default(),
            vacated: Vacated::new(overwrites_dead),
        }
    }

    /// The bytes of the blocks that hold objects which have not been found dead.
    pub(crate) fn occupied_bytes(&self) -> usize {
        self.store.used_bytes() - self.vacated.bytes()
    }

    /// Like [`Nursery::allocate`], but tries the old blocks' holes first. Returns also by how much the
    /// room that the thread has taken since its last call exceeds the new blocks.
    ///
    /// # Safety
    /// No open block has a dead object that is yet to be dropped, and the next pause treats the
    /// objects as [unlisted](crate::collect::pretenure#unlisted-objects).
    pub(crate) unsafe fn allocate_in_holes(
        &mut self,
        shape: Shape,
        (tlab, filler): (&mut Bump, &mut HoleFiller),
        thread: usize,
        allowance: &mut Allowance,
    ) -> (Option<Address>, isize) {
        let mut payload = tlab.take(shape).or_else(|| filler.take(shape, tlab));
        for _ in 0..SMALL_SEARCH_BLOCKS {
            let is_needed = payload.is_none() && filler.wants_block();
            let Some(block) = is_needed.then(|| self.old.take_open_block(true)).flatten() else { break };
            // SAFETY: the block has left the list of the open ones, and a pause takes the filler away.
            unsafe { filler.enter(block) };
            payload = filler.take(shape, tlab);
        }
        if payload.is_none() {
            let mut rest = Bump::default();
            payload = self.nursery.allocate(shape, Some(&mut rest), thread, &mut self.store, allowance);
            filler.keep_rest(rest, shape, tlab);
        }
        let taken = filler.take_unreported();
        self.nursery.note_lent(taken);
        (payload, taken)
    }

    /// Makes every young block old, without knowing which of its objects are alive.
    ///
    /// # Safety
    /// They are treated as [unlisted](crate::collect::pretenure#unlisted-objects) until a marking ends.
    pub(crate) unsafe fn promote_unlisted(&mut self) {
        self.nursery.drain().for_each(|block| self.old.add_unlisted(block));
        self.large.promote_unlisted(&mut self.store);
    }

    /// The blocks in which an old object can start.
    pub(crate) fn blocks_with_old_starts(&self) -> impl Iterator<Item = Block> {
        self.old.blocks().chain(self.large.old_objects().map(Block::of))
    }

    /// Makes every card of the old generation clean or dirty.
    pub(crate) fn reset_cards(&self, clean: bool) {
        self.old.blocks().for_each(|block| Card::reset_all(block, clean));
        self.large.reset_cards(clean);
    }

    /// Lends a pass room for copies, for as long as the heap has at most `ceiling` bytes of blocks.
    pub(crate) fn copy_space(&mut self, ceiling: usize) -> CopySpace<'_> {
        CopySpace::new(&mut self.store, &mut self.nursery, &mut self.old, Allowance::up_to(ceiling))
    }

    /// Ends a minor collection: young blocks in which objects stayed become old, and the rest are
    /// vacated. `any_kept` says that some object outside an `InPlace` block stayed. Returns the
    /// bytes of the blocks that became old.
    ///
    /// # Safety
    /// Every young object that is used again has been copied, or is in the start bitmap.
    pub(crate) unsafe fn retire_young(&mut self, any_kept: bool) -> usize {
        let Self { store, nursery, old, large, vacated } = self;
        nursery.retire(any_kept, old, store, vacated) + large.retire_young(store, vacated)
    }

    /// Ends a marking: the marked objects are now the only old ones.
    ///
    /// # Safety
    /// Every old object that is used again is marked.
    pub(crate) unsafe fn start_sweeping(&mut self) {
        self.old.start_sweeping();
        self.large.start_sweeping();
    }

    /// Sweeps up to `count` blocks or large objects, and says whether that was all.
    ///
    /// # Safety
    /// No dead object in them is dropped after the next [`Spaces::free_vacated`], or after a pass has filled a hole.
    #[inline(never)]
    pub(crate) unsafe fn sweep(&mut self, count: usize) -> bool {
        let Self { store, old, large, vacated, .. } = self;
        !(0..count).all(|_| large.sweep_one(vacated) || old.sweep_one(store, vacated))
    }

    /// Forgets a marking that is not complete.
    pub(crate) fn clear_marks(&mut self) {
        self.old.clear_marks();
        self.large.clear_marks();
    }

    /// Vacates every block of a heap that has no marks.
    ///
    /// # Safety
    /// No object is used again, except by its destructor before [`Spaces::free_vacated`].
    pub(crate) unsafe fn vacate_all(&mut self) {
        // SAFETY: no object needs to survive, so none had to be copied or marked.
        unsafe {
            self.retire_young(false);
            self.start_sweeping();
            self.sweep(usize::MAX);
        }
    }

    /// Ends a round of compaction: those of `blocks` that were emptied are free at once.
    ///
    /// # Safety
    /// No pointer leads to where an object was, and no dead object there is yet to be dropped.
    pub(crate) unsafe fn finish_evacuating(&mut self, blocks: impl Iterator<Item = Block>) {
        // SAFETY: an emptied block holds only the objects' old places, which by the contract nothing uses.
        self.old.finish_evacuating(blocks, |block| unsafe { self.vacated.free_now(block.into(), &mut self.store) });
    }

    /// Lets the room of the dead be reused.
    ///
    /// # Safety
    /// The destructors that the last collection handed out have run.
    pub(crate) unsafe fn free_vacated(&mut self) {
        // SAFETY: whatever vacated a block or opened a hole had only dead objects there, which are now dropped.
        unsafe {
            self.vacated.free_all(&mut self.store);
            self.old.reuse_holes(self.store.heap(), self.vacated.overwrites_dead());
        }
    }

    /// Returns about `bytes` of the old blocks' tails to the system.
    ///
    /// # Safety
    /// No pause has come since [`Spaces::free_vacated`].
    pub(crate) unsafe fn trim(&mut self, bytes: usize) {
        let note = |block: Block| {
            if block.large_object().is_none() {
                self.old.note_trimmed(block);
            }
        };
        // SAFETY: a tail was a hole or held objects that died young, and all those have been dropped.
        unsafe { self.store.trim(bytes, note) };
    }
}
