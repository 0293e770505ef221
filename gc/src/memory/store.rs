//! One heap's supply of blocks.

use super::{
    BLOCK_BYTES, Block, BlockKind, Extent, HeapId, free_extents::FreeExtents, list::BlockList, pool, tails::Tails, warm,
};
use crate::{
    config::tunables::{PREFAULT_STEP_BLOCKS, TAIL_SHARE},
    platform::{Address, pages},
};
use std::{
    mem,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// How many stores the process has.
static STORES: AtomicUsize = AtomicUsize::new(0);

/// Hands out blocks, and keeps freed ones, since their pages are already there.
pub(crate) struct BlockStore {
    heap: HeapId,
    /// Single blocks, the last freed on top, which are likely to be in a cache still. They are
    /// sorted by the thread that used them, as fetching one from another core's cache is slow.
    recent: [BlockList; Block::USERS],
    recent_bytes: usize,
    spare: FreeExtents,
    tails: Tails,
    used_bytes: usize,
    least_free_bytes: usize,
    returned_bytes: u64,
}

/// How far the store may go to find blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// The most bytes that it may have, used and free together.
    pub(crate) ceiling: usize,
    /// A refusal clears this, or a collection would ask again for every object that it has no room for.
    pub(crate) may_ask_system: bool,
}

impl Allowance {
    pub(crate) fn up_to(ceiling: usize) -> Self {
        Self { ceiling, may_ask_system: true }
    }
}

impl BlockStore {
    pub(crate) fn new(heap: HeapId) -> Self {
        STORES.fetch_add(1, Relaxed);
        Self {
            heap,
            recent: [BlockList::EMPTY; _],
            recent_bytes: 0,
            spare: FreeExtents::new(heap),
            tails: Tails::default(),
            used_bytes: 0,
            least_free_bytes: 0,
            returned_bytes: 0,
        }
    }

    pub(crate) fn heap(&self) -> HeapId {
        self.heap
    }

    /// The bytes in blocks that were handed out, less what was [trimmed](super::tails) off them.
    pub(crate) fn used_bytes(&self) -> usize {
        self.used_bytes
    }

    /// The same, with what was trimmed.
    pub(crate) fn whole_block_bytes(&self) -> usize {
        self.used_bytes + self.tails.trimmed_bytes()
    }

    /// What trimming every tail would take off the used bytes.
    pub(crate) fn trimmable_bytes(&self) -> usize {
        self.tails.trimmable_bytes()
    }

    /// The bytes in blocks that are kept for reuse.
    pub(crate) fn free_bytes(&self) -> usize {
        self.recent_bytes + self.spare.bytes()
    }

    pub(crate) fn mapped_bytes(&self) -> usize {
        self.used_bytes + self.free_bytes()
    }

    #[inline(never)]
    pub(crate) fn for_each_free(&self, visit: &mut dyn FnMut(Extent)) {
        for block in self.recent.iter().flat_map(BlockList::iter) {
            visit(block.into());
        }
        self.spare.iter().for_each(visit);
    }

    pub(crate) fn returned_bytes(&self) -> u64 {
        self.returned_bytes
    }

    /// The fewest free bytes that there have been since the last call.
    pub(crate) fn take_least_free_bytes(&mut self) -> usize {
        let free = self.free_bytes();
        mem::replace(&mut self.least_free_bytes, free)
    }

    /// Prefers a block that `user`, any number that tells threads apart, has had before.
    pub(crate) fn take_block(&mut self, kind: BlockKind, user: usize, allowance: &mut Allowance) -> Option<Block> {
        let user = user % Block::USERS;
        self.take(BLOCK_BYTES, kind, user, allowance).map(Extent::first).inspect(|block| block.set_user(user))
    }

    /// `bytes` is a whole number of blocks.
    pub(crate) fn take_extent(&mut self, bytes: usize, kind: BlockKind, allowance: &mut Allowance) -> Option<Extent> {
        self.take(bytes, kind, 0, allowance)
    }

    #[inline]
    fn take(&mut self, bytes: usize, kind: BlockKind, user: usize, allowance: &mut Allowance) -> Option<Extent> {
        if bytes > allowance.ceiling.saturating_sub(self.used_bytes) {
            return None;
        }
        let recent = if bytes == BLOCK_BYTES { self.take_recent(user).map(Extent::from) } else { None };
        let extent = recent.or_else(|| self.take_spare(bytes, allowance))?;
        self.used_bytes += bytes;
        self.scavenge_down_to(allowance.ceiling);
        self.least_free_bytes = self.least_free_bytes.min(self.free_bytes());
        extent.record();
        extent.blocks().for_each(|block| block.begin_use(kind));
        Some(extent)
    }

