//! Pretenuring: making objects in the old generation, while most of them would be promoted anyway.
//!
//! The threads then fill the old blocks' holes, and new blocks after those. Nothing is copied, the
//! barrier is off, and each pause is one whole marking. Every marking ends this, and the
//! [sizer](crate::sizing::Sizer::plan_pretenuring) may then start it again.
//!
//! # Unlisted objects
//!
//! A pretenured object is *unlisted*: it is not in the start bitmap, so no card and no block leads to
//! it. Only a marking can find it, from the roots, and the sweep then lists it. Until then no object
//! is copied, as a pointer to it could be in an unlisted one. So each pause first makes every young
//! block old as it is, and its objects are unlisted too. Each hole is filled once, since a block is not
//! opened again before the sweep.
//!
//! A marking in slices can end it as well, for a program that offers idle time. That turns the barrier
//! on first. Its minor collections find nothing young, and are left with rescanning the marked objects
//! that have changed, which are listed just before.

use super::{Collector, Parts, strays::Exposure};
use crate::{
    config::tunables::PRETENURING_SAMPLES,
    memory::{Bitmap, Block},
    mutator::World,
    platform::Address,
    sizing::{CycleSummary, PauseKind, Request, Sample},
};
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Pretenuring {
    /// Unset while the holes have dead objects that are yet to be dropped, or a marking is under way.
    pub(super) fills_holes: bool,
    /// The first objects of the latest blocks. Their fate says what a nursery would have kept.
    samples: VecDeque<(Block, Address)>,
}

impl Pretenuring {
    /// A marking has just ended.
    fn take_sample(&mut self) -> Sample {
        let objects = self.samples.len();
        let is_alive = |&(block, payload): &_| Bitmap::of_live(block).has_object_at(block, payload);
        Sample { objects, alive: self.samples.drain(..).filter(is_alive).count() }
    }
}

impl Collector {
    /// Notes an object for which a thread has needed another block.
    pub(super) fn note_pretenured(&mut self, payload: Address) {
        let samples = &mut self.pretenuring.samples;
        if samples.len() == PRETENURING_SAMPLES {
            samples.pop_front();
        }
        if samples.len() < samples.capacity() {
            samples.extend(Block::find(payload, self.parts.spaces.store.heap()).map(|block| (block, payload)));
        }
        if self.major.is_idle() {
            self.sizer.note_time(self.now());
        }
    }

    /// Starts a pause of this kind, while the heap pretenures. A marking starts in it, unless one is under way.
    pub(super) fn make_all_old(&mut self, world: &World<'_>, kind: PauseKind) {
        let Parts { spaces, remembered, tracked, .. } = &mut self.parts;
        self.pretenuring.fills_holes = false;
        spaces.nursery.close(world.retire_tlabs(), usize::MAX);
        // SAFETY: pretenuring is on until a marking ends, and nothing is copied or swept before that.
        unsafe { spaces.promote_unlisted() };
        tracked.promote_all(world);
        self.sizer.note_pretenured();
        remembered.drain_logs(world);
        if !self.major.is_idle() {
            return remembered.list_marked(spaces);
        }
        tracked.pins.promote_all();
        world.scan_listed_roots(|_| false);
        if matches!(kind, PauseKind::Slice(_)) {
            remembered.resume(spaces);
        }
    }

    /// Ends a pause, by stopping or starting pretenuring if that is possible and wanted.
    pub(super) fn decide_on_pretenuring(
        &mut self,
        world: &World<'_>,
        request: Request,
        cycle: &CycleSummary,
        exposure: Exposure,
    ) {
        if self.sizer.is_pretenuring() && cycle.marked.is_none() {
            return;
        }
        let sample = self.sizer.is_pretenuring().then(|| self.pretenuring.take_sample());
        let is_on = self.sizer.plan_pretenuring(request, cycle, sample, exposure != Exposure::None, &self.readings());
        let Parts { spaces, remembered, .. } = &mut self.parts;
        if is_on {
            assert!(self.major.is_idle(), "a cycle needs the barrier");
            // Without samples, it only stops at the next marking.
            _ = self.pretenuring.samples.try_reserve_exact(PRETENURING_SAMPLES);
            remembered.suspend(world, spaces);
        } else if sample.is_some() {
            self.pretenuring = Pretenuring::default();
            remembered.resume(spaces);
        }
    }

    /// # Safety
    /// The destructors that the last pause handed out have run.
    pub(super) unsafe fn open_holes_to_threads(&mut self) {
        self.pretenuring.fills_holes = self.sizer.is_pretenuring() && self.major.is_idle();
    }
}
