//! Giving back the unused ends of blocks.
//!
//! A block's *tail* is room at its end that no object will get until the block is free: what a
//! large object leaves of its last block, or what is too short for one more of a block's big objects.
//! *Trimming* returns the tail's whole pages to the system, and then they do not count as used.
//!
//! So a big object takes little more than its size, though it shares no run of blocks with others
//! and need not move. Only old blocks have tails, so an object that dies young costs no system call.

use super::{Block, HeapId, pool};
use crate::platform::pages;
use std::{collections::VecDeque, mem};

/// The tails of one heap.
#[derive(Default)]
pub(super) struct Tails {
    /// The blocks to trim. The oldest go first, as they are the least likely to be freed soon.
    queue: VecDeque<Block>,
    /// Whether a block in the queue has been freed.
    has_stale: bool,
    trimmable_bytes: usize,
    trimmed_bytes: usize,
}

/// Whether an entry of the queue still stands. A block that was freed may be another heap's by now.
fn is_trimmable(block: Block, heap: HeapId) -> bool {
    Block::find(block.start(), heap).is_some() && block.tail_bytes() != 0 && block.trimmed_bytes() == 0
}

impl Tails {
    pub(super) fn trimmable_bytes(&self) -> usize {
        self.trimmable_bytes
    }

    pub(super) fn trimmed_bytes(&self) -> usize {
        self.trimmed_bytes
    }

    /// Does nothing if the tail has no whole page, or if there is no memory to list it.
    pub(super) fn add(&mut self, block: Block, tail_bytes: usize) {
        let trimmable = pages::discardable(tail_bytes);
        if trimmable != 0 && block.tail_bytes() == 0 && self.queue.try_reserve(1).is_ok() {
            self.queue.push_back(block);
            self.trimmable_bytes += trimmable;
            block.set_tail_bytes(tail_bytes);
        }
    }

    /// Takes the tail off a block that is being freed. Returns false if the system refuses its pages.
    #[cold]
    pub(super) fn remove(&mut self, block: Block) -> bool {
        let (tail, trimmed) = (block.tail_bytes(), block.trimmed_bytes());
        block.set_tail_bytes(0);
        block.set_trimmed_bytes(0);
        if trimmed == 0 {
            self.trimmable_bytes -= pages::discardable(tail);
            self.has_stale = true;
            return true;
        }
        self.trimmed_bytes -= trimmed;
        pages::reclaim(block.end() - trimmed, trimmed)
    }

    /// Trims until `bytes` are gone or no tail is left, and passes each block to `note`.
    ///
    /// # Safety
    /// No dead object in a tail is yet to be dropped.
    pub(super) unsafe fn trim(&mut self, heap: HeapId, bytes: usize, mut note: impl FnMut(Block)) {
        if mem::take(&mut self.has_stale) {
            self.queue.retain(|&block| is_trimmable(block, heap));
        }
        let goal = self.trimmable_bytes.saturating_sub(bytes);
        while self.trimmable_bytes > goal
            && let Some(block) = self.queue.pop_front()
        {
            // A block that was freed and got a new tail in one pause is listed twice.
            if is_trimmable(block, heap) {
                let trimmed = pages::discardable(block.tail_bytes());
                // SAFETY: no live object is in a tail, and by the contract no dead one that is still needed.
                unsafe { pool::discard_end(block, trimmed) };
                block.set_trimmed_bytes(trimmed);
                self.trimmable_bytes -= trimmed;
                self.trimmed_bytes += trimmed;
                note(block);
            }
        }
        if self.trimmable_bytes == 0 {
            self.queue = VecDeque::new();
        }
    }
}
