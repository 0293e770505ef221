//! The order in which a worker does its work.
//!
//! Most of its time would go to cache misses. So a pointer that leads far from the last copied
//! object becomes an [`Edge`], and is followed once its target has been prefetched. An object whose
//! pointers may be in a buffer waits likewise. Whatever still waits when the fuel runs out goes
//! back to the work list, so an empty list means that every slot is up to date.

use super::{Evacuating, Evacuator};
use crate::{
    config::tunables::{FAR_OBJECT_OFFSETS, NEAR_BYTES},
    memory::{Bitmap, Block, BlockKind},
    object::{Scan, TypeInfo, Visitor},
    platform::WORD,
    tracing::{
        prefetch_queue::PrefetchQueue,
        scan::Scanner,
        work::{ArraySlice, Edge, Grey, WorkList},
        workers::Worker,
    },
};
use std::mem;

/// Work whose memory is on its way to the cache.
#[derive(Clone, Copy)]
enum Waiting {
    Edge(Edge),
    Object(Grey),
}

impl<const IN_CYCLE: bool> Worker for Evacuator<'_, '_, IN_CYCLE> {
    fn work(&mut self) -> &mut WorkList {
        &mut self.work
    }

    #[inline(never)]
    unsafe fn run<const PARALLEL: bool>(&mut self, fuel: usize) {
        let this = Evacuating::<IN_CYCLE, PARALLEL>::of(self);
        let mut scanned = 0;
        let mut room = PrefetchQueue::ROOM;
        let mut waiting = PrefetchQueue::new(&mut room);
        this.0.reach = NEAR_BYTES;
        // SAFETY: all that is scanned or followed here came from this worker's list, where no object has moved.
        unsafe {
            while scanned < fuel {
                if let Some(grey) = this.0.work.objects.pop() {
                    let info = grey.object().header_unchecked().info();
                    if !info.may_own_pointers() {
                        this.scan_grey(grey, info);
                        scanned += 1;
                        continue;
                    }
                    grey.object().prefetch_buffers(info);
                    scanned += waiting.exchange(Waiting::Object(grey)).map_or(0, |next| this.resume(next));
                } else if let Some(edge) = this.0.work.edges.pop() {
                    (edge.target.address() - WORD).prefetch_around(FAR_OBJECT_OFFSETS);
                    scanned += waiting.exchange(Waiting::Edge(edge)).map_or(0, |next| this.resume(next));
                } else if let Some(piece) = this.0.work.pop_piece() {
                    scanned += piece.cost();
                    this.scan_piece(piece);
                } else if !this.0.unpack_card() {
                    let Some(next) = waiting.pop() else { break };
                    scanned += this.resume(next);
                }
            }
        }
        while let Some(unfinished) = waiting.pop() {
            let put_back = match unfinished {
                Waiting::Edge(edge) => this.0.work.edges.push(edge),
                Waiting::Object(grey) => this.0.work.objects.push(grey),
            };
            // SAFETY: it came from this worker's list, and has not gone back there.
            scanned += put_back.map_or_else(|_| unsafe { this.resume(unfinished) }, |()| 0);
        }
        self.reach = usize::MAX;
        self.scanned += scanned;
    }

    fn take_scanned(&mut self) -> usize {
        mem::take(&mut self.scanned)
    }

    fn take_overflowed(&mut self) -> Option<Block> {
        self.overflow.pop()
    }

    unsafe fn rescan(&mut self, block: Block) {
        // Survivors are in no bitmap, so `push` marks those that overflow.
        let is_young = block.kind() == BlockKind::Survivor;
        let bitmap = if is_young { Bitmap::Marks } else { Bitmap::of_live(block) };
        for object in bitmap.objects(block) {
            if is_young {
                Bitmap::Marks.remove(object);
            }
            let grey = if is_young {
                Grey::young(object)
            } else if self.is_marking && !Bitmap::Marks.contains(object) {
                // This pass marks what it promotes, so this one was old already, and may be dead.
                Grey::remembered(object)
            } else {
                Grey::old(object)
            };
            // SAFETY: no other worker is running. If the object is in this one's list, it is only scanned twice.
            unsafe { Evacuating::<IN_CYCLE, false>::of(self).scan_grey(grey, object.info()) };
            self.scanned += 1;
        }
    }
}

impl<const IN_CYCLE: bool, const PARALLEL: bool> Evacuating<'_, '_, IN_CYCLE, PARALLEL> {
    /// # Safety
    /// As for [`Scanner::scan_object`].
    #[inline(always)]
    unsafe fn scan_grey(&mut self, grey: Grey, info: &'static TypeInfo) {
        self.0.is_promoting = grey.is_old();
        self.0.set_rescanned(grey.is_remembered().then(|| grey.object()));
        // SAFETY: this worker won the object, so no other scans it.
        unsafe {
            // The commonest objects are spared the test, and are counted as their cards are unpacked.
            if matches!(info.scan, Scan::Traced | Scan::Sequence) && grey.is_remembered() {
                self.rescan_object(grey.object(), info);
            } else {
                self.scan_object(grey.object(), info, grey.is_old());
            }
        }
    }

    /// # Safety
    /// As for [`Scanner::scan_slice`].
    unsafe fn scan_piece(&mut self, piece: ArraySlice) {
        self.0.is_promoting = true;
        self.0.set_rescanned(Some(piece.array));
        self.0.begin_value();
        // SAFETY: the piece was in this worker's list, so no other scans it.
        unsafe { self.scan_slice(piece) };
        // So that the copies lie in the order of the elements.
        self.0.work.edges.reverse();
    }

    /// Returns the number of objects that it scanned.
    ///
    /// # Safety
    /// The work came from this worker's list.
    #[inline(never)]
    unsafe fn resume(&mut self, work: Waiting) -> usize {
        match work {
            Waiting::Object(grey) => {
                // SAFETY: an object in this worker's list is its alone, and has not moved.
                unsafe { self.scan_grey(grey, grey.object().header_unchecked().info()) };
                1
            }
            Waiting::Edge(edge) => {
                // `shades` may be another holder's, but a young target does not consult it.
                (self.0.is_promoting, self.0.findings.holder) = (edge.is_old(), edge.holder());
                let moved = self.visit(edge.target);
                // SAFETY: nothing else uses an edge's slot until it is followed, and a visitor returns the copy.
                unsafe { edge.slot.set(moved) };
                0
            }
        }
    }
}
