//! A hash table of entries, with open addressing.
//!
//! It lives in the heap, so a minor collection scans only near its new entries. A cleared entry
//! stays as a tombstone until an insertion reuses its slot or the table is rebuilt. The table
//! runs none of the program's code, so nothing can re-enter it while it is locked.

use super::entry::{Entry, QueueObject};
use crate::{
    cell::{GcCell, GcMutex, GcMutexGuard},
    heap::{Mode, Mutator, Placement},
    object::{Gc, PointerMap, ReferenceQueue, Role, Trace, Tracer},
    platform::fallible::try_collect,
    sizing::OutOfMemory,
};
use std::{collections::VecDeque, hash::RandomState, mem};

type Slot<'gc, K, V> = GcCell<Option<Gc<'gc, Entry<'gc, K, V>>>>;

const MIN_SLOTS: usize = 8;

/// A pointer to a table.
#[repr(transparent)]
pub(crate) struct TableRef<'gc, K: ?Sized, V>(Gc<'gc, GcMutex<Table<'gc, K, V>>>);

impl<'gc, K: ?Sized, V> TableRef<'gc, K, V> {
    pub(crate) fn new<M: Mode>(mc: &'gc Mutator<M>, role: Role) -> Result<Self, OutOfMemory> {
        // SAFETY: a table holds only entries, and all of it is used under its lock.
        unsafe {
            let (slots, queue) = (try_empty_slots(mc, 0)?, mc.try_alloc_unchecked(QueueObject::default())?);
            let (hasher, ready) = Default::default();
            let table = Table { slots, queue, role, len: 0, occupied: 0, hasher, ready };
            mc.try_alloc_unchecked(GcMutex::new(table)).map(Self)
        }
    }

    /// Locks the table, and catches up with what the collector did to it.
    #[inline]
    pub(crate) fn lock<M: Mode>(&self, mc: &'gc Mutator<M>) -> GcMutexGuard<'_, Table<'gc, K, V>> {
        mc.home().require("use a weak table in a heap");
        let mut table = self.0.lock();
        table.len -= mem::take(&mut table.queue().cleared);
        if table.slots.len() > MIN_SLOTS && table.len < table.slots.len() / 16 {
            table.shrink_if_there_is_room(mc);
        }
        table
    }

    pub(crate) fn ptr_eq(self, other: Self) -> bool {
        Gc::ptr_eq(self.0, other.0)
    }

    pub(crate) fn trace(&mut self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl<K: ?Sized, V> Clone for TableRef<'_, K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: ?Sized, V> Copy for TableRef<'_, K, V> {}

pub(crate) struct Table<'gc, K: ?Sized, V> {
    /// None, or a power of two of them, of which at least a quarter are empty.
    slots: Gc<'gc, [Slot<'gc, K, V>]>,
    queue: Gc<'gc, QueueObject>,
    role: Role,
    len: usize,
    /// The slots with an entry, cleared or not.
    occupied: usize,
    /// For a set, which hashes its keys' values.
    pub(super) hasher: RandomState,
    /// For a finalization queue: the registrations that it can hand out.
    pub(super) ready: VecDeque<u64>,
}

// SAFETY: these are its two pointers, and it changes only inside a `GcMutex`.
unsafe impl<K: ?Sized, V> Trace for Table<'_, K, V> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    fn trace(&mut self, tracer: &mut Tracer) {
        self.slots.trace(tracer);
        self.queue.trace(tracer);
    }
}

