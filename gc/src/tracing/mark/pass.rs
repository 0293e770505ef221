//! A marking as a whole, which can go on from one pause to the next.

use super::{Marker, Shaded};
use crate::{
    config::tunables::WEAK_CELL_OBJECTS,
    mutator::World,
    object::{Object, Visitor},
    platform::outlined::Outlined,
    sizing::Marked,
    tracing::{
        Findings, WorkList, Workers,
        references::{References, Verdict, processing},
        scan::Scanner,
        workers::Team,
    },
};
use std::{iter, mem};

/// A heap keeps one, so that its work list has room before memory runs out.
pub(crate) struct MarkPass {
    team: Outlined<Team<Marker>>,
    references: References,
    has_unscanned_roots: bool,
    /// How many roots it has scanned since it was last asked.
    roots: usize,
}

impl MarkPass {
    pub(crate) fn new() -> Self {
        Self {
            team: team_with(WorkList::with_room()),
            references: References::default(),
            has_unscanned_roots: false,
            roots: 0,
        }
    }

    /// Starts from `pinned`, and takes on the roots as work. Unless `is_in_slices`, no object is young, and the
    /// marking is [completed](Self::complete) in this pause.
    /// If `is_refresh`, it finds the entries for the cells outside the heap.
    pub(crate) fn start(
        &mut self,
        world: &World<'_>,
        pinned: impl Iterator<Item = Object>,
        is_in_slices: bool,
        is_refresh: bool,
    ) {
        let leader = &mut self.team.leader;
        (leader.is_in_slices, leader.is_refresh) = (is_in_slices, is_refresh);
        pinned.for_each(|object| _ = leader.visit(object));
        world.start_marking_roots();
        self.has_unscanned_roots = true;
    }

    #[inline(never)]
    fn scan_root_page(&mut self, world: &World<'_>) {
        self.has_unscanned_roots = world.mark_root_page(|root| {
            self.roots += 1;
            self.team.leader.scan_root(root);
        });
    }

    /// Scans the roots that are left.
    pub(crate) fn scan_roots(&mut self, world: &World<'_>) {
        while self.has_unscanned_roots {
            self.scan_root_page(world);
        }
    }

    /// How many roots it has scanned since the last call.
    pub(crate) fn take_roots(&mut self) -> usize {
        mem::take(&mut self.roots)
    }

    pub(in crate::tracing) fn add_shaded(&mut self, shaded: &mut Shaded) {
        let leader = &mut self.team.leader;
        iter::from_fn(|| shaded.objects.pop()).for_each(|object| leader.push(object));
        // A rescan does not report the awaited keys among these.
        leader.discovered.has_lost_awaited |= !shaded.overflow.is_empty();
        iter::from_fn(|| shaded.overflow.pop()).for_each(|block| leader.overflow.add(block));
        leader.marked += shaded.overflowed;
    }

    /// The bytes of the objects that it has scanned so far.
    pub(crate) fn marked_bytes(&self) -> usize {
        self.team.leader.marked.bytes
    }

    /// Whether it has objects or roots to scan.
    pub(crate) fn is_tracing(&self) -> bool {
        let leader = &self.team.leader;
        self.has_unscanned_roots || !leader.work.is_empty() || !leader.overflow.is_empty()
    }

    /// Whether only [deciding](Self::decide) is left, unless a minor collection finds more.
    pub(crate) fn is_drained(&self) -> bool {
        !self.is_tracing() && (processing().is_none() || self.references.is_drained(&self.team.leader.discovered))
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.references.verdict()
    }

    /// Does about `fuel` objects' worth of work, on this thread.
    pub(crate) fn step(&mut self, world: &World<'_>, workers: &mut Workers, fuel: usize) {
        if !self.references.is_judging() {
            _ = workers.step(world, &mut self.team, fuel);
            // It goes on if that was all, or a trickle of new objects could take every short slice's only step.
            if !self.team.leader.work.is_empty() || !self.team.leader.overflow.is_empty() {
                return;
            }
            if self.has_unscanned_roots {
                return self.scan_root_page(world);
            }
        }
        if let Some(processing) = processing() {
            (processing.step)(&mut self.references, &mut self.team.leader, fuel.div_ceil(WEAK_CELL_OBJECTS));
        }
    }

    /// Takes the marks for all that is reachable. It [is drained](Self::is_drained), in a pause that left no object
    /// young. Returns whether that has made more work.
    pub(crate) fn decide(&mut self, world: &World<'_>, workers: &mut Workers) -> bool {
        processing().is_some_and(|processing| {
            (processing.decide_in_slices)(&mut self.references, world, workers, &mut self.team)
        })
    }

    /// Does about `fuel` objects' worth of the work of [completing](Self::complete) it. Returns whether little is left.
    ///
    /// # Safety
    /// [`MarkPass::decide`] has found no more work, in this pause.
    pub(crate) unsafe fn shrink_weak_tables(&mut self, _: &World<'_>, fuel: usize) -> bool {
        // SAFETY: that is so only with no work left and no object young.
        processing().is_none_or(|processing| unsafe { (processing.shrink_weak_tables)(&mut self.team.leader, fuel) })
    }

    /// Marks the rest and processes the weak references, after a minor collection that left no
    /// object young, or if it `has_young`, marked what they point to.
    pub(crate) fn complete(&mut self, world: &World<'_>, workers: &mut Workers, has_young: bool) -> (Marked, Findings) {
        // Only a marking that has scanned its roots can be judging.
        self.scan_roots(world);
        match processing() {
            Some(processing) => (processing.finish_major)(&mut self.references, world, workers, &mut self.team),
            None => workers.drain(world, &mut self.team),
        }
        let (mut marked, mut unmarked, mut findings) = <(Marked, Marked, Findings)>::default();
        for marker in self.team.iter_mut() {
            if !has_young && let Some(processing) = processing() {
                // SAFETY: the team has run out of work, in a pause that left no object young.
                unsafe { (processing.shrink_weak_tables)(marker, usize::MAX) };
            }
            marked += marker.marked;
            unmarked += marker.unmarked;
            findings.take_from(&mut marker.findings);
        }
        // What a minor collection marked as it promoted it was not counted here.
        marked.objects = marked.objects.saturating_sub(unmarked.objects);
        marked.bytes = marked.bytes.saturating_sub(unmarked.bytes);
        marked.owned = marked.owned.saturating_sub(unmarked.owned);
        self.reset();
        (marked, findings)
    }

    /// What the [steps](Self::step) have found since the last call.
    pub(crate) fn take_findings(&mut self) -> Findings {
        mem::take(&mut self.team.leader.findings)
    }

    /// Forgets all its work, but for clearing what it has already found dead. The marks stay.
    pub(crate) fn reset(&mut self) {
        if let Some(processing) = processing() {
            (processing.abandon)(&mut self.references, &mut self.team.leader);
        }
        self.has_unscanned_roots = false;
        self.team.leader.discovered.cells.clear();
        let mut work = mem::take(&mut *self.team.leader.work);
        work.reset();
        self.team = team_with(work);
    }
}

#[inline(never)]
fn team_with(work: WorkList) -> Outlined<Team<Marker>> {
    let mut team = Outlined::new(Team::new(Marker::new()));
    *team.leader.work = work;
    team
}
