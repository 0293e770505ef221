//! Fitting work into a pause, and keeping marking ahead of the program.
//!
//! Without a clock, the first guesses at how long work takes are never corrected.

use crate::{config::tunables::*, memory::BLOCK_BYTES, platform::clock::HAS_CLOCK};
use std::time::Duration;

/// What recent pauses say about how long work takes. Times are in nanoseconds.
pub(super) struct Pacer {
    per_copied_byte: f64,
    /// A minor collection and its destructors, for each byte allocated before it.
    per_young_byte: f64,
    per_destructor: f64,
    /// The share of what is allocated that gets promoted, memory outside the heap included.
    promoted_share: f64,
    marked_per_slice: f64,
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
            promoted_share: 1.0,
            marked_per_slice: 1e5,
        }
    }

    pub(super) fn note_minor(&mut self, time: Duration, young: usize, survived: usize, dead: usize) {
        // The fixed cost of a collection would swamp a smaller sample.
        if survived >= 2 * BLOCK_BYTES {
            blend_time(&mut self.per_copied_byte, time.as_nanos() as f64 / survived as f64, 0.1);
        }
        if young >= BLOCK_BYTES {
            let per_byte = (time + self.time_to_drop(dead)).as_nanos() as f64 / young as f64;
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

    pub(super) fn time_for_minor(&self, young_bytes: usize) -> Duration {
        Duration::from_nanos((self.per_young_byte * young_bytes as f64) as u64)
    }

    /// The nursery whose collection takes its share of `pause`, and still fits if all of it suddenly survives.
    pub(super) fn nursery_for(&self, pause: Duration) -> usize {
        let time = pause.as_nanos() as f64 * f64::from(MINOR_PERCENT) / 100.0;
        (time / self.per_young_byte.max(self.per_copied_byte / 2.0)) as usize
    }

    pub(super) fn slices_to_mark(&self, bytes: usize) -> usize {
        ((bytes as f64 / self.marked_per_slice).ceil() as usize).max(1)
    }

    /// How much may be allocated at a time, for that many `pauses` to come before `growth` bytes are promoted.
    pub(super) fn allocation_between_pauses(&self, pauses: usize, growth: usize) -> usize {
        (growth as f64 / pauses as f64 / self.promoted_share.max(0.01)) as usize
    }
}
