//! The steps that collect, or push the heap to.

use super::Driver;
use crate::{
    Event,
    graph::Thoroughness,
    mode::{HeapMode, any_mode},
    refusal::refusing,
};
use std::{iter, mem, time::Duration};
use tenure::Mutator;

/// More than any one edit allocates.
pub(super) const ROOM_FOR_AN_EDIT: usize = 384 << 10;

/// More than a minor collection copies from. It promotes the rest in place.
const FLOOD_BYTES: usize = 9 << 20;

const FLOOD_OBJECT_BYTES: usize = 8000;

/// Far more than three cycles take.
const MAX_SLICES: usize = 100_000;

impl Driver {
    /// Tells the graph of the pauses since the last call. It must not change in between.
    pub(super) fn note_pauses(&mut self, thoroughness: Thoroughness) {
        let news = self.ledger.take_news();
        if !news.has_paused {
            assert_eq!(news.dropped, [], "destructors ran without a collection");
            assert!(thoroughness == Thoroughness::Partial, "a collection was not reported");
            return;
        }
        self.tally[Event::DestructorRun] += news.dropped.len() as u64;
        news.dropped.into_iter().for_each(|id| self.graph.note_drop(id));
        let weak_handles = self.weak_handles.iter().map(|&(id, _)| id);
        let roots: Vec<_> = self.roots.iter().map(|root| root.id).chain(weak_handles).collect();
        self.graph.note_pause(&roots, thoroughness);
    }

    /// Runs `collect`, perhaps while the global allocator refuses, and says whether it did refuse.
    pub(super) fn pause<M: HeapMode>(&mut self, mc: &mut Mutator<M>, collect: impl FnOnce(&mut Mutator<M>)) -> bool {
        let numbers = self.refusals.as_mut().map_or(0..0, |rng| match (rng.u8(..4), rng.usize(..12)) {
            (0, _) => 0..0,
            (1, _) => 0..usize::MAX,
            (2, first) => first..usize::MAX,
            (_, only) => only..only + 1,
        });
        let refusals = refusing(numbers, || collect(mc));
        self.tally[Event::Refusal] += refusals;
        refusals > 0
    }

    pub(super) fn collect_fully<M: HeapMode>(&mut self, mc: &mut Mutator<M>, collect: fn(&mut Mutator<M>)) {
        if self.pause(mc, collect) {
            // Without memory, it may have left objects for a later collection to queue.
            self.note_pauses(Thoroughness::Partial);
            self.compare_all(M::any(mc));
            collect(mc);
        }
        self.note_pauses(Thoroughness::Full);
        self.compare_all(M::any(mc));
    }

    pub(super) fn empty_heap<M: HeapMode>(&mut self, mc: &mut Mutator<M>) {
        self.roots.clear();
        self.weak_handles.clear();
        self.collect_fully(mc, Mutator::collect);
        let stats = mc.stats();
        assert_eq!((stats.live_bytes, stats.used_bytes, stats.owned_bytes), (0, 0, 0), "a heap without roots");
    }

    /// The first marking may keep garbage. The second is exact, and its dead are dropped before the third.
    pub(super) fn finish_cycles<M: HeapMode>(&mut self, mc: &mut Mutator<M>) {
        if !self.settings.slices_at_every_safepoint() || mem::replace(&mut self.has_finished_cycles, true) {
            return;
        }
        let goal = mc.stats().major_collections + 3;
        let has_finished = (0..MAX_SLICES).any(|_| {
            mc.safepoint();
            mc.stats().major_collections >= goal
        });
        assert!(has_finished, "the slices make no progress");
        self.note_pauses(Thoroughness::Eventual);
        self.compare_all(M::any(mc));
    }

    pub(super) fn idle<M: HeapMode>(&mut self, mc: &mut Mutator<M>, microseconds: u8, rounds: u8) {
        self.report_growth(mc, 4);
        // A minor collection has to fit in the time, and the growth counts as young until one has run.
        self.pause(mc, Mutator::collect_minor);
        for _ in 0..=rounds % 4 {
            self.pause(mc, |mc| _ = mc.collect_for(Duration::from_micros(50 + u64::from(microseconds))));
        }
    }

    /// Under a limit, real growth is enough.
    pub(super) fn report_growth<M: HeapMode>(&self, mc: &Mutator<M>, mebibytes: u8) {
        if !self.settings.has_limit() {
            mc.report_growth(usize::from(mebibytes) << 20);
        }
    }

    pub(super) fn flood<M: HeapMode>(&mut self, mc: &mut Mutator<M>, then_collects_minor: bool) {
        if mem::replace(&mut self.has_flooded, true) {
            return;
        }
        let any = M::any(mc);
        let allocations = iter::repeat_with(|| any_mode!(any => any.try_alloc([u8::MAX; FLOOD_OBJECT_BYTES])));
        let is_full = allocations.take(FLOOD_BYTES / FLOOD_OBJECT_BYTES).any(|result| result.is_err());
        assert_eq!(is_full, self.settings.has_limit());
        self.tally[Event::FullHeap] += u64::from(is_full);
        if is_full && then_collects_minor {
            mc.collect_minor();
        }
    }

    /// Keeps the next edit from running out of memory, if need be by starting again with an empty heap.
    pub(super) fn make_room<M: HeapMode>(&mut self, mc: &mut Mutator<M>) {
        if !self.settings.has_limit() {
            return;
        }
        let has_room = mc.reserve(ROOM_FOR_AN_EDIT).is_ok();
        self.note_pauses(Thoroughness::Partial);
        if !has_room {
            self.compare_all(M::any(mc));
            self.empty_heap(mc);
            self.add_first_roots(M::any(mc));
        }
    }
}
