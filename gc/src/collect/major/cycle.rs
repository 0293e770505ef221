//! The major cycle, which marks and sweeps the old generation.
//!
//! It goes through these phases, each for as long as the pause's [`Deadline`] allows. With none, it
//! goes through them all at once, on every worker.
//!
//! 1. **Marking** starts from all roots, and ends with [reference processing](crate::tracing::Verdict)
//!    and with shrinking the tables of weak cells and of roots.
//! 2. **Dropping** hands out the destructors of the dead.
//! 3. **Sweeping** frees empty blocks and opens the others. It waits for the destructors, as it
//!    lets their objects' room be reused.
//! 4. **Evacuating** empties the [collection set](super::collection_set) that the cycle before chose.
//!    Only slices do that. Without a deadline, a compaction of the whole heap is better.
//!
//! # Why marking in slices misses nothing
//!
//! It is an incremental-update marker whose rescanning is done by the minor collections. Whatever
//! the program changes, the next minor collection scans: a dirty card, a listed root or a young
//! object. During marking, that collection marks and queues every old object that a root, a young
//! object or a marked one points to, and marks what it promotes. So at the end of any minor
//! collection, no marked or young object points to an unmarked old one unless it is queued, and if
//! the same pause empties the queue, marking is complete. The write barrier does nothing extra, and
//! nothing is traced while the program runs.
//!
//! The marker scans the roots a page at a time. A root that it has not come to is like a queued object: it is
//! scanned later, and a pointer that the program copies out of it meanwhile lands where a minor collection looks.
//!
//! Young survivors count as alive, and so do the old keys of their weak cells. To judge those too, a
//! marking ends with no object young, except in a [`PauseKind::OldOnly`].

use super::{Deadline, collection_set::CollectionSet};
use crate::{
    collect::{Parts, verify},
    config::tunables::{BATCH_BLOCKS, BATCH_OBJECTS, MAX_ROOT_PAGE_SLOTS},
    mutator::World,
    sizing::{CollectionSetPlan, CycleSummary, Marked, PauseKind, Progress, Request},
    tracing::{MarkPass, Verdict},
};

pub(in crate::collect) struct MajorCycle {
    phase: Phase,
    marking: MarkPass,
    collection_set: CollectionSet,
    /// Whether to check a marking in slices against one in a single go.
    verifies: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Marking,
    /// An earlier slice ran out of marking, so the next one to do so may decide what is dead.
    Remarking,
    Dropping,
    Sweeping,
    Evacuating,
}

impl MajorCycle {
    pub(in crate::collect) fn new(verifies: bool) -> Self {
        let (marking, collection_set) = (MarkPass::new(), CollectionSet::default());
        Self { phase: Phase::Idle, marking, collection_set, verifies }
    }

    pub(in crate::collect) fn is_idle(&self) -> bool {
        self.phase == Phase::Idle
    }

    pub(in crate::collect) fn is_marking(&self) -> bool {
        matches!(self.phase, Phase::Marking | Phase::Remarking)
    }

    #[inline]
    pub(in crate::collect) fn progress(&self) -> Progress {
        match self.phase {
            Phase::Idle => Progress::Idle,
            Phase::Marking | Phase::Remarking => Progress::Marking { marked_bytes: self.marking.marked_bytes() },
            Phase::Dropping => Progress::Dropping,
            Phase::Sweeping => Progress::Sweeping,
            Phase::Evacuating => Progress::Evacuating,
        }
    }

    pub(in crate::collect) fn batches(&self) -> usize {
        self.collection_set.len()
    }

    pub(in crate::collect) fn verdict(&self) -> Verdict {
        self.marking.verdict()
    }

    /// For a minor collection, to pass on what it shades.
    pub(in crate::collect) fn marking(&mut self) -> &mut MarkPass {
        &mut self.marking
    }

    /// Whether a pause of this kind may find old objects dead.
    pub(in crate::collect) fn may_end_marking(&self, kind: PauseKind) -> bool {
        match kind {
            PauseKind::Full(_) | PauseKind::Finish | PauseKind::OldOnly => true,
            PauseKind::Slice(_) => self.phase == Phase::Remarking,
            // `prepare_for` makes it a full one.
            PauseKind::Compact(_) => !self.is_idle(),
            PauseKind::Minor => false,
        }
    }

