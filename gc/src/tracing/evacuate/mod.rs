//! A minor collection's pass, which copies or keeps every young object that it reaches.
//!
//! An object in eden is copied to a survivor block and stays young. It is promoted instead if it
//! has survived before, or if an old object points to it, since it would be promoted soon anyway.
//! If its block is [`InPlace`](BlockKind::InPlace), or if there is no memory for a copy, it becomes
//! old where it is. So this pass cannot fail.
//!
//! [`copy`] deals with one object, [`schedule`] chooses what comes next, and [`pass`] is the whole.
//! The [`entries`] of weak tables wait for their keys.
//! [`rescan`] measures the work that goes to roots and to objects that were old already.
//!
//! While a major cycle is under way, it also does its part of that: it shades the old objects that it comes across,
//! and notes the pointers into the collection set.

mod copy;
mod entries;
mod pass;
mod rescan;
mod schedule;

pub(crate) use pass::{MinorPass, MinorRules};

use super::{
    findings::{Discovered, Findings},
    mark::Shaded,
    references::Reachability,
    scan::Scanner,
    work::{Edge, Grey, RescanBlocks, WorkList},
    workers::{HAS_THREADS, Hire},
};
use crate::{
    config::tunables::MAX_CONTAINER_EDGES,
    memory::{Bitmap, Block, BlockKind},
    object::{Object, Role, Slot, Visitor, WeakRef, WeakSlot},
    platform::{Address, fallible::Refused, outlined::Outlined},
    sizing::Survived,
    space::{Bump, CopySpace, OldAllocator},
};
use rescan::Rescanned;
use std::ops::Range;

/// One worker's state. The alignment keeps workers off each other's cache lines.
#[repr(align(128))]
pub(super) struct Evacuator<'a, 's> {
    work: Outlined<WorkList>,
    overflow: RescanBlocks,
    findings: Outlined<Findings>,
    discovered: Discovered,
    space: &'a CopySpace<'s>,
    old: OldAllocator,
    survivors: Bump,
    survived: Survived,
    scanned: usize,
    rescanned: Rescanned,
    /// The bytes that were scanned since [`Evacuator::begin_value`].
    value_bytes: usize,
    /// Whether an object got [`KEPT`](crate::object::Flags::KEPT).
    any_kept: bool,
    shaded: Shaded,
    is_in_cycle: bool,
    is_marking: bool,
    /// Whether other workers are running.
    is_parallel: bool,
    ages_all: bool,
    /// Whether the pass must leave no object young.
    promotes_all: bool,
    /// Whether what is being scanned marks its old targets. A card can have dead objects on it, so an
    /// old one does only if it is marked. If it is not, but is alive, the marker will come to it.
    shades: bool,
    /// Whether it was old before this collection.
    is_rescan: bool,
    /// Whether what is being scanned is old, or is to be treated so.
    is_promoting: bool,
    /// Whether a pointer that was visited still leads to a young object.
    saw_young: bool,
    /// Whether a pointer to a young object becomes an [`Edge`]. Outside `run` none does, since a root's scan
    /// must know its result, and its value may be gone afterwards.
    lists_edges: bool,
    /// Where the last copy that `run` scanned came from. A pointer back to it needs no edge, or a doubly
    /// linked list would leave one behind for each link.
    previous: Option<Object>,
}

impl<'a, 's> Evacuator<'a, 's> {
    fn new(space: &'a CopySpace<'s>) -> Self {
        Self {
            work: Outlined::default(),
            overflow: RescanBlocks::default(),
            findings: Outlined::default(),
            discovered: Discovered::default(),
            space,
            old: space.take_allocator(),
            survivors: Bump::default(),
            survived: Survived::default(),
            scanned: 0,
            rescanned: Rescanned::default(),
            value_bytes: 0,
            any_kept: false,
            shaded: Shaded::default(),
            is_in_cycle: false,
            is_marking: false,
            is_parallel: false,
            ages_all: false,
            promotes_all: false,
            shades: false,
            is_rescan: false,
            is_promoting: false,
            saw_young: false,
            lists_edges: false,
            previous: None,
        }
    }

    /// Comes before scanning an object that was already old, or with `None`, anything else.
    #[inline(always)]
    fn set_rescanned(&mut self, holder: Option<Object>) {
        if self.is_in_cycle {
            self.is_rescan = holder.is_some();
            self.shades = self.is_marking && holder.is_none_or(|holder| Bitmap::Marks.contains(holder));
        }
    }

    /// Comes before visiting the targets of something that is in no work list, such as a root.
    #[inline]
    fn begin_holder(&mut self, promotes: bool) {
        self.is_promoting = promotes;
        self.set_rescanned(None);
    }

