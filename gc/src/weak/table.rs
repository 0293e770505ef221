//! A [`WeakTable`] with its lock, and the types of its entries.
//!
//! The slots are in the heap, so a minor collection scans only near the new entries. The table runs
//! none of the program's code, so nothing can re-enter it while it is locked.

use super::entry::{Entry, TableObject};
use crate::{
    cell::{TableGuard, TableLock},
    heap::{Mode, Mutator, Placement},
    mutator::barrier,
    object::{Gc, Leaf, Object, PointerMap, ReferenceQueue, Role, Trace, Tracer, WeakSlot, WeakTable},
    platform::fallible::TryPush,
    sizing::OutOfMemory,
    tracing::Verdict,
};
use std::{iter, marker::PhantomData};

/// A set's hasher is the program's code, so it is outside the lock.
type WithHasher<'gc, K, V, S> = (TableLock<Table<'gc, K, V>>, Leaf<S>);

/// A pointer to a table.
#[repr(transparent)]
pub(crate) struct TableRef<'gc, K: ?Sized, V, S = ()>(pub(crate) Gc<'gc, WithHasher<'gc, K, V, S>>);

impl<'gc, K: ?Sized, V> TableRef<'gc, K, V> {
    pub(crate) fn new<M: Mode>(mc: &'gc Mutator<M>, role: Role) -> Result<Self, OutOfMemory> {
        // SAFETY: every mode admits `()`.
        unsafe { Self::with_hasher(mc, role, ()) }
    }
}

impl<'gc, K: ?Sized, V, S> TableRef<'gc, K, V, S> {
    /// # Safety
    /// The mode admits the hasher.
    pub(super) unsafe fn with_hasher<M: Mode>(mc: &'gc Mutator<M>, role: Role, hasher: S) -> Result<Self, OutOfMemory>
    where
        S: 'static,
    {
        // SAFETY: besides the hasher, a table holds only entries, and all of it is used under its lock.
        unsafe {
            let object = mc.try_alloc_unchecked(TableObject::default())?;
            let table = Table { object, role, entries: PhantomData };
            mc.try_alloc_unchecked((TableLock::new(table), Leaf(hasher))).map(Self)
        }
    }

    #[inline]
    pub(super) fn hasher(&self) -> &S {
        &self.0.1
    }

    /// Locks the table, and catches up with what the collector did to it.
    #[inline]
    pub(crate) fn lock<M: Mode>(&self, mc: &'gc Mutator<M>) -> TableGuard<'_, Table<'gc, K, V>> {
        mc.home().require("use a weak table in a heap");
        mc.require_own(Gc::object(self.0));
        let mut table = self.0.0.lock();
        if table.raw().is_spilled() {
            table.move_back_if_there_is_room(mc);
        }
        table
    }

    /// Locks the table to read its entries, for a caller that has no mutator.
    #[cfg(feature = "serde")]
    pub(crate) fn lock_as_it_is(&self) -> TableGuard<'_, Table<'gc, K, V>> {
        self.0.0.lock()
    }

    pub(crate) fn ptr_eq(self, other: Self) -> bool {
        Gc::ptr_eq(self.0, other.0)
    }

    pub(crate) fn trace(&mut self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl<K: ?Sized, V, S> Clone for TableRef<'_, K, V, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: ?Sized, V, S> Copy for TableRef<'_, K, V, S> {}

pub(crate) struct Table<'gc, K: ?Sized, V> {
    object: Gc<'gc, TableObject>,
    role: Role,
    entries: PhantomData<TableLock<Gc<'gc, Entry<'gc, K, V>>>>,
}

// SAFETY: this is its one pointer, which never changes.
unsafe impl<K: ?Sized, V> Trace for Table<'_, K, V> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    fn trace(&mut self, tracer: &mut Tracer) {
        self.object.trace(tracer);
    }
}

impl<'gc, K: ?Sized, V> Table<'gc, K, V> {
    #[inline]
    fn raw(&self) -> &WeakTable {
        // SAFETY: only this table and the collector use the object, and no collection runs during `'gc`.
        unsafe { &*self.object.0.get() }
    }

    #[inline]
    fn raw_mut(&mut self) -> &mut WeakTable {
        // SAFETY: as in `raw`, and this table is borrowed uniquely.
        unsafe { &mut *self.object.0.get() }
    }

    pub(crate) fn len(&self) -> usize {
        self.raw().total_len()
    }

