//! Ending nepotism: dead old objects that have their young successors promoted.
//!
//! Once one node of a linked queue is old, its card keeps every later node alive, and the newest of
//! those is promoted in turn. A full collection frees the dead nodes, but promotes the live tail,
//! and so starts it all again. One that [leaves the survivors young](super::PauseKind::OldOnly) breaks
//! the chain. It also keeps whatever they point to for a cycle, so it is used only while it helps.

use crate::config::tunables::*;

#[derive(Default)]
pub(super) struct Nepotism {
    /// Whether major collections should leave the survivors young.
    is_suspected: bool,
    /// The cycles in a row that have shown the signs.
    signs: u32,
    /// How many times the remedy has failed.
    failures: u32,
}

/// What happened between two markings, in bytes of objects.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub(super) allocated: u64,
    pub(super) promoted: usize,
    /// How much more the second one traced.
    pub(super) growth: usize,
}

impl Nepotism {
    pub(super) fn is_suspected(&self) -> bool {
        self.is_suspected
    }

    pub(super) fn note(&mut self, Interval { allocated, promoted, growth }: Interval) {
        let is_much = promoted as u64 > allocated / NEPOTISM_SHARE && promoted > MIN_OLD_GROWTH_BYTES / 2;
        if !is_much || growth > promoted / 4 {
            self.signs = 0;
            return;
        }
        self.signs += 1;
        // The first collection of the remedy ends an interval that it had no part in.
        let start = 1 << (2 * self.failures);
        if self.signs == start + 2 {
            (self.is_suspected, self.signs, self.failures) = (false, 0, (self.failures + 1).min(MAX_NEPOTISM_FAILURES));
        } else if self.signs == start {
            self.is_suspected = true;
        }
    }
}