    /// Lists a pointer in what is being scanned, to a young object in a block of this `kind`.
    #[inline(always)]
    fn push_edge(&mut self, slot: Slot, target: Object, kind: BlockKind) -> Result<(), Refused> {
        let edge = Edge::new(slot, target, self.findings.holder, self.is_promoting, kind == BlockKind::Aged);
        self.work.edges.push(edge)
    }

    /// Lists an object that this worker has won.
    #[inline(always)]
    fn push(&mut self, grey: Grey) {
        if self.work.objects.has_room() { _ = self.work.objects.push(grey) } else { self.push_or_overflow(grey) }
    }

    #[cold]
    #[inline(never)]
    fn push_or_overflow(&mut self, grey: Grey) {
        if self.work.objects.push(grey).is_err() {
            if !grey.is_old() {
                // No other worker fills this block.
                Bitmap::Marks.insert::<false>(grey.object());
            }
            self.overflow.add(Block::of(grey.object()));
        }
    }
}

/// Where `object`, which is older than the pass, is after it, or `None` if it is young and was not reached.
#[inline]
pub(crate) fn survivor(object: Object) -> Option<Object> {
    // An object that was pretenured is not in the start bitmap until its block is swept.
    let has_stayed = || Bitmap::Starts.contains(object) || Block::of(object).kind() == BlockKind::Unswept;
    object.forwarded().or_else(|| has_stayed().then_some(object))
}

impl Hire for Evacuator<'_, '_> {
    fn hire(&self) -> Self {
        let mut other = Self::new(self.space);
        (other.ages_all, other.promotes_all) = (self.ages_all, self.promotes_all);
        (other.is_in_cycle, other.is_marking) = (self.is_in_cycle, self.is_marking);
        other
    }
}

impl Reachability for Evacuator<'_, '_> {
    const IS_MAJOR: bool = false;

    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }

    fn reached(object: Object) -> Option<Object> {
        // A cell that is scanned again may have the copy for its key.
        survivor(object).or_else(|| (Block::of(object).kind() == BlockKind::Survivor).then_some(object))
    }

    fn keep(&mut self, cell: WeakRef<'_>) {
        let cell = if entries::is_waiting(cell.holder()) { self.keep_waiting(cell) } else { cell };
        self.findings.holder = cell.holder().address();
        self.begin_holder(Block::of(cell.holder()).kind() != BlockKind::Survivor);
        cell.keep(General::of(self));
    }
}

/// An evacuator whose code is compiled to know that no cycle is under way, unless `IN_CYCLE`, and that it runs alone,
/// unless `PARALLEL`. Only the two loops of the [`schedule`] are worth such variants. One that is `PARALLEL` is
/// also right for a worker that is alone.
#[repr(transparent)]
struct Evacuating<'a, 's, const IN_CYCLE: bool, const PARALLEL: bool>(Evacuator<'a, 's>);

/// The variant that knows neither, and looks both up.
type General<'a, 's> = Evacuating<'a, 's, true, true>;

impl<'a, 's, const IN_CYCLE: bool, const PARALLEL: bool> Evacuating<'a, 's, IN_CYCLE, PARALLEL> {
    #[inline(always)]
    fn of<'e>(evacuator: &'e mut Evacuator<'a, 's>) -> &'e mut Self {
        // SAFETY: the wrapper is transparent.
        unsafe { &mut *(&raw mut *evacuator).cast() }
    }

    #[inline(always)]
    fn general(&mut self) -> &mut General<'a, 's> {
        General::of(&mut self.0)
    }

    #[inline(always)]
    fn is_parallel(&self) -> bool {
        HAS_THREADS && PARALLEL && (!IN_CYCLE || self.0.is_parallel)
    }

    /// Returns whether that is news.
    #[inline(always)]
    fn mark_if_marking(&mut self, old: Object) -> bool {
        IN_CYCLE && self.0.is_marking && Bitmap::Marks.insert_racing(old, self.is_parallel())
    }

    /// Visits a target in a block of a `kind` that nothing is copied out of.
    #[inline(always)]
    fn visit_unmoving(&mut self, target: Object, kind: BlockKind) {
        if kind == BlockKind::InPlace {
            self.general().keep(target);
        } else if IN_CYCLE && self.0.is_in_cycle && kind.is_old() {
            self.general().visit_old_in_cycle(target);
        }
    }
}

impl General<'_, '_> {
    #[inline(never)]
    fn visit_old_in_cycle(&mut self, target: Object) {
        self.0.findings.note_if_in_collection_set(Block::of(target));
        if self.0.shades && self.mark_if_marking(target) {
            self.0.shaded.push(target);
        }
    }