    /// Whether the minor collection in a pause of this kind must leave no object young.
    pub(in crate::collect) fn needs_empty_nursery(&self, kind: PauseKind) -> bool {
        match kind {
            PauseKind::Minor | PauseKind::OldOnly => false,
            PauseKind::Slice(_) => matches!(self.phase, Phase::Remarking | Phase::Evacuating),
            PauseKind::Full(_) | PauseKind::Finish | PauseKind::Compact(_) => true,
        }
    }

    /// Makes the cycle suit the request, or the request suit the cycle.
    pub(in crate::collect) fn prepare_for(&mut self, request: Request, parts: &mut Parts) -> Request {
        let kind = match request.kind {
            // Another thread has started a cycle since the one that this was to follow.
            PauseKind::Compact(goal) if !self.is_idle() => PauseKind::Full(Some(goal)),
            kind => kind,
        };
        if matches!(kind, PauseKind::Full(_) | PauseKind::OldOnly | PauseKind::Compact(_)) {
            self.abandon(parts);
        }
        kind.because(request.cause)
    }

    /// Leaves the old generation as a new cycle expects it: unmarked, with the destructors of all
    /// undropped objects listed, and no hole open in which one of them may lie.
    pub(in crate::collect) fn abandon(&mut self, parts: &mut Parts) {
        if self.is_marking() {
            self.marking.reset();
            parts.spaces.clear_marks();
        }
        // SAFETY: any of the dead that are still listed are in closed blocks below, and the new cycle,
        // or the heap's end, hands them out before the vacated blocks are freed.
        unsafe { parts.spaces.sweep(usize::MAX) };
        if self.phase == Phase::Dropping {
            parts.tracked.destructors.stop_judging();
            parts.spaces.old.close_all();
        }
        self.collection_set.give_up(parts);
        self.phase = Phase::Idle;
    }

    /// Starts a cycle if there is none, and works on it until the deadline, taking at least one step.
    /// This pause's minor collection has done what [`MajorCycle::needs_empty_nursery`] said. Copies
    /// take the heap to at most `ceiling`. It `has_unlisted` [objects](crate::collect::pretenure#unlisted-objects) if
    /// the heap pretenures.
    pub(in crate::collect) fn advance(
        &mut self,
        world: &World<'_>,
        parts: &mut Parts,
        deadline: &Deadline,
        ceiling: usize,
        has_unlisted: bool,
    ) -> CycleSummary {
        let (mut summary, first_phase) = (CycleSummary::default(), self.phase);
        let is_slice = deadline.slice().is_some();
        if self.is_idle() {
            summary.has_started = true;
            self.start(world, parts, is_slice);
        }
        loop {
            self.phase = match self.phase {
                Phase::Idle => return CycleSummary { has_ended: true, ..summary },
                Phase::Marking | Phase::Remarking => {
                    let is_nursery_empty = first_phase == Phase::Remarking;
                    if !is_slice
                        || self.mark_in_slice(world, parts, deadline, is_nursery_empty, has_unlisted, &mut summary)
                    {
                        summary.marked = Some(self.end_marking(world, parts, first_phase != Phase::Idle));
                    }
                    summary.roots = self.marking.take_roots();
                    if summary.marked.is_none() {
                        return summary;
                    }
                    Phase::Dropping
                }
                Phase::Dropping => self.drop_some(parts, deadline),
                Phase::Sweeping => {
                    // SAFETY: dropping has handed out all the dead, and no pass fills a hole before the next pause.
                    let is_swept = unsafe { parts.spaces.sweep(deadline.step(BATCH_BLOCKS)) };
                    if is_swept { Phase::Evacuating } else { Phase::Sweeping }
                }
                Phase::Evacuating if !is_slice || self.collection_set.len() == 0 => {
                    self.collection_set.give_up(parts);
                    Phase::Idle
                }
                // The dead are not dropped yet, and objects may be young.
                Phase::Evacuating if first_phase != Phase::Evacuating => return summary,
                Phase::Evacuating => {
                    // SAFETY: an earlier pause ended the sweep, and this one's minor collection left no object young.
                    let moved = unsafe { self.collection_set.evacuate_batch(world, parts, deadline, ceiling) };
                    (summary.bytes_moved, summary.has_freed_by_evacuating) = (moved.bytes, moved.freed_bytes > 0);
                    if self.collection_set.len() > 0 {
                        return summary;
                    }
                    Phase::Idle
                }
            };
            if !self.is_idle() && deadline.has_passed(parts.tracked.destructors.dead_count()) {
                return summary;
            }
        }
    }

