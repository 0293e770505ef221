//! Keeping a map's [entries](super::entries) and [index] in step, and choosing their size.
//!
//! An entry is always added at the end. When the end is reached, the gaps are closed in place if they are a quarter of
//! the storage, which pays for the work. Otherwise the storage grows. Neither runs any of the program's code.

use super::{
    GcMap,
    entries::{Entries, EntryBuffer, Writer},
    index::{self, Index, MAX_CAPACITY, Place, ShortHash},
};
use crate::{
    cell::GcCell,
    heap::{Admits, Mutator},
    object::{PointerMap, Trace, Tracer},
    sizing::OutOfMemory,
};
use std::{
    cell::Cell,
    iter,
    mem::{needs_drop, offset_of},
};

const MIN_CAPACITY: usize = 4;
/// Storage shrinks when it has room for this many times the entries. It then has room for at most three times as many.
const OVERSIZE: usize = 8;

/// A map without its hasher. It has both halves or neither.
pub(super) struct Table<'gc, K, V> {
    pub(super) entries: Entries<'gc, K, V>,
    index: GcCell<Option<Index<'gc>>>,
    /// That of the newest entry. The first is 1.
    last_serial: Cell<u64>,
}

// SAFETY: the map and the method cover both fields that have pointers, and the type has no destructor.
unsafe impl<K, V> Trace for Table<'_, K, V> {
    const POINTERS: PointerMap = PointerMap::NONE
        .with_field(offset_of!(Self, entries), Entries::<K, V>::POINTERS)
        .with_field(offset_of!(Self, index), GcCell::<Option<Index<'_>>>::POINTERS);

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        self.entries.trace(tracer);
        self.index.trace(tracer);
    }
}

impl<'gc, K, V> Table<'gc, K, V> {
    pub(super) const fn new() -> Self {
        Self { entries: Entries::new(), index: GcCell::new(None), last_serial: Cell::new(0) }
    }

    #[inline(always)]
    pub(super) fn index(&self) -> Option<Index<'gc>> {
        self.index.get()
    }

    pub(super) fn last_serial(&self) -> u64 {
        self.last_serial.get()
    }
}

impl<'gc, K: Trace, V: Trace> Table<'gc, K, V> {
    /// Lends `accept` each entry that may have this hash, until it takes one.
    #[inline(always)]
    pub(super) fn find<R>(&self, hash: ShortHash, accept: impl Fn(Place, &K, &V) -> Option<R>) -> Option<R> {
        self.index()?
            .find(hash, move |place| self.entries.lend(place.position, |key, value| accept(place, key, value))?)
    }

