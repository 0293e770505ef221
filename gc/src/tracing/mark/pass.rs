//! A marking as a whole, which can go on from one pause to the next.

use super::{Marker, Shaded, with_marking};
use crate::{
    memory::Bitmap,
    mutator::World,
    object::{DiscoveredList, Object, Role, Visitor},
    sizing::Marked,
    tracing::{
        Findings, WorkList, Workers,
        references::{self, Reachability},
        scan::Scanner,
        workers::Team,
    },
};
use std::{iter, mem};

/// A heap keeps one, so that its work list has room before memory runs out.
pub(crate) struct MarkPass {
    team: Team<Marker>,
    /// Weak cells whose keys were still unmarked at a second look.
    undecided: DiscoveredList,
}

impl MarkPass {
    pub(crate) fn new() -> Self {
        let leader = Marker { work: WorkList::with_room(), ..Marker::default() };
        Self { team: Team::new(leader), undecided: DiscoveredList::default() }
    }

    /// Marks what the roots and `pinned` point to, and returns the number of roots. Unless
    /// `is_in_slices`, no object is young, and the marking is [completed](Self::complete) in this pause.
    /// If `is_refresh`, it finds the entries for the cells outside the heap.
    pub(crate) fn start(
        &mut self,
        world: &World<'_>,
        pinned: impl Iterator<Item = Object>,
        is_in_slices: bool,
        is_refresh: bool,
    ) -> usize {
        let (leader, mut roots) = (&mut self.team.leader, 0);
        (leader.is_in_slices, leader.is_refresh) = (is_in_slices, is_refresh);
        with_marking!(leader, false, |marking| {
            world.scan_all_roots(|root| {
                roots += 1;
                marking.scan_root(root);
            });
            pinned.for_each(|object| _ = marking.visit(object));
        });
        roots
    }

    pub(in crate::tracing) fn add_shaded(&mut self, shaded: &mut Shaded) {
        let leader = &mut self.team.leader;
        iter::from_fn(|| shaded.objects.pop()).for_each(|object| leader.push(object));
        iter::from_fn(|| shaded.overflow.pop()).for_each(|block| leader.overflow.add(block));
        leader.marked += shaded.overflowed;
    }

    /// The bytes of the objects that it has scanned so far.
    pub(crate) fn marked_bytes(&self) -> usize {
        self.team.leader.marked.bytes
    }

    /// Whether only [completing](Self::complete) it is left, unless a minor collection finds more.
    pub(crate) fn is_drained(&self) -> bool {
        let leader = &self.team.leader;
        leader.work.is_empty() && leader.overflow.is_empty() && leader.discovered.cells.is_empty()
    }

    /// Does about `fuel` objects' worth of work, on this thread.
    pub(crate) fn step(&mut self, world: &World<'_>, workers: &mut Workers, fuel: usize) {
        if workers.step(world, &mut self.team, fuel) {
            return;
        }
        // Most keys are marked by now, so a second look leaves little for the last slice.
        let leader = &mut self.team.leader;
        for _ in 0..fuel {
            let Some(cell) = leader.discovered.cells.pop() else { return };
            if cell.key().is_none_or(|key| cell.role != Role::Bridge && Bitmap::Marks.contains(key)) {
                leader.keep(cell);
            } else {
                self.undecided.push(cell);
            }
        }
    }

    /// Marks the rest and processes the weak references, after a minor collection that left no
    /// object young, or if it `has_young`, marked what they point to.
    pub(crate) fn complete(&mut self, world: &World<'_>, workers: &mut Workers, has_young: bool) -> (Marked, Findings) {
        self.team.leader.discovered.cells.append(&mut self.undecided);
        references::drain_and_process(world, workers, &mut self.team, true);
        let (mut marked, mut unmarked, mut findings) = <(Marked, Marked, Findings)>::default();
        for marker in self.team.iter_mut() {
            if !has_young {
                // SAFETY: the team has run out of work, in a pause that left no object young.
                unsafe { marker.shrink_weak_tables() };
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

    /// Forgets all its work. The marks stay.
    pub(crate) fn reset(&mut self) {
        self.undecided.clear();
        self.team.leader.discovered.cells.clear();
        let mut work = mem::take(&mut self.team.leader.work);
        work.reset();
        self.team = Team::new(Marker { work, ..Marker::default() });
    }
}
