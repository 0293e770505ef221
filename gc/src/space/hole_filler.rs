//! Feeding a thread's TLAB with the holes of old blocks, while the heap [pretenures](crate::collect::pretenure).
//!
//! Small objects take the holes in order. A medium one that does not fit in the TLAB looks further
//! ahead, and puts the holes that it passes in *bins*, by size. Objects of any size try the bins first,
//! from the smallest that will do, so the big holes are left for the big objects.

use super::{Bump, holes::Holes};
use crate::{
    config::tunables::{MAX_BINNED_HOLES, MEDIUM_OBJECT_BYTES, MIN_HOLE_BYTES},
    memory::{BLOCK_BYTES, Block},
    object::Shape,
    platform::{
        Address,
        fallible::{TryPush, try_repeat},
    },
};
use std::mem;

/// One thread's place among the holes. The default has none.
#[derive(Default)]
pub(crate) struct HoleFiller {
    holes: Option<Holes>,
    bins: Bins,
    /// Where the TLAB was when a medium object last did not fit in it.
    stuck_at: Address,
    /// The room that it has given out, less what it took back unused, since the nursery last heard.
    unreported: isize,
}

impl HoleFiller {
    /// Returns the payload address for a small object that does not fit in `tlab`, which it may move to another hole.
    #[inline]
    pub(crate) fn take(&mut self, shape: Shape, tlab: &mut Bump) -> Option<Address> {
        loop {
            let mut hole = match self.bins.take(shape) {
                Some(hole) => hole,
                None if self.bins.is_full() => return None,
                None => self.holes.as_mut()?.next()?,
            };
            let room = hole.room();
            if let Some(payload) = hole.take(shape) {
                self.unreported += room as isize;
                self.keep_rest(hole, shape, tlab);
                return Some(payload);
            }
            self.bins.add(hole);
        }
    }

    /// Takes what an object of this shape has left of a hole or of a new block.
    #[inline]
    pub(super) fn keep_rest(&mut self, mut rest: Bump, shape: Shape, tlab: &mut Bump) {
        // A TLAB that no object has used since the last medium one is of no use to this program.
        if shape.padded_bytes() < MEDIUM_OBJECT_BYTES || mem::replace(&mut self.stuck_at, tlab.cursor) == tlab.cursor {
            mem::swap(tlab, &mut rest);
        }
        self.unreported -= rest.room() as isize;
        self.bins.add(rest);
    }

    /// Whether it has come to the end of its block, and could use another.
    pub(super) fn wants_block(&self) -> bool {
        !self.bins.is_full()
    }

    /// # Safety
    /// The block is an open one that this filler has to itself until the next pause, which it does not outlast.
    pub(super) unsafe fn enter(&mut self, block: Block) {
        self.holes = Some(Holes::of(block));
    }

    pub(super) fn take_unreported(&mut self) -> isize {
        mem::take(&mut self.unreported)
    }

    /// By how much the nursery's count of allocated bytes is too high, on account of this thread.
    pub(crate) fn unused_bytes(&self, tlab: Bump) -> isize {
        tlab.room() as isize - self.unreported
    }
}

/// Holes by size, with four bins for each power of two.
#[derive(Default)]
struct Bins {
    bins: Vec<Vec<Bump>>,
    /// One bit for each bin that has a hole.
    in_use: u64,
    len: usize,
}

const fn bin_of(bytes: usize) -> usize {
    4 * bytes.ilog2() as usize + (bytes >> (bytes.ilog2() - 2) & 3) - 4 * MIN_HOLE_BYTES.ilog2() as usize
}

const BINS: usize = bin_of(BLOCK_BYTES) + 1;

impl Bins {
    fn is_full(&self) -> bool {
        self.len >= MAX_BINNED_HOLES
    }

    /// A hole that is tiny, or for which there is no memory here, stays unused until the next sweep.
    #[inline(never)]
    fn add(&mut self, hole: Bump) {
        if hole.room() < MIN_HOLE_BYTES {
            return;
        }
        if self.bins.is_empty() {
            let Ok(bins) = try_repeat(BINS, Vec::new) else { return };
            self.bins = bins;
        }
        let bin = bin_of(hole.room());
        if self.bins[bin].try_push(hole).is_ok() {
            (self.in_use, self.len) = (self.in_use | 1 << bin, self.len + 1);
        }
    }

    /// A hole that has room for `shape`, and not much more if that can be had.
    #[inline]
    fn take(&mut self, shape: Shape) -> Option<Bump> {
        if self.in_use == 0 {
            return None;
        }
        let bytes = shape.padded_bytes();
        let own = bin_of(bytes.max(MIN_HOLE_BYTES));
        let fits_own = self.bins[own].last().is_some_and(|hole| hole.room() >= bytes);
        let bin = (self.in_use & u64::MAX << (own + usize::from(!fits_own))).trailing_zeros() as usize;
        let holes = self.bins.get_mut(bin)?;
        self.in_use &= !(u64::from(holes.len() == 1) << bin);
        self.len -= 1;
        holes.pop()
    }
}
