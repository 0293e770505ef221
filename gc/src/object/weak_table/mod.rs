//! The slots of a weak table, as both the program and the collector change them.
//!
//! # One slot for each entry
//!
//! An entry is an object that starts with a [`WeakCell`]. Exactly one slot points to it, and nothing
//! else in the heap does. A cell is cleared only together with its slot. So a pass may read an entry
//! before it has won it, and an entry whose slot is vacated is garbage at once. Likewise, only its
//! table points to an array of slots, or to a shard.
//!
//! # Shrinking
//!
//! Only a major collection shrinks a table unasked, and it leaves room for the short-lived entries
//! that have passed through since the last one. It cannot allocate an array, so it *spills* the
//! entries into a buffer outside the heap. The table moves them back when it is next used.
//!
//! Where pauses must be short, a big table is split into [`shards`].

mod shards;

use super::{Object, PointerMap, ReferenceQueue, Trace, Tracer, Visitor, WeakCell};
use crate::platform::{Address, fallible::try_repeat, hash::folded_multiply};
use std::{cell::Cell, mem, slice};

const MIN_SLOTS: usize = 8;
/// A collection shrinks a table that has this many times the slots that it needs.
const SPARSE_MULTIPLE: usize = 8;

/// Empty, a tombstone, or the address of an entry.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct WeakSlot(Cell<usize>);

impl WeakSlot {
    /// Visits its entry, if it has one, as any other target.
    #[inline]
    pub(crate) fn keep(&self, visitor: &mut (impl Visitor + ?Sized)) {
        if let Some(entry) = self.entry() {
            let moved = visitor.visit(entry);
            if moved != entry {
                // SAFETY: the copy takes the entry's place.
                unsafe { self.set(moved) };
            }
        }
    }

    const EMPTY: usize = 0;
    const TOMBSTONE: usize = 1;

    #[inline]
    fn is_empty(&self) -> bool {
        self.0.get() == Self::EMPTY
    }

    #[inline]
    pub(crate) fn entry(&self) -> Option<Object> {
        // SAFETY: any other word comes from `set`.
        (self.0.get() > Self::TOMBSTONE).then(|| unsafe { Object::at(Address(self.0.get())) })
    }

    /// The cell that its entry starts with. It is good for as long as the entry is, as an [`Object`] would be.
    #[inline]
    pub(crate) fn cell<'a>(&self) -> Option<&'a WeakCell> {
        // SAFETY: `set` was promised an entry.
        self.entry().map(|entry| unsafe { &*entry.address().as_ptr() })
    }

    /// # Safety
    /// `entry` starts with a cell of this slot's table, and is in no other slot.
    #[inline]
    pub(crate) unsafe fn set(&self, entry: Object) {
        self.0.set(entry.address().0);
    }

    fn take<'a>(&self) -> Option<&'a WeakCell> {
        let cell = self.cell();
        self.0.set(Self::EMPTY);
        cell
    }
}

// SAFETY: it reports its one pointer. A table runs the barrier before it stores one.
unsafe impl Trace for WeakSlot {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        if self.entry().is_some() {
            tracer.note_cell(self);
            tracer.visitor().visit_entry(self);
        }
    }
}

/// A hash table of entries, with linear probing. It is the payload of an object, which each entry points to.
///
/// Methods that store a pointer in a slot pass the slot to `barrier` first. Those that count, add or remove entries
/// are for a whole table. The others deal with slots, and are for the [shard](Self::shard) that has them.
#[derive(Default)]
pub(crate) struct WeakTable {
    /// A `[WeakSlot]`.
    array: Option<Object>,
    /// The slots, if there is no array. They hold only old entries, and gain none.
    spilled: Vec<WeakSlot>,
    /// The entries in its own slots.
    len: usize,
    /// Those and its shards'. A shard leaves it at zero.
    total_len: usize,
    /// The slots that are not empty. At least a quarter are empty.
    occupied: usize,
    /// The greatest length since the last marking, less the entries that the running one has found dead.
    peak: usize,
    /// Objects that each hold a table.
    shards: Vec<Object>,
    pub(crate) queue: ReferenceQueue,
}

impl WeakTable {
    /// # Safety
    /// `object` holds a table, and has not moved. The world is stopped, no other worker is running, and
    /// nothing else uses the table for `'a`.
    pub(crate) unsafe fn open<'a>(object: Object) -> &'a mut Self {
        // SAFETY: a table starts its object, and this is the only reference to it.
        unsafe { &mut *object.address().as_ptr() }
    }

    /// The entries of a whole table, with those in its shards.
    #[inline]
    pub(crate) fn total_len(&self) -> usize {
        self.total_len
    }

