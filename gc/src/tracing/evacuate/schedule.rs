//! The order in which a worker does its work, which is also the order of the copies.
//!
//! # Copy order
//!
//! Scanning an object copies nothing. It lists an [`Edge`] for each young target, and the worker follows one, and all
//! that it leads to, before the next. The lowest address goes first, as that child was most likely made first. So a
//! tree comes out with each parent before its children, and those in the order in which they were built, which is
//! how programs walk it. A thief takes whole edges, so each worker's share stays together too.
//!
//! Children that all lie just before their parent go youngest first. In a list that grows at its head, the oldest is
//! the rest of the list, and every item would otherwise wait for the end of it.
//!
//! # Prefetching
//!
//! Prefetching must not change that order. The edges of cards, arrays and wide objects lead anywhere, so they are
//! listed in batches, and each is prefetched as the top of the list comes near it.

use super::{Evacuating, Evacuator, General};
use crate::{
    config::tunables::{BATCH_EDGES, FAR_OBJECT_OFFSETS, NEAR_BYTES, PREFETCH_DISTANCE, SORTED_EDGES},
    memory::{Bitmap, Block, BlockKind},
    object::{Object, Scan, TypeInfo},
    platform::WORD,
    tracing::{
        prefetch_queue::PrefetchQueue,
        scan::Scanner,
        work::{ArraySlice, Edge, Grey, WorkList},
        workers::{HAS_THREADS, Worker},
    },
};
use std::mem;

impl Worker for Evacuator<'_, '_> {
    fn work(&mut self) -> &mut WorkList {
        &mut self.work
    }

    unsafe fn run(&mut self, fuel: usize, is_parallel: bool) {
        let mut scanned = 0;
        (self.lists_edges, self.is_parallel) = (true, is_parallel);
        // SAFETY: all that is scanned or followed here came from this worker's list.
        unsafe {
            while scanned < fuel && !self.work.is_empty() {
                if self.work.edges.len() == 0 {
                    scanned += match self.is_in_cycle {
                        false => Evacuating::<false, true>::of(self).list_edges(fuel - scanned),
                        true => General::of(self).list_edges(fuel - scanned),
                    };
                }
                let left = fuel.saturating_sub(scanned);
                scanned += match (self.is_in_cycle, is_parallel) {
                    (false, false) => Evacuating::<false, false>::of(self).follow_edges(left),
                    (false, true) if HAS_THREADS => Evacuating::<false, true>::of(self).follow_edges(left),
                    _ => General::of(self).follow_edges(left),
                };
            }
        }
        (self.lists_edges, self.is_parallel) = (false, false);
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
            unsafe { General::of(self).scan_overflowed(grey) };
            self.scanned += 1;
        }
    }
}

impl<const IN_CYCLE: bool, const PARALLEL: bool> Evacuating<'_, '_, IN_CYCLE, PARALLEL> {
    /// Copies depth first, until no edge is left or it has scanned `fuel` objects. Returns how many it did.
    ///
    /// # Safety
    /// As for [`Worker::run`].
    #[inline(never)]
    unsafe fn follow_edges(&mut self, fuel: usize) -> usize {
        let mut left = fuel;
        let mut unfetched = Unfetched::all(self.0.work.edges.as_mut_slice());
        while left > 0 {
            unfetched.prefetch_near_top(self.0.work.edges.as_mut_slice());
            if self.0.work.edges.len() == 0 {
                break;
            }
            // Matching on the `Option` can compile to a second test, of whether the edge's target is null.
            // SAFETY: the list is not empty.
            let edge = unsafe { self.0.work.edges.pop().unwrap_unchecked() };
            let first_new = self.0.work.edges.len();
            (self.0.is_promoting, self.0.findings.holder) = (edge.is_old(), edge.holder());
            let (copy, grey) = self.evacuate(edge.target, edge.is_aged());
            // SAFETY: that is the target or its copy.
            unsafe { edge.slot.set(copy) };
            let Some(grey) = grey else { continue };
            self.0.is_promoting = grey.is_old();
            if IN_CYCLE {
                self.0.set_rescanned(None);
            }
            // SAFETY: this worker has just made the copy, so no other scans it.
            unsafe { self.scan_object(copy, copy.header_unchecked().info(), grey.is_old()) };
            self.0.previous = Some(edge.target);
            left -= 1;
            let edges = self.0.work.edges.as_mut_slice();
            if edges.len() > first_new + 1 {
                order(&mut edges[first_new..], edge.target);
                if edges.len() > first_new + SORTED_EDGES {
                    unfetched = Unfetched::all(edges);
                }
            }
        }
        fuel - left
    }