    #[inline]
    fn take_recent(&mut self, user: usize) -> Option<Block> {
        let block = self.recent[user].pop().or_else(|| self.recent.iter_mut().find_map(BlockList::pop))?;
        self.recent_bytes -= BLOCK_BYTES;
        Some(block)
    }

    fn take_spare(&mut self, bytes: usize, allowance: &mut Allowance) -> Option<Extent> {
        if let Some(extent) = self.spare.take(bytes, bytes) {
            return Some(extent);
        }
        // Single blocks may merge into what is needed, and that beats touching new pages.
        self.merge_recent();
        self.spare.take(bytes, bytes).or_else(|| {
            allowance.may_ask_system = allowance.may_ask_system && self.grow(bytes);
            self.spare.take(bytes, bytes)
        })
    }

    fn grow(&mut self, bytes: usize) -> bool {
        let fresh = self.take_fresh(bytes).or_else(|| {
            // What is kept here is too scattered to serve, but it may be why the system refuses.
            self.scavenge(usize::MAX);
            warm::flush();
            pool::take(bytes, bytes)
        });
        fresh.map(|fresh| self.adopt(fresh)).is_some()
    }

    /// Doubling keeps a small heap small, and a large one from asking often.
    fn growth_step(&self) -> usize {
        self.mapped_bytes().next_multiple_of(BLOCK_BYTES).clamp(BLOCK_BYTES, pool::CHUNK_BYTES)
    }

    #[inline(never)]
    fn take_fresh(&self, bytes: usize) -> Option<Extent> {
        let most = bytes.max(self.growth_step());
        warm::take(bytes, most).or_else(|| pool::take(bytes, most))
    }

    #[inline(never)]
    fn adopt(&mut self, fresh: Extent) {
        fresh.blocks().for_each(|block| block.set_heap(Some(self.heap)));
        self.spare.insert(fresh);
    }

    /// Takes a step towards having `bytes` of single blocks whose pages are there, so that a pause need not wait for
    /// the system to supply them. It does nothing that would take the store past `ceiling`.
    pub(crate) fn prefault(&mut self, bytes: usize, user: usize, ceiling: usize) {
        for _ in 0..PREFAULT_STEP_BLOCKS {
            if self.recent_bytes >= bytes {
                return;
            }
            if self.spare.bytes() == 0 && self.mapped_bytes() + self.growth_step() <= ceiling {
                self.take_fresh(BLOCK_BYTES).into_iter().for_each(|fresh| self.adopt(fresh));
            }
            let Some(block) = self.spare.take(BLOCK_BYTES, BLOCK_BYTES).map(Extent::first) else { return };
            // SAFETY: the block is this store's and free, so nothing else reads or writes it.
            unsafe { pages::touch(block.start(), BLOCK_BYTES) };
            self.recent[user % Block::USERS].push_under(block);
            self.recent_bytes += BLOCK_BYTES;
        }
    }

    /// Gets `bytes` of free blocks ready, and says whether it could.
    pub(crate) fn reserve(&mut self, bytes: usize, allowance: &mut Allowance) -> bool {
        if bytes <= self.free_bytes() {
            return bytes <= allowance.ceiling.saturating_sub(self.used_bytes);
        }
        // SAFETY: the blocks are free ones, just taken.
        self.take_extent(bytes, BlockKind::Free, allowance).map(|extent| unsafe { self.free(extent) }).is_some()
    }

    /// # Safety
    /// The extent came from this store, nothing in it is used again, and its kinds, cards and
    /// bitmaps are those of free blocks.
    pub(crate) unsafe fn free(&mut self, extent: Extent) {
        self.used_bytes -= extent.used_bytes();
        if extent.last().tail_bytes() != 0 && !self.tails.remove(extent.last()) {
            // SAFETY: nothing in the extent is used again.
            unsafe { self.give_back(extent) };
        } else if extent.bytes() == BLOCK_BYTES {
            self.recent[extent.first().user()].push(extent.first());
            self.recent_bytes += BLOCK_BYTES;
        } else {
            self.spare.insert(extent);
        }
    }

    /// Makes what lies from `end` on in the extent's last block a [tail](super::tails), if that is worth trimming.
    ///
    /// # Safety
    /// The extent is old and came from this store. No live object reaches past `end`, and no
    /// allocator has that room already.
    pub(crate) unsafe fn add_tail(&mut self, extent: Extent, end: Address) {
        let bytes = (extent.end() - end).min(BLOCK_BYTES);
        if bytes > extent.bytes() / TAIL_SHARE {
            self.tails.add(extent.last(), bytes);
        }
    }

