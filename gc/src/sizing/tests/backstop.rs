//! The backstop's rules, against a made-up process whose allocator never gives memory back.

use super::MIB;
use crate::{
    config::{Config, Setting},
    platform::process::{ProcessMemory, Quota},
    sizing::{
        CollectionCause as Cause, PauseKind, PauseOutcome, ProcessReading, Progress, Request,
        backstop::{Backstop, Known},
    },
};
use std::{mem, time::Duration};

/// What some objects hold.
#[derive(Clone, Copy, Default)]
struct Held {
    objects: usize,
    bytes: usize,
    files: usize,
}

const YOUNG: usize = 0;
const OLD: usize = 1;
const LIVE: usize = 2;

struct Process {
    backstop: Backstop,
    /// Young garbage, old garbage, and what is alive.
    held: [Held; 3],
    known: Known,
    /// The most that the allocator has had to supply.
    malloc_peak: usize,
    most_files: usize,
    memory_limit: Option<usize>,
    file_limit: usize,
    now: Duration,
    major_time: Duration,
    /// How many slices a cycle takes, and how many the one under way has had.
    slices: (usize, usize),
    pauses: Vec<Request>,
}

impl Process {
    fn new(options: &str) -> Self {
        Self::with_heap(options, 0)
    }

    fn with_heap(options: &str, occupied: usize) -> Self {
        let mut process = Self {
            backstop: Backstop::new(&Config::new(&[Setting::Text(options.into())], false).unwrap()),
            held: Default::default(),
            known: Known { occupied, ..Known::default() },
            malloc_peak: 0,
            most_files: 0,
            memory_limit: None,
            file_limit: 1024,
            now: Duration::ZERO,
            major_time: Duration::from_micros(100),
            slices: (3, 0),
            pauses: Vec::new(),
        };
        process.make(1, LIVE, 0, 0);
        process
    }

    fn read(&mut self) -> ProcessReading {
        let sum = |part: fn(&Held) -> usize| self.held.iter().map(part).sum::<usize>();
        let (bytes, files) = (sum(|held| held.bytes), sum(|held| held.files));
        self.malloc_peak = self.malloc_peak.max(bytes + self.known.outside);
        self.most_files = self.most_files.max(files);
        let footprint = self.malloc_peak + self.known.occupied + self.known.free;
        let quota = self.memory_limit.map(|limit| Quota { used: footprint, limit });
        let descriptors = Some(Quota { used: files, limit: self.file_limit });
        ProcessReading { now: self.now, memory: Some(ProcessMemory { footprint, quota }), descriptors }
    }

    /// Makes `count` objects, one each millisecond, that each hold so many unmeasured bytes and files.
    fn make(&mut self, count: usize, fate: usize, bytes: usize, files: usize) {
        for _ in 0..count {
            let held = &mut self.held[fate];
            *held = Held { objects: held.objects + 1, bytes: held.bytes + bytes, files: held.files + files };
            self.now += Duration::from_millis(1);
            let reading = self.read();
            self.backstop.note_events(1, &reading, self.known);
            if let Some(cause) = self.backstop.due() {
                self.collect(cause);
            }
        }
    }

    fn progress(&self) -> Progress {
        if self.slices.1 == 0 { Progress::Idle } else { Progress::Marking { marked_bytes: 0 } }
    }

    fn collect(&mut self, cause: Cause) {
        let mut next = self.backstop.request_for_old(self.progress()).or(Some(PauseKind::Minor.because(cause)));
        while let Some(request @ Request { kind, .. }) = next {
            self.read();
            self.slices.1 += usize::from(matches!(kind, PauseKind::Slice(_)));
            let has_ended_cycle =
                matches!(kind, PauseKind::Full(_) | PauseKind::Finish) || self.slices.1 == self.slices.0;
            let (mut dropped, mut time) = (mem::take(&mut self.held[YOUNG]).objects, Duration::from_micros(10));
            if has_ended_cycle {
                (dropped, time, self.slices.1) = (dropped + mem::take(&mut self.held[OLD]).objects, self.major_time, 0);
            }
            self.now += time;
            let reading = self.read();
            self.backstop.note_pause(&PauseOutcome { kind, has_ended_cycle, dropped, time }, &reading, self.known);
            self.pauses.push(request);
            next = self.backstop.request_after(request, self.progress());
        }
    }

    fn majors(&self) -> usize {
        self.pauses.iter().filter(|pause| matches!(pause.kind, PauseKind::Full(_) | PauseKind::Finish)).count()
    }