    /// Scans listed objects, arrays and cards, until they have given a batch of edges or it has scanned about
    /// `fuel` objects. Returns how many it did.
    ///
    /// # Safety
    /// As for [`Worker::run`].
    #[inline(never)]
    unsafe fn list_edges(&mut self, fuel: usize) -> usize {
        let (mut scanned, mut room) = (0, PrefetchQueue::ROOM);
        let mut with_buffers = PrefetchQueue::new(&mut room);
        // SAFETY: all that is scanned here came from this worker's list, where no object has moved.
        unsafe {
            loop {
                let wants_more = scanned < fuel && self.0.work.edges.len() < BATCH_EDGES;
                let grey = if wants_more && let Some(grey) = self.0.work.objects.pop() {
                    scanned += 1;
                    let info = grey.object().header_unchecked().info();
                    if info.may_own_pointers() {
                        grey.object().prefetch_buffers(info);
                        let Some(oldest) = with_buffers.exchange(grey) else { continue };
                        oldest
                    } else {
                        grey
                    }
                } else if wants_more && let Some(piece) = self.0.work.pop_piece() {
                    scanned += piece.cost();
                    self.general().scan_piece(piece);
                    continue;
                } else if wants_more && self.0.unpack_card() {
                    continue;
                } else {
                    let Some(oldest) = with_buffers.pop() else { break };
                    oldest
                };
                self.scan_grey(grey, grey.object().header_unchecked().info());
            }
        }
        // So that the copies lie in the order of the elements and fields.
        self.0.work.edges.as_mut_slice().reverse();
        scanned
    }

    /// # Safety
    /// As for [`Scanner::scan_object`].
    #[inline(always)]
    unsafe fn scan_grey(&mut self, grey: Grey, info: &'static TypeInfo) {
        // SAFETY: this worker won the object, so no other scans it.
        unsafe {
            if self.begin_grey(grey, info) {
                self.general().rescan_object(grey.object(), info);
            } else {
                self.scan_object(grey.object(), info, grey.is_old());
            }
        }
    }

    /// Comes before scanning `grey`, and returns whether that is a rescan which is to be measured.
    #[inline(always)]
    fn begin_grey(&mut self, grey: Grey, info: &TypeInfo) -> bool {
        self.0.is_promoting = grey.is_old();
        if IN_CYCLE {
            self.0.set_rescanned(grey.is_remembered().then(|| grey.object()));
        }
        // The commonest objects are spared that, and are counted as their cards are unpacked.
        matches!(info.scan, Scan::Traced | Scan::Sequence) && grey.is_remembered()
    }
}

impl General<'_, '_> {
    /// Like [`Self::scan_grey`], in little code.
    ///
    /// # Safety
    /// As for [`Scanner::scan_object`].
    unsafe fn scan_overflowed(&mut self, grey: Grey) {
        let (object, info) = (grey.object(), grey.object().info());
        // SAFETY: no other worker is running.
        unsafe {
            if self.begin_grey(grey, info) {
                self.rescan_object(object, info)
            } else {
                self.scan_out_of_line(object, info, grey.is_old())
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
    }
}

/// The edges at the bottom of a list that are yet to be prefetched.
struct Unfetched {
    /// Their number plus [`PREFETCH_DISTANCE`], or zero if there are none, so that one comparison tells when one is due.
    due_below: usize,
}

impl Unfetched {
    #[inline(always)]
    fn first(count: usize) -> Self {
        Self { due_below: if count == 0 { 0 } else { count + PREFETCH_DISTANCE } }
    }

    #[inline(always)]
    fn all(edges: &[Edge]) -> Self {
        Self::first(edges.len())
    }

    #[inline(always)]
    fn prefetch_near_top(&mut self, edges: &[Edge]) {
        while edges.len() < self.due_below {
            let index = self.due_below - PREFETCH_DISTANCE - 1;
            (edges[index].target.address() - WORD).prefetch_around(FAR_OBJECT_OFFSETS);
            *self = Self::first(index);
        }
    }
}

/// Puts the edges of the object that was at `source` in [order](self#copy-order), with the first one last.
#[inline(always)]
fn order(edges: &mut [Edge], source: Object) {
    let [first, last] = edges else { return order_many(edges, source) };
    if (first.target < last.target) != (is_just_before(first, source) && is_just_before(last, source)) {
        mem::swap(first, last);
    }
}

#[inline(never)]
fn order_many(edges: &mut [Edge], source: Object) {
    // Children are nearly always made in turn, so this leaves little to sort.
    if edges.first().map(|edge| edge.target) < edges.last().map(|edge| edge.target) {
        edges.reverse();
    }
    if edges.len() <= SORTED_EDGES {
        for sorted in 1..edges.len() {
            let mut place = sorted;
            while place > 0 && edges[place - 1].target < edges[place].target {
                edges.swap(place - 1, place);
                place -= 1;
            }
        }
        if edges.iter().all(|edge| is_just_before(edge, source)) {
            edges.reverse();
        }
    }
}

#[inline(always)]
fn is_just_before(edge: &Edge, source: Object) -> bool {
    source.address().0.wrapping_sub(edge.target.address().0) <= NEAR_BYTES
}