    /// Returns about `bytes` of the tails to the system, and passes each block that it trims to `note`.
    ///
    /// # Safety
    /// No dead object in a tail is yet to be dropped.
    pub(crate) unsafe fn trim(&mut self, bytes: usize, mut note: impl FnMut(Block)) {
        let count = |block: Block| {
            self.used_bytes -= block.trimmed_bytes();
            self.returned_bytes += block.trimmed_bytes() as u64;
            note(block);
        };
        // SAFETY: the dead in the tails have been dropped.
        unsafe { self.tails.trim(self.heap, bytes, count) };
    }

    #[inline(never)]
    fn merge_recent(&mut self) {
        self.recent_bytes = 0;
        for block in self.recent.iter_mut().flat_map(BlockList::drain) {
            self.spare.insert(block.into());
        }
    }

    /// Returns free blocks to the system, until the store has at most `ceiling` bytes or none is free.
    #[inline]
    pub(crate) fn scavenge_down_to(&mut self, ceiling: usize) {
        if self.mapped_bytes() > ceiling {
            self.scavenge((self.mapped_bytes() - ceiling).next_multiple_of(BLOCK_BYTES));
        }
    }

    /// Whether the process has another heap.
    pub(crate) fn has_company(&self) -> bool {
        STORES.load(Relaxed) > 1
    }

    /// Passes up to `bytes` of the free blocks to the [`warm`] pool, and returns how many it had room for.
    pub(crate) fn share(&mut self, bytes: usize) -> usize {
        self.merge_recent();
        // SAFETY: the spare extents are free.
        let shared = unsafe { warm::fill_from(&mut self.spare, bytes - bytes % BLOCK_BYTES) };
        self.returned_bytes += shared as u64;
        self.least_free_bytes = self.least_free_bytes.min(self.free_bytes());
        shared
    }

    /// Returns up to `bytes` of the free blocks to the system.
    #[inline(never)]
    pub(crate) fn scavenge(&mut self, bytes: usize) {
        let mut left = bytes - bytes % BLOCK_BYTES;
        if left > 0 {
            self.merge_recent();
        }
        // Whole chunks go first, as that breaks up no huge page.
        while left > 0
            && let Some(extent) = self.spare.take_biggest(left)
        {
            left -= extent.bytes();
            // SAFETY: the extent was free, and is out of the set.
            unsafe { self.give_back(extent) };
        }
        self.least_free_bytes = self.least_free_bytes.min(self.free_bytes());
    }

    /// # Safety
    /// The extent is this store's and in none of its lists, and nothing in it is used again.
    #[inline(never)]
    unsafe fn give_back(&mut self, extent: Extent) {
        self.returned_bytes += extent.bytes() as u64;
        extent.blocks().for_each(|block| block.set_heap(None));
        // SAFETY: all that the store has came from the pool.
        unsafe { pool::give(extent) };
    }
}

impl Drop for BlockStore {
    fn drop(&mut self) {
        self.scavenge(usize::MAX);
        // Those blocks may keep this heap's mappings in place.
        warm::flush();
        STORES.fetch_sub(1, Relaxed);
    }
}

#[cfg(all(test, target_os = "linux", not(miri)))]
mod tests {
    use super::*;
    use crate::platform::sanitizer;

    fn is_resident(block: Block) -> bool {
        let mut pages = [1u8; BLOCK_BYTES >> 12];
        // SAFETY: the vector has an entry for each page, which is at least 4 KiB.
        unsafe { libc::mincore(block.start().as_ptr(), BLOCK_BYTES, pages.as_mut_ptr()) };
        pages.iter().all(|page| page & 1 == 1)
    }

    #[test]
    fn prefaulted_blocks_have_their_pages_and_are_taken_first() {
        let mut store = BlockStore::new(HeapId::unique());
        (0..100).for_each(|_| store.prefault(20 * BLOCK_BYTES, 1, usize::MAX));
        assert_eq!((store.recent_bytes, store.used_bytes()), (20 * BLOCK_BYTES, 0));
        let taken = [(); 20].map(|()| store.take_block(BlockKind::Free, 0, &mut Allowance::up_to(usize::MAX)).unwrap());
        assert!(sanitizer::TRACKS_MEMORY || taken.into_iter().all(is_resident));
        // SAFETY: the blocks are free ones, just taken.
        taken.into_iter().for_each(|block| unsafe { store.free(block.into()) });
    }

    #[test]
    fn prefaulting_stays_under_the_ceiling() {
        let mut store = BlockStore::new(HeapId::unique());
        for blocks in [0, 20] {
            (0..100).for_each(|_| store.prefault(usize::MAX, 0, blocks * BLOCK_BYTES));
            assert!((blocks / 2..=blocks).contains(&(store.mapped_bytes() / BLOCK_BYTES)));
        }
    }
}
