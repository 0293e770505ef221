//! Fitting work into a pause, and keeping marking ahead of the program.
//!
//! Without a clock, the first guesses at how long work takes are never corrected.

use super::MinorSummary;
use crate::{config::tunables::*, memory::BLOCK_BYTES, platform::clock::HAS_CLOCK};
use std::time::Duration;

/// What recent pauses say about how long work takes. Times are in nanoseconds.
pub(super) struct Pacer {
    per_copied_byte: f64,
    /// A minor collection and its destructors, for each byte allocated before it.
    per_young_byte: f64,
    per_destructor: f64,
    per_rescanned_byte: f64,
    /// What a minor collection spends on values that it cannot split, however small the nursery.
    fixed: f64,
    /// The share of what is allocated that gets promoted, memory outside the heap included.
    promoted_share: f64,
    marked_per_slice: f64,
    /// The most bytes of blocks that the survivors of a recent minor collection took.
    survivor_blocks: usize,
}

/// Moves an estimate a part of the way to a new measurement. One pause that the system interrupted counts for little.
fn blend(estimate: &mut f64, measured: f64, weight: f64) {
    *estimate += (measured.min(*estimate * 4.0) - *estimate) * weight;
    *estimate = estimate.max(1e-3);
}

fn blend_time(estimate: &mut f64, measured: f64, weight: f64) {
    if HAS_CLOCK {
        blend(estimate, measured, weight);
    }
}

impl Pacer {
    /// The first guesses are slow ones, so that the first pauses are short.
    pub(super) fn new() -> Self {
        Self {
            per_copied_byte: 4.0,
            per_young_byte: 4.0,
            per_destructor: 200.0,
            per_rescanned_byte: 1.0,
            fixed: 0.0,
            promoted_share: 1.0,
            marked_per_slice: 1e5,
            survivor_blocks: 0,
        }
    }

    pub(super) fn note_minor(&mut self, young: usize, minor: &MinorSummary) {
        // What stayed in place counts too, as the next collection may copy again.
        let blocks = minor.blocks_for_copies + minor.blocks_in_place;
        self.survivor_blocks = blocks.max(self.survivor_blocks - self.survivor_blocks.div_ceil(8));
        let (whole, survived) = (minor.time.as_nanos() as f64, minor.survived.total());
        // Copying a byte costs about as much as rescanning two.
        let work = minor.rescanned_bytes.saturating_add(2 * survived).max(1) as f64;
        let fixed = whole * minor.unsplit_bytes as f64 / work;
        self.fixed += (fixed - self.fixed) * if fixed > self.fixed { 0.5 } else { 0.125 };
        let time = whole - fixed;
        // The cost of an empty collection would swamp a smaller sample.
        if minor.rescanned_bytes - minor.unsplit_bytes >= 2 * BLOCK_BYTES.max(survived / 2) {
            blend_time(&mut self.per_rescanned_byte, whole / work, 0.25);
        }
        if survived >= 2 * BLOCK_BYTES {
            blend_time(&mut self.per_copied_byte, time / survived as f64, 0.1);
        }
        if young >= BLOCK_BYTES {
            let per_byte = (time + self.per_destructor * minor.dead as f64) / young as f64;
            // Too big a nursery breaks the promise, and too small a one only costs time.
            let weight = if per_byte > self.per_young_byte { 0.4 } else { 0.1 };
            blend_time(&mut self.per_young_byte, per_byte, weight);
        }
    }

    pub(super) fn note_promoted(&mut self, young: usize, promoted: usize) {
        if young >= BLOCK_BYTES {
            self.promoted_share += ((promoted as f64 / young as f64).min(1.0) - self.promoted_share) * 0.25;
        }
    }

    pub(super) fn note_dropped(&mut self, time: Duration, count: usize) {
        if count >= 16 {
            blend_time(&mut self.per_destructor, time.as_nanos() as f64 / count as f64, 0.25);
        }
    }

    pub(super) fn note_marked(&mut self, bytes: usize) {
        blend(&mut self.marked_per_slice, bytes as f64, 0.25);
    }

    pub(super) fn time_to_drop(&self, count: usize) -> Duration {
        Duration::from_nanos((self.per_destructor * count as f64) as u64)
    }

    pub(super) fn time_for_minor(&self, young_bytes: usize, dirty_bytes: usize) -> Duration {
        let time = self.per_young_byte * young_bytes as f64 + self.per_rescanned_byte * dirty_bytes as f64;
        Duration::from_nanos((self.fixed + time) as u64)
    }

    /// The pause to aim for instead of `goal`, if the fixed cost puts that out of reach. It leaves a
    /// slice about as much time for its own work, so that the cycle keeps its pace.
    #[inline(never)]
    pub(super) fn raised_goal(&self, goal: Duration) -> Option<Duration> {
        let is_out_of_reach = self.fixed > goal.as_nanos() as f64 * f64::from(UNSPLIT_PERCENT) / 100.0;
        is_out_of_reach.then(|| goal.saturating_add(Duration::from_nanos(3 * self.fixed as u64)))
    }

    /// The time in `pause` for the part of a minor collection that grows with the nursery and the dirty cards.
    #[inline(never)]
    fn minor_share(&self, pause: Duration) -> f64 {
        let share = pause.as_nanos() as f64 * f64::from(MINOR_PERCENT) / 100.0;
        (share - self.fixed).max(share / 2.0)
    }

    /// The nursery whose collection takes its share of `pause`, and still fits if all of it suddenly survives.
    pub(super) fn nursery_for(&self, pause: Duration) -> usize {
        (self.minor_share(pause) / self.per_young_byte.max(self.per_copied_byte / 2.0)) as usize
    }

    /// The bytes of the dirty cards that a minor collection can scan in its share of `pause`.
    pub(super) fn dirty_bytes_for(&self, pause: Duration) -> usize {
        (self.minor_share(pause) / self.per_rescanned_byte) as usize
    }

    /// The empty blocks that the next minor collection may well take, if `young` bytes are in the nursery.
    pub(super) fn copy_reserve(&self, young: usize) -> usize {
        self.survivor_blocks.saturating_mul(COPY_RESERVE_MULTIPLE).min(young)
    }

    pub(super) fn slices_to_mark(&self, bytes: usize) -> usize {
        ((bytes as f64 / self.marked_per_slice).ceil() as usize).max(1)
    }

    /// How much may be allocated at a time, for that many `pauses` to come before `growth` bytes are promoted.
    pub(super) fn allocation_between_pauses(&self, pauses: usize, growth: usize) -> usize {
        (growth as f64 / pauses as f64 / self.promoted_share.max(0.01)) as usize
    }
}
