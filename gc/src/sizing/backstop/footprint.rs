//! Collecting when the process has grown by more than the heap accounts for.
//!
//! Each generation is collected once that growth has reached its *step*. A collection that leaves
//! the growth in place doubles the step, so growth that is not garbage causes few collections.
//!
//! Growth alone is not enough, as an allocator keeps what destructors free. The footprint stands still
//! while that is reused, so each collection would come a step higher than the last. The rule therefore
//! learns a *pace*: how many [events](crate::mutator::note_unmeasured) the growth took. It goes on
//! collecting at that pace for a while. If the footprint then climbs higher, the pace was needed,
//! and is kept for much longer.

use super::{Effort, Known, Need};
use crate::{
    config::{Config, tunables::*},
    platform::process::ProcessMemory,
};
use std::time::Duration;

pub(super) struct Footprint {
    young: Generation,
    old: Generation,
}

impl Footprint {
    pub(super) fn new(config: &Config) -> Self {
        let suggested = config.suggested_heap.unwrap_or(0);
        let young = config.nursery_size.unwrap_or(suggested / SUGGESTED_NURSERY_SHARE).max(UNSEEN_STEP_BYTES);
        let old = young.saturating_mul(2).max(suggested - suggested / SUGGESTED_NURSERY_SHARE);
        let growth = config.growth_factor.unwrap_or(GROWTH_FACTOR) - 1.0;
        Self { young: Generation::new(young, 0.0), old: Generation::new(old, growth) }
    }

    pub(super) fn count(&mut self, events: usize) {
        for generation in [&mut self.young, &mut self.old] {
            generation.events = generation.events.saturating_add(events);
        }
    }

    pub(super) fn note(&mut self, memory: ProcessMemory, known: Known) {
        let level = Level { footprint: memory.footprint, blocks: known.blocks(), outside: known.outside };
        // Near a limit, the old generation's step is half of what is left, and the young one's half of that.
        let most = memory.quota.map_or(usize::MAX, |quota| (quota.left() / 2).max(quota.limit / RESERVE_SHARE / 2));
        self.young.note(level, most / 2);
        self.old.note(level, most);
    }

    pub(super) fn note_pause(&mut self, pause: Effort, cycle: Option<Effort>, now: Duration) {
        self.young.note_collected(pause, now);
        if let Some(cycle) = cycle {
            self.old.note_collected(cycle, now);
        }
    }

    pub(super) fn wants_minor(&self, now: Duration) -> bool {
        self.young.need(now) != Need::None
    }

    pub(super) fn need(&self, now: Duration) -> Need {
        self.old.need(now)
    }
}

#[derive(Clone, Copy, Default)]
struct Level {
    footprint: usize,
    blocks: usize,
    outside: usize,
}

impl Level {
    fn known(self) -> usize {
        self.blocks.saturating_add(self.outside)
    }
}

#[derive(Default)]
struct Generation {
    least_step: usize,
    /// The step is also at least this multiple of the heap's size, which is what a collection's cost follows.
    heap_multiple: f64,
    /// The step, apart from those bounds.
    backoff: usize,
    /// That halves whenever as many events as the last step took have left no growth.
    events_per_step: usize,
    quiet_events: usize,
    most_step: usize,
    /// The level after the last collection, or the lowest since.
    base: Option<Level>,
    level: Level,
    /// The most owned and external memory since the base. The allocator may have kept all of that.
    peak_outside: usize,
    /// The events since the last collection.
    events: usize,
    /// How many of them there were when the growth reached the step, and the footprint then.
    reached: Option<(usize, usize)>,
    pace: Option<Pace>,
    collected_at: Duration,
    /// What the last two collections took. The quicker one counts, as a thread can be preempted.
    costs: [Duration; 2],
}

#[derive(Clone, Copy)]
struct Pace {
    events: usize,
    /// The footprint at which it was last needed.
    footprint: usize,
    /// How many more collections it lasts for, and how many it had at first.
    credit: usize,
    granted: usize,
}

