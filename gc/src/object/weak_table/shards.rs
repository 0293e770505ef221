//! Splitting a big table, so that no pause has to deal with all its slots.
//!
//! A pause scans all of an array that is new or has been purged, and spills one in a single step. So a table that
//! would need a big array splits into *shards*, and keeps no slots itself. A shard is a table in an object
//! of its own, which grows, shrinks and splits alone. If it has spilled, it moves back when it next gains an entry.
//! A marking merges shards again once they are nearly all empty.
//!
//! Entries still point to the whole table, and their hashes lead down from there.

use super::{MIN_SLOTS, SPARSE_MULTIPLE, WeakSlot, WeakTable, slots_for};
use crate::{
    object::Object,
    platform::{
        fallible::{Refused, try_repeat},
        hash::GOLDEN_RATIO,
    },
};
use std::mem;

/// A hash on its way down. Each level mixes it again, as all that reach one shard are alike in the bits used so far.
#[derive(Clone, Copy)]
struct Route(u64);

impl Route {
    #[inline]
    fn next_index(&mut self, count: usize) -> usize {
        const ONE: u64 = 1 << 16;
        self.0 = (self.0 ^ self.0 >> 32).wrapping_mul(GOLDEN_RATIO).rotate_left(16);
        let fraction = self.0.wrapping_mul(GOLDEN_RATIO) >> 48;
        // The first shard gets up to twice the share of the last. Equal ones would all grow between the same two pauses.
        (fraction * (2 * ONE + fraction) * count as u64 / (3 * ONE * ONE)) as usize
    }
}

#[inline]
fn table_in(shard: Object) -> *mut WeakTable {
    shard.address().as_ptr()
}

impl WeakTable {
    /// The shard that has the slots for `hash`, of a table that has split, and how deep it lies.
    #[inline(never)]
    fn descend(&self, hash: u64) -> (*mut Self, usize) {
        let (mut shards, mut route, mut depth) = (&self.shards, Route(hash), 0);
        loop {
            let shard = table_in(shards[route.next_index(shards.len())]);
            // SAFETY: a shard holds a table, `trace` follows it, and it is borrowed with the one above it.
            (shards, depth) = (unsafe { &(*shard).shards }, depth + 1);
            if shards.is_empty() {
                return (shard, depth);
            }
        }
    }

    /// The table that has the slots for `hash`: this one, unless it has split.
    #[inline]
    pub(crate) fn shard(&self, hash: u64) -> &Self {
        // SAFETY: a shard holds a table, `trace` follows it, and it is borrowed with the one above it.
        if self.shards.is_empty() { self } else { unsafe { &*self.descend(hash).0 } }
    }

    #[inline]
    pub(crate) fn shard_mut(&mut self, hash: u64) -> &mut Self {
        // SAFETY: as in `shard`, and only one table lists it.
        if self.shards.is_empty() { self } else { unsafe { &mut *self.descend(hash).0 } }
    }

    /// Passes on each table that has slots.
    pub(crate) fn for_each_shard<'a>(&'a self, body: &mut impl FnMut(&'a Self)) {
        if self.shards.is_empty() {
            return body(self);
        }
        // SAFETY: as in `shard`.
        self.shards.iter().for_each(|&shard| unsafe { &*table_in(shard) }.for_each_shard(body));
    }

    pub(crate) fn for_each_shard_mut(&mut self, body: &mut impl FnMut(&mut Self)) {
        if self.shards.is_empty() {
            return body(self);
        }
        // SAFETY: as in `shard_mut`.
        self.shards.iter().for_each(|&shard| unsafe { &mut *table_in(shard) }.for_each_shard_mut(body));
    }

    /// The slots that each would need if the shard for `hash` split into `count`. It refuses if one would get all the
    /// entries, as it does when they have the same hash.
    pub(crate) fn plan_split(&self, hash: u64, count: usize) -> Result<impl Iterator<Item = usize> + use<>, Refused> {
        let (shard, depth) = (self.shard(hash), if self.shards.is_empty() { 0 } else { self.descend(hash).1 });
        let mut lens = try_repeat(count, || 0)?;
        shard.slots().iter().filter_map(WeakSlot::cell).for_each(|cell| lens[index_at(depth, cell.hash, count)] += 1);
        if lens.contains(&shard.len) { Err(Refused) } else { Ok(lens.into_iter().map(slots_for)) }
    }

    /// Splits the shard for `hash`.
    ///
    /// # Safety
    /// `shards` are new empty tables, with new arrays of the [planned](Self::plan_split) lengths. The barrier has run
    /// for the shard that splits.
    pub(crate) unsafe fn split(&mut self, hash: u64, shards: Vec<Object>) {
        let shard = self.shard_mut(hash);
        let emptied = Self { array: shard.array.take(), spilled: mem::take(&mut shard.spilled), ..Self::default() };
        (shard.shards, shard.len, shard.occupied, shard.peak) = (shards, 0, 0, 0);
        for cell in emptied.slots().iter().filter_map(WeakSlot::take) {
            // SAFETY: its new shard has room, in slots that are young, and the entry has just left its slot.
            unsafe { self.shard_mut(cell.hash).put(cell, |_| ()) };
        }
    }

    /// The entries in its shards, if there are no more than shards, and those have not kept room for others.
    pub(super) fn len_if_shards_are_sparse(&self) -> Option<usize> {
        let (mut count, mut len, mut slots) = (0, 0, 0);
        self.for_each_shard(&mut |shard| {
            (count, len, slots) = (count + 1, len + shard.len, slots + shard.slots().len())
        });
        (len <= count && slots < count * SPARSE_MULTIPLE * MIN_SLOTS).then_some(len)
    }

    /// Moves its entries and its shards' to `slots`, and lets go of all that held them.
    ///
    /// # Safety
    /// `slots` have room, need no barrier, and become those of this table or of one above it.
    pub(super) unsafe fn dissolve_into(&mut self, slots: &[WeakSlot], discard: &mut impl FnMut(Object, usize)) {
        for object in mem::take(&mut self.shards) {
            // SAFETY: a shard is a table that only its parent reaches, and the slots have room for its entries too.
            unsafe {
                let shard = &mut *table_in(object);
                discard(object, shard.owned_bytes());
                shard.dissolve_into(slots, discard);
            }
        }
        // SAFETY: the slots have room, need no barrier, and will be searched for these entries.
        unsafe { self.empty_into(slots) };
        self.array.take().into_iter().for_each(|array| discard(array, 0));
        (self.spilled, self.len, self.occupied) = (Vec::new(), 0, 0);
    }
}

/// Which of `count` shards `hash` goes to, from one that lies at `depth`.
fn index_at(depth: usize, hash: u64, count: usize) -> usize {
    let mut route = Route(hash);
    (0..=depth).fold(0, |_, _| route.next_index(count))
}
