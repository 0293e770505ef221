//! How a collection goes.
//!
//! At a safepoint, the [`Sizer`] says what is due, as a [`Request`]. The thread stops the others, and
//! then [`Collector::collect`] runs the pause:
//!
//! 1. A heap that was entered inside another is searched for [strays]. With `verify`, the heap is
//!    [checked](verify). A request for a full collection abandons any cycle that is under way.
//! 2. The threads give up their TLABs, and a [minor] collection empties the nursery. It starts from the
//!    [remembered] set, the pins and the roots, and ends with the weak references. If old objects are
//!    about to be judged or moved, it promotes every survivor. While most objects survive, the heap
//!    [pretenures](pretenure) instead, and there is nothing to copy.
//! 3. The [major] cycle marks the old generation, finds the dead that have destructors, and sweeps.
//!    It works until its deadline, and goes on in a later pause. A stop-the-world collection is the
//!    same cycle with no deadline. A cycle in slices may end by choosing sparse blocks for the next one
//!    to empty. Or instead, a [compaction](major::compact) packs the old generation.
//! 4. With `verify`, the heap is checked again.
//!
//! Then the threads may run, with the heap consistent:
//!
//! 5. The caller runs the destructors of the [`Dead`], holding no lock.
//! 6. [`Collector::finish`] frees the blocks that were vacated. The sizer sets the next budget, says
//!    how much free memory to give back, and may ask for another pause at once.
//!
//! Each phase gets a plan from the sizer and the parts that it needs, and returns a summary. None
//! [needs memory](crate::platform::fallible#a-collection-needs-no-memory) to finish. A plan's *ceiling* is the
//! most bytes of blocks that the heap may have. [`Tracked`] lists the objects that a collection must
//! follow or report on: those with destructors, and the pinned.

#[cfg(feature = "profile")]
pub(crate) mod capture;
mod give_back;
mod major;
mod minor;
pub(crate) mod pretenure;
mod probe;
mod remembered;
#[cfg(feature = "profile")]
mod sampling;
mod slow_path;
pub(crate) mod strays;
mod tracked;
mod verify;

pub(crate) use tracked::Dead;
pub(crate) use verify::enable_verifier;

use crate::{
    config::Config,
    memory::{BLOCK_BYTES, HeapId},
    mutator::{Context, Listener, World, growth::GrowthLog},
    platform::{abort::NoUnwind, clock::Stopwatch},
    sizing::{CycleSummary, Ending, MinorSummary, PauseKind, Readings, Request, Sizer},
    space::Spaces,
    tracing::{Verdict, WorkList, Workers},
};
use major::{Deadline, MajorCycle, compact};
use pretenure::Pretenuring;
use probe::Probe;
use remembered::RememberedSet;
use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};
use strays::{Exposure, Stray};
use tracked::Tracked;
use verify::{Moment, Verifier};

/// All of a heap that its threads share, apart from the objects.
pub(crate) struct Collector {
    parts: Parts,
    major: MajorCycle,
    pretenuring: Pretenuring,
    sizer: Sizer,
    /// The room of the minor collections' work list.
    minor_work: WorkList,
    /// The total of the program's `ExternalMemory` guards.
    external_bytes: Arc<AtomicUsize>,
    verifier: Option<Verifier>,
    /// The age of the heap, if it may go by that.
    clock: Option<Stopwatch>,
    /// `None` in a heap that is `repeatable`.
    probe: Option<Probe>,
}

/// What the phases work on.
struct Parts {
    spaces: Spaces,
    remembered: RememberedSet,
    tracked: Tracked,
    workers: Workers,
}

/// What a pause did.
pub(crate) struct PauseSummary {
    pub(crate) request: Request,
    pub(crate) minor: MinorSummary,
    pub(crate) cycle: CycleSummary,
    /// How many destructors it handed out.
    pub(crate) dead: usize,
    pub(crate) time: Duration,
    /// The part of that in which work was shared, if another worker took part.
    pub(crate) parallel_time: Option<Duration>,
}

impl Collector {
    pub(crate) fn new(config: &Config) -> Self {
        // What has the most drop glue comes last, so that few landing pads need it.
        Self {
            sizer: Sizer::new(config),
            clock: (!config.is_repeatable()).then(Stopwatch::start),
            probe: (!config.is_repeatable()).then(Probe::new),
            external_bytes: Arc::default(),
            minor_work: WorkList::with_room(),
            major: MajorCycle::new(config.verify),
            parts: Parts {
                workers: Workers::new(config),
                remembered: RememberedSet::default(),
                spaces: Spaces::new(HeapId::unique(), config.verify),
                tracked: Tracked::default(),
            },
            pretenuring: Pretenuring::default(),
            verifier: config.verify.then(Verifier::default),
        }
    }

