//! Takes each step of a program on the heap and on the graph.
//!
//! The driver never holds a pointer without the id of its node. It gets both by walking the heap and
//! the graph side by side, and compares each object that it passes.
//!
//! Looking can hide a bug: reading a root lists it for the next minor collection, and reading a
//! mutex dirties its card. So the whole heap is compared only now and then, and not after each pause.

mod collect;
mod compare;
mod edit;
mod nest;
mod roots;
mod weak;

use crate::{
    Ending, Event, Program, Settings, Step, Tally,
    graph::{Graph, Id, Thoroughness},
    ledger::Ledger,
    mode::{HeapMode, any_mode},
    objects::{DynObject, Value},
    program::{Edit, Rare},
    settings::ModeName,
    tally,
};
use arbitrary::Unstructured;
use roots::Rooted;
use std::iter;
use tenure::{Heap, HeapBuilder, Mutator, Registration, WeakHandle};

/// Runs `program`, and returns what it exercised.
///
/// # Panics
/// If the heap does what the model rules out.
pub fn run(program: &Program) -> Tally {
    let builder = Heap::builder().ignore_env().options("repeatable").options(&program.settings.options());
    match program.settings.mode {
        ModeName::Local => run_in(builder, program),
        ModeName::Sendable => run_in(builder.sendable(), program),
        ModeName::Shared => run_in(builder.shared(), program),
    }
}

fn run_in<M: HeapMode>(builder: HeapBuilder<M>, program: &Program) -> Tally {
    let mut heap = builder.build().expect("the options are valid");
    let mut driver = Driver::new(program.settings.clone());
    heap.enter(|mc| driver.start(mc));

    let (outer, mut is_elsewhere, mut is_inside) = (other_heap(), false, false);
    for steps in program.steps.split_inclusive(|step| matches!(step, Step::Rare(Rare::Leave { .. }))) {
        let mut visit = |heap: &Heap<M>, mc: &mut Mutator<M>| {
            driver.note_pauses(Thoroughness::Partial);
            steps.iter().for_each(|&step| driver.step(heap, mc, step));
        };
        if is_elsewhere {
            M::enter_elsewhere(&mut heap, visit)
        } else if is_inside {
            outer.enter(|_| heap.enter(|mc| visit(&heap, mc)))
        } else {
            heap.enter(|mc| visit(&heap, mc))
        }
        if let Some(&Step::Rare(Rare::Leave { dropped_root, changes_thread, is_inside_another })) = steps.last() {
            driver.drop_root(dropped_root);
            is_elsewhere = changes_thread && !matches!(program.settings.mode, ModeName::Local);
            driver.tally[Event::ChangeOfThread] += u64::from(is_elsewhere);
            is_inside = is_inside_another && !is_elsewhere && !matches!(program.settings.mode, ModeName::Shared);
            driver.tally[Event::StayInsideAnother] += u64::from(is_inside);
        }
    }

    heap.enter(|mc| driver.finish(mc, program.ending));
    drop(heap);
    driver.ledger.take_news().dropped.into_iter().for_each(|id| driver.graph.note_drop(id));
    driver.graph.assert_all_dropped();
    driver.tally
}

fn edits_from(seed: u16) -> impl Iterator<Item = Edit> {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    iter::repeat_with(move || {
        let mut bytes = [0; 64];
        rng.fill(&mut bytes);
        Unstructured::new(&bytes).arbitrary().expect("any bytes are an edit")
    })
}

/// A heap to enter inside the program's, or around it.
fn other_heap() -> Heap {
    Heap::builder().ignore_env().options("repeatable").build().expect("the options are valid")
}

/// An object, and its node.
#[derive(Clone, Copy)]
struct Twin<'gc> {
    id: Id,
    value: Value<'gc>,
}

