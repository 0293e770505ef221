//! Collecting for the sake of the process, when the heap's own counts see no reason to.
//!
//! An object can hold memory that nothing measures, or a file. So the collector now and then reads
//! what the whole process uses, and three rules go by those readings:
//!
//! | Rule | Collects when |
//! |---|---|
//! | [`footprint`] | The process has grown by more than the heap accounts for. |
//! | [`descriptors`] | Half of the file descriptors that were free are taken. |
//! | [`soft_limit`] | The heap has taken most of the room under the process's memory limit. |
//!
//! Each asks for a minor collection first, and for a major cycle only if it is still in need after
//! that. None can tell whose the growth is, so each bounds what it wastes when that is not garbage.

mod descriptors;
mod footprint;
mod soft_limit;

use super::{CollectionCause as Cause, PauseKind, Progress, Request};
use crate::{
    config::Config,
    platform::process::{ProcessMemory, Quota},
};
use descriptors::Descriptors;
use footprint::Footprint;
use soft_limit::SoftLimit;
use std::{mem, time::Duration};

/// The process at one moment. A gauge that was not read is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProcessReading {
    /// The time since the heap was made.
    pub(crate) now: Duration,
    pub(crate) memory: Option<ProcessMemory>,
    pub(crate) descriptors: Option<Quota>,
}

/// What a pause has done, once its destructors have run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PauseOutcome {
    pub(crate) kind: PauseKind,
    pub(crate) has_ended_cycle: bool,
    pub(crate) dropped: usize,
    /// Without the destructors, which must run some time anyway.
    pub(crate) time: Duration,
}

/// The bytes that the heap accounts for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Known {
    pub(super) occupied: usize,
    pub(super) free: usize,
    /// Owned and external memory.
    pub(super) outside: usize,
}

impl Known {
    fn blocks(self) -> usize {
        self.occupied + self.free
    }
}

/// The work of one collection, which may take many pauses.
#[derive(Clone, Copy, Debug, Default)]
struct Effort {
    time: Duration,
    dropped: usize,
}

/// How badly a rule wants a major cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    None,
    /// It can be done in slices.
    Soon,
    Now,
}

pub(super) struct Backstop {
    footprint: Footprint,
    descriptors: Descriptors,
    soft_limit: SoftLimit,
    max_pause: Option<Duration>,
    /// A heap without any holds no file.
    has_had_events: bool,
    /// Why the next safepoint should collect.
    due: Option<Cause>,
    /// What was still needed after the last pause, and why.
    major: (Need, Cause),
    cycle_effort: Effort,
    /// Slices leave the program at least as much time as they take.
    next_slice_at: Duration,
}

impl Backstop {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            footprint: Footprint::new(config),
            descriptors: Descriptors::default(),
            soft_limit: SoftLimit::default(),
            max_pause: config.max_pause,
            has_had_events: false,
            due: None,
            major: (Need::None, Cause::Footprint),
            cycle_effort: Effort::default(),
            next_slice_at: Duration::ZERO,
        }
    }

    pub(super) fn due(&self) -> Option<Cause> {
        self.due
    }

    pub(super) fn note_events(&mut self, events: usize, process: &ProcessReading, known: Known) {
        self.has_had_events = true;
        self.footprint.count(events);
        self.note(process, known);
        self.due = self.due.or(match () {
            () if self.descriptors.wants_minor() => Some(Cause::Descriptors),
            () if self.footprint.wants_minor(process.now) => Some(Cause::Footprint),
            () => self.due_for(self.need_for_major(process.now), process.now),
        });
    }

    pub(super) fn note_pause(&mut self, pause: &PauseOutcome, process: &ProcessReading, known: Known) {
        self.note(process, known);
        let effort = Effort { time: pause.time, dropped: pause.dropped };
        if !matches!(pause.kind, PauseKind::Minor | PauseKind::Compact(_)) {
            self.cycle_effort.time += effort.time;
            self.cycle_effort.dropped += effort.dropped;
        }
        let cycle = pause.has_ended_cycle.then(|| mem::take(&mut self.cycle_effort));
        self.footprint.note_pause(effort, cycle, process.now);
        self.descriptors.note_pause(cycle, process.now);
        if cycle.is_some() || matches!(pause.kind, PauseKind::Compact(_)) {
            self.soft_limit.note_full_collection(known);
        }
        // With no pause goal there is no reason to start before the room is nearly gone.
        let limit = Some(self.soft_limit.need(known)).filter(|&need| need == Need::Now || self.max_pause.is_some());
        self.major = self.need_for_major(process.now).max((limit.unwrap_or(Need::None), Cause::ProcessLimit));
        if matches!(pause.kind, PauseKind::Slice(_)) {
            self.next_slice_at = process.now + pause.time;
        }
        self.due = self.due_for(self.major, process.now);
    }

    /// A cycle in slices advances only in pauses, and the program may allocate too little to bring any.
    fn due_for(&self, (need, cause): (Need, Cause), now: Duration) -> Option<Cause> {
        (need == Need::Now || (need == Need::Soon && now > self.next_slice_at)).then_some(cause)
    }

    #[inline(never)]
    fn note(&mut self, process: &ProcessReading, known: Known) {
        if let Some(memory) = process.memory {
            self.footprint.note(memory, known);
            self.soft_limit.note(memory, known);
        }
        if let Some(open) = process.descriptors.filter(|_| self.has_had_events) {
            self.descriptors.note(open, process.now);
        }
    }

    #[inline(never)]
    fn need_for_major(&self, now: Duration) -> (Need, Cause) {
        (self.footprint.need(now), Cause::Footprint).max((self.descriptors.need(), Cause::Descriptors))
    }

    /// The work on the old generation that the last pause has shown to be needed.
    pub(super) fn request_for_old(&self, cycle: Progress) -> Option<Request> {
        let kind = match (self.major.0, self.max_pause) {
            (Need::None, _) => return None,
            (Need::Soon, Some(pause)) => PauseKind::Slice(pause),
            (Need::Now, Some(_)) if cycle != Progress::Idle => PauseKind::Finish,
            (Need::Soon | Need::Now, _) => PauseKind::Full(None),
        };
        Some(kind.because(self.major.1))
    }

    /// The part of that which cannot wait for the next pause. One that the program called for does no more than it was asked.
    pub(super) fn request_after(&self, finished: Request, cycle: Progress) -> Option<Request> {
        let may_go_on = !matches!(finished.cause, Cause::Idle | Cause::Requested);
        self.request_for_old(cycle).filter(|request| may_go_on && !matches!(request.kind, PauseKind::Slice(_)))
    }

    /// How much the heap may grow under the process's limit.
    pub(super) fn room(&self, known: Known) -> usize {
        self.soft_limit.room(known)
    }

    /// The free blocks to give back, so that the global allocator too has room for a nursery's `budget`.
    pub(super) fn bytes_to_return(&self, budget: usize, known: Known) -> usize {
        self.soft_limit.bytes_to_return(budget, known)
    }
}
