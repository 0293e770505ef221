//! When the old generation has grown enough for a major cycle.
//!
//! The *headroom* is how far it may grow from its size after the last one. By default that is as
//! much again, or less if marking is cheap beside the program's own work. Memory costs in proportion
//! to the headroom, and marking in inverse proportion, so their sum is least at a square root, as in MemBalancer.

use super::Accounting;
use crate::config::{Config, tunables::*};
use std::time::Duration;

pub(super) struct Trigger {
    growth_factor: f64,
    /// Whether the factor is only the most.
    is_balanced: bool,
    /// By how much the old generation grows in the time that a major cycle takes, if that is known.
    growth_per_marking: Option<f64>,
    /// The headroom lasts at least until the old generation has this size.
    least_goal: usize,
    /// The size that the headroom starts from.
    base: usize,
    headroom: usize,
    /// What the last minor collection promoted, unless it only prepared for a compaction.
    pub(super) last_promoted: usize,
}

impl Trigger {
    pub(super) fn new(config: &Config) -> Self {
        let suggested = config.suggested_heap.unwrap_or(0);
        let mut trigger = Self {
            growth_factor: config.growth_factor.unwrap_or(GROWTH_FACTOR),
            is_balanced: config.growth_factor.is_none(),
            growth_per_marking: None,
            least_goal: suggested - suggested / SUGGESTED_NURSERY_SHARE,
            base: 0,
            headroom: 0,
            last_promoted: 0,
        };
        trigger.reset(&Accounting::default());
        trigger
    }

    /// A cycle has taken `cost`, after the old generation had grown by `growth` in `interval`.
    pub(super) fn note_rates(&mut self, growth: usize, interval: Duration, cost: Duration) {
        let measured = growth as f64 * cost.div_duration_f64(interval.saturating_sub(cost).max(cost));
        // Too little headroom costs more than too much, so it is quick to rise.
        let blended = self.growth_per_marking.map_or(measured, |last| measured.max(last.midpoint(measured)));
        self.growth_per_marking = (self.is_balanced && blended.is_finite()).then_some(blended);
    }

    /// Sets the headroom by what a marking found alive.
    pub(super) fn reset(&mut self, accounting: &Accounting) {
        let alive = accounting.traced_total();
        let share = |growth: f64| (HEADROOM_WEIGHT * (growth / alive as f64).sqrt()).max(MIN_HEADROOM_SHARE);
        let factor = self.growth_per_marking.map_or(f64::MAX, |growth| 1.0 + share(growth)).min(self.growth_factor);
        let goal =
            ((alive as f64 * factor) as usize).max(alive.saturating_add(MIN_OLD_GROWTH_BYTES)).max(self.least_goal);
        self.headroom = goal - alive;
        // What was promoted during the marking earns no headroom, but uses none either. A burst that is
        // bigger than the headroom may well be dead by now, and is worth looking at soon.
        self.base = alive.saturating_add(accounting.untraced().total().min(self.headroom));
    }

    pub(super) fn headroom(&self) -> usize {
        self.headroom
    }

    /// Whether the old generation has used `percent` of its headroom.
    pub(super) fn has_used(&self, percent: usize, accounting: &Accounting) -> bool {
        self.growth_until(percent, accounting) == 0
    }

    /// How much may be promoted before it has.
    #[inline(never)]
    pub(super) fn growth_until(&self, percent: usize, accounting: &Accounting) -> usize {
        let part = (self.headroom as u128 * percent as u128 / 100).try_into().unwrap_or(usize::MAX);
        self.base.saturating_add(part).saturating_sub(accounting.old_total().saturating_add(accounting.external()))
    }

    /// How much is likely to be promoted before the next major cycle frees any. One minor
    /// collection passes the mark, and another is part of the major one.
    pub(super) fn expected_promotion(&self, accounting: &Accounting) -> usize {
        self.growth_until(100, accounting).saturating_add(2 * self.last_promoted)
    }
}