    /// Promotes `blocks` and `owned` bytes at a time, `steps` times, with `live` steps' worth alive.
    /// Returns the greatest footprint.
    fn churn(&mut self, steps: usize, live: usize, blocks: usize, owned: usize) -> usize {
        let mut unswept = 0;
        for _ in 0..steps {
            unswept += 1;
            let Known { occupied, free, outside } = self.known;
            self.known =
                Known { occupied: occupied + blocks, free: free.saturating_sub(blocks), outside: outside + owned };
            for kind in [PauseKind::Minor, PauseKind::Full(None)] {
                let has_ended_cycle = kind != PauseKind::Minor;
                if has_ended_cycle {
                    let minor = PauseKind::Minor.because(Cause::Allocation);
                    let Some(request) = self.backstop.request_after(minor, Progress::Idle) else { break };
                    self.pauses.push(request);
                    let (dead, known) = (unswept - unswept.min(live), &mut self.known);
                    (known.occupied, known.free) = (known.occupied - dead * blocks, known.free + dead * blocks);
                    (known.outside, unswept) = (known.outside - dead * owned, unswept - dead);
                }
                let (pause, reading) =
                    (PauseOutcome { kind, has_ended_cycle, dropped: 0, time: self.major_time }, self.read());
                self.backstop.note_pause(&pause, &reading, self.known);
            }
        }
        self.read().memory.unwrap().footprint
    }
}

#[test]
fn unmeasured_young_garbage_takes_minor_collections_and_does_not_creep_up() {
    let mut process = Process::new("");
    process.make(200_000, YOUNG, MIB, 0);
    assert!(process.malloc_peak <= 100 * MIB, "{} MiB", process.malloc_peak / MIB);
    assert!(process.pauses.len() <= 200_000 / 15 && process.majors() <= 4, "{}", process.majors());
}

#[test]
fn unmeasured_old_garbage_takes_major_cycles_whatever_they_cost() {
    for (options, major_micros, most_mib) in [("", 100, 200), ("", 5000, 300), ("max-pause=1ms", 100, 250)] {
        let mut process = Process::new(options);
        process.major_time = Duration::from_micros(major_micros);
        process.make(100_000, OLD, MIB, 0);
        assert!(process.malloc_peak <= most_mib * MIB, "{options} {major_micros}: {} MiB", process.malloc_peak / MIB);
        assert_eq!(process.majors() == 0, !options.is_empty());
    }
}

#[test]
fn objects_that_become_bigger_quicken_the_pace() {
    let mut process = Process::new("");
    process.make(5000, YOUNG, MIB / 64, 0);
    process.make(500, YOUNG, 4 * MIB, 0);
    assert!(process.malloc_peak <= 100 * MIB, "{} MiB", process.malloc_peak / MIB);
}

#[test]
fn growth_that_is_alive_causes_few_collections() {
    let mut process = Process::new("");
    for _ in 0..2000 {
        process.make(1, LIVE, MIB, 0);
        process.make(9, YOUNG, 0, 0);
    }
    assert!(process.pauses.len() <= 30 && process.majors() <= 12, "{} {}", process.pauses.len(), process.majors());
}

#[test]
fn a_pace_that_was_learned_from_one_burst_is_given_up() {
    let mut process = Process::new("");
    process.major_time = Duration::from_millis(5);
    process.make(1, LIVE, 100 * MIB, 0);
    process.make(10_000, YOUNG, 0, 0);
    assert!(process.pauses.len() <= 70 && process.majors() <= 3, "{} {}", process.pauses.len(), process.majors());
}

#[test]
fn growth_that_is_measured_or_comes_with_no_event_causes_no_collection() {
    let mut process = Process::new("");
    for owned in (0..1000).map(|step| step % 300 * MIB) {
        process.known = Known { occupied: process.known.occupied + MIB, free: 0, outside: owned };
        process.make(1, YOUNG, 0, 0);
    }
    assert_eq!(process.pauses, []);

    let mut process = Process::new("");
    process.make(1, OLD, 40 * MIB, 0);
    process.held[LIVE].bytes += 1000 * MIB;
    process.collect(Cause::Allocation);
    assert_eq!(process.majors(), 1);
}

#[test]
fn a_suggested_size_or_a_big_heap_raises_the_step_and_a_limit_lowers_it() {
    let majors = |options: &str, occupied, memory_limit| {
        let mut process = Process::with_heap(options, occupied);
        process.memory_limit = memory_limit;
        process.make(200, OLD, MIB, 0);
        process.majors()
    };
    assert!(majors("", 0, None) > 0);
    assert_eq!(majors("suggested-heap=1G", 0, None), 0);
    assert_eq!(majors("", 500 * MIB, None), 0);
    assert!(majors("", 500 * MIB, Some(650 * MIB)) > 0);
}

