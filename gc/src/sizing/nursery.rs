//! How much the program may allocate between pauses.

use crate::{
    config::{Config, tunables::*},
    memory::BLOCK_BYTES,
};

pub(super) struct Nursery {
    /// For each thread, if nothing else stands in the way.
    size: usize,
    least: usize,
    most: usize,
    /// Each thread adds a nursery's worth, so that more threads do not stop more often.
    threads: usize,
    /// The next pause is due when more than this has been allocated.
    budget: usize,
}

impl Nursery {
    pub(super) fn new(config: &Config) -> Self {
        let suggested = config.suggested_heap.unwrap_or(0) / SUGGESTED_NURSERY_SHARE;
        let adaptive = (INITIAL_NURSERY_BYTES, MAX_NURSERY_BYTES.max(suggested));
        let (least, most) = config.nursery_size.map_or(adaptive, |bytes| (bytes, bytes));
        Self { size: least, least, most, threads: 1, budget: least }
    }

    pub(super) fn budget(&self) -> usize {
        self.budget
    }

    /// Sets the budget, to at most `cap`.
    pub(super) fn set_budget(&mut self, cap: usize) {
        self.budget = self.size.saturating_mul(self.threads).min(cap);
    }

    pub(super) fn set_threads(&mut self, threads: usize) {
        self.threads = if self.least == self.most { 1 } else { threads.min(MAX_DEFAULT_WORKERS) };
    }

    /// The first block is free of charge, so that a collection is never due twice in a row.
    pub(super) fn is_spent_by(&self, allocated: usize) -> bool {
        allocated > self.budget.max(BLOCK_BYTES)
    }

    /// How many of eden's blocks a minor collection copies from. The rest are promoted in place.
    pub(super) fn blocks_to_copy(&self) -> usize {
        self.budget.max(INITIAL_NURSERY_BYTES).saturating_mul(NURSERY_OVERRUN) / BLOCK_BYTES
    }

    pub(super) fn note_minor(&mut self, allocated: usize, survived: usize) {
        // A collection that the program asked for early says little about how long objects live.
        if !self.is_spent_by(allocated) {
            return;
        }
        if survived > allocated / HIGH_SURVIVAL {
            self.size = self.size.saturating_mul(2).min(self.most);
        } else if survived < allocated / LOW_SURVIVAL {
            self.size = (self.size / 2).max(self.least);
        }
    }
}