impl<'gc, K: ?Sized, V> Table<'gc, K, V> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn queue(&mut self) -> &mut ReferenceQueue {
        // SAFETY: only this table and the collector use the queue, and no collection runs during `'gc`.
        unsafe { &mut *self.queue.0.get() }
    }

    /// The entries that are not cleared.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Gc<'gc, Entry<'gc, K, V>>> {
        self.slots.iter().filter_map(GcCell::get).filter(|entry| entry.key().is_some())
    }

    /// The entry filed under `hash` whose key `is_wanted` accepts.
    #[inline]
    pub(crate) fn find(&self, hash: u64, is_wanted: impl Fn(Gc<'gc, K>) -> bool) -> Option<Gc<'gc, Entry<'gc, K, V>>> {
        let mut entries = probe(&self.slots, hash).map_while(GcCell::get);
        entries.find(|entry| entry.cell.hash == hash && entry.key().is_some_and(&is_wanted))
    }

    /// The entry for this very object, in a table that is filed by identity.
    #[inline]
    pub(crate) fn find_object(&self, key: Gc<'gc, K>) -> Option<Gc<'gc, Entry<'gc, K, V>>> {
        self.find(Gc::identity_hash(key), |found| Gc::ptr_eq(found, key))
    }

    /// Adds an entry, whatever is there already. If it fails, nothing has changed.
    pub(crate) fn insert<M: Mode>(
        &mut self,
        mc: &'gc Mutator<M>,
        hash: u64,
        key: Gc<'gc, K>,
        value: Option<Gc<'gc, V>>,
    ) -> Result<(), OutOfMemory> {
        if self.occupied >= self.slots.len() / 4 * 3 {
            self.rebuild(mc)?;
        }
        self.file(Entry::new(mc, self.role, key, value, Some((self.queue, hash)))?);
        self.len += 1;
        Ok(())
    }

    /// Lets go of the tombstones, and of the spare slots too if the heap has room for a smaller table.
    pub(crate) fn shrink_to_fit<M: Mode>(&mut self, mc: &'gc Mutator<M>) {
        let is_smaller = self.slots_needed() < self.slots.len() && self.rebuild(mc).is_ok();
        if !is_smaller && self.occupied > self.len {
            // Shrinking is only a saving, and is often asked for because memory has run out.
            let Ok(entries) = try_collect(self.entries()) else { return };
            self.slots.iter().for_each(|slot| slot.set(None));
            self.occupied = 0;
            entries.into_iter().for_each(|entry| self.file(entry));
        }
    }

    /// Clears an entry that this table has just given out.
    pub(crate) fn remove(&mut self, entry: Gc<'gc, Entry<'gc, K, V>>) {
        entry.cell.clear();
        self.len -= 1;
    }

    pub(crate) fn clear(&mut self) {
        self.entries().for_each(|entry| entry.cell.clear());
        self.len = 0;
    }

    fn file(&mut self, entry: Gc<'gc, Entry<'gc, K, V>>) {
        let is_free = |slot: &&Slot<'gc, K, V>| slot.get().is_none_or(|entry| entry.key().is_none());
        let slot = probe(&self.slots, entry.cell.hash).find(is_free).expect("a table is never full");
        self.occupied += usize::from(slot.replace(Some(entry)).is_none());
    }

    fn slots_needed(&self) -> usize {
        (self.len * 2).next_power_of_two().max(MIN_SLOTS)
    }

    /// Shrinking is only a saving. It asks first, as a failed allocation would force a full collection.
    #[cold]
    fn shrink_if_there_is_room<M: Mode>(&mut self, mc: &'gc Mutator<M>) {
        let bytes = 4 * self.len * size_of::<Slot<'gc, K, V>>();
        let _ = mc.with_collector(|collector| collector.reserve(bytes)).and_then(|()| self.rebuild(mc));
    }

    #[cold]
    pub(super) fn rebuild<M: Mode>(&mut self, mc: &'gc Mutator<M>) -> Result<(), OutOfMemory> {
        let slots = try_empty_slots(mc, self.slots_needed())?;
        let old = mem::replace(&mut self.slots, slots);
        self.occupied = 0;
        old.iter().filter_map(GcCell::get).filter(|entry| entry.key().is_some()).for_each(|entry| self.file(entry));
        Ok(())
    }
}

/// Every slot once, starting from where `hash` belongs.
#[inline]
fn probe<T>(slots: &[T], hash: u64) -> impl Iterator<Item = &T> {
    // A queue's hashes are consecutive numbers, which would form one long run.
    let spread = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    let (before, after) = slots.split_at(spread as usize & slots.len().saturating_sub(1));
    after.iter().chain(before)
}

fn try_empty_slots<'gc, K: ?Sized, V, M: Mode>(
    mc: &'gc Mutator<M>,
    count: usize,
) -> Result<Gc<'gc, [Slot<'gc, K, V>]>, OutOfMemory> {
    // SAFETY: slots hold only pointers, and are used under their table's lock.
    unsafe { mc.try_alloc_slice_unchecked((0..count).map(|_| GcCell::new(None)), Placement::Movable) }
}
