//! Runs of adjacent blocks.

use super::{BLOCK_BYTES, Block};
use crate::platform::Address;
use std::sync::atomic::Ordering::Relaxed;

/// Adjacent blocks of one mapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    start: Address,
    bytes: usize,
}

impl Extent {
    /// # Safety
    /// The range is a new mapping of whole blocks, whose entries in their regions are committed.
    pub(super) unsafe fn of_mapping(start: Address, bytes: usize) -> Self {
        let mapping = Self { start, bytes };
        for [own_start, own_bytes] in mapping.blocks().map(|block| &block.descriptor().mapping) {
            own_start.store(start.0, Relaxed);
            own_bytes.store(bytes, Relaxed);
        }
        mapping
    }

    /// The extent that was last [recorded](Self::record) as starting with `first`.
    #[inline(never)]
    pub(crate) fn starting_with(first: Block) -> Self {
        let bytes = first.descriptor().extent_bytes.load(Relaxed);
        assert!(bytes != 0 && bytes <= Self::from(first).mapping().end() - first.start());
        Self { start: first.start(), bytes }
    }

    /// Lets the first block stand for the extent, as it must in a list.
    pub(super) fn record(self) {
        self.first().descriptor().extent_bytes.store(self.bytes, Relaxed);
    }

    /// All of the mapping that it is a part of.
    pub(super) fn mapping(self) -> Self {
        let [start, bytes] = &self.first().descriptor().mapping;
        Self { start: Address(start.load(Relaxed)), bytes: bytes.load(Relaxed) }
    }

    /// The blocks just before and just after it, where those are of the same mapping.
    pub(super) fn neighbours(self) -> (Option<Block>, Option<Block>) {
        let mapping = self.mapping();
        let (before, after) = (self.start - mapping.start, self.end() - mapping.start);
        (mapping.split_at(before).0.blocks().next_back(), mapping.split_at(after).1.blocks().next())
    }

    /// This extent with `bytes` more on each side, within its mapping.
    pub(super) fn widened(self, before: usize, after: usize) -> Self {
        let mapping = self.mapping();
        mapping.split_at(self.start - mapping.start - before).1.split_at(before + self.bytes + after).0
    }

    /// Either part may be empty.
    pub(super) fn split_at(self, bytes: usize) -> (Self, Self) {
        assert!(bytes <= self.bytes && bytes.is_multiple_of(BLOCK_BYTES));
        (Self { start: self.start, bytes }, Self { start: self.start + bytes, bytes: self.bytes - bytes })
    }

    pub(crate) fn start(self) -> Address {
        self.start
    }

    pub(crate) fn end(self) -> Address {
        self.start + self.bytes
    }

    pub(crate) fn bytes(self) -> usize {
        self.bytes
    }

    pub(crate) fn first(self) -> Block {
        self.blocks().next().expect("the extent is not empty")
    }

    /// Its bytes, less those that were [trimmed](super::tails) off its end.
    #[inline]
    pub(crate) fn used_bytes(self) -> usize {
        self.bytes - self.last().trimmed_bytes()
    }

    #[inline]
    pub(super) fn last(self) -> Block {
        self.blocks().next_back().expect("the extent is not empty")
    }

    pub(crate) fn blocks(self) -> impl DoubleEndedIterator<Item = Block> {
        // SAFETY: every extent lies within a mapping of the pool.
        (0..self.bytes / BLOCK_BYTES).map(move |index| unsafe { Block::containing(self.start + index * BLOCK_BYTES) })
    }
}

impl From<Block> for Extent {
    fn from(block: Block) -> Self {
        Self { start: block.start(), bytes: BLOCK_BYTES }
    }
}