struct Driver {
    settings: Settings,
    graph: Graph,
    ledger: Ledger,
    tally: Tally,
    /// The first always has slots, so that every write has somewhere to go.
    roots: Vec<Rooted>,
    weak_handles: Vec<(Id, WeakHandle<DynObject<'static>>)>,
    /// By serial number.
    registrations: Vec<Registration>,
    /// Each of these steps takes as long as hundreds of others, so a program gets one.
    has_flooded: bool,
    has_finished_cycles: bool,
    has_stopped_at_revival: bool,
    /// Chooses which requests for memory fail, if any do.
    refusals: Option<fastrand::Rng>,
}

impl Driver {
    fn new(settings: Settings) -> Self {
        let refusal_seed = settings.refusal_seed.filter(|_| !settings.verifies);
        Self {
            refusals: refusal_seed.map(|seed| fastrand::Rng::with_seed(seed.into())),
            settings,
            graph: Graph::default(),
            ledger: Ledger::default(),
            tally: Tally::default(),
            roots: Vec::new(),
            weak_handles: Vec::new(),
            registrations: Vec::new(),
            has_flooded: false,
            has_finished_cycles: false,
            has_stopped_at_revival: false,
        }
    }

    fn start<M: HeapMode>(&mut self, mc: &Mutator<M>) {
        let (mc, ledger) = (M::any(mc), self.ledger.clone());
        any_mode!(mc => mc.on_collection(move |pause| ledger.note_pause(pause)));
        self.add_first_roots(mc);
    }

    fn step<M: HeapMode>(&mut self, heap: &Heap<M>, mc: &mut Mutator<M>, step: Step) {
        match step {
            Step::Edit(edit) => self.edit_with_room(mc, edit),
            Step::Burst { seed, edits, spacing } => {
                for (number, edit) in (1..=edits % 32).zip(edits_from(seed)) {
                    self.edit_with_room(mc, edit);
                    if number % (1 + spacing % 8) == 0 {
                        self.pause(mc, Mutator::safepoint);
                        self.note_pauses(Thoroughness::Partial);
                    }
                }
            }
            Step::Safepoints(count) => (0..=count % 16).for_each(|_| _ = self.pause(mc, Mutator::safepoint)),
            Step::CollectMinor => _ = self.pause(mc, Mutator::collect_minor),
            Step::Rare(Rare::Collect | Rare::Compact) if self.settings.skips_full_collections => {}
            Step::Rare(Rare::Collect) => self.collect_fully(mc, Mutator::collect),
            Step::Rare(Rare::Compact) => self.collect_fully(mc, Mutator::compact),
            Step::Rare(Rare::FinishCycles) => self.finish_cycles(mc),
            Step::Rare(Rare::Revive(tables)) => self.stop_at_revival(mc, tables),
            Step::Rare(Rare::Idle { microseconds, rounds }) => self.idle(mc, microseconds, rounds),
            Step::Rare(Rare::Grow(mebibytes)) => self.report_growth(mc, mebibytes % 8),
            Step::Rare(Rare::Flood { then_collects_minor }) => self.flood(mc, then_collects_minor),
            Step::Rare(Rare::Check) => self.compare_all(M::any(mc)),
            Step::Rare(Rare::Leave { .. }) => {}
            Step::Rare(Rare::Nest(nest)) => self.nest(heap, mc, nest),
        }
        self.note_pauses(Thoroughness::Partial);
    }

    fn edit_with_room<M: HeapMode>(&mut self, mc: &mut Mutator<M>, edit: Edit) {
        self.make_room(mc);
        self.edit(M::any(mc), edit);
    }

    fn finish<M: HeapMode>(&mut self, mc: &mut Mutator<M>, ending: Ending) {
        self.note_pauses(Thoroughness::Partial);
        self.compare_all(M::any(mc));
        if let Ending::EmptyHeap = ending {
            self.collect_fully(mc, Mutator::collect);
            self.empty_heap(mc);
        }
        tally::add_stats(&mut self.tally, &mc.stats());
    }
}
