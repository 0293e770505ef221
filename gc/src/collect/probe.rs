//! Looking at the process for the sizer's backstop, seldom enough that it costs little.

use super::{Collector, PauseSummary};
use crate::{
    config::tunables::{DESCRIPTOR_PROBE_INTERVAL, MEMORY_PROBE_INTERVAL, PROBE_COST_SHARE},
    platform::{
        clock::Stopwatch,
        process::{DescriptorGauge, HAS_GAUGES, MemoryGauge},
    },
    sizing::{CollectionCause, PauseOutcome, ProcessReading},
};
use std::time::Duration;

pub(super) struct Probe {
    clock: Stopwatch,
    memory: (MemoryGauge, Schedule),
    descriptors: (DescriptorGauge, Schedule),
}

impl Probe {
    pub(super) fn new() -> Self {
        Self {
            clock: Stopwatch::start(),
            memory: (MemoryGauge::new(), Schedule::new(MEMORY_PROBE_INTERVAL)),
            descriptors: (DescriptorGauge::new(), Schedule::new(DESCRIPTOR_PROBE_INTERVAL)),
        }
    }

    /// Reads the gauges whose time has come, or with `is_forced`, all of them.
    fn read(&mut self, is_forced: bool) -> ProcessReading {
        let Self { clock, memory, descriptors } = self;
        let now = clock.elapsed();
        if is_forced {
            descriptors.0.forget();
        }
        ProcessReading {
            now,
            memory: memory.1.run(clock, now, is_forced, || memory.0.read()),
            descriptors: descriptors.1.run(clock, now, is_forced, || descriptors.0.read()),
        }
    }
}

/// When a gauge is read.
struct Schedule {
    interval: Duration,
    next: Duration,
    /// What the last reading took. Of two in a row the quicker counts, as a thread can be preempted.
    cost: Duration,
}

impl Schedule {
    /// The first reading waits too, so that a short-lived heap makes none.
    fn new(interval: Duration) -> Self {
        Self { interval, next: interval, cost: Duration::ZERO }
    }

    fn run<T>(
        &mut self,
        clock: &Stopwatch,
        now: Duration,
        is_forced: bool,
        read: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        if now < self.next && !is_forced {
            return None;
        }
        let stopwatch = Stopwatch::start();
        let reading = read();
        self.plan_next(clock, stopwatch.elapsed());
        reading
    }

    #[inline(never)]
    fn plan_next(&mut self, clock: &Stopwatch, cost: Duration) {
        // The limit on the wait keeps two slow readings from blinding the heap.
        let wait = (self.cost.min(cost) * PROBE_COST_SHARE).clamp(self.interval, 4 * self.interval);
        (self.next, self.cost) = (clock.elapsed() + wait, cost);
    }
}

impl Collector {
    /// Where it could read nothing, this leaves the backstop out of the binary.
    fn probe(&mut self) -> Option<&mut Probe> {
        self.probe.as_mut().filter(|_| HAS_GAUGES)
    }

    /// Counts a thread's [events](crate::mutator::note_unmeasured), which may make a collection due.
    pub(crate) fn note_events(&mut self, events: usize) {
        if let Some(process) = self.probe().map(|probe| probe.read(false)) {
            self.sizer.note_events(events, &process, &self.readings());
        }
    }

    /// Tells the sizer how a pause has left the process.
    pub(super) fn probe_after(&mut self, pause: &PauseSummary) {
        let Some(probe) = self.probe() else { return };
        let (request, has_ended_cycle) = (pause.request, pause.cycle.has_ended);
        // What the backstop does next depends on whether its pause helped.
        let is_judged = matches!(request.cause, CollectionCause::Footprint | CollectionCause::Descriptors);
        let process = probe.read(is_judged || (has_ended_cycle && pause.time > DESCRIPTOR_PROBE_INTERVAL));
        let outcome = PauseOutcome { kind: request.kind, has_ended_cycle, dropped: pause.dead, time: pause.time };
        self.sizer.note_process_after(&outcome, &process, &self.readings());
    }
}
