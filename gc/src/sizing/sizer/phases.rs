//! What the sizer plans and hears during a pause, in the order of its phases.

use super::{MinorPlan, Sizer};
use crate::{
    config::{Stress, tunables::*},
    sizing::{
        CollectionCause as Cause, CollectionSetPlan, CompactionPlan, CycleSummary, Ending, Goal, MinorSummary,
        PauseKind, Progress, Readings, Request, Sample, Unwanted,
        compaction::{self, CompactionPolicy},
        trimming,
    },
};
use std::{mem, time::Duration};

impl Sizer {
    pub(crate) fn note_start(&mut self, request: Request) {
        self.postponed.note_start(request);
    }

    /// `threads` are inside the heap.
    pub(crate) fn plan_minor(&mut self, threads: usize, readings: &Readings) -> MinorPlan {
        self.nursery.set_threads(threads);
        let is_small = self.accounting.allocated().saturating_add(readings.aged) <= SMALL_NURSERY_BYTES;
        let is_in_place = self.promotes_in_place(readings);
        MinorPlan {
            blocks_to_copy: self.nursery.blocks_to_copy(),
            is_in_place,
            ceiling: self.ceiling(readings),
            serial_objects: match () {
                () if is_in_place => IN_PLACE_SERIAL_OBJECTS,
                () if is_small => SMALL_NURSERY_SERIAL_OBJECTS,
                () => SERIAL_OBJECTS,
            },
        }
    }

    fn promotes_in_place(&self, readings: &Readings) -> bool {
        self.in_place.is_wanted(readings.holes_around(self.accounting.old().objects), readings.old_blocks)
    }

    pub(crate) fn note_minor(&mut self, kind: PauseKind, minor: &MinorSummary) {
        if kind == PauseKind::OldOnly {
            self.accounting.note_marking_started();
        }
        let gained_by_old = self.accounting.gained_by_old_cells();
        self.last_allocated = self.accounting.note_minor(minor);
        if self.nursery.is_spent_by(self.last_allocated) {
            self.pretenuring.note_minor(self.last_allocated, gained_by_old, minor);
        }
        self.nursery.note_minor(self.last_allocated, minor);
        self.pacer.note_minor(self.last_allocated, minor);
        self.in_place.note_minor(minor);
        if !matches!(kind, PauseKind::Compact(_)) {
            self.trigger.last_promoted = minor.survived.made_old();
        }
    }

    /// The pause has made every young object old, without looking at it.
    pub(crate) fn note_pretenured(&mut self) {
        self.last_allocated = self.accounting.note_pretenured();
        self.trigger.last_promoted = 0;
        // Slices that come often would keep the budget from ever being spent.
        self.is_overdue = self.trigger.has_used(FINISH_PERCENT, &self.accounting);
    }

    /// Whether to pretenure after a pause. It has a `sample` if it has ended a marking of pretenured objects.
    pub(crate) fn plan_pretenuring(
        &mut self,
        request: Request,
        cycle: &CycleSummary,
        sample: Option<Sample>,
        needs_barrier: bool,
        readings: &Readings,
    ) -> bool {
        self.pretenuring.note_pause(request.cause, cycle.has_ended, sample);
        let is_wanted = match self.stress {
            Some(Stress::Major) => matches!(self.cycles % 4, 1 | 2),
            Some(Stress::Incremental) => self.cycles % 8 == 3,
            _ => self.pretenuring.is_wanted(self.trigger.headroom()),
        };
        self.is_overdue = false;
        self.is_pretenuring = is_wanted && !needs_barrier && self.can_pretenure(request, readings);
        self.is_pretenuring
    }

    fn can_pretenure(&self, finished: Request, readings: &Readings) -> bool {
        // Near a limit pauses come often, and must be cheap.
        let has_room = self.room(readings) / 2 > self.trigger.growth_until(100, &self.accounting);
        has_room && readings.cycle == Progress::Idle && self.request_after(finished, readings).is_none()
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
            let alive_before = self.accounting.found_alive().total();
            self.growth_before_marking = self.old_before_marking.saturating_sub(alive_before);
            let (old, interval) = (self.accounting.old().objects, self.accounting.note_marked(marked));
            self.in_place.note_marked(old.saturating_sub(self.accounting.old().objects), interval.promoted);
            self.nepotism.note(interval);
            let growth = self.accounting.found_alive().total().saturating_sub(alive_before);
            self.pretenuring.note_marked(growth, self.last_allocated);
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
        let slice = slice.min(self.max_pause.unwrap_or(MAX_BATCH_TIME));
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
        if !matches!(ending.request.kind, PauseKind::Compact(_)) {
            self.staleness.note_work(ending.time_for_old);
        }
        // A cycle in slices needs its headroom to end in time.
        if let Some(now) = ending.now.filter(|_| ending.has_ended_cycle && self.max_pause.is_none()) {
            let (interval, cost) = self.staleness.interval_and_cost(now);
            self.trigger.note_rates(self.growth_before_marking, interval, cost);
        }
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
        if ending.has_ended_cycle {
            self.cycles += 1;
            let was_forced = !matches!(ending.request.cause, Cause::Requested | Cause::Idle);
            self.staleness.note_end(ending.now, was_forced, self.old_before_marking, &self.accounting);
        }
        self.set_budget(readings);
        let promoted = if self.is_pretenuring { 0 } else { self.trigger.expected_promotion(&self.accounting) };
        let needed = self.budget().saturating_add(promoted);
        match self.scavenger.unwanted(ending, readings, needed) {
            Unwanted::Unused(bytes) => {
                Unwanted::Unused(bytes.max(self.backstop.bytes_to_return(self.budget(), self.known(readings))))
            }
            more => more,
        }
    }

    /// How much the heap may grow under its own limit and the process's.
    #[inline(never)]
    fn room(&self, readings: &Readings) -> usize {
        self.limit.room(self.usage(readings)).min(self.backstop.room(self.known(readings)))
    }

    pub(super) fn set_budget(&mut self, readings: &Readings) {
        // The allocation, and the copies of its survivors, must both fit.
        let room = self.room(readings);
        if self.is_pretenuring {
            let percent = if readings.cycle == Progress::Idle { 100 } else { FINISH_PERCENT };
            let headroom = self.trigger.growth_until(percent, &self.accounting);
            self.nursery.stand_aside(headroom.saturating_sub(self.accounting.young().total()).min(room / 2));
        } else {
            let paced = self.max_pause.map_or(usize::MAX, |pause| self.paced_budget(pause, room, readings));
            self.nursery.set_budget(paced.min(room / 2), self.accounting.old_total());
        }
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
        if self.promotes_in_place(readings) {
            // All that is allocated is promoted by the next pause, whatever share was until now.
            return fitting.min(growth / pauses);
        }
        fitting.min(self.pacer.allocation_between_pauses(pauses, growth))
    }
}
