//! Choosing the next pause.

use super::Sizer;
use crate::{
    config::{Stress, tunables::*},
    memory::BLOCK_BYTES,
    sizing::{CollectionCause as Cause, Goal, PauseKind, Progress, Readings, Request},
};
use std::time::Duration;

impl Sizer {
    /// Whether the next safepoint should collect.
    pub(crate) fn is_due(&self) -> bool {
        self.stress.is_some()
            || self.has_failed
            || self.backstop.due().is_some()
            || self.is_nursery_spent()
            || self.is_overdue
            || self.postponed.request().is_some()
            || self.accounting.dirty > self.dirty_budget
    }

    fn is_nursery_spent(&self) -> bool {
        self.nursery.is_spent_by(self.accounting.allocated())
    }

    /// What a safepoint should do, if anything. `now` is as in [`Ending`](crate::sizing::Ending).
    pub(crate) fn request_due(&self, readings: &Readings, now: Option<Duration>) -> Option<Request> {
        let or_minor = |cause| {
            self.request_for_old(readings, now)
                .or(self.backstop.request_for_old(readings.cycle))
                .unwrap_or(PauseKind::Minor.because(cause))
        };
        let postponed = self.postponed.request();
        if let Some(request) = postponed.filter(|request| request.kind != PauseKind::Minor && !self.has_failed) {
            return Some(request);
        }
        self.is_due().then(|| match self.stress {
            Some(Stress::Compact) => PauseKind::Full(Some(Goal::MoveAll)).because(Cause::Stress),
            _ if self.has_failed => self.request_to_make_room(),
            Some(Stress::Major) => PauseKind::Full(None).because(Cause::Stress),
            // The other marking that minor collections take part in.
            Some(Stress::Incremental) if self.cycles % 8 == 7 && readings.cycle == Progress::Idle => {
                PauseKind::OldOnly.because(Cause::Stress)
            }
            Some(Stress::Incremental) => {
                self.request_if_outrun(readings).unwrap_or(PauseKind::Slice(Duration::ZERO).because(Cause::Stress))
            }
            Some(Stress::Minor) => or_minor(Cause::Stress),
            None if self.is_pretenuring => {
                let kind = self.suit_to_pretenuring(PauseKind::Finish, readings.cycle);
                kind.because(self.backstop.due().or(postponed.map(|request| request.cause)).unwrap_or(Cause::OldGrowth))
            }
            None => {
                let otherwise = postponed.map_or(Cause::Writes, |request| request.cause);
                let own = if self.is_nursery_spent() { Cause::Allocation } else { otherwise };
                or_minor(self.backstop.due().unwrap_or(own))
            }
        })
    }

    /// Has the next safepoint carry out `request`, or a pause that does more.
    pub(crate) fn postpone(&mut self, request: Request) {
        self.postponed.add(request);
    }

    /// A search for other heaps' pointers has taken this many steps, outside a pause.
    pub(crate) fn note_search(&mut self, steps: usize) {
        self.postponed.note_search(steps);
    }

    /// What a pause of this kind comes to. While the heap pretenures, only a marking can find every object.
    pub(crate) fn suit_to_pretenuring(&self, kind: PauseKind, cycle: Progress) -> PauseKind {
        match kind {
            kind if !self.is_pretenuring => kind,
            PauseKind::Compact(goal) => PauseKind::Full(Some(goal)),
            PauseKind::Minor | PauseKind::Finish if cycle == Progress::Idle => PauseKind::Full(None),
            PauseKind::Minor => PauseKind::Finish,
            PauseKind::OldOnly => PauseKind::Full(None),
            kind => kind,
        }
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
        if self.is_pretenuring {
            return (time >= MIN_PAUSE).then_some(PauseKind::Slice(time).because(Cause::Idle));
        }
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
        self.pretenuring.note_request();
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

    #[inline(never)]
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

    #[inline(never)]
    pub(super) fn compaction_due(&self, readings: &Readings) -> Option<(Goal, Cause)> {
        let holes = readings.holes_around(self.accounting.found_alive().objects);
        let useful = self.trigger.expected_promotion(&self.accounting);
        self.compaction.goal_due(holes, useful, &self.limit, self.usage(readings))
    }
}
