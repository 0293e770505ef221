//! Searching a [tainted](crate::mutator::nesting#another-heap) heap for pointers to other heaps' objects.
//!
//! The search relies on the barrier, so a heap that may be tainted does not [pretenure](super::pretenure). If it was
//! doing so when it was entered, and a callback got in before it could stop, the search goes over everything.

use super::{Collector, Parts, remembered::ToRescan};
use crate::{
    mutator::World,
    platform::abort::NoUnwind,
    tracing::{SearchOutcome, StraySearch},
};

/// A search has found a pointer to another heap's object.
pub(crate) struct Stray;

/// What a pause must allow for, because of the heaps around its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exposure {
    None,
    /// The program can store another heap's pointers after the pause, and has had no chance yet.
    Coming,
    Tainted,
}

impl Collector {
    /// For a heap whose taint is about to change.
    pub(crate) fn search_between_pauses(&mut self, world: &World<'_>) -> Result<(), Stray> {
        let outcome = NoUnwind::during(|| self.search(world));
        self.sizer.note_search(outcome.steps);
        if outcome.has_found { Err(Stray) } else { Ok(()) }
    }

    pub(super) fn search(&mut self, world: &World<'_>) -> SearchOutcome {
        let has_unlisted = self.sizer.is_pretenuring();
        if has_unlisted {
            self.major.abandon(&mut self.parts);
        }
        let Parts { spaces, remembered, tracked, .. } = &mut self.parts;
        let ToRescan { cards, blocks } = remembered.lend(world, spaces, has_unlisted);
        let heap = spaces.store.heap();
        // SAFETY: with unlisted objects, any marking has just been abandoned.
        let mut search = unsafe { StraySearch::new(world, heap, has_unlisted, &mut self.minor_work, blocks) };
        search.add_cards(&cards, &remembered.off_heap().lock().unwritten);
        remembered.put_back(cards);
        tracked.pins.held_young().for_each(|object| search.add_pinned(object));
        if has_unlisted {
            // A pin can be old while its object is unlisted.
            tracked.pins.old().for_each(|object| search.add_pinned(object));
            world.scan_all_roots(&mut |root| search.add_root(root));
        } else {
            world.scan_listed_roots(|root| {
                search.add_root(root);
                true
            });
        }
        search.finish()
    }
}
