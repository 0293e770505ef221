//! A set of free extents, in segregated free lists with boundary tags.
//!
//! The tags and the links are in the descriptors of each extent's first and last blocks, so the set
//! needs no memory of its own. A free block is in no other list, which leaves its links unused.

use super::{BLOCK_BYTES, Block, Extent, HeapId};
use crate::platform::{
    Address,
    per_process::PerProcess,
    sync::{Mutex, MutexGuard},
};
use std::{
    iter,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// Each size up to this many blocks, which is a chunk, has a bin of its own. Each further bin doubles.
const EXACT_BINS: usize = 64;
const BINS: usize = EXACT_BINS + 16;

const NEXT: usize = 0;
const PREVIOUS: usize = 1;

/// Free extents, with neighbours merged. An extent never spans two mappings, even if they touch.
pub(super) struct FreeExtents {
    /// What its tags say. Another set's extents can lie next to its own.
    owner: HeapId,
    bins: [Option<Block>; BINS],
    /// One bit for each bin that is not empty.
    filled: u128,
    bytes: usize,
}

/// Locks a set that all of the process's heaps use.
pub(super) fn lock_shared(set: &PerProcess<Mutex<FreeExtents>>) -> MutexGuard<'_, FreeExtents> {
    set.get_or_init(|| Mutex::new(FreeExtents::new(HeapId::unique()))).lock()
}

fn bin_of(bytes: usize) -> usize {
    match bytes / BLOCK_BYTES - 1 {
        exact @ ..EXACT_BINS => exact,
        more => (EXACT_BINS + (more / EXACT_BINS).ilog2() as usize).min(BINS - 1),
    }
}

fn link(block: Block, direction: usize) -> &'static AtomicUsize {
    &block.descriptor().links[direction]
}

fn follow(block: Block, direction: usize) -> Option<Block> {
    let address = link(block, direction).load(Relaxed);
    // SAFETY: in a free extent, `point` has stored zero or the address of a block.
    (address != 0).then(|| unsafe { Block::containing(Address(address)) })
}

fn point(block: Block, direction: usize, to: Option<Block>) {
    link(block, direction).store(to.map_or(0, |to| to.start().0), Relaxed);
}

impl FreeExtents {
    pub(super) fn new(owner: HeapId) -> Self {
        Self { owner, bins: [None; BINS], filled: 0, bytes: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Extent> {
        (0..BINS).flat_map(|bin| self.in_bin(bin))
    }

    fn in_bin(&self, bin: usize) -> impl Iterator<Item = Extent> + use<> {
        iter::successors(self.bins[bin], |&block| follow(block, NEXT)).map(Extent::starting_with)
    }

    /// Adds `extent`, and returns it as merged with its neighbours.
    pub(super) fn insert(&mut self, mut extent: Extent) -> Extent {
        let (before, after) = extent.neighbours();
        if let Some(bytes) = self.free_bytes_at(before) {
            extent = extent.widened(bytes, 0);
            self.remove(extent.split_at(bytes).0);
        }
        if let Some(bytes) = self.free_bytes_at(after) {
            extent = extent.widened(0, bytes);
            self.remove(extent.split_at(extent.bytes() - bytes).1);
        }
        self.add(extent);
        extent
    }

    /// The size of this set's extent that starts or ends with `edge`.
    fn free_bytes_at(&self, edge: Option<Block>) -> Option<usize> {
        let descriptor = edge?.descriptor();
        (descriptor.free_in.load(Relaxed) == self.owner.get()).then(|| descriptor.extent_bytes.load(Relaxed))
    }

    fn add(&mut self, extent: Extent) {
        let (bin, first) = (bin_of(extent.bytes()), extent.first());
        for edge in [first, extent.last()] {
            edge.descriptor().free_in.store(self.owner.get(), Relaxed);
            edge.descriptor().extent_bytes.store(extent.bytes(), Relaxed);
        }
        let next = self.bins[bin].replace(first);
        point(first, NEXT, next);
        next.inspect(|&next| point(next, PREVIOUS, Some(first)));
        self.filled |= 1 << bin;
        self.bytes += extent.bytes();
    }

    /// Removes an extent that is in the set just as given.
    pub(super) fn remove(&mut self, extent: Extent) {
        let (bin, first) = (bin_of(extent.bytes()), extent.first());
        assert!(self.free_bytes_at(Some(first)) == Some(extent.bytes()));
        let (previous, next) = (follow(first, PREVIOUS), follow(first, NEXT));
        match previous {
            Some(previous) => point(previous, NEXT, next),
            None => self.bins[bin] = next,
        }
        next.inspect(|&next| point(next, PREVIOUS, previous));
        if self.bins[bin].is_none() {
            self.filled &= !(1 << bin);
        }
        [NEXT, PREVIOUS].into_iter().for_each(|direction| point(first, direction, None));
        [first, extent.last()].into_iter().for_each(|edge| edge.descriptor().free_in.store(0, Relaxed));
        self.bytes -= extent.bytes();
    }

    /// Takes up to `most` bytes from about the smallest extent that has `least`.
    pub(super) fn take(&mut self, least: usize, most: usize) -> Option<Extent> {
        let bin = bin_of(least);
        let in_bigger_bin = || {
            let bigger = self.filled >> bin >> 1;
            (bigger != 0).then(|| self.in_bin(bin + 1 + bigger.trailing_zeros() as usize).next())?
        };
        let extent = self.in_bin(bin).find(|extent| extent.bytes() >= least).or_else(in_bigger_bin)?;
        Some(self.take_from(extent, most))
    }

    /// Takes up to `most` bytes from about the biggest extent.
    pub(super) fn take_biggest(&mut self, most: usize) -> Option<Extent> {
        let extent = self.in_bin(self.filled.checked_ilog2()? as usize).next()?;
        Some(self.take_from(extent, most))
    }

    #[inline(never)]
    fn take_from(&mut self, extent: Extent, most: usize) -> Extent {
        self.remove(extent);
        let (taken, rest) = extent.split_at(most.min(extent.bytes()));
        if rest.bytes() != 0 {
            self.add(rest);
        }
        taken
    }
}
