//! Lists of blocks. They are linked through the blocks' descriptors, so that adding to one cannot fail.
//!
//! Their order matters. A processor fetches ahead only while a structure's blocks follow one another upwards, and
//! reads one that is laid out downwards several times more slowly. So blocks are reused in the order of their first use.

use super::Block;
use crate::platform::Address;
use std::{
    iter,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// How many lists a block can be in at once: one of each of the two sorts below, and two that note
/// the overflow of a work list.
pub(super) const CHAINS: usize = 4;

/// The blocks of one space, or the free ones.
pub(crate) type BlockList = List<0>;
/// Old blocks that have holes to fill.
pub(crate) type RecycleList = List<1>;

/// The link of a block that is in no list of that sort.
const UNLISTED: usize = 0;
/// The link of a list's last block.
const END: usize = 1;

/// A stack of blocks, which can also be added to at the bottom.
#[derive(Default)]
pub(crate) struct List<const CHAIN: usize> {
    top: Option<Block>,
    /// It means nothing while the list is empty.
    bottom: Option<Block>,
    len: usize,
}

impl<const CHAIN: usize> List<CHAIN> {
    pub(super) const EMPTY: Self = Self { top: None, bottom: None, len: 0 };

    #[inline]
    fn link(block: Block) -> &'static AtomicUsize {
        &block.descriptor().links[CHAIN]
    }

    #[inline]
    fn next(block: Block) -> Option<Block> {
        let link = Self::link(block).load(Relaxed);
        // SAFETY: any other link is the address of a block that was pushed.
        (link > END).then(|| unsafe { Block::containing(Address(link)) })
    }

    fn top_link(&self) -> usize {
        self.top.map_or(END, |top| top.start().0)
    }

    /// Whether `block` is in any list of this sort.
    pub(crate) fn is_listed(block: Block) -> bool {
        Self::link(block).load(Relaxed) != UNLISTED
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(never)]
    pub(crate) fn push(&mut self, block: Block) {
        assert!(!Self::is_listed(block), "a block is in one list of each sort at most");
        Self::link(block).store(self.top_link(), Relaxed);
        self.make_top(block);
    }

    #[inline]
    fn make_top(&mut self, block: Block) {
        if self.top.replace(block).is_none() {
            self.bottom = Some(block);
        }
        self.len += 1;
    }

    /// Adds `block` so that it is popped after all the others.
    #[inline(never)]
    pub(crate) fn push_under(&mut self, block: Block) {
        let Some(bottom) = self.bottom.filter(|_| !self.is_empty()) else { return self.push(block) };
        assert!(!Self::is_listed(block), "a block is in one list of each sort at most");
        Self::link(block).store(END, Relaxed);
        Self::link(bottom).store(block.start().0, Relaxed);
        (self.bottom, self.len) = (Some(block), self.len + 1);
    }

    /// Adds `block`, unless it is in a list of this sort, which may be another thread's.
    pub(crate) fn push_if_unlisted(&mut self, block: Block) {
        if Self::link(block).compare_exchange(UNLISTED, self.top_link(), Relaxed, Relaxed).is_ok() {
            self.make_top(block);
        }
    }

    #[inline(never)]
    pub(crate) fn pop(&mut self) -> Option<Block> {
        let block = self.top?;
        (self.top, self.len) = (Self::next(block), self.len - 1);
        Self::link(block).store(UNLISTED, Relaxed);
        Some(block)
    }

    /// The blocks, from the top.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Block> + Send + use<'_, CHAIN> {
        iter::successors(self.top, |&block| Self::next(block))
    }

    /// Pops each block as it is read.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Block> + use<'_, CHAIN> {
        iter::from_fn(|| self.pop())
    }

    /// Empties it, and gives its blocks from the bottom up.
    pub(crate) fn drain_upwards(&mut self) -> impl Iterator<Item = Block> + use<CHAIN> {
        let mut reversed = Self::default();
        reversed.extend(self.drain());
        iter::from_fn(move || reversed.pop())
    }

    /// Passes the blocks that `is_wanted` picks to `take`, once they are out of the list.
    pub(crate) fn extract(&mut self, mut is_wanted: impl FnMut(Block) -> bool, mut take: impl FnMut(Block)) {
        let (mut previous, mut next) = (None, self.top);
        while let Some(block) = next {
            next = Self::next(block);
            if !is_wanted(block) {
                previous = Some(block);
                continue;
            }
            match previous {
                Some(previous) => Self::link(previous).store(Self::link(block).load(Relaxed), Relaxed),
                None => self.top = next,
            }
            Self::link(block).store(UNLISTED, Relaxed);
            self.len -= 1;
            take(block);
        }
        self.bottom = previous;
    }

    // This ABI cannot unwind, so the drop glue of a struct with many lists needs no landing pads.
    #[inline(never)]
    pub(crate) extern "C" fn clear(&mut self) {
        self.drain().for_each(drop);
    }
}

impl<const CHAIN: usize> Extend<Block> for List<CHAIN> {
    fn extend<I: IntoIterator<Item = Block>>(&mut self, blocks: I) {
        blocks.into_iter().for_each(|block| self.push(block));
    }
}

impl<const CHAIN: usize> Drop for List<CHAIN> {
    fn drop(&mut self) {
        // Most are empty by now, and each pause drops many.
        if !self.is_empty() {
            self.clear();
        }
    }
}