    /// Starts a cycle that this pause's minor collection takes part in, and that may therefore end with young objects.
    /// Returns the number of roots.
    pub(in crate::collect) fn start_before_minor(&mut self, world: &World<'_>, parts: &mut Parts) -> usize {
        assert!(self.is_idle());
        self.start(world, parts, true);
        self.marking.scan_roots(world);
        self.marking.take_roots()
    }

    fn start(&mut self, world: &World<'_>, parts: &mut Parts, is_in_slices: bool) {
        self.phase = Phase::Marking;
        let is_refresh = parts.remembered.off_heap().lock().start_marking();
        self.marking.start(world, parts.tracked.pins.old(), is_in_slices, is_refresh);
    }

    /// Returns whether the marking can end in this pause.
    fn mark_in_slice(
        &mut self,
        world: &World<'_>,
        parts: &mut Parts,
        deadline: &Deadline,
        is_nursery_empty: bool,
        has_unlisted: bool,
        summary: &mut CycleSummary,
    ) -> bool {
        loop {
            if !self.mark_until(world, parts, deadline, summary) {
                return false;
            }
            self.phase = Phase::Remarking;
            if !is_nursery_empty {
                return false;
            }
            // Processing references in slices counts on new objects being marked, and unlisted ones are not.
            if has_unlisted {
                return true;
            }
            if !self.marking.decide(world, &mut parts.workers) {
                break;
            }
            // Objects may stay young until that work is done.
            self.phase = Phase::Marking;
        }
        // SAFETY: the marking has just found no more work.
        while !unsafe { self.marking.shrink_weak_tables(world, deadline.step(BATCH_OBJECTS)) }
            || !world.shrink_root_tables(deadline.step(MAX_ROOT_PAGE_SLOTS))
        {
            if deadline.has_passed(parts.tracked.destructors.dead_count()) {
                return false;
            }
        }
        true
    }

    /// Returns whether it ran out of work.
    fn mark_until(
        &mut self,
        world: &World<'_>,
        parts: &mut Parts,
        deadline: &Deadline,
        summary: &mut CycleSummary,
    ) -> bool {
        let (before, dead) = (self.marking.marked_bytes(), parts.tracked.destructors.dead_count());
        while !self.marking.is_drained() {
            self.marking.step(world, &mut parts.workers, deadline.step(BATCH_OBJECTS));
            if deadline.has_passed(dead) {
                break;
            }
        }
        parts.remembered.record(self.marking.take_findings());
        summary.marked_in_whole_slice = self.marking.is_tracing().then(|| self.marking.marked_bytes() - before);
        self.marking.is_drained()
    }

    fn end_marking(&mut self, world: &World<'_>, parts: &mut Parts, was_in_slices: bool) -> Marked {
        let has_young = !parts.spaces.nursery.aged().is_empty();
        // Only a minor collection during the marking has marked what its survivors point to.
        assert!(parts.spaces.nursery.eden().is_empty() && (was_in_slices || !has_young));
        let (marked, findings) = self.marking.complete(world, &mut parts.workers, has_young);
        if self.verifies && was_in_slices {
            (verify::checks().check_marks)(world);
        }
        parts.remembered.record(findings);
        parts.remembered.follow_marking(parts.spaces.store.heap());
        parts.tracked.follow_marking();
        world.shrink_root_tables(usize::MAX);
        // SAFETY: the marking started from all roots and pins, and is complete: see the module's comment.
        unsafe { parts.spaces.start_sweeping() };
        marked
    }

    fn drop_some(&mut self, parts: &mut Parts, deadline: &Deadline) -> Phase {
        let note_alive = |first, objects: &[_]| self.collection_set.note_destructors(first, objects);
        let is_done = parts.tracked.destructors.judge_old(deadline.step(BATCH_OBJECTS), note_alive);
        if is_done { Phase::Sweeping } else { Phase::Dropping }
    }

    /// Sets blocks aside for the next cycle to empty, at the end of one in slices.
    pub(in crate::collect) fn choose_collection_set(&mut self, parts: &mut Parts, plan: CollectionSetPlan) {
        assert!(self.is_idle());
        self.collection_set.choose(parts, plan);
    }
}
