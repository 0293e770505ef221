//! The one that the collector asks.

use super::{
    Accounting, CollectionCause as Cause, CollectionSetPlan, CompactionPlan, CycleSummary, Ending, Goal, MinorSummary,
    OutOfMemory, PauseKind, Progress, Readings, Request,
    compaction::{self, CompactionPolicy},
    limit::Limit,
    nursery::Nursery,
    pacer::Pacer,
    scavenger::Scavenger,
    trigger::Trigger,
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
    limit: Limit,
    pacer: Pacer,
    compaction: CompactionPolicy,
    scavenger: Scavenger,
    max_pause: Option<Duration>,
    stress: Option<Stress>,
    /// Whether an allocation has failed since the last full collection.
    has_failed: bool,
    /// Why the cycle under way was started.
    cycle_cause: Cause,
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
            limit: Limit::new(config.max_heap),
            pacer: Pacer::new(),
            compaction: CompactionPolicy::new(config),
            scavenger: Scavenger::new(config),
            max_pause: config.max_pause,
            stress: config.stress,
            has_failed: false,
            cycle_cause: Cause::OldGrowth,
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

/// Choosing the next pause.
impl Sizer {
    /// Whether the next safepoint should collect.
    pub(crate) fn is_due(&self) -> bool {
        self.stress.is_some() || self.has_failed || self.nursery.is_spent_by(self.accounting.allocated())
    }

    /// What a safepoint should do, if anything.
    pub(crate) fn request_due(&self, readings: &Readings) -> Option<Request> {
        let or_minor = |cause| self.request_for_old(readings).unwrap_or(PauseKind::Minor.because(cause));
        self.is_due().then(|| match self.stress {
            Some(Stress::Compact) => PauseKind::Full(Some(Goal::MoveAll)).because(Cause::Stress),
            _ if self.has_failed => self.request_to_make_room(),
            Some(Stress::Major) => PauseKind::Full(None).because(Cause::Stress),
            Some(Stress::Incremental) => {
                self.request_if_outrun(readings).unwrap_or(PauseKind::Slice(Duration::ZERO).because(Cause::Stress))
            }
            Some(Stress::Minor) => or_minor(Cause::Stress),
            None => or_minor(Cause::Allocation),
        })
    }

    /// The most that the options allow, for when memory has run out.
    pub(crate) fn request_to_make_room(&self) -> Request {
        PauseKind::Full(self.compaction.goal_to_make_room()).because(Cause::OutOfMemory)
    }

    /// The work that is worth doing early, and fits in `time`.
    pub(crate) fn request_for_idle(&self, time: Duration, readings: &Readings) -> Option<Request> {
        let allocated = self.accounting.allocated();
        if time < MIN_PAUSE || self.pacer.time_for_minor(allocated) > time / 100 * SLICE_PERCENT {
            return None;
        }
        let fits = readings.cycle != Progress::Evacuating || self.compaction.batch_fits(time);
        let kind = match self.cause_for_slice(IDLE_START_PERCENT, readings) {
            Some(_) if fits => PauseKind::Slice(time),
            _ => (allocated > BLOCK_BYTES.max(self.budget() / 4)).then_some(PauseKind::Minor)?,
        };
        Some(kind.because(Cause::Idle))
    }

    /// The pause that must follow `finished` at once.
    pub(crate) fn request_after(&self, finished: Request, readings: &Readings) -> Option<Request> {
        match finished.kind {
            PauseKind::Minor | PauseKind::Slice(_) | PauseKind::Finish
                if self.limit.is_short_of_room(self.usage(readings)) =>
            {
                Some(PauseKind::Full(None).because(Cause::Limit))
            }
            PauseKind::Full(Some(goal)) => Some(PauseKind::Compact(goal).because(finished.cause)),
            PauseKind::Full(None) | PauseKind::Finish => {
                self.compaction_due(readings).map(|(goal, cause)| PauseKind::Compact(goal).because(cause))
            }
            PauseKind::Minor | PauseKind::Slice(_) | PauseKind::Compact(_) => None,
        }
    }

    /// The work that the old generation needs now.
    fn request_for_old(&self, readings: &Readings) -> Option<Request> {
        let Some(pause) = self.max_pause else {
            // A cycle here was started in idle time, and may well get more of that.
            let kind = if readings.cycle == Progress::Idle { PauseKind::Full(None) } else { PauseKind::Finish };
            return self.trigger.has_used(100, &self.accounting).then_some(kind.because(Cause::OldGrowth));
        };
        let slice = || Some(PauseKind::Slice(pause).because(self.cause_for_slice(START_PERCENT, readings)?));
        self.request_if_outrun(readings).or_else(slice)
    }

    fn request_if_outrun(&self, readings: &Readings) -> Option<Request> {
        (readings.cycle != Progress::Idle && self.trigger.has_used(OUTRUN_PERCENT, &self.accounting))
            .then_some(PauseKind::Finish.because(Cause::Outrun))
    }

    /// Why a cycle is under way, or should start once the old generation has used `percent` of its headroom.
    fn cause_for_slice(&self, percent: usize, readings: &Readings) -> Option<Cause> {
        match () {
            () if readings.cycle != Progress::Idle => Some(self.cycle_cause),
            () if self.trigger.has_used(percent, &self.accounting) => Some(Cause::OldGrowth),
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
        self.last_allocated = self.accounting.note_minor(minor);
        self.nursery.note_minor(self.last_allocated, minor.survived.total());
        self.pacer.note_minor(minor.time, self.last_allocated, minor.survived.total(), minor.dead);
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
            self.accounting.note_marked(marked);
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

    /// Sets the next budget, once the destructors have run and the vacated blocks are free. Returns
    /// how many bytes to give back.
    pub(crate) fn end_pause(&mut self, ending: &Ending, readings: &Readings) -> usize {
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
        self.set_budget(readings);
        let needed = self.budget().saturating_add(self.trigger.expected_promotion(&self.accounting));
        self.scavenger.bytes_to_return(ending, readings, needed)
    }

    fn set_budget(&mut self, readings: &Readings) {
        // The allocation, and the copies of its survivors, must both fit.
        let room = self.limit.room(self.usage(readings));
        let paced = self.max_pause.map_or(usize::MAX, |pause| self.paced_budget(pause, room, readings));
        self.nursery.set_budget(paced.min(room / 2));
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
        self.pacer.nursery_for(pause).min(self.pacer.allocation_between_pauses(pauses, growth))
    }
}
