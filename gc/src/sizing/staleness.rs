//! When an old generation that has not grown enough is worth collecting anyway.
//!
//! Old objects can die without a trace in any count, and their destructors and finalizers wait for a
//! major cycle. So one comes whenever it is cheap: beside the time since the last, beside what the
//! program has allocated, or beside the idle time that it has offered.

use super::Accounting;
use crate::config::tunables::*;
use std::time::Duration;

pub(super) struct Staleness {
    /// What the last cycle took, in all its pauses, and the bytes of the objects that it left.
    cost: Duration,
    left: usize,
    ended_at: Duration,
    /// What the cycle under way has taken.
    spent: Duration,
    /// The idle time that has gone unused since the last cycle.
    offered: Duration,
    /// It doubles while cycles in idle time free little, as an offer is not always time that passes.
    patience: u32,
    /// All that the old generation had gained by the last cycle that its growth did not force.
    gained_when_idle: usize,
}

impl Staleness {
    pub(super) fn new() -> Self {
        let [cost, ended_at, spent, offered] = [Duration::ZERO; _];
        Self { cost, left: 0, ended_at, spent, offered, patience: 1, gained_when_idle: 0 }
    }

    /// How long a cycle must wait to be cheap, if all that has been promoted is alive.
    fn wait(&self, accounting: &Accounting) -> Duration {
        let bytes = accounting.old().objects;
        let cost = match self.left {
            // The fixed cost of a cycle would swamp a smaller sample.
            left @ MIN_MARKING_SAMPLE_BYTES.. => {
                let scale = (bytes as f64 / left as f64).max(1.0);
                Duration::from_nanos((self.cost.as_nanos() as f64 * scale) as u64)
            }
            _ => self.cost + Duration::from_nanos(bytes as u64),
        };
        cost.saturating_mul(CHEAP_MAJOR_SHARE).max(MIN_STALE_TIME)
    }

    /// Whether a cycle is due at the time `now`, if that is known.
    pub(super) fn is_stale(&self, now: Option<Duration>, accounting: &Accounting) -> bool {
        let old = accounting.old_total();
        // Marking costs by the object more than by the byte.
        let weight = old / (accounting.mean_object_bytes(0) / STALE_OBJECT_BYTES).clamp(1, MAX_STALE_DISCOUNT);
        let is_outweighed =
            accounting.allocated_since_marking() / STALE_OLD_MULTIPLE > weight.max(MIN_OLD_GROWTH_BYTES) as u64;
        old > 0 && (is_outweighed || now.is_some_and(|now| now.saturating_sub(self.ended_at) > self.wait(accounting)))
    }

    pub(super) fn note_unused(&mut self, idle_time: Duration) {
        self.offered = self.offered.saturating_add(idle_time.min(MAX_IDLE_OFFER));
    }

    /// Whether a cycle is worth starting in idle time.
    pub(super) fn is_worth_idle_time(&self, accounting: &Accounting) -> bool {
        // The program's first rest after it has built something is when that is most likely to be dead.
        let gained = accounting.ever_gained().wrapping_sub(self.gained_when_idle);
        let has_built = gained > (accounting.old_total() / 2).max(MIN_OLD_GROWTH_BYTES);
        let is_affordable = self.offered > self.wait(accounting).saturating_mul(self.patience);
        accounting.old_total() > 0 && (has_built || is_affordable)
    }

    /// A pause has spent `time` on the cycle.
    pub(super) fn note_work(&mut self, time: Duration) {
        self.spent = self.spent.saturating_add(time);
    }

    /// The time from the end of the last cycle to `now`, and the part of it that this one has taken.
    pub(super) fn interval_and_cost(&self, now: Duration) -> (Duration, Duration) {
        (now.saturating_sub(self.ended_at), self.spent)
    }

    /// A cycle that found `old_before` bytes has ended. It `was_forced` if the program had neither asked for it nor been idle.
    pub(super) fn note_end(
        &mut self,
        now: Option<Duration>,
        was_forced: bool,
        old_before: usize,
        accounting: &Accounting,
    ) {
        let has_freed_much = accounting.old_total() < old_before - old_before / 4;
        let was_for_offers = !was_forced && self.offered > self.wait(accounting);
        self.patience = match () {
            () if has_freed_much => 1,
            () if was_for_offers => self.patience.saturating_mul(2),
            () => self.patience,
        };
        (self.cost, self.left) = (self.spent, accounting.found_alive().objects);
        (self.ended_at, self.spent, self.offered) = (now.unwrap_or_default(), Duration::ZERO, Duration::ZERO);
        if !was_forced {
            self.gained_when_idle = accounting.ever_gained();
        }
    }
}