impl Generation {
    fn new(least_step: usize, heap_multiple: f64) -> Self {
        Self { least_step, heap_multiple, most_step: usize::MAX, ..Self::default() }
    }

    #[inline(never)]
    fn step(&self) -> usize {
        let by_heap = (self.base.map_or(0, Level::known) as f64 * self.heap_multiple) as usize;
        self.backoff.max(self.least_step).max(by_heap).min(self.most_step)
    }

    #[inline(never)]
    fn growth(&self) -> usize {
        let Some(base) = self.base else { return 0 };
        let explained = Level { outside: self.peak_outside, ..self.level }.known().saturating_sub(base.known());
        self.level.footprint.saturating_sub(base.footprint).saturating_sub(explained)
    }

    fn note(&mut self, level: Level, most_step: usize) {
        if self.base.is_none_or(|base| level.footprint < base.footprint) {
            (self.base, self.peak_outside) = (Some(level), 0);
        }
        (self.level, self.peak_outside, self.most_step) = (level, self.peak_outside.max(level.outside), most_step);
        // With no event, the growth is somebody else's.
        if self.events > 0 && self.growth() >= self.step() {
            self.reached.get_or_insert((self.events, level.footprint));
        }
    }

    fn cost(&self) -> Duration {
        self.costs[0].min(self.costs[1])
    }

    fn need(&self, now: Duration) -> Need {
        let is_paced = self.pace.is_some_and(|pace| pace.credit > 0 && self.events >= pace.events)
            && now >= self.collected_at + self.cost() * PACED_REST_MULTIPLE;
        match self.reached {
            Some(_) if self.growth() / 2 >= self.step() => Need::Now,
            Some(_) => Need::Soon,
            None if is_paced => Need::Soon,
            None => Need::None,
        }
    }

    fn note_collected(&mut self, effort: Effort, now: Duration) {
        let (left, step) = (self.growth(), self.step());
        self.costs = [effort.time, self.costs[0]];
        let is_cheap = self.cost() * CHEAP_COLLECTION_SHARE <= now.saturating_sub(self.collected_at);
        if let Some((events, footprint)) = self.reached.take() {
            self.learn(events, footprint);
            (self.events_per_step, self.quiet_events) = (events, 0);
            if left >= step / 2 {
                self.backoff = step.saturating_mul(2).min(self.level.footprint);
            }
        } else if left < step / 4 {
            self.quiet_events = self.quiet_events.saturating_add(self.events);
            if self.quiet_events >= self.events_per_step {
                (self.backoff, self.quiet_events) = (self.backoff / 2, 0);
            }
            self.spend(if is_cheap { 1 } else { PACE_CREDIT / 2 });
        } else {
            // The pace does not stop the growth.
            self.pace = None;
        }
        if effort.dropped == 0 {
            self.spend(PACE_CREDIT / 2);
        }
        self.peak_outside = self.level.outside;
        (self.base, self.events, self.collected_at) = (self.base.map(|_| self.level), 0, now);
    }

    fn spend(&mut self, credit: usize) {
        if let Some(pace) = &mut self.pace {
            pace.credit = pace.credit.saturating_sub(credit);
        }
    }

    fn learn(&mut self, events: usize, footprint: usize) {
        // The events include those that reused freed memory, so an earlier pace is the better one.
        let is_confirmed = |earlier: &Pace| {
            footprint >= earlier.footprint.saturating_add(self.step() / 2) && events / MAX_PACE_DRIFT <= earlier.events
        };
        let (events, granted) = match self.pace.filter(is_confirmed) {
            Some(earlier) if earlier.credit > 0 => (events.min(earlier.events), earlier.granted),
            Some(earlier) => (events.min(earlier.events), earlier.granted.saturating_mul(PACE_CREDIT_GROWTH)),
            None => (events, PACE_CREDIT),
        };
        self.pace = Some(Pace { events, footprint, credit: granted, granted });
    }
}