    /// None, or a power of two of them.
    #[inline]
    pub(crate) fn slots(&self) -> &[WeakSlot] {
        // SAFETY: `move_to` was promised such an array, and `trace` follows it.
        self.array.map_or(&self.spilled, |array| unsafe { slots_of(array) })
    }

    pub(crate) fn array(&self) -> Option<Object> {
        self.array
    }

    #[inline]
    pub(crate) fn is_spilled(&self) -> bool {
        !self.spilled.is_empty()
    }

    /// Whether it can take another entry as it is.
    #[inline]
    pub(crate) fn has_room(&self) -> bool {
        self.array.is_some() && self.occupied < self.slots().len() / 4 * 3
    }

    pub(crate) fn has_room_without_tombstones(&self) -> bool {
        self.len < self.slots().len() / 4 * 3
    }

    pub(crate) fn slots_needed(&self) -> usize {
        slots_for(self.len)
    }

    /// The slots that an entry filed under `hash` can be in.
    #[inline]
    pub(crate) fn candidates(&self, hash: u64) -> impl Iterator<Item = &WeakSlot> {
        probe(self.slots(), hash).take_while(|slot| !slot.is_empty())
    }

    /// The slot of one of its entries.
    #[inline]
    pub(crate) fn slot_of(&self, cell: &WeakCell) -> &WeakSlot {
        let found = self.candidates(cell.hash).find(|slot| slot.0.get() == Address::of(cell).0);
        found.expect("an entry that is not cleared is in its table")
    }

    /// # Safety
    /// The shard for `cell` [has room](Self::has_room). `cell` starts a new entry that points to this table.
    #[inline]
    pub(crate) unsafe fn insert(&mut self, cell: &WeakCell, barrier: impl Fn(&WeakSlot)) {
        self.total_len += 1;
        // SAFETY: there is room, and a new entry is in no slot.
        unsafe { self.shard_mut(cell.hash).put(cell, barrier) };
    }

    /// # Safety
    /// This is the shard for `cell`, and has room. `cell` starts an entry of its table, and is in no slot.
    #[inline]
    unsafe fn put(&mut self, cell: &WeakCell, barrier: impl Fn(&WeakSlot)) {
        // SAFETY: the entry belongs in these slots, and is in none yet.
        self.occupied += usize::from(unsafe { file(self.slots(), cell, barrier) });
        self.len += 1;
        self.peak = self.peak.max(self.len);
    }

    /// Clears one of its entries, and lets go of it. Returns the shard that it was in.
    #[inline]
    pub(crate) fn remove(&mut self, cell: &WeakCell) -> &mut Self {
        self.total_len -= 1;
        let shard = self.shard_mut(cell.hash);
        shard.slot_of(cell).0.set(WeakSlot::TOMBSTONE);
        cell.clear();
        shard.len -= 1;
        shard
    }

    /// Says that the entry just removed had been long-lived, so no room need be kept for the next like it.
    pub(crate) fn lower_peak(&mut self) {
        self.peak = self.peak.saturating_sub(1);
    }

    pub(crate) fn clear(&mut self) {
        self.for_each_shard_mut(&mut |shard| {
            shard.slots().iter().filter_map(WeakSlot::take).for_each(WeakCell::clear);
            (shard.len, shard.occupied) = (0, 0);
        });
        self.total_len = 0;
    }

    /// Empties the tombstones, in place.
    pub(crate) fn purge(&mut self, barrier: impl Fn(&WeakSlot)) {
        let slots = self.slots();
        // No run crosses an empty slot. So from there on, an entry lands where it was or in a slot that is done.
        let (before, after) = slots.split_at(slots.iter().position(WeakSlot::is_empty).unwrap_or(0));
        for cell in after.iter().chain(before).filter_map(WeakSlot::take) {
            // SAFETY: the entry has just left its slot.
            unsafe { file(slots, cell, &barrier) };
        }
        self.occupied = self.len;
    }

    /// # Safety
    /// `array` is a new `[WeakSlot]` of at least the [length needed](Self::slots_needed), all empty. The barrier
    /// has run for this table.
    pub(crate) unsafe fn move_to(&mut self, array: Object) {
        // SAFETY: the slots are empty and enough. No marking has scanned a new array, and its cards are dirty.
        unsafe { self.empty_into(slots_of(array)) };
        (self.array, self.spilled) = (Some(array), Vec::new());
    }

    /// Whether [`spill_if_sparse`](Self::spill_if_sparse) could ever do anything at this size.
    fn can_shrink(&self) -> bool {
        self.slots().len() >= SPARSE_MULTIPLE * MIN_SLOTS || !self.shards.is_empty()
    }