    /// Adds an entry whose key the map does not have.
    #[inline]
    #[track_caller]
    pub(super) fn push<M>(&self, mc: &'gc Mutator<M>, hash: ShortHash, entry: (K, V)) -> Result<(), OutOfMemory>
    where
        M: Admits<K> + Admits<V>,
    {
        let writer = self.entries.write();
        let index = self.with_room(&writer, mc, 1)?;
        writer.buffer().push(Some(entry));
        self.last_serial.update(|serial| serial + 1);
        index.push(hash, self.last_serial());
        Ok(())
    }

    #[inline]
    #[track_caller]
    pub(super) fn replace_value(&self, place: Place, value: V) -> V {
        let writer = self.entries.write();
        let (key, old) = writer.buffer().replace(place.position, None).expect("the entry was just found");
        writer.buffer().replace(place.position, Some((key, value)));
        old
    }

    #[inline]
    #[track_caller]
    pub(super) fn remove(&self, place: Place) -> Option<(K, V)> {
        let writer = self.entries.write();
        self.index()?.remove(place);
        writer.buffer().replace(place.position, None)
    }

    #[track_caller]
    pub(super) fn clear(&self) {
        let writer = self.entries.write();
        self.index.set(None);
        let Some(old) = writer.replace_buffer(None) else { return };
        // The destructors find an empty map that they can change. If one panics, a collection drops the rest.
        drop(writer);
        if needs_drop::<(K, V)>() { iter::from_fn(|| old.pop()).for_each(drop) } else { old.forget_from(0) }
    }

    #[track_caller]
    pub(super) fn reserve<M>(&self, mc: &'gc Mutator<M>, more: usize) -> Result<(), OutOfMemory>
    where
        M: Admits<K> + Admits<V>,
    {
        if more == 0 { Ok(()) } else { self.with_room(&self.entries.write(), mc, more).map(drop) }
    }

    #[track_caller]
    pub(super) fn shrink_to_fit<M>(&self, mc: &'gc Mutator<M>) -> Result<(), OutOfMemory>
    where
        M: Admits<K> + Admits<V>,
    {
        match self.index() {
            Some(index) if index.len() == 0 => self.clear(),
            Some(index) if index.len() < index.capacity() => {
                self.reallocate(&self.entries.write(), mc, index.len())?;
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn with_room<M>(&self, writer: &Writer<'_, 'gc, K, V>, mc: &'gc Mutator<M>, more: usize) -> Made<'gc>
    where
        M: Admits<K> + Admits<V>,
    {
        match self.index() {
            // A removal cannot allocate, so it falls to the next insertion to shrink the storage.
            Some(index) if more <= index.capacity() - index.used() && !is_drained(index) => Ok(index),
            _ => self.make_room(writer, mc, more),
        }
    }

    #[cold]
    fn make_room<M>(&self, writer: &Writer<'_, 'gc, K, V>, mc: &'gc Mutator<M>, more: usize) -> Made<'gc>
    where
        M: Admits<K> + Admits<V>,
    {
        let len = self.index().map_or(0, Index::len);
        let needed = len.saturating_add(more);
        let roomy = if len < MIN_CAPACITY { MIN_CAPACITY } else { index::round_up(len + len / 2) };
        let reallocate = || self.reallocate(writer, mc, needed.max(roomy));
        let Some(index) = self.index().filter(|&index| needed <= index.capacity() && has_many_gaps(index)) else {
            return reallocate();
        };
        // If there is no room for smaller storage, the old will do.
        if is_oversized(index, needed)
            && let Ok(smaller) = reallocate()
        {
            return Ok(smaller);
        }
        close_gaps(writer.buffer(), index, index);
        Ok(index)
    }

    fn reallocate<M>(&self, writer: &Writer<'_, 'gc, K, V>, mc: &'gc Mutator<M>, capacity: usize) -> Made<'gc>
    where
        M: Admits<K> + Admits<V>,
    {
        if capacity > MAX_CAPACITY {
            return Err(OutOfMemory::overflow(capacity, size_of::<Option<(K, V)>>()));
        }
        // SAFETY: the mode admits both parts of an entry.
        let buffer = unsafe { EntryBuffer::new_part_of::<GcMap<'_, K, V>, M>(mc, capacity) }?;
        let index = Index::new::<GcMap<'_, K, V>, M>(mc, capacity)?;
        if let Some((old_buffer, old_index)) = writer.replace_buffer(Some(buffer)).zip(self.index.replace(Some(index)))
        {
            close_gaps(&old_buffer, old_index, index);
            buffer.append(&old_buffer);
        }
        Ok(index)
    }
}

/// The index of storage that has the room that was asked for.
type Made<'gc> = Result<Index<'gc>, OutOfMemory>;

/// Moves the entries to the start of `buffer`, and lists them in `new`, which may be `old`.
fn close_gaps<K: Trace, V: Trace>(buffer: &EntryBuffer<K, V>, old: Index<'_>, new: Index<'_>) {
    new.refill(old, |from, to| buffer.swap(from, to));
    buffer.forget_from(new.len());
}

#[inline]
fn has_many_gaps(index: Index<'_>) -> bool {
    index.used() - index.len() >= index.capacity().div_ceil(4)
}

#[inline]
fn is_oversized(index: Index<'_>, len: usize) -> bool {
    len.max(MIN_CAPACITY) < index.capacity() / OVERSIZE
}

/// Whether removals have left the storage too big. Room that was reserved and never used does not count.
#[inline]
fn is_drained(index: Index<'_>) -> bool {
    has_many_gaps(index) && is_oversized(index, index.len())
}