    #[inline]
    pub(crate) fn queue(&mut self) -> &mut ReferenceQueue {
        &mut self.raw_mut().queue
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Gc<'gc, Entry<'gc, K, V>>> {
        let mut shards = Vec::new();
        self.raw().for_each_shard(&mut |shard| shards.push(shard.slots()));
        // SAFETY: `insert` makes all of this table's entries.
        shards.into_iter().flatten().filter_map(|slot| unsafe { Entry::in_slot(slot) })
    }

    /// What `read` makes of each entry that is not [hidden](Entry::is_hidden). It removes those that a marking is
    /// about to clear, so that the length agrees.
    pub(crate) fn read_visible<M: Mode, T>(
        &mut self,
        mc: &'gc Mutator<M>,
        read: impl Fn(&Entry<'gc, K, V>) -> Option<T>,
    ) -> Vec<T> {
        if mc.verdict() == Verdict::Open {
            return self.entries().filter_map(|entry| read(&entry)).collect();
        }
        let (hidden, visible): (Vec<_>, Vec<_>) = self.entries().partition(|entry| entry.is_hidden(mc));
        hidden.into_iter().filter(|entry| entry.cell.is_condemned()).for_each(|entry| self.remove(entry));
        visible.into_iter().filter_map(|entry| read(&entry)).collect()
    }

    /// The entry filed under `hash` that `is_wanted` accepts.
    #[inline]
    pub(crate) fn find(
        &self,
        hash: u64,
        is_wanted: impl Fn(&Entry<'gc, K, V>) -> bool,
    ) -> Option<Gc<'gc, Entry<'gc, K, V>>> {
        // SAFETY: `insert` makes all of this table's entries.
        let mut entries = self.raw().shard(hash).candidates(hash).filter_map(|slot| unsafe { Entry::in_slot(slot) });
        entries.find(|entry| entry.cell.hash == hash && is_wanted(entry))
    }

    /// The entry for this very object, in a table that is filed by identity.
    #[inline]
    pub(crate) fn find_object(&self, key: Gc<'gc, K>) -> Option<Gc<'gc, Entry<'gc, K, V>>> {
        self.find(Gc::identity_hash(key), |entry| entry.cell.key() == Some(Gc::object(key)))
    }

    /// Adds an entry, whatever is there already. If it fails, nothing has changed.
    pub(crate) fn insert<M: Mode>(
        &mut self,
        mc: &'gc Mutator<M>,
        hash: u64,
        key: Gc<'gc, K>,
        value: Option<Gc<'gc, V>>,
    ) -> Result<(), OutOfMemory> {
        if !self.raw().shard(hash).has_room() {
            self.make_room(mc, hash)?;
        }
        let entry = Entry::new(mc, self.role, key, value, Some(self.object), hash)?;
        // SAFETY: there is room, and the entry is new and points to this table.
        unsafe { self.raw_mut().insert(&entry.cell, barrier::before_write) };
        Ok(())
    }

    /// Lets go of the spare slots, if the heap has room for a smaller array.
    pub(crate) fn shrink_to_fit<M: Mode>(&mut self, mc: &'gc Mutator<M>) {
        self.raw_mut().for_each_shard_mut(&mut |shard| {
            if shard.slots_needed() < shard.slots().len() {
                _ = resize(shard, mc);
            }
        });
    }

    /// Removes an entry that this table has just given out.
    pub(crate) fn remove(&mut self, entry: Gc<'gc, Entry<'gc, K, V>>) {
        self.raw_mut().remove(&entry.cell);
    }

    pub(crate) fn clear(&mut self) {
        self.raw_mut().clear();
    }

    /// It keeps the array that it has if it can, as a big new one would soon be old garbage.
    #[cold]
    fn make_room<M: Mode>(&mut self, mc: &'gc Mutator<M>, hash: u64) -> Result<(), OutOfMemory> {
        let (max_slots, shards) = mc.sharding();
        if self.raw().shard(hash).slots_needed() > max_slots && self.split(mc, hash, shards).is_some() {
            return Ok(());
        }
        let shard = self.raw_mut().shard_mut(hash);
        if shard.array().is_none() {
            return resize(shard, mc);
        }
        let must_grow = shard.slots_needed() > shard.slots().len();
        match must_grow.then(|| resize(shard, mc)) {
            Some(Ok(())) => return Ok(()),
            Some(Err(error)) if !shard.has_room_without_tombstones() => return Err(error),
            _ => shard.purge(barrier::before_write),
        }
        Ok(())
    }

    /// Splits the shard for `hash` into ones that have room. If it cannot, it changes nothing.
    fn split<M: Mode>(&mut self, mc: &'gc Mutator<M>, hash: u64, count: usize) -> Option<()> {
        let mut shards = Vec::new();
        for slots in self.raw().plan_split(hash, count).ok()? {
            let mut shard = TableObject::default();
            // SAFETY: the array is new and empty. So is the shard, which needs no barrier, and is used under this lock.
            let shard = unsafe {
                shard.0.get_mut().move_to(new_slots(mc, slots).ok()?);
                mc.try_alloc_unchecked(shard).ok()?
            };
            shards.try_push(Gc::object(shard)).ok()?;
        }
        barrier::before_write(self.raw().shard(hash));
        // SAFETY: the shards are new and have the slots that they need, and the barrier has run.
        unsafe { self.raw_mut().split(hash, shards) };
        Some(())
    }

    /// The table works where it is. It asks first, as a failed allocation would force a full collection.
    #[cold]
    fn move_back_if_there_is_room<M: Mode>(&mut self, mc: &'gc Mutator<M>) {
        let bytes = self.raw().slots_needed() * size_of::<WeakSlot>();
        _ = mc.with_collector(|collector| collector.reserve(bytes)).and_then(|()| resize(self.raw_mut(), mc));
    }
}

fn resize<M: Mode>(table: &mut WeakTable, mc: &Mutator<M>) -> Result<(), OutOfMemory> {
    let array = new_slots(mc, table.slots_needed())?;
    barrier::before_write(table);
    // SAFETY: the array is new, empty and of that length, and the barrier has run.
    unsafe { table.move_to(array) };
    Ok(())
}

fn new_slots<M: Mode>(mc: &Mutator<M>, len: usize) -> Result<Object, OutOfMemory> {
    let slots = iter::repeat_with(WeakSlot::default).take(len);
    // SAFETY: slots hold only pointers, and are used under their table's lock.
    unsafe { mc.try_alloc_slice_unchecked(slots, Placement::Movable) }.map(Gc::object)
}
