//! When the old generation has grown enough for a major cycle.
//!
//! The *headroom* is how far it may grow from its size after the last one.

use super::Accounting;
use crate::config::{Config, tunables::*};

pub(super) struct Trigger {
    growth_factor: f64,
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
            least_goal: suggested - suggested / SUGGESTED_NURSERY_SHARE,
            base: 0,
            headroom: 0,
            last_promoted: 0,
        };
        trigger.reset(&Accounting::default());
        trigger
    }

    /// Sets the headroom by what a marking found alive.
    pub(super) fn reset(&mut self, accounting: &Accounting) {
        let alive = accounting.traced_total();
        let goal = ((alive as f64 * self.growth_factor) as usize)
            .max(alive.saturating_add(MIN_OLD_GROWTH_BYTES))
            .max(self.least_goal);
        self.headroom = goal - alive;
        // What was promoted during the marking earns no headroom, but uses none either. A burst that is
        // bigger than the headroom may well be dead by now, and is worth looking at soon.
        self.base = alive.saturating_add(accounting.untraced().total().min(self.headroom));
    }

    /// Whether the old generation has used `percent` of its headroom.
    pub(super) fn has_used(&self, percent: usize, accounting: &Accounting) -> bool {
        self.growth_until(percent, accounting) == 0
    }

    /// How much may be promoted before it has.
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
