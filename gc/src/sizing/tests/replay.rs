//! A heap that is only numbers. It does what the sizer asks, and tells it what a real one would.

use crate::{
    config::{Config, Setting},
    memory::BLOCK_BYTES,
    sizing::{
        CollectionCause, CycleSummary, Ending, Marked, MinorSummary, PauseKind, Progress, Readings, Request, Sample,
        Sizer, Survived, Unwanted,
    },
};
use std::time::Duration;

/// What the program's objects do.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    DieYoung,
    /// This percentage is promoted, and takes the place of older objects.
    Replace(usize),
    Live,
    /// All is promoted and dies, until a major collection leaves the survivors young.
    Queue,
}

pub(super) struct Replay {
    pub(super) sizer: Sizer,
    /// The old objects that the program can reach.
    pub(super) live: usize,
    /// Blocks that stay in use after a sweep, as they have holes.
    pub(super) holes: usize,
    pub(super) external: usize,
    /// The machine's speed, in bytes per microsecond.
    pub(super) speed: usize,
    /// The heap's age, to which pauses add. With `None` it has no clock.
    pub(super) now: Option<Duration>,
    /// What every minor collection must rescan in one piece.
    pub(super) table: usize,
    /// The bytes of the dirty cards.
    dirty: usize,
    /// Whether a node of the queue is old.
    is_tail_old: bool,
    pub(super) pauses: Vec<Pause>,
    pub(super) peak: usize,
    pub(super) returned: usize,
    pub(super) free: usize,
    /// Whether all that survives is the slots of weak tables.
    pub(super) has_only_weak_slots: bool,
    pub(super) object_bytes: usize,
    /// All that minor collections have copied.
    pub(super) copied: usize,
    eden: usize,
    surviving: usize,
    /// The part of that which only a dead node of the queue reaches.
    kept_by_dead: usize,
    old: usize,
    least_free: usize,
    /// What the marking under way has marked, and what it will have in the end.
    marking: Option<(usize, usize)>,
    old_at_start: usize,
}

pub(super) struct Pause {
    pub(super) request: Request,
    /// The old generation as the pause began.
    pub(super) old: usize,
    pub(super) time: Duration,
}

impl Replay {
    pub(super) fn new(options: &str) -> Self {
        let sizer = Sizer::new(&Config::new(&[Setting::Text(options.into())], false).unwrap());
        let [live, holes, external, peak, returned, free, eden, surviving, old, least_free, old_at_start] = [0; _];
        let (speed, pauses, marking) = (1000, Vec::new(), None);
        Self {
            sizer,
            live,
            holes,
            external,
            speed,
            now: None,
            table: 0,
            dirty: 0,
            is_tail_old: true,
            pauses,
            peak,
            returned,
            free,
            has_only_weak_slots: false,
            object_bytes: 32,
            copied: 0,
            eden,
            surviving,
            kept_by_dead: 0,
            old,
            least_free,
            marking,
            old_at_start,
        }
    }

    pub(super) fn readings(&self) -> Readings {
        Readings {
            occupied: self.eden + self.old + self.holes,
            old_blocks: self.old + self.holes,
            free: self.free,
            external: self.external,
            cycle: self.marking.map_or(Progress::Idle, |(marked_bytes, _)| Progress::Marking { marked_bytes }),
            ..Readings::default()
        }
    }

    pub(super) fn count(&self, is_wanted: impl Fn(Request) -> bool) -> usize {
        self.pauses.iter().filter(|pause| is_wanted(pause.request)).count()
    }

    pub(super) fn full_collections(&self) -> usize {
        self.count(|request| matches!(request.kind, PauseKind::Full(_) | PauseKind::Finish | PauseKind::OldOnly))
    }

    /// Allocates `bytes`, a block at a time, with a safepoint after each.
    pub(super) fn run(&mut self, bytes: usize, fate: Fate) {
        for _ in 0..bytes / BLOCK_BYTES {
            self.allocate(BLOCK_BYTES, fate);
            self.safepoint();
        }
    }

    pub(super) fn allocate(&mut self, bytes: usize, fate: Fate) {
        self.take(bytes);
        self.eden += bytes;
        self.sizer.charge(bytes);
        if self.sizer.is_pretenuring() {
            self.sizer.note_time(self.now);
        }
        match fate {
            Fate::DieYoung => {}
            Fate::Queue if !self.is_tail_old => {}
            Fate::Queue => (self.surviving, self.kept_by_dead) = (self.surviving + bytes, self.kept_by_dead + bytes),
            Fate::Replace(percent) => self.surviving += bytes * percent / 100,
            Fate::Live => (self.surviving, self.live) = (self.surviving + bytes, self.live + bytes),
        }
    }

    pub(super) fn write(&mut self, bytes: usize) {
        self.dirty += bytes;
        self.sizer.charge_writes(bytes);
    }

    pub(super) fn safepoint(&mut self) {
        self.carry_out(self.sizer.request_due(&self.readings(), self.now));
    }

    /// Offers `time`, and says whether any of it was used.
    pub(super) fn idle(&mut self, time: Duration) -> bool {
        self.sizer.note_idle_time(time);
        let request = self.sizer.request_for_idle(time, &self.readings(), self.now);
        self.carry_out(request);
        request.is_some()
    }