    /// Ends a marking. Says whether the table has let go of its slots or its shards for fewer slots, which takes memory
    /// unless it is empty. It passes each object that it lets go of to `discard`, with the bytes that that owned.
    ///
    /// # Safety
    /// No object is young.
    pub(crate) unsafe fn spill_if_sparse(&mut self, discard: &mut impl FnMut(Object, usize)) -> bool {
        let len = if self.shards.is_empty() { self.len_if_sparse() } else { self.len_if_shards_are_sparse() };
        let Some(len) = len else { return false };
        let count = if len == 0 { 0 } else { slots_for(len) };
        let Ok(spilled) = try_repeat(count, WeakSlot::default) else { return false };
        // SAFETY: the slots are new, and need no barrier as the entries are old.
        unsafe { self.dissolve_into(&spilled, discard) };
        (self.spilled, self.len, self.occupied) = (spilled, len, len);
        true
    }

    fn len_if_sparse(&mut self) -> Option<usize> {
        (self.slots().len() >= SPARSE_MULTIPLE * slots_for(mem::take(&mut self.peak).max(self.len))).then_some(self.len)
    }

    /// # Safety
    /// `slots` have room, need no barrier, and become those of this table or of one above it.
    unsafe fn empty_into(&mut self, slots: &[WeakSlot]) {
        for cell in self.slots().iter().filter_map(WeakSlot::take).take(self.len) {
            // SAFETY: the entry has just left its slot.
            unsafe { file(slots, cell, |_| ()) };
        }
        self.occupied = self.len;
    }

    pub(crate) fn owned_bytes(&self) -> usize {
        self.spilled.capacity() * size_of::<WeakSlot>() + self.shards.capacity() * size_of::<Object>()
    }

    /// # Safety
    /// The table is the payload of an object.
    pub(crate) unsafe fn trace(&mut self, tracer: &mut Tracer) {
        let visitor = tracer.visitor();
        self.array = self.array.map(|array| visitor.visit_weak_slots(array));
        self.spilled.iter().for_each(|slot| visitor.visit_entry(slot));
        self.shards.iter_mut().for_each(|shard| *shard = visitor.visit(*shard));
        if self.can_shrink() {
            // SAFETY: the table starts the payload of an object.
            visitor.note_weak_table(unsafe { Object::at(Address::of(self)) });
        }
    }
}

/// # Safety
/// `array` is a `[WeakSlot]`, and stays in place for `'a`.
#[inline]
unsafe fn slots_of<'a>(array: Object) -> &'a [WeakSlot] {
    // SAFETY: such an object holds that many slots, and nothing before them.
    unsafe { slice::from_raw_parts(array.address().as_ptr(), array.stored_len()) }
}

fn slots_for(len: usize) -> usize {
    (len * 2).next_power_of_two().max(MIN_SLOTS)
}

/// A queue's hashes are consecutive numbers, and a program's may differ only in their top bits. Either would form one
/// long run.
#[inline]
fn home(hash: u64) -> usize {
    folded_multiply(hash).rotate_left(32) as usize
}

/// Every slot once, starting from where `hash` belongs.
#[inline]
fn probe(slots: &[WeakSlot], hash: u64) -> impl Iterator<Item = &WeakSlot> {
    let (before, after) = slots.split_at(home(hash) & slots.len().saturating_sub(1));
    after.iter().chain(before)
}

/// Returns whether it took an empty slot, and not a tombstone.
///
/// # Safety
/// `cell` starts an entry of the table that has these slots, and is in no slot.
#[inline]
unsafe fn file(slots: &[WeakSlot], cell: &WeakCell, barrier: impl Fn(&WeakSlot)) -> bool {
    let slot = probe(slots, cell.hash).find(|slot| slot.entry().is_none()).expect("a table is never full");
    barrier(slot);
    slot.0.replace(Address::of(cell).0) == WeakSlot::EMPTY
}

#[cfg(test)]
mod tests {
    use super::home;
    use std::collections::HashSet;

    #[test]
    fn patterned_hashes_have_many_homes() {
        let patterns: [fn(u64) -> u64; 5] =
            [|n| n, |n| n << 12, |n| n << 52, |n| n << 32 | n, |n| (n as f64).to_bits()];
        for (index, pattern) in patterns.into_iter().enumerate() {
            let homes: HashSet<_> = (0..2048).map(|n| home(pattern(n)) % 4096).collect();
            assert!(homes.len() > 1024, "pattern {index} has {}", homes.len());
        }
    }
}
