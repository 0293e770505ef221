//! How much the program may allocate between pauses.
//!
//! The nursery starts small, so that an idle heap costs little. It has the biggest of three sizes:
//! what allocation has earned, what the survivors call for, and what pays for rescanning old objects.

use super::MinorSummary;
use crate::{
    config::{Config, tunables::*},
    memory::BLOCK_BYTES,
};

pub(super) struct Nursery {
    /// For each thread, if nothing else stands in the way.
    size: usize,
    /// The least size, which allocation raises.
    earned: usize,
    most: usize,
    is_fixed: bool,
    ever_allocated: usize,
    /// What a minor collection rescans, as a moving average.
    rescanned: usize,
    /// Each thread adds a nursery's worth, so that more threads do not stop more often.
    threads: usize,
    /// The next pause is due when more than this has been allocated.
    budget: usize,
}

impl Nursery {
    pub(super) fn new(config: &Config) -> Self {
        let (size, most) = match (config.nursery_size, config.suggested_heap) {
            (Some(bytes), _) => (bytes, bytes),
            (None, Some(heap)) => (USUAL_NURSERY_BYTES, MAX_NURSERY_BYTES.max(heap / SUGGESTED_NURSERY_SHARE)),
            (None, None) => (INITIAL_NURSERY_BYTES, MAX_NURSERY_BYTES),
        };
        let is_fixed = config.nursery_size.is_some();
        Self { size, earned: size, most, is_fixed, ever_allocated: 0, rescanned: 0, threads: 1, budget: size }
    }

    pub(super) fn budget(&self) -> usize {
        self.budget
    }

    /// Sets the budget, to at most `cap`. The old generation has `old` bytes.
    pub(super) fn set_budget(&mut self, cap: usize, old: usize) {
        // Scattered writes rescan far more than they change, so the nursery does not outgrow the heap for them.
        let for_rescans = self.rescanned.saturating_mul(RESCAN_MULTIPLE).min(self.most.max(old).max(self.rescanned));
        self.budget = self.size.saturating_mul(self.threads).max(for_rescans).min(cap);
    }

    /// Sets the budget to the room in the old generation that takes the nursery's place.
    pub(super) fn stand_aside(&mut self, room: usize) {
        (self.budget, self.size, self.rescanned) = (room, self.earned, 0);
    }

    pub(super) fn set_threads(&mut self, threads: usize) {
        self.threads = if self.is_fixed { 1 } else { threads.min(MAX_DEFAULT_WORKERS) };
    }

    /// The first block is free of charge, so that a collection is never due twice in a row.
    pub(super) fn is_spent_by(&self, allocated: usize) -> bool {
        allocated > self.budget.max(BLOCK_BYTES)
    }

    /// How many of eden's blocks a minor collection copies from. The rest are promoted in place.
    pub(super) fn blocks_to_copy(&self) -> usize {
        self.budget.max(USUAL_NURSERY_BYTES).saturating_mul(NURSERY_OVERRUN) / BLOCK_BYTES
    }

    pub(super) fn note_minor(&mut self, allocated: usize, minor: &MinorSummary) {
        if self.is_fixed {
            return;
        }
        self.rescanned = self.rescanned - self.rescanned.div_ceil(4) + minor.rescanned_bytes / 4;
        self.ever_allocated = self.ever_allocated.saturating_add(allocated);
        while self.earned < USUAL_NURSERY_BYTES && self.ever_allocated / NURSERY_PRICE >= 2 * self.earned {
            self.earned *= 2;
        }
        // A collection that the program asked for early says little about how long objects live.
        let (is_telling, survived) = (self.is_spent_by(allocated), minor.survived.avoidable());
        if is_telling && survived > allocated / HIGH_SURVIVAL {
            self.size = self.size.saturating_mul(2).min(self.most);
        } else if is_telling && survived < allocated / LOW_SURVIVAL {
            self.size /= 2;
        }
        self.size = self.size.max(self.earned);
    }
}
