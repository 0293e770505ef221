//! The one that the collector asks. Here is what it hears between pauses.

mod phases;
mod requests;

use super::{
    Accounting, CollectionCause as Cause, Growth, OutOfMemory, Readings,
    backstop::{Backstop, Known, PauseOutcome, ProcessReading},
    compaction::CompactionPolicy,
    in_place::InPlacePolicy,
    limit::Limit,
    nepotism::Nepotism,
    nursery::Nursery,
    pacer::Pacer,
    postponed::Postponed,
    pretenuring::Pretenuring,
    scavenger::Scavenger,
    staleness::Staleness,
    trigger::Trigger,
};
use crate::config::{Config, Stress};
use std::time::Duration;

pub(crate) struct Sizer {
    accounting: Accounting,
    nursery: Nursery,
    pretenuring: Pretenuring,
    /// Whether it is on. It can be wanted and still be off, for lack of room.
    is_pretenuring: bool,
    /// Whether its marking is due before the budget is spent: it has become cheap, or its slices are too slow.
    is_overdue: bool,
    postponed: Postponed,
    trigger: Trigger,
    staleness: Staleness,
    nepotism: Nepotism,
    limit: Limit,
    backstop: Backstop,
    pacer: Pacer,
    in_place: InPlacePolicy,
    compaction: CompactionPolicy,
    scavenger: Scavenger,
    max_pause: Option<Duration>,
    stress: Option<Stress>,
    /// The next pause is due when writes have dirtied more than this many bytes of cards.
    dirty_budget: usize,
    /// Whether an allocation has failed since the last full collection.
    has_failed: bool,
    /// Why the cycle under way was started.
    cycle_cause: Cause,
    /// How many cycles have ended.
    cycles: u64,
    /// The old generation's size as the last marking ended.
    old_before_marking: usize,
    /// How much of that it had gained since the one before.
    growth_before_marking: usize,
    /// What was allocated for the last pause, and the old generation's gains by the end of the one before.
    last_allocated: usize,
    gained_before: usize,
    /// Of the small objects that the last marking traced.
    mean_object_bytes: usize,
}

/// How a minor collection is to go about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MinorPlan {
    /// How many of eden's blocks it copies from. The rest are promoted in place.
    pub(crate) blocks_to_copy: usize,
    /// Whether it promotes even those in place, apart from the ones that the threads were still filling.
    pub(crate) is_in_place: bool,
    /// The most bytes of blocks that the heap may have meanwhile.
    pub(crate) ceiling: usize,
    /// The objects that it scans before it calls for more workers.
    pub(crate) serial_objects: usize,
}

impl Sizer {
    pub(crate) fn new(config: &Config) -> Self {
        let mut sizer = Self {
            accounting: Accounting::default(),
            nursery: Nursery::new(config),
            pretenuring: Pretenuring::new(config),
            is_pretenuring: false,
            is_overdue: false,
            postponed: Postponed::default(),
            trigger: Trigger::new(config),
            staleness: Staleness::new(),
            nepotism: Nepotism::default(),
            limit: Limit::new(config.max_heap),
            backstop: Backstop::new(config),
            pacer: Pacer::new(),
            in_place: InPlacePolicy::new(config),
            compaction: CompactionPolicy::new(config),
            scavenger: Scavenger::new(config),
            max_pause: config.max_pause,
            stress: config.stress,
            dirty_budget: 0,
            has_failed: false,
            cycle_cause: Cause::OldGrowth,
            cycles: 0,
            old_before_marking: 0,
            growth_before_marking: 0,
            last_allocated: 0,
            gained_before: 0,
            mean_object_bytes: 0,
        };
        sizer.set_budget(&Readings::default());
        sizer
    }

    pub(crate) fn accounting(&self) -> &Accounting {
        &self.accounting
    }

    /// Whether objects may be [unlisted](crate::collect::pretenure#unlisted-objects).
    pub(crate) fn is_pretenuring(&self) -> bool {
        self.is_pretenuring
    }

    /// How much the program may allocate between pauses.
    pub(crate) fn budget(&self) -> usize {
        self.nursery.budget()
    }