    #[inline(always)]
    fn visit_young(&mut self, target: Object, kind: BlockKind) -> Object {
        let (copy, grey) = self.evacuate(target, kind == BlockKind::Aged);
        grey.inspect(|&grey| self.0.push(grey));
        copy
    }

    /// Follows a pointer to a young object at once, unless it may wait and the list can grow.
    #[inline(never)]
    fn list_or_visit(&mut self, slot: Slot, target: Object, kind: BlockKind) {
        if !self.0.lists_edges || self.0.push_edge(slot, target, kind).is_err() {
            let copy = self.visit_young(target, kind);
            // SAFETY: that is the target or its copy.
            unsafe { slot.set(copy) };
        }
    }
}

// SAFETY: `evacuate` returns the one copy of its object, and every other path returns the target.
unsafe impl<const IN_CYCLE: bool, const PARALLEL: bool> Visitor for Evacuating<'_, '_, IN_CYCLE, PARALLEL> {
    #[inline(never)]
    fn visit(&mut self, target: Object) -> Object {
        let kind = Block::of(target).kind();
        if matches!(kind, BlockKind::Eden | BlockKind::Aged) {
            return self.general().visit_young(target, kind);
        }
        self.visit_unmoving(target, kind);
        target
    }

    #[inline(always)]
    fn visit_slot(&mut self, slot: Slot, target: Object) {
        let kind = Block::of(target).kind();
        if !matches!(kind, BlockKind::Eden | BlockKind::Aged) {
            self.visit_unmoving(target, kind);
        } else if Some(target) == self.0.previous
            && let Some(copy) = target.forwarded()
        {
            // SAFETY: that is the target's copy.
            unsafe { slot.set(self.note_forwarded(copy)) };
        } else if self.0.lists_edges && self.0.work.edges.has_room() {
            target.prefetch();
            _ = self.0.push_edge(slot, target, kind);
        } else {
            self.general().list_or_visit(slot, target, kind);
        }
    }

    #[inline(always)]
    fn erased(&mut self) -> &mut dyn Visitor {
        self.general()
    }

    fn visit_slots(&mut self, slots: &[Slot]) {
        let lists_edges = self.0.lists_edges;
        self.0.lists_edges &= self.0.work.edges.len() < MAX_CONTAINER_EDGES;
        if !self.0.lists_edges {
            let targets = slots.iter().map(|slot| slot.target());
            targets.filter(|&target| !Block::of(target).kind().is_old()).for_each(Object::prefetch);
        }
        slots.iter().for_each(|&slot| self.visit_slot(slot, slot.target()));
        self.0.lists_edges = lists_edges;
    }

    fn visit_outside_cell(&mut self, cell: Range<Address>) {
        self.0.findings.note_off_heap(cell);
    }

    fn visit_weak(&mut self, cell: WeakRef<'_>) {
        if cell.key().is_some_and(|key| Block::of(key).kind().is_old()) {
            // The marker judges a cell that was old already. It never sees one that is promoted now, and does not
            // look again at one that `queue_all` has made strong.
            let (shades, is_queued) = (self.0.shades, cell.role == Role::Finalizer && cell.is_strong());
            self.0.shades &= is_queued || !(self.0.is_rescan || cell.is_listed());
            cell.keep(self);
            self.0.shades = shades;
        } else if cell.key().is_some_and(|key| Block::of(key).kind() != BlockKind::Survivor) {
            // A cell that has the copy for its key has been kept already.
            self.0.discovered.cells.push(cell);
        }
    }

    fn visit_weak_slots(&mut self, array: Object) -> Object {
        let before = self.0.survived.total();
        let array = self.visit(array);
        self.0.survived.weak_slots += self.0.survived.total() - before;
        array
    }

    fn visit_entry(&mut self, slot: &WeakSlot) {
        self.general().visit_or_list_entry(slot);
    }
}

impl<const IN_CYCLE: bool, const PARALLEL: bool> Scanner for Evacuating<'_, '_, IN_CYCLE, PARALLEL> {
    #[inline(always)]
    fn outlined(&mut self) -> &mut impl Scanner {
        self.general()
    }

    #[inline(always)]
    fn work(&mut self) -> &mut WorkList {
        &mut self.0.work
    }

    #[inline(always)]
    fn findings(&mut self) -> &mut Findings {
        &mut self.0.findings
    }

    #[inline(always)]
    fn count(&mut self, bytes: usize) {
        self.0.value_bytes = self.0.value_bytes.wrapping_add(bytes);
    }

    #[inline(always)]
    fn end_part(&mut self, array: Object) {
        self.0.end_array_part(array);
    }
}