    pub(super) fn collect(&mut self) {
        self.carry_out(Some(PauseKind::Full(None).because(CollectionCause::Requested)));
    }

    pub(super) fn carry_out(&mut self, mut next: Option<Request>) {
        while let Some(request) = next {
            self.pause(request);
            next = self.sizer.request_after(request, &self.readings());
        }
    }

    fn take(&mut self, bytes: usize) {
        self.free = self.free.saturating_sub(bytes);
        self.least_free = self.least_free.min(self.free);
        self.peak = self.peak.max(self.readings().occupied + bytes);
    }

    fn time_for(&self, bytes: usize) -> Duration {
        Duration::from_nanos((bytes * 1000 / self.speed) as u64)
    }

    /// Returns the time that it took.
    fn collect_minor(&mut self, kind: PauseKind) -> Duration {
        let promoted = std::mem::take(&mut self.surviving);
        (self.copied, self.kept_by_dead) = (self.copied + promoted, 0);
        self.sizer.plan_minor(1, &self.readings());
        self.take(promoted);
        self.old += promoted;
        let young_bytes = std::mem::take(&mut self.eden);
        self.free += young_bytes;
        let (rescanned_bytes, unsplit_bytes) = (self.table + std::mem::take(&mut self.dirty), self.table);
        let time = Duration::from_micros(10) + self.time_for(promoted + rescanned_bytes / 2);
        let survived =
            Survived { promoted, weak_slots: promoted * usize::from(self.has_only_weak_slots), ..Survived::default() };
        let minor = MinorSummary {
            survived,
            rescanned_bytes,
            unsplit_bytes,
            time,
            young_bytes,
            blocks_for_copies: promoted,
            ..MinorSummary::default()
        };
        self.sizer.note_minor(kind, &minor);
        time
    }

    fn make_all_old(&mut self) -> Sample {
        let alive = std::mem::take(&mut self.surviving) - std::mem::take(&mut self.kept_by_dead);
        let objects = std::mem::take(&mut self.eden);
        self.old += objects;
        self.sizer.note_pretenured();
        Sample { objects, alive }
    }

    fn pause(&mut self, mut request: Request) {
        let old = self.old;
        self.sizer.note_start(request);
        request.kind = self.sizer.suit_to_pretenuring(request.kind, self.readings().cycle);
        let sample = self.sizer.is_pretenuring().then(|| self.make_all_old());
        let time = if sample.is_some() { Duration::ZERO } else { self.collect_minor(request.kind) };

        let (cycle, marking_time) = match request.kind {
            PauseKind::Minor => Default::default(),
            PauseKind::Slice(whole) => self.mark(request, (whole / 10 * 7).saturating_sub(time)),
            PauseKind::Finish => self.mark(request, Duration::MAX),
            PauseKind::Full(_) | PauseKind::OldOnly => {
                (self.marking, self.is_tail_old) = (None, request.kind != PauseKind::OldOnly);
                self.mark(request, Duration::MAX)
            }
            PauseKind::Compact(_) => {
                self.free += std::mem::take(&mut self.holes);
                Default::default()
            }
        };
        self.sizer.plan_pretenuring(request, &cycle, sample, false, &self.readings());
        self.pauses.push(Pause { request, old, time: time + marking_time });

        let least_free = std::mem::replace(&mut self.least_free, self.free);
        self.now = self.now.map(|now| now + time + marking_time);
        let (has_ended_cycle, time_for_old, now, time_to_drop) =
            (cycle.has_ended, marking_time, self.now, Duration::ZERO);
        let ending = Ending { request, has_ended_cycle, time_for_old, now, dropped: 0, time_to_drop, least_free };
        let unwanted = match self.sizer.end_pause(&ending, &self.readings()) {
            Unwanted::Unused(bytes) | Unwanted::Spare(bytes) => bytes,
            Unwanted::Everything => self.free,
        };
        self.free -= unwanted;
        self.least_free = self.least_free.min(self.free);
        self.returned += unwanted;
    }

    fn mark(&mut self, request: Request, time: Duration) -> (CycleSummary, Duration) {
        let mut cycle = CycleSummary { has_started: self.marking.is_none(), ..CycleSummary::default() };
        if cycle.has_started {
            (self.marking, self.old_at_start) = (Some((0, self.live.min(self.old))), self.old);
        }
        let (before, all) = self.marking.unwrap();
        let step =
            (all - before).min((time.as_micros() * self.speed as u128).try_into().unwrap_or(usize::MAX).max(4096));
        if before + step < all {
            (self.marking, cycle.marked_in_whole_slice) = (Some((before + step, all)), Some(step));
        } else {
            let dead = self.old_at_start - all;
            (self.old, self.free, self.marking) = (self.old - dead, self.free + dead, None);
            (cycle.marked, cycle.has_ended) =
                (Some(Marked { objects: all / self.object_bytes, bytes: all, ..Marked::default() }), true);
        }
        self.sizer.note_cycle(request, &cycle, &self.readings());
        (cycle, self.time_for(step))
    }
}