    /// The bytes of free blocks whose pages should be there before the next pause.
    pub(crate) fn copy_reserve(&self) -> usize {
        let young = || self.accounting.allocated().saturating_add(self.accounting.young().objects);
        self.max_pause.map_or(0, |_| self.pacer.copy_reserve(young()))
    }

    /// Counts new blocks, or new external memory.
    pub(crate) fn charge(&mut self, bytes: usize) {
        self.accounting.charge(bytes);
    }

    /// Counts memory that new objects own outside the heap.
    pub(crate) fn charge_owned(&mut self, bytes: usize) {
        self.accounting.charge_owned(bytes);
    }

    /// Counts memory that objects of any age have come to own.
    pub(crate) fn charge_growth(&mut self, bytes: usize) {
        self.accounting.charge_growth(bytes);
    }

    /// Counts what cells have gained or given up.
    pub(crate) fn charge_cells(&mut self, growth: Growth) {
        self.accounting.charge_cells(growth);
    }

    /// Counts the bytes of cards that writes have dirtied.
    pub(crate) fn charge_writes(&mut self, bytes: usize) {
        // No minor collection has that work to do while the heap pretenures.
        if !self.is_pretenuring {
            self.accounting.dirty = self.accounting.dirty.saturating_add(bytes);
        }
    }

    /// Hears the age of a heap that pretenures, as it allocates.
    pub(crate) fn note_time(&mut self, now: Option<Duration>) {
        self.is_overdue = self.is_pretenuring && self.staleness.is_stale(now, &self.accounting);
    }

    /// The pause that it aims for, if it has given up `max_pause`.
    pub(crate) fn raised_pause_goal(&self) -> Option<Duration> {
        self.pacer.raised_goal(self.max_pause?)
    }

    /// The free bytes that other heaps may have while no thread is in this one.
    pub(crate) fn spare_while_empty(&self, readings: &Readings) -> usize {
        self.scavenger.spare_while_empty(readings)
    }

    /// The next safepoint will make what room it can.
    pub(crate) fn note_failure(&mut self) {
        self.has_failed = true;
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed
    }

    #[inline(never)]
    fn outside(&self, readings: &Readings) -> usize {
        self.accounting.owned().saturating_add(readings.external)
    }

    /// All that counts against the limit.
    fn usage(&self, readings: &Readings) -> usize {
        readings.occupied.saturating_add(self.outside(readings))
    }

    /// Whether memory outside the blocks has taken the heap past its limit.
    pub(crate) fn is_over_limit(&self, readings: &Readings) -> bool {
        self.usage(readings) > self.limit.max()
    }

    pub(crate) fn could_ever_fit(&self, bytes: usize) -> bool {
        bytes <= self.limit.max()
    }

    /// The most bytes of blocks that the heap may have, used or free: what outside memory leaves of the limit.
    pub(crate) fn ceiling(&self, readings: &Readings) -> usize {
        // Other threads go on allocating while the destructors of the dead keep blocks from being freed.
        self.limit.max().saturating_sub(self.outside(readings)).saturating_add(readings.vacated)
    }

    /// The error for an allocation of `requested` bytes that needed `blocks` bytes of blocks.
    pub(crate) fn out_of_memory(&self, requested: usize, blocks: usize, readings: &Readings) -> OutOfMemory {
        let (usage, max) = (self.usage(readings), self.limit.max());
        OutOfMemory::no_room(requested, usage, (usage.saturating_add(blocks) > max).then_some(max))
    }
}

/// Readings of the process, for the backstop.
impl Sizer {
    pub(crate) fn note_events(&mut self, events: usize, process: &ProcessReading, readings: &Readings) {
        self.backstop.note_events(events, process, self.known(readings));
    }

    /// It comes just before [`Sizer::end_pause`].
    pub(crate) fn note_process_after(&mut self, pause: &PauseOutcome, process: &ProcessReading, readings: &Readings) {
        self.backstop.note_pause(pause, process, self.known(readings));
    }

    fn known(&self, readings: &Readings) -> Known {
        Known { occupied: readings.occupied + readings.vacated, free: readings.free, outside: self.outside(readings) }
    }
}