    /// A function that makes the heap's contexts, without the collector's lock.
    pub(crate) fn context_maker(
        &self,
        is_shared: bool,
        listener: Weak<dyn Listener>,
    ) -> impl Fn() -> Arc<Context> + Send + Sync + use<> {
        let (heap, off_heap) = (self.parts.spaces.store.heap(), Arc::clone(self.parts.remembered.off_heap()));
        move || Context::new(heap, is_shared, Arc::clone(&off_heap), Weak::clone(&listener))
    }

    /// Steps 1 to 4. [`Collector::finish`] follows, unless it finds a stray and does nothing.
    pub(crate) fn collect(
        &mut self,
        world: &World<'_>,
        request: Request,
        exposure: Exposure,
    ) -> Result<(Dead, PauseSummary), Stray> {
        NoUnwind::during(|| {
            let stopwatch = Stopwatch::start();
            let mut search_time = Duration::ZERO;
            if exposure == Exposure::Tainted {
                if self.search(world).has_found {
                    return Err(Stray);
                }
                search_time = stopwatch.elapsed();
            }
            world.expire_stamps();
            self.sizer.note_start(request);
            self.verify(world, Moment::Before);
            let request = self.major.prepare_for(self.suited(request.kind).because(request.cause), &mut self.parts);
            let is_old_only = request.kind == PauseKind::OldOnly;
            let roots = if is_old_only { self.major.start_before_minor(world, &mut self.parts) } else { 0 };
            let minor = self.collect_minor(world, request.kind, search_time);
            let cycle = match request.kind {
                PauseKind::Minor => CycleSummary::default(),
                PauseKind::Slice(time) => {
                    self.advance_major(world, request, Deadline::new(stopwatch, time, self.sizer.time_to_drop_one()))
                }
                PauseKind::OldOnly => CycleSummary { roots, ..self.advance_major(world, request, Deadline::none()) },
                PauseKind::Finish | PauseKind::Full(_) => self.advance_major(world, request, Deadline::none()),
                PauseKind::Compact(goal) => {
                    let plan = self.sizer.plan_compaction(goal, &self.readings());
                    CycleSummary {
                        bytes_moved: compact::compact_all(world, &mut self.parts, plan),
                        ..Default::default()
                    }
                }
            };
            self.decide_on_pretenuring(world, request, &cycle, exposure);
            self.verify(world, Moment::After);
            let (dead, parallel_time) =
                (self.parts.tracked.destructors.take_dead(), self.parts.workers.take_parallel_time());
            let summary =
                PauseSummary { request, minor, cycle, dead: dead.len(), time: stopwatch.elapsed(), parallel_time };
            Ok((dead, summary))
        })
    }

    /// A search covers the same ground, so its time counts as the minor collection's.
    fn collect_minor(&mut self, world: &World<'_>, kind: PauseKind, search_time: Duration) -> MinorSummary {
        world.growth_logs().filter_map(GrowthLog::take).for_each(|growth| self.sizer.charge_cells(growth));
        if self.sizer.is_pretenuring() {
            self.make_all_old(world, kind);
            if self.major.is_idle() {
                return MinorSummary::default();
            }
        }
        let plan = self.sizer.plan_minor(world.threads(), &self.readings());
        let mut minor = minor::collect(world, &mut self.parts, &mut self.major, &mut self.minor_work, kind, plan);
        minor.time += search_time;
        self.sizer.note_minor(kind, &minor);
        minor
    }

    fn advance_major(&mut self, world: &World<'_>, request: Request, deadline: Deadline) -> CycleSummary {
        let ceiling = self.sizer.ceiling(&self.readings());
        let cycle = self.major.advance(world, &mut self.parts, &deadline, ceiling, self.sizer.is_pretenuring());
        if let Some(plan) = self.sizer.note_cycle(request, &cycle, &self.readings()) {
            self.major.choose_collection_set(&mut self.parts, plan);
        }
        cycle
    }

