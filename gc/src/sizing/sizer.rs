//! The one that the collector asks.

use super::{
    Accounting, CollectionCause as Cause, CollectionSetPlan, CompactionPlan, CycleSummary, Ending, Goal, Growth, MinorSummary,
    OutOfMemory, PauseKind, Progress, Readings, Request, Unwanted,
    backstop::{Backstop, Known, PauseOutcome, ProcessReading},
    compaction::{self, CompactionPolicy},
    limit::Limit,
    nepotism::Nepotism,
    nursery::Nursery,
    pacer::Pacer,
    scavenger::Scavenger,
    staleness::Staleness,
    trigger::Trigger,
    trimming,
};
use crate::{
    config::{Config, Stress, tunables::*},
    memory::BLOCK_BYTES,
};
use std::{mem, time::Duration};

pub(crate) struct Sizer {
    accounting: Accounting,
    nursery: Nursery,
    trigger: Trigger,
    staleness: Staleness,
    nepotism: Nepotism,
    limit: Limit,
    backstop: Backstop,
    pacer: Pacer,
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
    /// The most bytes of blocks that the heap may have meanwhile.
    pub(crate) ceiling: usize,
    /// The objects that it scans before it calls for more workers.
    pub(crate) serial_objects: usize,
}

/// Between pauses.
impl Sizer {
    pub(crate) fn new(config: &Config) -> Self {
        let mut sizer = Self {
            accounting: Accounting::default(),
            nursery: Nursery::new(config),
            trigger: Trigger::new(config),
            staleness: Staleness::new(),
            nepotism: Nepotism::default(),
            limit: Limit::new(config.max_heap),
            backstop: Backstop::new(config),
            pacer: Pacer::new(),
            compaction: CompactionPolicy::new(config),
            scavenger: Scavenger::new(config),
            max_pause: config.max_pause,
            stress: config.stress,
            dirty_budget: 0,
            has_failed: false,
            cycle_cause: Cause::OldGrowth,
            cycles: 0,
            old_before_marking: 0,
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

    /// How much the program may allocate between pauses.
    pub(crate) fn budget(&self) -> usize {
        self.nursery.budget()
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
        self.accounting.dirty = self.accounting.dirty.saturating_add(bytes);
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

/// Choosing the next pause.
impl Sizer {
    /// Whether the next safepoint should collect.
    pub(crate) fn is_due(&self) -> bool {
        self.stress.is_some()
            || self.has_failed
            || self.backstop.due().is_some()
            || self.is_nursery_spent()
            || self.accounting.dirty > self.dirty_budget
    }

    fn is_nursery_spent(&self) -> bool {
        self.nursery.is_spent_by(self.accounting.allocated())
    }

    /// What a safepoint should do, if anything. `now` is as in [`Ending`].
    pub(crate) fn request_due(&self, readings: &Readings, now: Option<Duration>) -> Option<Request> {
        let or_minor = |cause| {
            self.request_for_old(readings, now)
                .or(self.backstop.request_for_old(readings.cycle))
                .unwrap_or(PauseKind::Minor.because(cause))
        };
        self.is_due().then(|| match self.stress {
            Some(Stress::Compact) => PauseKind::Full(Some(Goal::MoveAll)).because(Cause::Stress),
            _ if self.has_failed => self.request_to_make_room(),
            Some(Stress::Major) => PauseKind::Full(None).because(Cause::Stress),
            // The other marking that minor collections take part in.
            Some(Stress::Incremental) if self.cycles % 4 == 3 && readings.cycle == Progress::Idle => {
                PauseKind::OldOnly.because(Cause::Stress)
            }
            Some(Stress::Incremental) => {
                self.request_if_outrun(readings).unwrap_or(PauseKind::Slice(Duration::ZERO).because(Cause::Stress))
            }
            Some(Stress::Minor) => or_minor(Cause::Stress),
            None => {
                let own = if self.is_nursery_spent() { Cause::Allocation } else { Cause::Writes };
                or_minor(self.backstop.due().unwrap_or(own))
            }
        })
    }

    /// The most that the options allow, for when memory has run out.
    pub(crate) fn request_to_make_room(&self) -> Request {
        PauseKind::Full(self.compaction.goal_to_make_room()).because(Cause::OutOfMemory)
    }

    /// The work that is worth doing early, and fits in `time`.
    pub(crate) fn request_for_idle(
        &self,
        time: Duration,
        readings: &Readings,
        now: Option<Duration>,
    ) -> Option<Request> {
        let allocated = self.accounting.allocated();
        if time < MIN_PAUSE || self.pacer.time_for_minor(allocated, self.accounting.dirty) > time / 100 * SLICE_PERCENT
        {
            return None;
        }
        let fits = readings.cycle != Progress::Evacuating || self.compaction.batch_fits(time);
        let wants_slice = self.cause_for_slice(IDLE_START_PERCENT, readings, now).is_some()
            || (!self.scavenger.is_behind() && self.staleness.is_worth_idle_time(&self.accounting));
        let wants_minor = allocated > BLOCK_BYTES.max(self.budget() / 4) || self.scavenger.is_behind();
        let kind =
            if wants_slice && fits { PauseKind::Slice(time) } else { wants_minor.then_some(PauseKind::Minor)? };
        Some(kind.because(Cause::Idle))
    }

    /// The program has `time` to spare, before it asks what is worth doing.
    pub(crate) fn note_idle_time(&mut self, time: Duration) {
        self.scavenger.idle_time = time;
        self.staleness.note_unused(time);
    }

    /// The pause that must follow `finished` at once.
    pub(crate) fn request_after(&self, finished: Request, readings: &Readings) -> Option<Request> {
        match finished.kind {
            PauseKind::Minor | PauseKind::Slice(_) | PauseKind::Finish | PauseKind::OldOnly
                if self.limit.is_short_of_room(self.usage(readings)) =>
            {
                Some(PauseKind::Full(None).because(Cause::Limit))
            }
            PauseKind::Full(Some(goal)) => Some(PauseKind::Compact(goal).because(finished.cause)),
            PauseKind::Full(None) | PauseKind::Finish | PauseKind::OldOnly => {
                self.compaction_due(readings).map(|(goal, cause)| PauseKind::Compact(goal).because(cause))
            }
            PauseKind::Minor | PauseKind::Slice(_) => self.backstop.request_after(finished, readings.cycle),
            PauseKind::Compact(_) => None,
        }
    }

    /// The work that the old generation needs now.
    fn request_for_old(&self, readings: &Readings, now: Option<Duration>) -> Option<Request> {
        let Some(goal) = self.max_pause else {
            let kind = match readings.cycle {
                Progress::Idle if self.nepotism.is_suspected() => PauseKind::OldOnly,
                Progress::Idle => PauseKind::Full(None),
                // It was started in idle time, and may well get more of that.
                _ => PauseKind::Finish,
            };
            let is_stale = || self.staleness.is_stale(now, &self.accounting);
            return (self.trigger.has_used(100, &self.accounting) || is_stale())
                .then_some(kind.because(Cause::OldGrowth));
        };
        let pause = self.raised_pause_goal().unwrap_or(goal);
        let slice = || Some(PauseKind::Slice(pause).because(self.cause_for_slice(START_PERCENT, readings, now)?));
        self.request_if_outrun(readings).or_else(slice)
    }

    fn request_if_outrun(&self, readings: &Readings) -> Option<Request> {
        (readings.cycle != Progress::Idle && self.trigger.has_used(OUTRUN_PERCENT, &self.accounting))
            .then_some(PauseKind::Finish.because(Cause::Outrun))
    }

    /// Why a cycle is under way, or should start once the old generation has used `percent` of its headroom.
    fn cause_for_slice(&self, percent: usize, readings: &Readings, now: Option<Duration>) -> Option<Cause> {
        match () {
            () if readings.cycle != Progress::Idle => Some(self.cycle_cause),
            () if self.trigger.has_used(percent, &self.accounting) => Some(Cause::OldGrowth),
            () if self.staleness.is_stale(now, &self.accounting) => Some(Cause::OldGrowth),
            () if self.limit.has_used_half_its_room(self.usage(readings)) => Some(Cause::Limit),
            () => self.compaction.wants_cycle(readings).then_some(Cause::Fragmentation),
        }
    }

    fn compaction_due(&self, readings: &Readings) -> Option<(Goal, Cause)> {
        let holes =
            (readings.old_blocks + readings.large_objects).saturating_sub(self.accounting.found_alive().objects);
        let useful = self.trigger.expected_promotion(&self.accounting);
        self.compaction.goal_due(holes, useful, &self.limit, self.usage(readings))
    }
}

/// During a pause, in the order of its phases.
impl Sizer {
    /// `threads` are inside the heap.
    pub(crate) fn plan_minor(&mut self, threads: usize, readings: &Readings) -> MinorPlan {
        self.nursery.set_threads(threads);
        let is_small = self.accounting.allocated().saturating_add(readings.aged) <= SMALL_NURSERY_BYTES;
        MinorPlan {
            blocks_to_copy: self.nursery.blocks_to_copy(),
            ceiling: self.ceiling(readings),
            serial_objects: if is_small { SMALL_NURSERY_SERIAL_OBJECTS } else { SERIAL_OBJECTS },
        }
    }

    pub(crate) fn note_minor(&mut self, kind: PauseKind, minor: &MinorSummary) {
        if kind == PauseKind::OldOnly {
            self.accounting.note_marking_started();
        }
        self.last_allocated = self.accounting.note_minor(minor);
        self.nursery.note_minor(self.last_allocated, minor);
        self.pacer.note_minor(self.last_allocated, minor);
        if !matches!(kind, PauseKind::Compact(_)) {
            self.trigger.last_promoted = minor.survived.made_old();
        }
    }

    /// How long one destructor is expected to take.
    pub(crate) fn time_to_drop_one(&self) -> Duration {
        self.pacer.time_to_drop(1)
    }

    /// A batch that more cards than this point into is left alone by a slice of this length.
    pub(crate) fn max_referrers(slice: Duration) -> usize {
        compaction::max_referrers(slice)
    }

    /// Returns how to choose the next collection set, if the cycle has ended and one is wanted.
    pub(crate) fn note_cycle(
        &mut self,
        request: Request,
        cycle: &CycleSummary,
        readings: &Readings,
    ) -> Option<CollectionSetPlan> {
        if cycle.has_started {
            self.cycle_cause = request.cause;
            self.accounting.note_marking_started();
        }
        cycle.marked_in_whole_slice.inspect(|&bytes| self.pacer.note_marked(bytes));
        if let Some(marked) = cycle.marked {
            self.old_before_marking = self.accounting.old_total();
            self.nepotism.note(self.accounting.note_marked(marked));
            self.mean_object_bytes = self.accounting.mean_object_bytes(readings.large_objects);
            // Until the dead are dropped, their external memory counts as alive.
            self.accounting.note_external(readings.external);
            self.trigger.reset(&self.accounting);
            self.has_failed &= !matches!(request.kind, PauseKind::Full(_));
        }
        self.compaction.note_evacuated(cycle.has_freed_by_evacuating);
        if !cycle.has_ended {
            return None;
        }
        let (slice, goal) = match request.kind {
            PauseKind::Slice(slice @ Duration::ZERO) => (slice, Some(Goal::MoveAll)),
            PauseKind::Slice(slice) => (slice, self.compaction_due(readings).map(|(goal, _)| goal)),
            _ => (Duration::ZERO, None),
        };
        let Some(goal) = goal else {
            self.compaction.forget_collection_set();
            return None;
        };
        Some(self.compaction.plan_collection_set(goal, self.mean_object_bytes, slice))
    }

    pub(crate) fn plan_compaction(&self, goal: Goal, readings: &Readings) -> CompactionPlan {
        let excess = self.usage(readings).saturating_sub(self.limit.max());
        CompactionPolicy::plan(goal, readings, &self.limit, self.ceiling(readings), excess)
    }

    /// How many bytes of the old blocks' tails to give back, once the vacated blocks are free.
    pub(crate) fn bytes_to_trim(&self, kind: PauseKind, readings: &Readings) -> usize {
        trimming::bytes_to_trim(kind, readings, self.limit.max(), self.max_pause.is_some())
    }

    /// Sets the next budget, once the destructors have run and the vacated blocks are free. Returns
    /// what to give back.
    pub(crate) fn end_pause(&mut self, ending: &Ending, readings: &Readings) -> Unwanted {
        self.pacer.note_dropped(ending.time_to_drop, ending.dropped);
        // External memory is given up by destructors, so only now is it known what survived.
        self.accounting.note_external(readings.external);
        let was_full = ending.has_ended_cycle || matches!(ending.request.kind, PauseKind::Compact(_));
        if was_full || matches!(readings.cycle, Progress::Sweeping | Progress::Evacuating) {
            self.trigger.reset(&self.accounting);
        }
        let gained_before = mem::replace(&mut self.gained_before, self.accounting.ever_gained());
        self.pacer.note_promoted(self.last_allocated, self.gained_before.wrapping_sub(gained_before));
        if was_full {
            let was_in_slices = matches!(ending.request.kind, PauseKind::Slice(_) | PauseKind::Finish);
            self.limit.note_full_collection(self.usage(readings), was_in_slices);
        }
        if !matches!(ending.request.kind, PauseKind::Compact(_)) {
            self.staleness.note_work(ending.time_for_old);
        }
        if ending.has_ended_cycle {
            self.cycles += 1;
            let was_forced = !matches!(ending.request.cause, Cause::Requested | Cause::Idle);
            self.staleness.note_end(ending.now, was_forced, self.old_before_marking, &self.accounting);
        }
        self.set_budget(readings);
        let needed = self.budget().saturating_add(self.trigger.expected_promotion(&self.accounting));
        match self.scavenger.unwanted(ending, readings, needed) {
            Unwanted::Unused(bytes) => {
                Unwanted::Unused(bytes.max(self.backstop.bytes_to_return(self.budget(), self.known(readings))))
            }
            more => more,
        }
    }

    fn set_budget(&mut self, readings: &Readings) {
        // The allocation, and the copies of its survivors, must both fit.
        let room = self.limit.room(self.usage(readings)).min(self.backstop.room(self.known(readings)));
        let paced = self.max_pause.map_or(usize::MAX, |pause| self.paced_budget(pause, room, readings));
        self.nursery.set_budget(paced.min(room / 2), self.accounting.old_total());
        self.dirty_budget = match self.max_pause.filter(|_| self.raised_pause_goal().is_none()) {
            Some(pause) => self.pacer.dirty_bytes_for(pause),
            // Each collection cleans cards that the program then dirties again, so with no goal to keep they are few.
            None => self.budget().max(MAX_NURSERY_BYTES),
        };
    }

    /// The budget with which each pause fits in `pause`, and the cycle keeps ahead of the program.
    fn paced_budget(&self, pause: Duration, room: usize, readings: &Readings) -> usize {
        // So many pauses must come before this much of the headroom is used, and no more than this is promoted.
        let (pauses, percent, most) = match readings.cycle {
            Progress::Marking { marked_bytes } => {
                let left = self.accounting.bytes_to_trace().saturating_sub(marked_bytes);
                (self.pacer.slices_to_mark(left), FINISH_PERCENT, room / 3)
            }
            Progress::Idle => (1, LATEST_START_PERCENT, usize::MAX),
            // One for each batch that is being emptied, and one to start marking again.
            _ => (readings.batches + 1, LATEST_START_PERCENT, usize::MAX),
        };
        // What has survived once is promoted by the next pause, however little is allocated.
        let aged = readings.aged.saturating_add(self.accounting.young().owned);
        let growth = self.trigger.growth_until(percent, &self.accounting).saturating_sub(aged).min(most);
        // A small nursery would not bring a pause that is out of reach any nearer.
        let fitting = if self.raised_pause_goal().is_some() { usize::MAX } else { self.pacer.nursery_for(pause) };
        fitting.min(self.pacer.allocation_between_pauses(pauses, growth))
    }
}
