//! What the sizer plans and hears during a pause, in the order of its phases.

use super::{MinorPlan, Sizer};
use crate::{
    config::tunables::*,
    sizing::{
        CollectionCause as Cause, CollectionSetPlan, CompactionPlan, CycleSummary, Ending, Goal, MinorSummary,
        PauseKind, Progress, Readings, Request, Unwanted,
        compaction::{self, CompactionPolicy},
        trimming,
    },
};
use std::{mem, time::Duration};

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

    pub(super) fn set_budget(&mut self, readings: &Readings) {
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