    /// Step 6. Returns the pause that must follow.
    ///
    /// # Safety
    /// `pause` is the last one, and `dead` is what it returned, whose destructors have run.
    pub(crate) unsafe fn finish(
        &mut self,
        pause: &PauseSummary,
        dead: Dead,
        time_to_drop: Duration,
    ) -> Option<Request> {
        let Parts { spaces, tracked, .. } = &mut self.parts;
        // SAFETY: the destructors that the pause handed out have run.
        unsafe { spaces.free_vacated() };
        let has_ended_cycle = pause.cycle.has_ended;
        tracked.destructors.reuse(dead, has_ended_cycle);
        let least_free = spaces.store.take_least_free_bytes();
        let to_trim = self.sizer.bytes_to_trim(pause.request.kind, &self.readings());
        // SAFETY: the destructors have run, and the vacated blocks were freed just now.
        unsafe {
            self.parts.spaces.trim(to_trim);
            self.open_holes_to_threads();
        }
        let (request, dropped, time_for_old) = (pause.request, pause.dead, pause.time.saturating_sub(pause.minor.time));
        let now = if has_ended_cycle { self.now() } else { None };
        let ending = Ending { request, has_ended_cycle, time_for_old, now, dropped, time_to_drop, least_free };
        self.probe_after(pause);
        let unwanted = self.sizer.end_pause(&ending, &self.readings());
        self.give_back(unwanted);
        self.keep_under_ceiling();
        self.sizer.request_after(pause.request, &self.readings())
    }

    /// Declares every object dead, for a heap that is being dropped. [`Collector::free_all`] follows.
    ///
    /// # Safety
    /// No object is used again, except by its destructor.
    pub(crate) unsafe fn condemn_all(&mut self, world: &World<'_>) -> Dead {
        self.major.abandon(&mut self.parts);
        self.parts.remembered.off_heap().lock().clear();
        // SAFETY: abandoning the cycle left no marks, and no object is used again.
        unsafe { self.parts.spaces.vacate_all() };
        self.parts.tracked.destructors.take_all(world)
    }

    /// # Safety
    /// The destructors that [`Collector::condemn_all`] returned have run.
    pub(crate) unsafe fn free_all(&mut self) {
        // SAFETY: those were the last destructors that a collection handed out.
        unsafe { self.parts.spaces.free_vacated() };
    }

    #[inline]
    pub(crate) fn readings(&self) -> Readings {
        let spaces = &self.parts.spaces;
        Readings {
            occupied: spaces.occupied_bytes(),
            aged: spaces.nursery.aged().len() * BLOCK_BYTES,
            old_blocks: spaces.old.block_bytes(),
            large_objects: spaces.large.old_object_bytes(),
            vacated: spaces.vacated.bytes(),
            free: spaces.store.free_bytes(),
            trimmable: spaces.store.trimmable_bytes(),
            external: self.external_bytes.load(Relaxed),
            cycle: self.major.progress(),
            batches: self.major.batches(),
        }
    }

    /// What a safepoint should do, if anything.
    pub(crate) fn request_due(&self) -> Option<Request> {
        self.sizer.is_due().then(|| self.sizer.request_due(&self.readings(), self.now()))?
    }

    /// What is worth doing in `time` that the program has to spare.
    pub(crate) fn request_for_idle(&self, time: Duration) -> Option<Request> {
        self.sizer.request_for_idle(time, &self.readings(), self.now())
    }

    /// Has the next safepoint carry out `request`.
    pub(crate) fn postpone(&mut self, request: Request) {
        self.sizer.postpone(request);
    }

    pub(crate) fn note_idle_time(&mut self, time: Duration) {
        self.sizer.note_idle_time(time);
    }

    fn now(&self) -> Option<Duration> {
        self.clock.as_ref().map(Stopwatch::elapsed)
    }

    /// Whether a pause of this kind may find old objects dead.
    pub(crate) fn may_end_marking(&self, kind: PauseKind) -> bool {
        self.major.may_end_marking(self.suited(kind))
    }

    fn suited(&self, kind: PauseKind) -> PauseKind {
        self.sizer.suit_to_pretenuring(kind, self.major.progress())
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.major.verdict()
    }

    pub(crate) fn sizer(&self) -> &Sizer {
        &self.sizer
    }

    pub(crate) fn spaces(&self) -> &Spaces {
        &self.parts.spaces
    }

    #[cfg(feature = "profile")]
    pub(crate) fn blame(&self) -> &crate::tracing::blame::Blame {
        &self.parts.remembered.blame
    }

    pub(crate) fn scanned_by_worker(&mut self) -> Vec<u64> {
        self.parts.workers.scanned()
    }

    /// With `verify`, checks the heap, and aborts if it is corrupt.
    fn verify(&mut self, world: &World<'_>, moment: Moment) {
        if let Some(verifier) = &mut self.verifier {
            (verify::checks().check)(
                verifier,
                world,
                &self.parts,
                self.major.is_marking(),
                self.sizer.is_pretenuring(),
                moment,
            );
        }
    }
}