#[test]
fn abandoned_files_are_closed_by_the_cheapest_collection_that_can() {
    for (options, fate, limit) in [("", YOUNG, 1024), ("", OLD, 1024), ("max-pause=1ms", OLD, 256), ("", OLD, 1 << 20)]
    {
        let mut process = Process::new(options);
        process.file_limit = limit;
        process.make(20_000, fate, 0, 1);
        assert!(process.most_files < limit.min(1024) * 3 / 4, "{options}: {}", process.most_files);
        assert_eq!(process.majors() > 0, fate == OLD && options.is_empty());
    }
}

#[test]
fn slices_that_fall_behind_the_files_are_finished_at_once() {
    let mut process = Process::new("max-pause=1ms");
    process.slices.0 = usize::MAX;
    process.make(5000, OLD, 0, 1);
    assert!(process.most_files < 1024 && process.pauses.iter().any(|pause| pause.kind == PauseKind::Finish));
}

#[test]
fn files_that_stay_open_cause_few_collections() {
    for (limit, files) in [(1024, 1023), (1 << 20, 100_000)] {
        let mut process = Process::new("");
        process.file_limit = limit;
        process.make(files, LIVE, 0, 1);
        process.make(1000, YOUNG, 0, 0);
        assert!(process.majors() <= 12, "{}", process.majors());
    }
}

#[test]
fn bursts_of_files_take_a_small_share_of_the_time() {
    let mut process = Process::new("");
    process.major_time = Duration::from_secs(1);
    for _ in 0..50 {
        process.make(600, LIVE, 0, 1);
        process.held[LIVE].files = 0;
    }
    assert_eq!(process.majors(), 1);
}

#[test]
fn a_pause_that_the_program_asked_for_is_not_prolonged() {
    let mut process = Process::new("");
    process.held[OLD].files = 900;
    let (kind, reading) = (PauseKind::Minor, process.read());
    let pause = PauseOutcome { kind, has_ended_cycle: false, dropped: 0, time: Duration::ZERO };
    process.backstop.note_pause(&pause, &reading, Known::default());
    let goes_on = |cause| process.backstop.request_after(kind.because(cause), Progress::Idle).is_some();
    assert_eq!([Cause::Idle, Cause::Requested, Cause::Allocation].map(goes_on), [false, false, true]);
    assert_eq!(process.backstop.due(), Some(Cause::Descriptors));
}

#[test]
fn garbage_stays_under_the_processs_limit_though_the_allocator_keeps_it() {
    for (blocks, owned) in [(MIB, 0), (0, MIB), (MIB / 2, MIB / 2)] {
        let mut process = Process::new("");
        (process.memory_limit, process.held[LIVE].bytes) = (Some(600 * MIB), 100 * MIB);
        let peak = process.churn(10_000, 300, blocks, owned);
        assert!(peak < 570 * MIB && process.majors() < 100, "{} MiB, {}", peak / MIB, process.majors());
    }
}

#[test]
fn what_the_allocator_has_kept_is_no_room_for_blocks() {
    let mut process = Process::new("");
    (process.memory_limit, process.known.outside) = (Some(600 * MIB), 400 * MIB);
    process.make(1, LIVE, 0, 0);
    process.known.outside = 0;
    assert!(process.churn(2000, 50, MIB, 0) < 570 * MIB);
}

#[test]
fn a_heap_past_the_processs_limit_is_collected_at_a_bounded_rate() {
    let mut process = Process::new("");
    process.memory_limit = Some(100 * MIB);
    process.churn(1000, usize::MAX, MIB, 0);
    assert!((10..70).contains(&process.majors()), "{}", process.majors());
    assert!(process.backstop.room(process.known) >= 10 * MIB);
}

#[test]
fn free_blocks_go_back_only_when_the_process_needs_their_room() {
    for (limit, returned) in [(None, 0), (Some(1600 * MIB), 0), (Some(320 * MIB), 10 * MIB)] {
        let mut process = Process::new("");
        (process.memory_limit, process.known) = (limit, Known { occupied: 100 * MIB, free: 200 * MIB, outside: 0 });
        process.make(1, LIVE, 0, 0);
        assert_eq!(process.backstop.bytes_to_return(10 * MIB, process.known), returned);
    }
}
