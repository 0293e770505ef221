//! A minor collection's pass as a whole.

use super::{Evacuator, General};
use crate::{
    memory::HeapId,
    mutator::{UnwrittenSet, World},
    object::{Object, Visitor},
    platform::outlined::Outlined,
    sizing::Survived,
    space::CopySpace,
    tracing::{
        Findings, MarkPass, WorkList, Workers, cards::SortedCards, references, work::RescanBlocks, workers::Team,
    },
};
use std::mem;

/// What differs from one minor collection to the next.
#[derive(Clone, Copy)]
pub(crate) struct MinorRules {
    /// Whether it must leave no object young.
    pub(crate) promotes_all: bool,
    /// Whether even the new objects that old ones point to stay young. Only a pass that `is_in_cycle` can do that.
    pub(crate) ages_all: bool,
    /// If not, objects with finalizers are kept, for a major collection to judge together with the old ones.
    pub(crate) finalizes: bool,
    /// Whether a major cycle is under way.
    pub(crate) is_in_cycle: bool,
    /// Whether that is marking.
    pub(crate) is_marking: bool,
}

/// Its methods are called in the order in which they stand here.
pub(crate) struct MinorPass<'a, 's> {
    world: &'a World<'a>,
    team: Outlined<Team<Evacuator<'a, 's>>>,
    rules: MinorRules,
}

impl<'a, 's> MinorPass<'a, 's> {
    /// Borrows the room of `work` until the pass [ends](Self::finish). It will scan all of `old_blocks`.
    pub(crate) fn new(
        world: &'a World<'a>,
        space: &'a CopySpace<'s>,
        work: &mut WorkList,
        old_blocks: RescanBlocks,
        rules: MinorRules,
    ) -> Self {
        let mut team = Outlined::new(Team::new(Evacuator::new(space)));
        let leader = &mut team.leader;
        mem::swap(&mut *leader.work, work);
        leader.overflow = old_blocks;
        (leader.promotes_all, leader.ages_all) = (rules.promotes_all, rules.ages_all);
        (leader.is_in_cycle, leader.is_marking) = (rules.is_in_cycle, rules.is_marking);
        Self { world, team, rules }
    }

    /// Cleans `cards`, and lists what lies on them and is not `unwritten`.
    ///
    /// # Safety
    /// It is called once, before anything is promoted, so that no object that a worker copies is listed twice.
    pub(crate) unsafe fn add_cards(&mut self, heap: HeapId, cards: &SortedCards, unwritten: &UnwrittenSet) {
        let Evacuator { work, overflow, .. } = &mut self.team.leader;
        cards.add_to(heap, work, overflow, &|card| {
            card.make_clean();
            unwritten.words(card)
        });
    }

    /// Promotes an object that the collector itself keeps.
    pub(crate) fn promote(&mut self, object: Object) {
        self.team.leader.begin_holder(true);
        General::of(&mut self.team.leader).visit(object);
    }

    /// Follows all that has been listed.
    pub(crate) fn drain(&mut self, workers: &mut Workers) {
        workers.drain(self.world, &mut self.team);
    }

    /// Scans the listed roots, and returns how many there were.
    pub(crate) fn scan_roots(&mut self) -> usize {
        let (leader, mut count) = (&mut self.team.leader, 0);
        self.world.scan_listed_roots(|root| {
            count += 1;
            leader.begin_holder(self.rules.promotes_all);
            leader.saw_young = false;
            General::of(leader).rescan_root(root);
            leader.saw_young
        });
        count
    }

    /// Follows the rest, and processes the weak references.
    pub(crate) fn complete(&mut self, workers: &mut Workers) {
        self.drain(workers);
        if self.team.iter_mut().any(|worker| !worker.discovered.cells.is_empty()) {
            let processing = references::processing().expect("making a weak cell enables it");
            (processing.finish_minor)(self.world, workers, &mut self.team, self.rules.finalizes);
        }
    }

    /// Gives `work` its room back, and `marking` the old objects that it is to scan.
    pub(crate) fn finish(mut self, work: &mut WorkList, marking: &mut MarkPass) -> MinorOutcome {
        mem::swap(work, &mut self.team.leader.work);
        work.reset();
        let mut outcome = MinorOutcome::default();
        // The leader's allocator goes back last, so that it is the first to be taken again.
        for worker in self.team.iter_mut().rev() {
            worker.space.keep_allocator(mem::take(&mut worker.old));
            marking.add_shaded(&mut worker.shaded);
            outcome.findings.take_from(&mut worker.findings);
            outcome.survived += worker.survived;
            outcome.rescanned_bytes += worker.rescanned.bytes;
            outcome.unsplit_bytes += worker.rescanned.unsplit_bytes;
            outcome.any_kept |= worker.any_kept;
        }
        outcome
    }
}

#[derive(Default)]
pub(crate) struct MinorOutcome {
    pub(crate) survived: Survived,
    pub(crate) rescanned_bytes: usize,
    pub(crate) unsplit_bytes: usize,
    /// Whether any object outside an `InPlace` block stayed where it was.
    pub(crate) any_kept: bool,
    pub(crate) findings: Findings,
}
